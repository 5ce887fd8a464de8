import * as GL from '../../constants.generated';
import { texelBufferFormat, type TransferFormat } from '../../formats';
import {
  OutOfMemory,
  type BufferRange,
  type BufferUsage,
  type DeviceBuffer,
  type PersistentMemory,
} from '../resources';
import { COHERENT, ZERO_BYTES, type Dependent, type Driver } from './driver';
import { deleteName, integerFrom } from './functions';
import { Mapping } from './mapping';

/** Up to this size, storage is replaced in place and unchecked: asking for the error would stall the driver. */
const SMALL_BYTES = 2 ** 20;

let zeros: Uint8Array | undefined;

/** The driver's flags. Ordinary mappings are made of reads and writes, and a view may be written at any time. */
function driverFlags(flags: number): number {
  return flags | GL.DYNAMIC_STORAGE_BIT | (flags & GL.MAP_PERSISTENT_BIT ? GL.MAP_WRITE_BIT | COHERENT : 0);
}

const TEXEL_FORMATS = [
  [GL.R8, GL.RG8, GL.RGBA8, GL.R16, GL.RG16, GL.RGBA16],
  [GL.R16F, GL.RG16F, GL.RGBA16F, GL.R32F, GL.RG32F, GL.RGB32F, GL.RGBA32F],
  [GL.R8I, GL.RG8I, GL.RGBA8I, GL.R16I, GL.RG16I, GL.RGBA16I, GL.R32I, GL.RG32I, GL.RGB32I, GL.RGBA32I],
  [GL.R8UI, GL.RG8UI, GL.RGBA8UI, GL.R16UI, GL.RG16UI, GL.RGBA16UI, GL.R32UI, GL.RG32UI, GL.RGB32UI, GL.RGBA32UI],
];

function internalFormatLike({ bytes, colour: [red] }: TransferFormat): number {
  return TEXEL_FORMATS.flat().find((internalFormat) => {
    const format = texelBufferFormat(internalFormat)!;
    return format.bytes === bytes && format.colour[0]!.kind === red!.kind && format.colour[0]!.bits === red!.bits;
  })!;
}

export class NativeBuffer implements DeviceBuffer {
  size = 0;
  /** 0 until there is storage. */
  name = 0;
  readonly dependents = new Set<Dependent>();
  /** The driver's flags for immutable storage, else 0. */
  private flags = 0;
  private mapping: Mapping | null = null;
  /** While this is `driver.unzeroed`, the bytes from here on hold anything. */
  private definedBytes = 0;
  /** The driver may not have carried out a clear yet. NVIDIA's has let a later write overtake one. */
  private clearing = false;

  constructor(private readonly driver: Driver) {
    driver.objects.add(this);
  }

  allocate(size: number, usage: BufferUsage, data: ArrayBufferView | null): void {
    const { driver } = this;
    const gl = driver.enter();
    if ('hint' in usage && this.name !== 0 && this.flags === 0 && (size === this.size || size <= SMALL_BYTES)) {
      gl.namedBufferData(this.name, size, data, usage.hint);
      if (size !== this.size) this.unbind();
    } else {
      this.replace(size, usage, data);
    }
    this.size = size;
    this.clearing = false;
    if (data === null && size > 0) {
      this.definedBytes = 0;
      driver.unzeroed = this;
    }
  }

  /** Under a new name, so that a failure leaves the old contents. */
  private replace(size: number, usage: BufferUsage, data: ArrayBufferView | null): void {
    const { gl } = this.driver;
    const flags = 'flags' in usage ? driverFlags(usage.flags) : 0;
    if (flags & GL.MAP_PERSISTENT_BIT) Mapping.checkBudget();
    const name = integerFrom((into) => gl.createBuffers(1, into));
    const allocate = (): void =>
      'hint' in usage
        ? gl.namedBufferData(name, size, data, usage.hint)
        : gl.namedBufferStorage(name, size, data, flags);
    if (size <= SMALL_BYTES) {
      allocate();
    } else if (!this.driver.allocates(allocate)) {
      deleteName(gl.deleteBuffers, name);
      throw new OutOfMemory(`the driver has no room for a buffer of ${size} bytes`);
    }
    this.free();
    this.name = name;
    this.flags = flags;
  }

