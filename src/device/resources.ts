/** The objects that a device owns. Callers have validated every argument, and destroy each object once. */
import type { StorageFormat, TransferFormat } from '../formats/format';
import type { TextureShape } from '../formats/shape';

/** Thrown by any call that needs memory which cannot be had. The call has then changed nothing. */
export class OutOfMemory extends Error {
  readonly isOutOfMemory = true;

  constructor(
    message: string,
    /** In bytes, where it is the heap that is full: its size, and the least that would have to be freed. */
    readonly shortage?: { readonly capacity: number; readonly missing: number },
  ) {
    super(message);
  }

  /** The heap may have been made in another module registry, which has a class of its own. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return (value as OutOfMemory | null | undefined)?.isOutOfMemory === true;
  }
}

/** OpenGL's usage hint for mutable storage, or its flags for immutable storage. */
export type BufferUsage = { readonly hint: number } | { readonly flags: number };

/** A buffer's own bytes, for a persistent mapping. */
export interface PersistentMemory {
  readonly buffer: ArrayBufferLike;
  readonly byteOffset: number;
  /** The bytes stay valid, and go to no other object, until `holder` has been collected. */
  keepWhileAlive(holder: object): void;
}

/** Every call takes effect in order with draws, unless it says otherwise. */
export interface DeviceBuffer {
  readonly size: number;
  /** Replaces the storage with `data`, or with zeros. Earlier draws keep the old bytes. */
  allocate(size: number, usage: BufferUsage, data: ArrayBufferView | null): void;
  write(offset: number, data: ArrayBufferView, byteLength?: number): void;
  /** The caller promises that no pending draw uses these bytes. */
  writeUnsynchronized(offset: number, data: ArrayBufferView): void;
  read(offset: number, into: ArrayBufferView): void;
  /** The caller promises that no pending draw writes these bytes. */
  readUnsynchronized(offset: number, into: ArrayBufferView): void;
  copyFrom(source: DeviceBuffer, sourceOffset: number, offset: number, size: number): void;
  /** Repeats one pixel, converted from `from` to the layout `to`; null is zeros. */
  clear(offset: number, size: number, to: TransferFormat, from: TransferFormat, pixel: ArrayBufferView | null): void;
  invalidate(offset: number, size: number): void;
  /** Only for storage with MAP_PERSISTENT_BIT. With `synchronize`, pending work on the buffer ends first. */
  mapPersistent(synchronize: boolean): PersistentMemory;
  destroy(): void;
}

/** Size 0 with a null buffer is "nothing bound". The range is clamped to the buffer at each use. */
export interface BufferRange {
  readonly buffer: DeviceBuffer | null;
  readonly offset: number;
  /** Infinity follows the buffer's size. */
  readonly size: number;
}

export interface TextureDescription {
  /** Of two or three dimensions. */
  readonly shape: TextureShape;
  readonly format: StorageFormat;
  readonly width: number;
  readonly height: number;
  /** Slices, layers, or 6 faces for each cube. */
  readonly depth: number;
  readonly levels: number;
  /** 1 or 4. */
  readonly samples: number;
}

/** Row 0 is the bottom. `z` counts slices, layers or faces. */
export interface Box {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
}

/** Pixels outside a texture, with the pixel store state already turned into bytes. */
export interface PixelData {
  readonly memory: Uint8Array | DeviceBuffer;
  readonly format: TransferFormat;
  readonly offset: number;
  readonly rowBytes: number;
  readonly imageBytes: number;
}

/** Also serves as a renderbuffer. Starts as zeros. Transfers never convert between sRGB and linear. */
export interface DeviceTexture {
  readonly description: TextureDescription;
  write(level: number, box: Box, source: PixelData): void;
  /** Into a buffer, this does not wait. Not for multisampled textures: resolve them with a blit first. */
  read(level: number, box: Box, destination: PixelData): void;
  /** Bit for bit, between formats of one size and sample count. `box` is in the source. */
  copyFrom(source: DeviceTexture, sourceLevel: number, box: Box, level: number, x: number, y: number, z: number): void;
  generateMipmaps(baseLevel: number, lastLevel: number): void;
  /** The same texels from a level and a layer on, in a format of the same size. Destroy the view first. */
  createView(description: TextureDescription, level: number, layer: number): DeviceTexture;
  destroy(): void;
}

export interface DeviceProgram {
  destroy(): void;
}

/** Asking makes progress, even on one thread. */
export interface DeviceFence {
  /** Whether the work before the fence ended within the time, which may be 0 or Infinity. */
  wait(milliseconds: number): boolean;
  destroy(): void;
}

export type QueryKind = 'samples' | 'any-samples' | 'primitives' | 'primitives-written' | 'time' | 'timestamp';

export interface QueryResultRequest {
  readonly value: 'result' | 'result-if-available' | 'available';
  readonly type: 'int32' | 'uint32' | 'int64' | 'uint64';
}

/** At most one query of a kind is active. A timestamp has an `end` and no `begin`. Times are in nanoseconds. */
export interface DeviceQuery {
  begin(): void;
  end(): void;
  /** Asking makes progress, even on one thread. */
  available(): boolean;
  /** Waits for the result. */
  result(): number;
  writeResult(request: QueryResultRequest, buffer: DeviceBuffer, offset: number): void;
  destroy(): void;
}

/** Keeps the write position across draws and pauses. Only whole primitives that fit every buffer are captured. */
export interface DeviceFeedback {
  begin(program: DeviceProgram, primitive: number, buffers: readonly BufferRange[]): void;
  pause(): void;
  resume(): void;
  end(): void;
  /** Vertices captured between the last `begin` and its `end`. */
  vertexCount(): number;
  destroy(): void;
}
