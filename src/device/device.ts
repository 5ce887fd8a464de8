import type { ProgramCode } from '../glsl/program-code';
import type {
  DeviceBuffer,
  DeviceFeedback,
  DeviceFence,
  DeviceProgram,
  DeviceQuery,
  DeviceTexture,
  QueryKind,
  TextureDescription,
} from './resources';
import type { Blit, Clear, DrawCall, DrawState, IndirectDraws, ProgramState, RenderTarget } from './state';

export interface DeviceOptions {
  readonly threads: number;
  readonly fuel: number;
  /** The milliseconds that one wait or one call may take before the device is lost, or Infinity. Sharers have the same. */
  readonly timeout: number;
  /** A device of the same kind whose buffers, textures, programs and fences this one can use. */
  readonly share: Device | null;
}

export type WorkGroups = readonly [number, number, number] | { readonly buffer: DeviceBuffer; readonly offset: number };

/**
 * What executes one context's commands. It knows no targets and no names, and trusts its arguments.
 *
 * Work takes effect in the order given, but may run later. Buffers, textures, programs and fences belong to the share
 * group: they outlive the device that made them, and are freed with the group's last device.
 */
export interface Device {
  /** For `RENDERER`. */
  readonly description: string;
  /** The widest point that it draws, in pixels. */
  readonly largestPoint: number;
  /** How many times a buffer or texture call has had to wait for pending work. */
  readonly waits: number;
  /** What the share group's buffers and textures take of the heap; 0 if they lie elsewhere. */
  readonly heapBytes: number;
  /** Why the device stopped working, once it has. From then on work is dropped and waits return at once. */
  readonly lostReason: string | null;

  /** Its size is 0. */
  createBuffer(): DeviceBuffer;
  createTexture(description: TextureDescription): DeviceTexture;
  createProgram(code: ProgramCode): DeviceProgram;
  createQuery(kind: QueryKind): DeviceQuery;
  createFeedback(): DeviceFeedback;
  /** Signals when all the work given so far has ended. */
  createFence(): DeviceFence;

  draw(state: DrawState, call: DrawCall): void;
  /** Takes the mode, index size and restart index from `call`, and may overwrite its other fields. */
  drawIndirect(state: DrawState, call: DrawCall, draws: IndirectDraws): void;
  dispatch(state: ProgramState, groups: WorkGroups): void;
  clear(target: RenderTarget, clear: Clear): void;
  blit(blit: Blit): void;
  /** Makes earlier shader writes visible to all later work, and to persistent mappings. */
  memoryBarrier(): void;

  flush(): void;
  finish(): void;
  /** The signal ends the wait, and not the work. */
  finishAsync(signal?: AbortSignal): Promise<void>;
  /** All the waits in `call` share one timeout. */
  asOneCall<Result>(call: () => Result): Result;
  /** A second call does nothing. */
  destroy(): void;
}
