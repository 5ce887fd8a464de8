import type { BufferObject } from '../buffers/buffer-object';
import { CONTEXT_TARGETS } from '../buffers/targets';
import type { Context } from '../context';
import { enumName } from '../errors';
import { describeObject } from '../names';
import { describeVertexArray } from '../vertex-arrays/vertex-array';

type Holding = [buffer: BufferObject | null | undefined, holder: string];

const INDEXED_TARGETS = {
  uniform: 'UNIFORM_BUFFER',
  storage: 'SHADER_STORAGE_BUFFER',
  counter: 'ATOMIC_COUNTER_BUFFER',
};

function* holdingsOf({ buffers, vertexArrays, feedback }: Context): Iterable<Holding> {
  for (const [slot, buffer] of buffers.bound.entries()) yield [buffer, enumName(CONTEXT_TARGETS[slot])];
  for (const kind of ['uniform', 'storage', 'counter'] as const) {
    for (const [index, { buffer }] of buffers.indexed[kind].entries())
      yield [buffer, `${INDEXED_TARGETS[kind]} ${index}`];
  }
  for (const array of [vertexArrays.fallback, ...vertexArrays.names.values()]) {
    const owner = describeVertexArray(array);
    for (const [index, { buffer }] of array.bindings.entries())
      if (buffer) yield [buffer, `binding ${index} of ${owner}`];
    yield [array.elementBuffer, `the element buffer of ${owner}`];
  }
  for (const object of [feedback.initial, ...feedback.names.values()]) {
    const owner = describeObject('transform feedback', object);
    for (const [index, { buffer }] of object.bindings.entries()) yield [buffer, `binding ${index} of ${owner}`];
    for (const buffer of object.capture?.buffers ?? []) yield [buffer, `the capture of ${owner}`];
  }
}

/** Every buffer of the share group that has storage, deleted or not, and what refers to each apart from its name. */
export function buffersWithHolders(gl: Context): Map<BufferObject, string[]> {
  const holders = new Map(Array.from(gl.shared.buffers.values(), (buffer) => [buffer, [] as string[]]));
  const add = (buffer: Holding[0], holder: string): void => {
    if (!buffer) return;
    if (!holders.has(buffer)) holders.set(buffer, []);
    holders.get(buffer)!.push(holder);
  };
  for (const context of gl.shared.contexts) {
    for (const [buffer, holder] of holdingsOf(context))
      add(buffer, context === gl ? holder : `${holder} in another context`);
  }
  for (const texture of gl.shared.textures.values()) add(texture.view?.buffer, describeObject('texture', texture));
  return holders;
}
