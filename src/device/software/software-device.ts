import type { ProgramCode } from '../../glsl/program-code';
import { LIMITS } from '../../limits';
import type { Device, DeviceOptions, WorkGroups } from '../device';
import type {
  DeviceBuffer,
  DeviceFeedback,
  DeviceFence,
  DeviceProgram,
  DeviceQuery,
  DeviceTexture,
  QueryKind,
  TextureDescription,
} from '../resources';
import type { Blit, Clear, DrawCall, DrawState, IndirectDraws, ProgramState, RenderTarget } from '../state';
import { dispatch } from './compute';
import { Batch } from './draw/batch';
import { recordClear } from './draw/clear-recorder';
import { DrawRecorder } from './draw/draw-recorder';
import { recordIndirectDraws } from './draw/indirect';
import { SoftwareFeedback } from './feedback';
import { createFence } from './fence';
import { SoftwareBuffer } from './buffer/buffer';
import { createQuery, Statistics } from './query';
import { Failure, loadEncoder, Stream } from './runtime';
import { ShareGroup } from './runtime/share-group';
import { SoftwareProgram } from './shader';
import { blit, SoftwareTexture } from './texture';

const KERNEL_NAMES = { wasm: 'WebAssembly SIMD', avx2: 'AVX2', avx512: 'AVX-512' } as const;

class SoftwareDevice implements Device {
  readonly largestPoint = LIMITS.pointSize;
  private readonly stream: Stream;
  private readonly batch: Batch;
  private recorder: DrawRecorder;
  private failure: Int32Array;
  private destroyed = false;
  private readonly statistics = new Statistics();

  constructor({ threads, fuel, timeout, share }: DeviceOptions) {
    const group = (share as SoftwareDevice | null)?.stream.group ?? new ShareGroup(timeout);
    group.join();
    this.failure = group.queue.failure;
    this.stream = new Stream(group, threads, fuel);
    this.batch = new Batch(this.stream);
    this.recorder = new DrawRecorder(this.stream, this.batch, this.statistics);
  }

  /** It names what hot kernels run as, which takes some milliseconds to find out. */
  get description(): string {
    const { threads, runtime } = this.stream;
    const kernels = KERNEL_NAMES[runtime.kernels.machine.target(loadEncoder).name];
    return `anygl software (${kernels}, ${threads} ${threads === 1 ? 'thread' : 'threads'})`;
  }

  get waits(): number {
    return this.stream.group.waits;
  }

  get heapBytes(): number {
    return this.stream.group.bytes;
  }

  /** Read after every call, so it is kept small enough for V8 always to inline it. */
  get lostReason(): string | null {
    return this.failure[0] ? this.describeFailure() : null;
  }

  createBuffer(): DeviceBuffer {
    return new SoftwareBuffer(this.stream);
  }

  createTexture(description: TextureDescription): DeviceTexture {
    return new SoftwareTexture(this.stream, description);
  }

  createProgram(code: ProgramCode): DeviceProgram {
    return new SoftwareProgram(this.stream, code);
  }

  createQuery(kind: QueryKind): DeviceQuery {
    return createQuery(this.stream, this.statistics, kind);
  }

  createFeedback(): DeviceFeedback {
    return new SoftwareFeedback(this.stream, this.statistics);
  }

  createFence(): DeviceFence {
    return createFence(this.stream);
  }

  draw(state: DrawState, call: DrawCall): void {
    this.recorder.draw(state, call);
  }

  drawIndirect(state: DrawState, call: DrawCall, draws: IndirectDraws): void {
    recordIndirectDraws(this.stream, this.recorder, state, call, draws);
  }

  dispatch(state: ProgramState, groups: WorkGroups): void {
    dispatch(this.stream, state, groups);
  }

  clear(target: RenderTarget, clear: Clear): void {
    recordClear(this.stream, this.batch, target, clear);
  }

  blit(description: Blit): void {
    blit(this.stream, description);
  }

  /** Whatever writes from a shader is a task of its own, and those that use its storage wait for it. */
  memoryBarrier(): void {}

  flush(): void {
    this.stream.queue.closeBatch();
  }

  finish(): void {
    this.stream.waitThrough(this.stream.queue.lastSerial);
    this.stream.collect();
  }

  finishAsync(signal?: AbortSignal): Promise<void> {
    const { runtime, queue } = this.stream;
    return runtime.waiter.waitAsync(queue, queue.lastSerial, () => {
      signal?.throwIfAborted();
      return !this.destroyed;
    });
  }

  asOneCall<Result>(call: () => Result): Result {
    const { queue } = this.stream;
    return queue.within(queue.timeout, call);
  }

  destroy(): void {
    if (this.destroyed) return;
    this.destroyed = true;
    this.stream.group.leave();
    // The old one remembers the last program, which is large.
    this.recorder = new DrawRecorder(this.stream, this.batch, this.statistics);
    // The group's word may now be freed.
    this.failure = Int32Array.of(Failure.NONE);
  }

  private describeFailure(): string {
    const [failure] = this.failure;
    if (failure === Failure.OUT_OF_FUEL) {
      const budget = `a shader invocation ran more than ${this.stream.fuel} loop iterations (a long body counts as several)`;
      return `${budget}; if it is meant to, raise the \`fuel\` option of createContext`;
    }
    if (failure === Failure.TIMED_OUT) {
      return `a call or a wait took longer than the context's \`timeout\` of ${this.stream.queue.timeout} ms`;
    }
    if (failure === Failure.ABANDONED) return 'its work was stopped, as the context or the process was ending';
    if (failure === Failure.WORKER_DIED) return 'a worker thread died while it was drawing';
    return `generated code failed, which is a fault in anygl (${String(this.stream.runtime.runner.lastError ?? 'on a worker')})`;
  }
}

export function createSoftwareDevice(options: DeviceOptions): Device {
  return new SoftwareDevice(options);
}
