import type { BufferRange } from '../../device/resources';
import type { BufferSlot } from '../../glsl/program-code';
import type { Context } from '../context';
import { checkUsable } from './use';

/** What a program's block reads through one binding point. */
export function rangeForDraw(gl: Context, kind: BufferSlot['kind'], binding: number): BufferRange {
  const { buffer, range } = gl.buffers.indexed[kind][binding];
  if (buffer) checkUsable(gl, buffer);
  return range;
}
