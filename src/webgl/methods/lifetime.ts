import type { Context } from '../../gl/context';
import { alsoWhenLost } from '../facade';
import type { ObjectKind, WebGLObject } from '../objects';
import type { Session } from '../session';

/** A lost context still gives an object, which is good for nothing. */
export function creator(
  kind: ObjectKind,
  generate: (gl: Context, count: number) => number[],
): (session: Session) => WebGLObject {
  return alsoWhenLost(
    ({ gl }: Session) => kind.wrap(gl, generate(gl, 1)[0]),
    ({ gl }) => kind.wrap(gl, 0),
  );
}

export function deleter(
  kind: ObjectKind,
  command: (gl: Context, names: number[]) => void,
): (session: Session, object: unknown) => void {
  return ({ gl }, object) => kind.delete(gl, object, command);
}

export function tester(kind: ObjectKind): (session: Session, object: unknown) => boolean {
  return ({ gl }, object) => kind.exists(gl, object);
}
