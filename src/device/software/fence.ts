import type { DeviceFence } from '../resources';
import type { Stream } from './runtime';

/** Someone who polls once a frame, with no worker to do the work, gets this much of it done each time. */
const POLL_MILLISECONDS = 4;

export function waitOrPoll({ queue, threads }: Stream, serial: number, milliseconds: number): boolean {
  return queue.waitFor(serial, queue.pool.serves(threads) ? milliseconds : Math.max(milliseconds, POLL_MILLISECONDS));
}

export function createFence(stream: Stream): DeviceFence {
  stream.queue.closeBatch();
  const serial = stream.group.lastSerial;
  return { wait: (milliseconds) => waitOrPoll(stream, serial, milliseconds), destroy: () => {} };
}
