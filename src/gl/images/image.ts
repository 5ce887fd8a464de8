import type { Device } from '../../device/device';
import type { Box, DeviceTexture, TextureDescription } from '../../device/resources';
import type { Surface } from '../../device/state';
import { copyBlocks, keptBlocks } from './blocks';
import { isSameFormat, type InternalFormat } from './internal-formats';

export interface Size {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
}

export const isPowerOfTwo = ({ width, height }: Size): boolean =>
  (width & (width - 1)) === 0 && (height & (height - 1)) === 0;

/** What a view's storage shows. */
interface Shown {
  readonly storage: Storage;
  readonly level: number;
  readonly layer: number;
}

/** A device texture, which lives while any image lies in it or any view shows it. */
export class Storage {
  private holders = 0;
  /** By level. */
  private kept: Uint8Array[] | null = null;

  constructor(
    readonly texture: DeviceTexture,
    private readonly shown?: Shown,
  ) {
    shown?.storage.retain();
  }

  get hasBlocks(): boolean {
    return this.kept !== null;
  }

  /** The compressed blocks of every layer of a level. They start as zeros. */
  blocks(level: number, layerBytes: number): Uint8Array {
    const { shown } = this;
    if (shown) return shown.storage.blocks(shown.level + level, layerBytes).subarray(shown.layer * layerBytes);
    const { shape, depth } = this.texture.description;
    const layers = shape.dimensions === 3 ? Math.max(depth >> level, 1) : depth;
    return ((this.kept ??= [])[level] ??= new Uint8Array(layers * layerBytes));
  }

  retain(): void {
    this.holders++;
  }

  release(): void {
    if (--this.holders > 0) return;
    this.texture.destroy();
    this.shown?.storage.release();
  }
}

/** A renderbuffer's pixels, or one level of a texture; a cube map has six for each level. */
export class Image implements Size {
  /** Null while the image has no pixels. */
  storage: Storage | null = null;
  /** Where it lies in its storage. */
  level = 0;
  layer = 0;

  constructor(
    readonly format: InternalFormat,
    readonly width: number,
    readonly height: number,
    readonly depth: number,
    /** 0 unless multisampled. */
    readonly samples = 0,
  ) {}

  get isEmpty(): boolean {
    return this.width === 0 || this.height === 0 || this.depth === 0;
  }

  /** Only for an image that is not empty. */
  get texture(): DeviceTexture {
    return this.storage!.texture;
  }

  get box(): Box {
    return { x: 0, y: 0, z: this.layer, width: this.width, height: this.height, depth: this.depth };
  }

  surface(layer = 0): Surface {
    return { texture: this.texture, level: this.level, layer: this.layer + layer };
  }

  matches(format: InternalFormat, { width, height, depth }: Size): boolean {
    return this.width === width && this.height === height && this.depth === depth && isSameFormat(this.format, format);
  }

  /** Gives it zeroed storage of its own. */
  allocate(device: Device, shape: TextureDescription['shape']): this {
    if (this.isEmpty) return this;
    const { width, height, depth } = this;
    const samples = Math.max(this.samples, 1);
    const texture = device.createTexture({
      shape,
      format: this.format.storage,
      width,
      height,
      depth,
      levels: 1,
      samples,
    });
    return this.place(new Storage(texture), 0, 0);
  }

  /** WebGL starts depth at 1, not at 0. */
  clearDepthToFar(device: Device): void {
    if (this.isEmpty || !this.format.storage.depth) return;
    const { width, height } = this;
    for (let layer = 0; layer < this.depth; layer++) {
      const target = {
        colours: [],
        depth: this.surface(layer),
        stencil: null,
        width,
        height,
        samples: Math.max(this.samples, 1),
      };
      device.clear(target, { scissor: null, colours: [], srgb: false, depth: 1, stencil: null });
    }
  }

  /** Its pixels, if it has any, move with it. */
  place(storage: Storage, level: number, layer: number): this {
    if (this.storage) storage.texture.copyFrom(this.texture, this.level, this.box, level, 0, 0, layer);
    const blocks = this.storage?.hasBlocks && keptBlocks(this, this.box);
    this.release();
    storage.retain();
    this.storage = storage;
    this.level = level;
    this.layer = layer;
    if (blocks) copyBlocks(this.format.compressed!, this, blocks, keptBlocks(this, this.box));
    return this;
  }

  release(): void {
    this.storage?.release();
    this.storage = null;
  }
}
