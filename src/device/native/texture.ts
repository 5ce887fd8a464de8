import * as GL from '../../constants.generated';
import { IDENTITY_SWIZZLE } from '../swizzle';
import { naturalTransferFormat } from '../../formats';
import { OutOfMemory, type Box, type DeviceTexture, type PixelData, type TextureDescription } from '../resources';
import type { SampledTexture, Vector4 } from '../state';
import { nameOf } from './buffer';
import type { Dependent, Driver } from './driver';
import { deleteName, integerFrom } from './functions';
import type { Argument } from './library';

const PACK = { buffer: GL.PIXEL_PACK_BUFFER, rowLength: GL.PACK_ROW_LENGTH, alignment: GL.PACK_ALIGNMENT };
const UNPACK = { buffer: GL.PIXEL_UNPACK_BUFFER, rowLength: GL.UNPACK_ROW_LENGTH, alignment: GL.UNPACK_ALIGNMENT };

/** Some drivers count a texture's bytes in 32 bits. */
const MOST_BYTES = 2 ** 32 - 1;

let textureCount = 0;

export class NativeTexture implements DeviceTexture {
  /** Unlike the name, never reused. */
  readonly id = ++textureCount;
  readonly name: number;
  readonly target: number;
  readonly layered: boolean;
  readonly dependents = new Set<Dependent>();
  private baseLevel = 0;
  private lastLevel: number;
  private swizzle: Vector4 = IDENTITY_SWIZZLE;
  private readsStencil = false;

  constructor(
    private readonly driver: Driver,
    readonly description: TextureDescription,
    shown?: { readonly name: number; readonly level: number; readonly layer: number },
  ) {
    const { shape, format, depth, levels } = description;
    const gl = driver.enter();
    this.target = shape.target;
    this.layered = shape.layered;
    this.lastLevel = levels - 1;
    // A view needs a name that has never been bound.
    this.name = integerFrom((into) => (shown ? gl.genTextures(1, into) : gl.createTextures(this.target, 1, into)));
    if (shown) {
      const layers = shape.dimensions === 3 ? 1 : depth;
      gl.textureView(
        this.name,
        this.target,
        shown.name,
        format.internalFormat,
        shown.level,
        levels,
        shown.layer,
        layers,
      );
    } else this.allocateZeroed();
    driver.objects.add(this);
    if (format.depth) gl.textureParameteri(this.name, GL.DEPTH_TEXTURE_MODE, GL.RED);
  }

  private allocateZeroed(): void {
    const { gl } = this.driver;
    const { format, width, height, depth, levels, samples } = this.description;
    const bytes = width * height * depth * samples * format.bytes;
    if (bytes > MOST_BYTES || !this.driver.allocates(() => this.allocate())) {
      deleteName(gl.deleteTextures, this.name);
      throw new OutOfMemory(`the driver has no room for a ${width}×${height}×${depth} texture of ${bytes} bytes`);
    }
    const zero = naturalTransferFormat(format);
    for (let level = 0; level < levels; level++) gl.clearTexImage(this.name, level, zero.format, zero.type, null);
  }

  private allocate(): void {
    const {
      name,
      driver: { gl },
    } = this;
    const {
      shape,
      format: { internalFormat },
      width,
      height,
      depth,
      levels,
      samples,
    } = this.description;
    if (shape.multisampled) {
      if (shape.arrayed) gl.textureStorage3DMultisample(name, samples, internalFormat, width, height, depth, true);
      else gl.textureStorage2DMultisample(name, samples, internalFormat, width, height, true);
    } else if (shape.sizes === 2) gl.textureStorage2D(name, levels, internalFormat, width, height);
    else gl.textureStorage3D(name, levels, internalFormat, width, height, depth);
  }

  createView(description: TextureDescription, level: number, layer: number): DeviceTexture {
    return new NativeTexture(this.driver, description, { name: this.name, level, layer });
  }

  write(level: number, box: Box, source: PixelData): void {
    const gl = this.driver.enter();
    const { format, type } = source.format;
    this.transfer(UNPACK, box, source, (y, z, rows, pixels) => {
      if (this.layered) gl.textureSubImage3D(this.name, level, box.x, y, z, box.width, rows, 1, format, type, pixels);
      else gl.textureSubImage2D(this.name, level, box.x, y, box.width, rows, format, type, pixels);
    });
  }

