import type { DeviceFence } from '../resources';
import type { Stream } from './runtime';

export function createFence(stream: Stream): DeviceFence {
  stream.queue.closeBatch();
  const serial = stream.queue.lastSerial;
  return { wait: (milliseconds) => stream.poll(serial, milliseconds), destroy: () => {} };
}
