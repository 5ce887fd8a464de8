import type { Device } from '../device/device';
import { testFileEndings } from '../platform/realm';
import { Api, type ApiName } from './api';
import { BufferState } from './buffers/state';
import { DebugState } from './debug/state';
import { Detour, type Observer } from './detour';
import { Dirty } from './dirty';
import { DrawCache } from './draw/state';
import { FeedbackState } from './feedback/state';
import { FramebufferState } from './framebuffers/state';
import type { LegacyState } from './legacy/state';
import { openDevice } from './open-device';
import type { Settings } from './options';
import { PixelStoreState } from './pixels/state';
import { ProgramBindings } from './programs/state';
import { QueryState } from './queries/state';
import { ShareGroup } from './share-group';
import { FixedState } from './state/state';
import { TextureState } from './textures/state';
import { VertexArrayState } from './vertex-arrays/state';

/** Holds the device alone: a context's debug callback may well refer to the context. */
const dropped = new FinalizationRegistry<Device>((device) => device.destroy());

/** Holds the context weakly, so that it can be collected sooner. */
function endingFor(context: WeakRef<Context>, device: Device): () => void {
  return () => (context.deref() ?? device).destroy();
}

/** All the state of one context. Commands take it as their first argument; users never see it. */
export class Context {
  readonly api: Api;
  readonly device: Device;
  readonly shared: ShareGroup;
  /** Bits of `Dirty`. */
  dirty: number = Dirty.ALL;
  /** Codes that `getError` has yet to return, oldest first, each at most once. */
  readonly errors: number[] = [];
  /** Bits of `Detour`. */
  detours = 0;
  observer: Observer | null = null;
  throwsErrors = false;
  destroyed = false;
  private destroyedBecause = '';
  private readonly endings = testFileEndings();
  private readonly ending: (() => void) | undefined;

  readonly debug: DebugState;
  readonly buffers: BufferState;
  readonly vertexArrays: VertexArrayState;
  readonly programs: ProgramBindings;
  readonly pixels: PixelStoreState;
  readonly textures: TextureState;
  readonly framebuffers: FramebufferState;
  readonly state: FixedState;
  readonly queries: QueryState;
  readonly feedback: FeedbackState;
  readonly draws: DrawCache;
  /** Null outside the compatibility profile. */
  legacy: LegacyState | null = null;

  constructor(
    api: ApiName,
    readonly options: Settings,
    share: Context | null = null,
  ) {
    this.api = new Api(api);
    this.device = openDevice(options, share?.device ?? null);
    if (options.timeout < Infinity) this.detours |= Detour.TIMED;
    this.shared = share?.shared ?? new ShareGroup();
    try {
      this.debug = new DebugState(this);
      this.buffers = new BufferState(this);
      this.vertexArrays = new VertexArrayState(this);
      this.programs = new ProgramBindings();
      this.pixels = new PixelStoreState();
      this.textures = new TextureState(this);
      this.framebuffers = new FramebufferState(this);
      this.state = new FixedState(this);
      this.queries = new QueryState(this);
      this.feedback = new FeedbackState();
      this.draws = new DrawCache();
    } catch (error) {
      this.device.destroy();
      throw error;
    }
    this.shared.contexts.push(this);
    dropped.register(this, this.device, this);
    this.endings?.add((this.ending = endingFor(new WeakRef(this), this.device)));
  }

  /** Why the context no longer works, or null while it does. */
  get lostReason(): string | null {
    return this.destroyed ? this.destroyedBecause : this.device.lostReason;
  }

  observe(observer: Observer): void {
    this.observer = observer;
    this.detours |= Detour.OBSERVED;
  }

  /** A shared object has changed in a way that draws in every context must notice. */
  touchShared(bits: number): void {
    const { contexts } = this.shared;
    for (let i = 0; i < contexts.length; i++) contexts[i].dirty |= bits;
  }

  /** Drops this context's references and its device. The group's last device frees every shared resource. */
  destroy(reason = 'the context has been destroyed'): void {
    if (this.destroyed) return;
    this.observer?.('destroy', [], () => {});
    this.destroyed = true;
    this.destroyedBecause = reason;
    this.detours |= Detour.LOST;
    dropped.unregister(this);
    this.endings?.delete(this.ending!);
    const { contexts } = this.shared;
    contexts.splice(contexts.indexOf(this), 1);
    const { feedback, queries, programs, framebuffers, textures, vertexArrays, buffers } = this;
    this.legacy?.release();
    for (const part of [feedback, queries, programs, framebuffers, textures, vertexArrays, buffers]) part.release();
    this.device.destroy();
    if (contexts.length === 0) this.forgetPrograms();
  }

  /** A library may keep hold of a context that has ended, and compiled programs are most of what that would keep. */
  private forgetPrograms(): void {
    const { draws, shared } = this;
    for (const { name } of shared.programs.values()) shared.programs.release(name);
    draws.executable = null;
    Object.assign(draws.state, new DrawCache().state);
  }
}