  zeroTheRest(): void {
    this.driver.unzeroed = null;
    const gl = this.driver.enter();
    const { name, size, definedBytes } = this;
    // A small or ragged part is written. Drivers clear whole words quickly, and single bytes slowly.
    const large = size - definedBytes > ZERO_BYTES;
    const start = large ? Math.ceil(definedBytes / 4) * 4 : size;
    const end = large ? size - (size % 4) : size;
    zeros ??= new Uint8Array(ZERO_BYTES);
    if (start > definedBytes) gl.namedBufferSubData(name, definedBytes, start - definedBytes, zeros);
    if (end < size) gl.namedBufferSubData(name, end, size - end, zeros);
    if (!large) return;
    gl.clearNamedBufferSubData(name, GL.R32UI, start, end - start, GL.RED_INTEGER, GL.UNSIGNED_INT, null);
    this.clearing = true;
  }

  write(offset: number, data: ArrayBufferView, bytes = data.byteLength): void {
    const { driver } = this;
    if (bytes === 0) return;
    if (driver.unzeroed === this && offset === this.definedBytes) {
      this.definedBytes += bytes;
      if (this.definedBytes === this.size) driver.unzeroed = null;
      driver.context.enter();
    } else {
      driver.enter();
    }
    if (this.clearing) driver.gl.finish();
    this.clearing = false;
    driver.gl.namedBufferSubData(this.name, offset, bytes, data);
  }

  /** Drivers queue a write behind the draws, so it does not wait either. */
  writeUnsynchronized(offset: number, data: ArrayBufferView): void {
    this.write(offset, data);
  }

  read(offset: number, into: ArrayBufferView): void {
    if (into.byteLength === 0) return;
    this.driver.enter().getNamedBufferSubData(this.name, offset, into.byteLength, into);
    this.driver.checkHealth();
  }

  readUnsynchronized(offset: number, into: ArrayBufferView): void {
    this.read(offset, into);
  }

  copyFrom(source: DeviceBuffer, sourceOffset: number, offset: number, size: number): void {
    if (size === 0) return;
    this.driver.enter().copyNamedBufferSubData((source as NativeBuffer).name, this.name, sourceOffset, offset, size);
  }

  clear(offset: number, size: number, to: TransferFormat, from: TransferFormat, pixel: ArrayBufferView | null): void {
    if (size === 0) return;
    const { format, type } = pixel ? from : to;
    this.driver.enter().clearNamedBufferSubData(this.name, internalFormatLike(to), offset, size, format, type, pixel);
    this.clearing = true;
  }

  /** Not passed on: the driver could answer with storage that holds another object's old bytes. */
  invalidate(): void {}

  mapPersistent(synchronize: boolean): PersistentMemory {
    const { driver } = this;
    const gl = driver.enter();
    // The first mapping also waits for the storage to be zeroed.
    if (synchronize || !this.mapping) gl.finish();
    if (!this.mapping) {
      const access = this.flags & (GL.MAP_READ_BIT | GL.MAP_WRITE_BIT | COHERENT);
      let address: bigint | null = null;
      driver.allocates(() => (address = gl.mapNamedBufferRange(this.name, 0, this.size, access)));
      if (address === null) throw new OutOfMemory(`the driver could not map a buffer of ${this.size} bytes`);
      this.mapping = new Mapping(driver.context, this.name, address, this.size);
    }
    return this.mapping.memory();
  }

  destroy(): void {
    const { driver } = this;
    if (!driver.objects.delete(this)) return;
    if (driver.unzeroed === this) driver.unzeroed = null;
    driver.context.enter();
    this.free();
    this.size = 0;
  }

  private unbind(): void {
    for (const dependent of this.dependents) dependent.forget();
    this.driver.epoch++;
  }

  private free(): void {
    this.unbind();
    if (this.mapping) this.mapping.retire();
    else if (this.name !== 0) deleteName(this.driver.gl.deleteBuffers, this.name);
    this.mapping = null;
    this.name = 0;
  }
}

export const nameOf = (buffer: DeviceBuffer): number => (buffer as NativeBuffer).name;

/** How much of a range lies within its buffer. */
export function usableBytes({ buffer, offset, size }: BufferRange): number {
  return buffer === null ? 0 : Math.max(0, Math.min(size, buffer.size - offset));
}
