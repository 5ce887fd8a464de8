/** The Device interface on the system's OpenGL driver. docs/native.md describes it. */
import type { ProgramCode } from '../../glsl/program-code';
import { pause } from '../../platform/waiting';
import type { Device, DeviceOptions, WorkGroups } from '../device';
import type { QueryKind, TextureDescription } from '../resources';
import type { Blit, Clear, DrawCall, DrawState, IndirectDraws, ProgramState, RenderTarget } from '../state';
import { NativeBuffer } from './buffer';
import { Driver } from './driver';
import { NativeFeedback } from './feedback';
import { NativeFence } from './fence';
import { Pipeline } from './pipeline';
import { NativeProgram } from './program';
import { NativeQuery, type QueryHost } from './query';
import { NativeTexture } from './texture';

const POLL_MILLISECONDS = 1;

class ShareGroup {
  readonly driver = new Driver();
  readonly pipeline = new Pipeline(this.driver);
  devices = 0;
  /** The device whose queries are running. */
  turn: NativeDevice | null = null;
}

class NativeDevice implements Device, QueryHost {
  /** Whether a call waits is the driver's affair, and it does not say. */
  readonly waits = 0;
  readonly heapBytes = 0;
  readonly description: string;
  readonly activeQueries = new Set<NativeQuery>();
  private readonly driver: Driver;
  private readonly pipeline: Pipeline;
  private destroyed = false;

  constructor(
    readonly group: ShareGroup,
    private readonly fuel: number,
  ) {
    group.devices++;
    this.driver = group.driver;
    this.pipeline = group.pipeline;
    this.description = group.driver.description;
  }

  get largestPoint(): number {
    return this.driver.largestPoint;
  }

  get lostReason(): string | null {
    return this.driver.lostReason;
  }

  createBuffer(): NativeBuffer {
    return new NativeBuffer(this.driver);
  }

  createTexture(description: TextureDescription): NativeTexture {
    return new NativeTexture(this.driver, description);
  }

  createProgram(code: ProgramCode): NativeProgram {
    return new NativeProgram(this.driver, code, this.fuel);
  }

  createQuery(kind: QueryKind): NativeQuery {
    return new NativeQuery(this.driver, this, kind);
  }

  createFeedback(): NativeFeedback {
    return new NativeFeedback(this.driver);
  }

  createFence(): NativeFence {
    return new NativeFence(this.driver);
  }

  takeTurn(): void {
    const { group } = this;
    this.driver.enter();
    if (group.turn === this) return;
    for (const query of group.turn?.activeQueries ?? []) query.suspend();
    for (const query of this.activeQueries) query.resume();
    group.turn = this;
  }

  /** False when work is to be dropped. */
  private begin(): boolean {
    this.takeTurn();
    return this.driver.lostReason === null;
  }

  draw(state: DrawState, call: DrawCall): void {
    const { pipeline } = this;
    if (call.count === 0 || !this.begin() || !pipeline.prepareDraw(state, call, call.drawId)) return;
    if (state.feedback === null) pipeline.draw(call);
    else this.captureDirect(state, call);
    pipeline.publishWrites(state);
  }

  drawIndirect(state: DrawState, call: DrawCall, draws: IndirectDraws): void {
    const { pipeline } = this;
    // With no element buffer, the driver would take offsets for addresses.
    if (draws.count === 0 || (call.indexBytes !== 0 && !state.vertexInput.indices?.size)) return;
    if (!this.begin() || !pipeline.prepareDraw(state, call, 0)) return;
    if (state.feedback === null) pipeline.drawIndirect(call, draws);
    else this.capture(state, null, () => pipeline.drawIndirect(call, draws));
    pipeline.publishWrites(state);
  }

  private captureDirect(state: DrawState, call: DrawCall): void {
    const restarts = call.indexBytes !== 0 && call.restartIndex !== -1;
    this.capture(state, restarts ? null : call, () => this.pipeline.draw(call));
  }

  private capture(state: DrawState, call: DrawCall | null, draw: () => void): void {
    const written = (state.feedback as NativeFeedback).capture(call, draw);
    for (const query of this.activeQueries) if (query.kind === 'primitives-written') query.counted += written;
  }

  dispatch(state: ProgramState, groups: WorkGroups): void {
    if (!this.begin()) return;
    this.pipeline.dispatch(state, groups);
    this.pipeline.publishWrites(state);
  }

  clear(target: RenderTarget, clear: Clear): void {
    if (this.begin()) this.pipeline.clear(target, clear);
  }

  blit(blit: Blit): void {
    if (this.begin()) this.pipeline.blit(blit);
  }

  /** Shader writes are followed by a barrier already, which leaves what was drawn into a texture. */
  memoryBarrier(): void {
    this.driver.enter().textureBarrier();
  }

  flush(): void {
    this.driver.enter().flush();
  }

  finish(): void {
    if (this.driver.lostReason !== null) return;
    this.driver.enter().finish();
    this.driver.checkHealth();
  }

  async finishAsync(signal?: AbortSignal): Promise<void> {
    const fence = this.createFence();
    while (!this.destroyed && !signal?.aborted && !fence.wait(0)) await pause(POLL_MILLISECONDS);
    fence.destroy();
    signal?.throwIfAborted();
  }

  asOneCall<Result>(call: () => Result): Result {
    return call();
  }

  destroy(): void {
    if (this.destroyed) return;
    this.destroyed = true;
    for (const query of this.activeQueries) query.end();
    if (--this.group.devices === 0) this.driver.close();
  }
}

export function createNativeDevice({ share, fuel, timeout }: DeviceOptions): Device {
  if (timeout < Infinity)
    throw new TypeError('The option timeout needs the software device, since a driver cannot be stopped');
  return new NativeDevice(share ? (share as NativeDevice).group : new ShareGroup(), fuel);
}
