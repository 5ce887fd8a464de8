/** `swapBuffers`, and the default framebuffer as something that a display can show. */
import { display, type Input, isOpaque, type Screen } from '../platform/display';
import { nextTurn } from '../platform/waiting';
import type { Context } from './context';
import { readPicture } from './pixels/png';

/** A window shows no alpha. */
function opaque(bytes: Uint8Array): Uint8Array {
  if (!isOpaque(bytes)) for (let at = 3; at < bytes.length; at += 4) bytes[at] = 255;
  return bytes;
}

export const screenOf = (owner: object, gl: Context): Screen => ({
  owner,
  kind: 'opengl',
  read() {
    const { width, height } = gl.framebuffers.drawingBuffer;
    return { width, height, bytes: opaque(readPicture(gl)) };
  },
  finish() {
    if (gl.lostReason === null) gl.device.finish();
  },
});

const justSwapped = new WeakSet<object>();

/** A loop that is ported from C without the `await` would spin for ever and show nothing. */
export function checkAwaited(owner: object): void {
  if (justSwapped.has(owner))
    throw new Error('swapBuffers was called twice with no await: write await gl.swapBuffers()');
  justSwapped.add(owner);
  void Promise.resolve().then(() => justSwapped.delete(owner));
}

export async function swapBuffers(owner: object, gl: Context): Promise<Input[]> {
  const shown = display()?.swap(screenOf(owner, gl));
  if (shown) return shown;
  await gl.device.finishAsync();
  await nextTurn();
  return [];
}
