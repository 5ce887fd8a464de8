import type { VertexAttribute, VertexInput } from '../../device/state';
import type { ProgramCode } from '../../glsl/program-code';
import { type BufferObject, describeBuffer } from '../buffers/buffer-object';
import { checkUsable } from '../buffers/use';
import type { Context } from '../context';
import { MessageId, reportUndefined } from '../debug/messages';
import { invalidOperation } from '../errors';
import { boundVertexArray } from './lifetime';
import { describeVertexArray, type VertexArray } from './vertex-array';

/** The same object for as long as the vertex array is unchanged. */
export function vertexInputForDraw(gl: Context): VertexInput {
  const array = boundVertexArray(gl);
  const { input, buffers, withoutBuffer } = array.summary;
  if (withoutBuffer !== 0 && gl.api.es) {
    const index = 31 - Math.clz32(withoutBuffer & -withoutBuffer);
    invalidOperation(`attribute ${index} of ${describeVertexArray(array)} is enabled, and has no buffer`);
  }
  for (let i = 0; i < buffers.length; i++) checkUsable(gl, buffers[i]);
  return input;
}

/** For each indexed draw. */
export function elementBufferForDraw(gl: Context): BufferObject {
  const array = gl.vertexArrays.bound;
  const buffer = array.elementBuffer;
  if (!buffer) {
    invalidOperation(
      `${describeVertexArray(array)} has no element buffer. The ELEMENT_ARRAY_BUFFER binding belongs to each vertex ` +
        'array: bind the buffer while this one is bound, and do not unbind it before the vertex array',
    );
  }
  checkUsable(gl, buffer);
  return buffer;
}

/** WebGL 2 refuses a shader input whose attribute is of another class of number. */
export function checkAttributeClasses(gl: Context, inputs: ProgramCode['attributes']): void {
  const { bound, constantClasses } = gl.vertexArrays;
  for (let index = 0; index < inputs.length; index++) {
    if (inputs[index] === null) continue;
    const { enabled, format } = bound.attributes[index];
    const given = enabled ? format.numberClass : constantClasses[index];
    if (given === inputs[index]) continue;
    const source = enabled ? 'its array' : 'its constant value';
    invalidOperation(`the shader reads attribute ${index} as ${inputs[index]}, but ${source} is ${given}`);
  }
}

/** How many bytes of its buffer an attribute needs for vertices below `vertexEnd` of the given instances. */
export function bytesNeeded(
  attribute: VertexAttribute,
  vertexEnd: number,
  instances: number,
  baseInstance: number,
): number {
  const { divisor, offset, stride, format } = attribute;
  const last = divisor === 0 ? vertexEnd - 1 : baseInstance + Math.floor((instances - 1) / divisor);
  return offset + last * stride + format.bytes;
}

/** After a draw, says which attribute read zeros from past its buffer. `vertexEnd` is 0 when it is not known. */
export function reportMissingVertices(
  gl: Context,
  inputs: ProgramCode['attributes'],
  vertexEnd: number,
  instances: number,
  baseInstance: number,
): void {
  const array = gl.vertexArrays.bound;
  const { attributes } = array.summary.input;
  for (let index = 0; index < inputs.length; index++) {
    const attribute = attributes[index];
    if (attribute === null || inputs[index] === null) continue;
    if (vertexEnd <= 0 && attribute.divisor === 0) continue;
    const needed = bytesNeeded(attribute, vertexEnd, instances, baseInstance);
    if (needed > (attribute.buffer?.size ?? 0) && reportOverrun(gl, array, index, needed)) return;
  }
}

function reportOverrun(gl: Context, array: VertexArray, index: number, needed: number): boolean {
  const { buffer, client } = array.bindings[array.attributes[index].binding];
  if (client) return false;
  const fault = buffer
    ? `needs ${needed} bytes of ${describeBuffer(buffer)}, which has ${buffer.size}`
    : 'has no buffer';
  const text = `Attribute ${index} of ${describeVertexArray(array)} ${fault}: the missing vertices read as zeros`;
  reportUndefined(gl, MessageId.MISSING_VERTICES, text);
  return true;
}
