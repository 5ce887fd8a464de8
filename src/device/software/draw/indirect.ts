import type { DrawCall, DrawState, IndirectDraws } from '../../state';
import type { SoftwareBuffer } from '../buffer/buffer';
import type { Stream } from '../runtime';
import type { DrawRecorder } from './draw-recorder';

const MOST_VERTICES = 2 ** 31 - 1;

/** Waits for whatever writes the commands, since cutting a draw into jobs needs its size. */
function readWords(stream: Stream, buffer: SoftwareBuffer, offset: number, bytes: number): Uint32Array {
  stream.waitUntilWritten(buffer.usage);
  const start = (buffer.address + offset) >>> 2;
  return stream.heap.u32.slice(start, start + bytes / 4);
}

export function recordIndirectDraws(
  stream: Stream,
  recorder: DrawRecorder,
  state: DrawState,
  call: DrawCall,
  draws: IndirectDraws,
): void {
  const { indexBytes } = call;
  const limit = draws.countBuffer
    ? readWords(stream, draws.countBuffer as SoftwareBuffer, draws.countOffset, 4)[0]
    : Infinity;
  const count = Math.min(draws.count, limit);
  if (count === 0) return;
  const commandBytes = indexBytes > 0 ? 20 : 16;
  const words = readWords(
    stream,
    draws.buffer as SoftwareBuffer,
    draws.offset,
    (count - 1) * draws.stride + commandBytes,
  );
  const indices = indexBytes > 0 ? Math.floor(state.vertexInput.indices!.size / indexBytes) : 0;

  for (let drawId = 0; drawId < count && !stream.queue.hasFailed; drawId++) {
    const command = (drawId * draws.stride) / 4;
    const first = words[command + 2];
    call.count = Math.min(words[command], indexBytes > 0 ? Math.max(0, indices - first) : MOST_VERTICES);
    call.instances = words[command + 1];
    call.first = indexBytes > 0 ? first * indexBytes : first;
    call.baseVertex = indexBytes > 0 ? words[command + 3] | 0 : 0;
    call.baseInstance = words[command + commandBytes / 4 - 1];
    call.drawId = drawId;
    recorder.draw(state, call);
  }
}
