import { checkUint, makeNames } from '../arguments';
import type { Context } from '../context';
import { invalidOperation } from '../errors';
import { deleteNamed } from '../object-names';
import { VertexArray } from './vertex-array';

function makeVertexArray(gl: Context, name: number): VertexArray {
  return gl.vertexArrays.names.set(name, new VertexArray(gl, name));
}

/** For calls that change, draw from or ask about the bound vertex array. */
export function boundVertexArray(gl: Context): VertexArray {
  const { bound, fallbackIsUsable } = gl.vertexArrays;
  if (bound.name !== 0 || fallbackIsUsable) return bound;
  return invalidOperation(
    "no vertex array is bound: bind one from genVertexArrays, or create the context with profile: 'compatibility'",
  );
}

/** For named calls. */
export function findVertexArray(gl: Context, name: number): VertexArray {
  const { names, fallback, fallbackIsUsable } = gl.vertexArrays;
  const array = name === 0 && fallbackIsUsable ? fallback : names.get(name);
  if (array) return array;
  checkUint(name, 'a vertex array name');
  return invalidOperation(
    names.isInUse(name)
      ? `vertex array ${name} is only a reserved name: bind it once, or make it with createVertexArrays`
      : `${name} is not the name of a vertex array in this context`,
  );
}

/** Reserves names for vertex arrays. Each becomes an object when it is first bound. */
export function genVertexArrays(gl: Context, n: number): number[] {
  return makeNames(n, () => gl.vertexArrays.names.reserve());
}

/** Makes vertex arrays, ready for the named calls. */
export function createVertexArrays(gl: Context, n: number): number[] {
  return makeNames(n, () => makeVertexArray(gl, gl.vertexArrays.names.reserve()).name);
}

/** Makes a vertex array, with its attributes and its element buffer, the one that draws use. */
export function bindVertexArray(gl: Context, array: number): void {
  const state = gl.vertexArrays;
  if (array === 0) return state.bind(state.fallback);
  const known = state.names.get(array);
  state.bind(known ?? (state.names.isInUse(array) ? makeVertexArray(gl, array) : findVertexArray(gl, array)));
}

/** Deletes vertex arrays, and lets go of their buffers. */
export function deleteVertexArrays(gl: Context, arrays: ArrayLike<number>): void {
  const state = gl.vertexArrays;
  deleteNamed(state.names, arrays, (array) => {
    if (array === state.bound) state.bind(state.fallback);
    array.detach();
  });
}

/** Whether a name is a vertex array object. A generated name is not, until it has been bound. */
export function isVertexArray(gl: Context, array: number): boolean {
  return gl.vertexArrays.names.get(array) !== undefined;
}
