import { Buffer } from 'node:buffer';

/** Below this, the call into Node costs more than it saves. */
const BULK_BYTES = 256;

/**
 * Copies all of `source` to `target` at `offset`. The two must not overlap.
 *
 * To or from shared memory, `TypedArray.set` moves one byte at a time unless both ends agree modulo 8. Filling a range
 * with a pattern of its own length is a plain `memcpy`.
 */
export function copyBytes(target: Uint8Array, offset: number, source: Uint8Array): void {
  if (source.length < BULK_BYTES) target.set(source, offset);
  else Buffer.prototype.fill.call(target, source, offset, offset + source.length);
}
