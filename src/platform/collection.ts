/** V8 starts a full collection each time the memory of array buffers has grown by this much. */
const PRESSURE_BYTES = 64 * 2 ** 20;

let unseenBytes = 0;
const ballast: ArrayBuffer[] = [];

/**
 * Tells the collector that small objects are holding on to this much memory, which it cannot see. The array buffer
 * that does the telling is never touched, so it takes no pages.
 */
export function noteUnseenMemory(bytes: number): void {
  unseenBytes += bytes;
  if (unseenBytes < PRESSURE_BYTES / 2) return;
  unseenBytes = 0;
  ballast[0] = new ArrayBuffer(PRESSURE_BYTES + 1);
}
