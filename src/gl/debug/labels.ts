import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import type { Context } from '../context';
import { describeValue, enumName, invalidEnum, invalidValue } from '../errors';
import type { Labelled } from '../names';
import { findSync } from '../sync/lookup';
import { checkText } from './output';

const listLabels = new WeakMap<object, Labelled>();

function labelOfList(list: object | undefined, name: number): Labelled | undefined {
  if (list && !listLabels.has(list)) listLabels.set(list, { name, label: '' });
  return list && listLabels.get(list);
}

function lookUp(gl: Context, identifier: number, name: number): Labelled | undefined {
  switch (identifier) {
    case GL.BUFFER:
      return gl.shared.buffers.get(name);
    case GL.VERTEX_ARRAY:
      return gl.vertexArrays.names.get(name);
    case GL.SHADER:
    case GL.PROGRAM: {
      const object = gl.shared.programs.get(name);
      return object && 'source' in object === (identifier === GL.SHADER) ? object : undefined;
    }
    case GL.TEXTURE:
      return gl.shared.textures.get(name);
    case GL.SAMPLER:
      return gl.shared.samplers.get(name);
    case GL.RENDERBUFFER:
      return gl.shared.renderbuffers.get(name);
    case GL.FRAMEBUFFER:
      return gl.framebuffers.names.get(name);
    case GL.QUERY:
      return gl.queries.names.get(name);
    case GL.TRANSFORM_FEEDBACK:
      return gl.feedback.names.get(name);
    case GL.PROGRAM_PIPELINE:
      return gl.programs.pipelines.get(name);
    default:
      if (identifier === GL.DISPLAY_LIST && gl.legacy) return labelOfList(gl.legacy.shared.lists.get(name), name);
      return invalidEnum(`${enumName(identifier)} is not a kind of object`);
  }
}

function findLabelled(gl: Context, identifier: number, name: number): Labelled {
  return lookUp(gl, identifier, name) ?? invalidValue(`${describeValue(name)} is not a ${enumName(identifier)} object`);
}

function setLabel(object: Labelled, label: string | null): void {
  if (label !== null) checkText(label, LIMITS.labelLength, 'the label');
  object.label = label ?? '';
}

/** Gives an object a label, which messages and the inspector show; null removes it. */
export function objectLabel(gl: Context, identifier: number, name: number, label: string | null): void {
  setLabel(findLabelled(gl, identifier, name), label);
}

/** An object's label, or the empty string. */
export function getObjectLabel(gl: Context, identifier: number, name: number): string {
  return findLabelled(gl, identifier, name).label;
}

/** Gives a fence a label; null removes it. */
export function objectPtrLabel(gl: Context, sync: number, label: string | null): void {
  setLabel(findSync(gl, sync), label);
}

/** A fence's label, or the empty string. */
export function getObjectPtrLabel(gl: Context, sync: number): string {
  return findSync(gl, sync).label;
}
