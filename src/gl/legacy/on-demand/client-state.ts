/** Commands that set or save several client arrays at once. */
import * as GL from '../../../constants.generated';
import { LIMITS } from '../../../limits';
import { bytesOf } from '../../../platform/views';
import { checkRange, checkSize } from '../../arguments';
import type { BufferObject } from '../../buffers/buffer-object';
import { bindBuffer } from '../../buffers/commands';
import type { Context } from '../../context';
import { Dirty } from '../../dirty';
import { enumName, invalidEnum, Rejection } from '../../errors';
import { toMask } from '../../state/values';
import { checkedFormat } from '../../vertex-arrays/formats';
import { setPointer } from '../../vertex-arrays/pointers';
import { ATTRIBUTE_STACK_DEPTH, keep, type Restore } from '../attribute-stack';
import { COLOUR, EDGE_FLAG, FOG_COORD, NORMAL, SECONDARY_COLOUR, TEXTURE_COORD, VERTEX_ARRAY } from '../slots';
import { legacyOf } from '../state';

/** Sets and enables the arrays that a format such as T2F_N3F_V3F names, and disables the other conventional ones. */
export function interleavedArrays(
  gl: Context,
  format: number,
  stride: number,
  pointer: number | ArrayBufferView,
): void {
  if (!(Number.isInteger(format) && format >= GL.V2F && format <= GL.T4F_C4F_N3F_V4F))
    invalidEnum(`${enumName(format)} is not an interleaved format such as C4UB_V3F`);
  checkRange(stride, 0, LIMITS.vertexStride, 'the stride');
  pointer ??= 0;
  if (!ArrayBuffer.isView(pointer)) checkSize(pointer, 'the offset');
  const slots: Record<string, number> = {
    T: TEXTURE_COORD + legacyOf(gl).clientUnit,
    C: COLOUR,
    N: NORMAL,
    V: VERTEX_ARRAY,
  };
  // The enum's name is its layout.
  let bytes = 0;
  const parts = enumName(format)
    .split('_')
    .map(([array, size, type]) => {
      const layout = checkedFormat(gl, Number(size), type === 'F' ? GL.FLOAT : GL.UNSIGNED_BYTE, type !== 'F', false);
      return { slot: slots[array], layout, offset: (bytes += layout.bytes) - layout.bytes };
    });
  // From the last, whose offset is the first to be refused.
  for (const { slot, layout, offset } of parts.toReversed()) {
    const start = typeof pointer === 'number' ? pointer + offset : bytesOf(pointer).subarray(offset);
    setPointer(gl, slot, layout, stride || bytes, start);
  }
  for (const slot of [...Object.values(slots), SECONDARY_COLOUR, FOG_COORD, EDGE_FLAG])
    gl.vertexArrays.bound.setEnabled(
      slot,
      parts.some((part) => part.slot === slot),
    );
}

const unlessDeleted = (gl: Context, buffer: BufferObject | null): BufferObject | null =>
  buffer && gl.shared.buffers.get(buffer.name) === buffer ? buffer : null;

function keepBinding(gl: Context, target: number, buffer: BufferObject | null): Restore {
  return () => bindBuffer(gl, target, unlessDeleted(gl, buffer)?.name ?? 0);
}

function keepVertexArray(gl: Context): Restore {
  const array = gl.vertexArrays.bound;
  const attributes = array.attributes.map((attribute) => ({ ...attribute }));
  const bindings = array.bindings.map((binding) => ({ ...binding }));
  const { elementBuffer } = array;
  return () => {
    if (array.name !== 0 && gl.vertexArrays.names.get(array.name) !== array) return;
    gl.vertexArrays.bind(array);
    array.setElementBuffer(unlessDeleted(gl, elementBuffer));
    for (const [slot, { enabled, format, relativeOffset, binding, ...asGiven }] of attributes.entries()) {
      array.setEnabled(slot, enabled);
      array.setFormat(slot, format, relativeOffset);
      array.setAttributeBinding(slot, binding);
      Object.assign(array.attributes[slot], asGiven);
      const { buffer, offset, stride, client, divisor } = bindings[slot];
      array.setSource(slot, unlessDeleted(gl, buffer), offset, stride, client);
      array.setDivisor(slot, divisor);
    }
  };
}

const keepPixelStore = (gl: Context): Restore[] => [
  keep(gl.pixels.pack),
  keep(gl.pixels.unpack),
  keepBinding(gl, GL.PIXEL_PACK_BUFFER, gl.buffers.pixelPack),
  keepBinding(gl, GL.PIXEL_UNPACK_BUFFER, gl.buffers.pixelUnpack),
];

const keepArrays = (gl: Context): Restore[] => [
  keepVertexArray(gl),
  keepBinding(gl, GL.ARRAY_BUFFER, gl.buffers.array),
  keep(legacyOf(gl), 'clientUnit'),
  keep(gl.state, 'restartIndex'),
  keep(gl.state.on, 'restart', 'fixedRestart'),
];

/** Saves the pixel store state, the vertex arrays or both: CLIENT_PIXEL_STORE_BIT and CLIENT_VERTEX_ARRAY_BIT. */
export function pushClientAttrib(gl: Context, mask: number): void {
  const { clientAttributeStack: stack } = legacyOf(gl);
  const bits = toMask(mask, 'the mask');
  if (stack.length === ATTRIBUTE_STACK_DEPTH)
    throw new Rejection(GL.STACK_OVERFLOW, `the stack already holds ${ATTRIBUTE_STACK_DEPTH} entries`);
  stack.push([
    ...(bits & GL.CLIENT_PIXEL_STORE_BIT ? keepPixelStore(gl) : []),
    ...(bits & GL.CLIENT_VERTEX_ARRAY_BIT ? keepArrays(gl) : []),
  ]);
}

/** Brings back the state that `pushClientAttrib` saved. */
export function popClientAttrib(gl: Context): void {
  const saved = legacyOf(gl).clientAttributeStack.pop();
  if (saved === undefined) throw new Rejection(GL.STACK_UNDERFLOW, 'no client state has been pushed');
  for (const restore of saved) restore();
  gl.dirty |= Dirty.VERTEX_INPUT;
}
