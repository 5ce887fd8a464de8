/** The conventional vertex arrays. A pointer is a view of client memory, or an offset into the ARRAY_BUFFER. */
import * as GL from '../../constants.generated';
import { bytesOf } from '../../platform/views';
import { checkCount } from '../arguments';
import type { Context } from '../context';
import { describeValue, enumName, invalidEnum, invalidValue } from '../errors';
import { vertexInputForDraw } from '../vertex-arrays/for-draw';
import { checkedFormat } from '../vertex-arrays/formats';
import { decodeChannel } from '../vertex-arrays/packed';
import { setPointer } from '../vertex-arrays/pointers';
import { checkOneOf } from './settings';
import {
  COLOUR,
  EDGE_FLAG,
  FOG_COORD,
  NORMAL,
  POSITION,
  SECONDARY_COLOUR,
  SLOTS,
  TEXTURE_COORD,
  VERTEX_ARRAY,
} from './slots';
import { legacyOf } from './state';
import { coordinateUnit } from './texturing';
import { setAttributeWords } from './vertices';

type Pointer = number | ArrayBufferView;

const FLOATS = [GL.HALF_FLOAT, GL.FLOAT, GL.DOUBLE];
const COORDINATES = [GL.SHORT, GL.INT, ...FLOATS, GL.INT_2_10_10_10_REV, GL.UNSIGNED_INT_2_10_10_10_REV];
const COLOURS = [GL.BYTE, GL.UNSIGNED_BYTE, GL.UNSIGNED_SHORT, GL.UNSIGNED_INT, ...COORDINATES];

const ARRAY_SLOTS = new Map<number, number>([
  [GL.VERTEX_ARRAY, VERTEX_ARRAY],
  [GL.NORMAL_ARRAY, NORMAL],
  [GL.COLOR_ARRAY, COLOUR],
  [GL.SECONDARY_COLOR_ARRAY, SECONDARY_COLOUR],
  [GL.FOG_COORD_ARRAY, FOG_COORD],
  [GL.EDGE_FLAG_ARRAY, EDGE_FLAG],
  [GL.TEXTURE_COORD_ARRAY, TEXTURE_COORD],
]);

/** Undefined for what is not the name of an array. */
export function slotOfArray(gl: Context, array: number): number | undefined {
  const slot = ARRAY_SLOTS.get(array);
  return slot === TEXTURE_COORD ? slot + legacyOf(gl).clientUnit : slot;
}

function point(
  gl: Context,
  slot: number,
  sizes: number[],
  types: number[],
  size: number,
  type: number,
  stride: number,
  pointer: Pointer,
): void {
  checkOneOf(type, types, 'the type');
  if (!sizes.includes(size))
    invalidValue(`the size must be one of ${sizes.map(enumName).join(', ')}, and is ${describeValue(size)}`);
  const normalized = slot === NORMAL || slot === COLOUR || slot === SECONDARY_COLOUR;
  setPointer(gl, slot, checkedFormat(gl, size, type, normalized, false), stride, pointer ?? 0);
}

/** Sets the array of positions. */
export function vertexPointer(
  gl: Context,
  size: number,
  type: number,
  stride: number,
  pointer: number | ArrayBufferView,
): void {
  point(gl, VERTEX_ARRAY, [2, 3, 4], COORDINATES, size, type, stride, pointer);
}

/** Sets the array of normals. */
export function normalPointer(gl: Context, type: number, stride: number, pointer: number | ArrayBufferView): void {
  const packed = type === GL.INT_2_10_10_10_REV || type === GL.UNSIGNED_INT_2_10_10_10_REV;
  point(gl, NORMAL, [3, 4], [GL.BYTE, ...COORDINATES], packed ? 4 : 3, type, stride, pointer);
}

/** Sets the array of colours. */
export function colorPointer(
  gl: Context,
  size: number,
  type: number,
  stride: number,
  pointer: number | ArrayBufferView,
): void {
  point(gl, COLOUR, [3, 4, GL.BGRA], COLOURS, size, type, stride, pointer);
}

/** Sets the array of secondary colours. */
export function secondaryColorPointer(
  gl: Context,
  size: number,
  type: number,
  stride: number,
  pointer: number | ArrayBufferView,
): void {
  point(gl, SECONDARY_COLOUR, [3, 4, GL.BGRA], COLOURS, size, type, stride, pointer);
}

/** Sets the array of fog coordinates. */
export function fogCoordPointer(gl: Context, type: number, stride: number, pointer: number | ArrayBufferView): void {
  point(gl, FOG_COORD, [1], FLOATS, 1, type, stride, pointer);
}

/** Sets the array of texture coordinates for the unit that `clientActiveTexture` chose. */
export function texCoordPointer(
  gl: Context,
  size: number,
  type: number,
  stride: number,
  pointer: number | ArrayBufferView,
): void {
  point(gl, TEXTURE_COORD + legacyOf(gl).clientUnit, [1, 2, 3, 4], COORDINATES, size, type, stride, pointer);
}

/** Chooses the unit that `texCoordPointer` and TEXTURE_COORD_ARRAY refer to. */
export function clientActiveTexture(gl: Context, texture: number): void {
  legacyOf(gl).clientUnit = coordinateUnit(texture);
}

function setClientState(gl: Context, array: number, enabled: boolean): void {
  const slot = slotOfArray(gl, array) ?? invalidEnum(`${enumName(array)} is not a vertex array such as VERTEX_ARRAY`);
  gl.vertexArrays.bound.setEnabled(slot, enabled);
}

/** Makes draws read an array, such as VERTEX_ARRAY or NORMAL_ARRAY. */
export function enableClientState(gl: Context, array: number): void {
  setClientState(gl, array, true);
}

/** Makes draws use the current value in place of an array. */
export function disableClientState(gl: Context, array: number): void {
  setClientState(gl, array, false);
}

/** One element of an array: at most four doubles. */
const element = new Uint8Array(32);
const decodedWords = new Int32Array(4);
const decodedFloats = new Float32Array(decodedWords.buffer);

/** Passes element `i` of each enabled array, as if by `normal…`, `color…` and at last `vertex…`. */
export function arrayElement(gl: Context, i: number): void {
  checkCount(i, 'the index');
  const array = gl.vertexArrays.bound;
  const { attributes } = vertexInputForDraw(gl);
  const position = attributes[POSITION] === null ? VERTEX_ARRAY : POSITION;
  for (let step = 1; step <= SLOTS; step++) {
    const slot = step === SLOTS ? position : step;
    const attribute = step === VERTEX_ARRAY ? null : attributes[slot];
    if (attribute === null) continue;
    const { buffer, format, offset, stride, divisor } = attribute;
    const { client } = array.bindings[array.attributes[slot].binding];
    const start = offset + (divisor === 0 ? i * stride : 0);
    element.fill(0);
    if (client) element.set(bytesOf(client).subarray(start, start + format.bytes));
    else if (buffer && start + format.bytes <= buffer.size) buffer.read(start, element.subarray(0, format.bytes));
    const decoded = format.numberClass === 'float' ? decodedFloats : decodedWords;
    for (const [index, channel] of format.colour.entries())
      decoded[index] = channel ? decodeChannel(element, channel) : Number(index === 3);
    setAttributeWords(gl, step % SLOTS, decodedWords, 0);
  }
}
