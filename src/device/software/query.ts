import { milliseconds } from '../../platform/waiting';
import { i32, i64, signature } from '../../kernel';
import type { DeviceBuffer, DeviceQuery, QueryKind, QueryResultRequest } from '../resources';
import type { SoftwareBuffer } from './buffer/buffer';
import { record } from './layout/record';
import { type Kernel, type Kernels, type Stream, Usage } from './runtime';

/** What one device's draws count for its queries. */
export class Statistics {
  primitives = 0;
  primitivesWritten = 0;
  occlusion: OcclusionQuery | null = null;
}

const LARGEST = {
  int32: 2 ** 31 - 1,
  uint32: 2 ** 32 - 1,
  int64: Number.MAX_SAFE_INTEGER,
  uint64: Number.MAX_SAFE_INTEGER,
};
const isWide = ({ type }: QueryResultRequest): boolean => type.endsWith('64');

/** The write takes its turn after the query's draws, so by then the result is always available. */
function writeKnownResult(request: QueryResultRequest, result: number, buffer: DeviceBuffer, offset: number): void {
  const value = request.value === 'available' ? 1 : Math.min(result, LARGEST[request.type]);
  buffer.write(offset, isWide(request) ? BigUint64Array.of(BigInt(value)) : Uint32Array.of(value));
}

/** The difference between two readings that the calling thread can take by itself. */
class ReadingQuery implements DeviceQuery {
  private start = 0;
  private value = 0;

  constructor(private readonly read: () => number) {}

  begin(): void {
    this.start = this.read();
  }

  end(): void {
    this.value = this.read() - this.start;
  }

  available(): boolean {
    return true;
  }

  result(): number {
    return this.value;
  }

  writeResult(request: QueryResultRequest, buffer: DeviceBuffer, offset: number): void {
    writeKnownResult(request, this.value, buffer, offset);
  }

  destroy(): void {}
}

const COPY_COUNT = record({ largest: 2, counter: 1, destination: 1 });

function countCopier(kernels: Kernels, wide: boolean): Kernel {
  return kernels.shared(`copy count ${wide}`, (module) =>
    module.function('copyCount', signature(['i32', 'i32', 'i32']), (f, args) => {
      const [count, largest] = [i64.load(i32.load(args, COPY_COUNT.counter)), i64.load(args, COPY_COUNT.largest)];
      const value = i64.select(i64.ltU(count, largest), count, largest);
      const destination = i32.load(args, COPY_COUNT.destination);
      f.do(wide ? i64.store(destination, 0, value) : i32.store(destination, 0, i32.wrapI64(value)));
    }),
  );
}

const COUNTER_BYTES = 8;

export class OcclusionQuery implements DeviceQuery {
  private counter = 0;
  private usage = new Usage();

  constructor(
    private readonly stream: Stream,
    private readonly statistics: Statistics,
    private readonly largest: number,
  ) {
    stream.own(this);
  }

  /** Each use has a counter of its own, so that starting again never waits for the last one. */
  begin(): void {
    const counter = this.stream.heap.allocateZeroed(COUNTER_BYTES);
    this.retireCounter();
    this.counter = counter;
    this.statistics.occlusion = this;
  }

  end(): void {
    this.statistics.occlusion = null;
  }

  /** Draws only add to it, in any order, so they count as readers, and what needs their sum as a writer. */
  counterForDraw(): number {
    this.stream.readsForPixels(this.usage);
    return this.counter;
  }

  available(): boolean {
    return this.stream.poll(this.usage.readAt, 0);
  }

  result(): number {
    this.stream.waitThrough(this.usage.readAt);
    const { u32 } = this.stream.heap;
    return Math.min(this.largest, u32[this.counter >>> 2] + u32[(this.counter >>> 2) + 1] * 2 ** 32);
  }

  writeResult(request: QueryResultRequest, buffer: DeviceBuffer, offset: number): void {
    const { stream } = this;
    if (request.value === 'available') return writeKnownResult(request, 0, buffer, offset);
    const kernel = countCopier(stream.kernels, isWide(request));
    const destination = buffer as SoftwareBuffer;
    const args = stream.beginTask(COPY_COUNT.BYTES);
    const largest = Math.min(this.largest, LARGEST[request.type]);
    stream.heap.u32.set(
      [largest % 2 ** 32, Math.floor(largest / 2 ** 32), this.counter, destination.address + offset],
      args >>> 2,
    );
    stream.writes(this.usage);
    stream.writes(destination.usage);
    stream.submit(kernel, args, 1, 0);
  }

  destroy(): void {
    if (this.statistics.occlusion === this) this.end();
    this.stream.disown(this);
    this.retireCounter();
  }

  private retireCounter(): void {
    const { stream, counter } = this;
    if (counter !== 0) stream.retire(this.usage, COUNTER_BYTES, () => stream.heap.free(counter));
    this.counter = 0;
    this.usage = new Usage();
  }
}

export function createQuery(stream: Stream, statistics: Statistics, kind: QueryKind): DeviceQuery {
  switch (kind) {
    case 'samples':
    case 'any-samples':
      return new OcclusionQuery(stream, statistics, kind === 'samples' ? Infinity : 1);
    case 'primitives':
      return new ReadingQuery(() => statistics.primitives);
    case 'primitives-written':
      return new ReadingQuery(() => statistics.primitivesWritten);
    default:
      // Pending work may not run until someone waits for it, so only a wait gives a time that means anything.
      return new ReadingQuery(() => {
        stream.waitThrough(stream.queue.lastSerial);
        return Math.round(milliseconds() * 1e6);
      });
  }
}
