import type { Context } from '../context';
import { reportWait } from '../debug/messages';
import { type BufferObject, describeBuffer } from './buffer-object';

const ADVICE = {
  Writing: 'Either the storage held for pending draws is over its budget, or memory is short',
  Reading: 'Place a fence after the work, and read once it has signalled',
  Mapping: 'Orphan it, map it with an invalidate bit or MAP_UNSYNCHRONIZED_BIT, or wait on a fence first',
};

/** Call this last, with the device's count from before the command: a debug callback may do anything. */
export function noteWaits(gl: Context, buffer: BufferObject, before: number, action: keyof typeof ADVICE): void {
  if (gl.device.waits !== before) noteWait(gl, buffer, action);
}

function noteWait(gl: Context, buffer: BufferObject, action: keyof typeof ADVICE): void {
  buffer.waits++;
  reportWait(gl, `${action} ${describeBuffer(buffer)}`, ADVICE[action]);
}