  read(level: number, box: Box, destination: PixelData): void {
    const gl = this.driver.enter();
    const { format, type } = destination.format;
    this.transfer(PACK, box, destination, (y, z, rows, pixels) => {
      const room = ArrayBuffer.isView(pixels) ? Math.min(pixels.byteLength, 2 ** 31 - 1) : 2 ** 31 - 1;
      gl.getTextureSubImage(this.name, level, box.x, y, z, box.width, rows, 1, format, type, room, pixels);
    });
    if (ArrayBuffer.isView(destination.memory)) this.driver.checkHealth();
  }

  /** Moves an image at a time, or a row at a time where the pixel store state cannot express the row pitch. */
  private transfer(
    direction: typeof PACK | typeof UNPACK,
    box: Box,
    { memory, format, offset, rowBytes, imageBytes }: PixelData,
    move: (y: number, z: number, rows: number, pixels: Argument) => void,
  ): void {
    if (box.width === 0 || box.height === 0) return;
    const { gl } = this.driver;
    const rowLength = Math.floor(rowBytes / format.bytes);
    const pitchAt = (alignment: number): number => Math.ceil((rowLength * format.bytes) / alignment) * alignment;
    const alignment = rowLength >= box.width ? [1, 2, 4, 8].find((each) => pitchAt(each) === rowBytes) : undefined;
    const rows = alignment ? box.height : 1;
    gl.pixelStorei(direction.rowLength, alignment ? rowLength : 0);
    gl.pixelStorei(direction.alignment, alignment ?? 1);
    const client = ArrayBuffer.isView(memory);
    if (!client) gl.bindBuffer(direction.buffer, nameOf(memory));
    for (let z = 0; z < box.depth; z++) {
      for (let y = 0; y < box.height; y += rows) {
        const start = offset + z * imageBytes + y * rowBytes;
        move(box.y + y, box.z + z, rows, client ? memory.subarray(start) : BigInt(start));
      }
    }
    if (!client) gl.bindBuffer(direction.buffer, 0);
  }

  copyFrom(source: DeviceTexture, sourceLevel: number, box: Box, level: number, x: number, y: number, z: number): void {
    if (box.width === 0 || box.height === 0 || box.depth === 0) return;
    const { name, target } = source as NativeTexture;
    const from = [name, target, sourceLevel, box.x, box.y, box.z];
    const to = [this.name, this.target, level, x, y, z];
    this.driver.enter().copyImageSubData(...from, ...to, box.width, box.height, box.depth);
  }

  generateMipmaps(baseLevel: number, lastLevel: number): void {
    const gl = this.driver.enter();
    this.useLevels(baseLevel, lastLevel);
    gl.generateTextureMipmap(this.name);
    this.driver.epoch++;
  }

  /** Sets what OpenGL keeps in the texture rather than in the sampler. */
  prepareToSample({ baseLevel, lastLevel, swizzle, readsStencil }: SampledTexture): void {
    const { gl } = this.driver;
    this.useLevels(baseLevel, lastLevel);
    if (swizzle !== this.swizzle && swizzle.some((source, channel) => source !== this.swizzle[channel])) {
      gl.textureParameteriv(this.name, GL.TEXTURE_SWIZZLE_RGBA, Int32Array.from(swizzle));
    }
    if (readsStencil !== this.readsStencil) {
      gl.textureParameteri(
        this.name,
        GL.DEPTH_STENCIL_TEXTURE_MODE,
        readsStencil ? GL.STENCIL_INDEX : GL.DEPTH_COMPONENT,
      );
    }
    this.swizzle = swizzle;
    this.readsStencil = readsStencil;
  }

  /** An image unit is valid only within the texture's range of levels. */
  includeLevel(level: number): void {
    this.useLevels(Math.min(level, this.baseLevel), Math.max(level, this.lastLevel));
  }

  private useLevels(baseLevel: number, lastLevel: number): void {
    const { gl } = this.driver;
    if (baseLevel !== this.baseLevel) gl.textureParameteri(this.name, GL.TEXTURE_BASE_LEVEL, baseLevel);
    if (lastLevel !== this.lastLevel) gl.textureParameteri(this.name, GL.TEXTURE_MAX_LEVEL, lastLevel);
    this.baseLevel = baseLevel;
    this.lastLevel = lastLevel;
  }

  destroy(): void {
    if (!this.driver.objects.delete(this)) return;
    const gl = this.driver.enter();
    for (const dependent of this.dependents) dependent.forget();
    deleteName(gl.deleteTextures, this.name);
    this.driver.epoch++;
  }
}
