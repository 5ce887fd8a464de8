import * as GL from '../../constants.generated';
import type { Device } from '../../device/device';
import type { TextureDescription } from '../../device/resources';
import type { SampledTexture } from '../../device/state';
import { IDENTITY_SWIZZLE } from '../../device/swizzle';
import { SHAPES, type StorageFormat, storedShape } from '../../formats';
import { rebind, type BufferObject } from '../buffers/buffer-object';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { Image, Storage, type Size } from '../images/image';
import type { InternalFormat } from '../images/internal-formats';
import { describeObject } from '../names';
import { Sampling } from './sampler';
import type { TextureKind } from './targets';

/** What a buffer texture shows. */
export interface BufferView {
  readonly buffer: BufferObject | null;
  readonly format: StorageFormat;
  readonly offset: number;
  /** Infinity follows the buffer's size. */
  readonly size: number;
}

/**
 * A mutable texture's images may have any sizes and formats, so each starts in storage of its own. `settle` moves
 * those that form a mipmap chain into one device texture, which is what a device can sample.
 */
export class Texture {
  label = '';
  readonly sampling = new Sampling();
  baseLevel = 0;
  maxLevel = 1000;
  swizzle = IDENTITY_SWIZZLE;
  depthStencilMode: number = GL.DEPTH_COMPONENT;
  depthMode: number = GL.LUMINANCE;
  generatesMipmaps = false;
  /** 0 while it is mutable. */
  immutableLevels = 0;
  fixedSampleLocations = true;
  view: BufferView | null = null;
  /** For a view of another texture: where it starts in the storage, and how many levels that has. */
  origin: { readonly level: number; readonly layer: number; readonly levels: number } | null = null;

  /** Rises when an image is replaced or may move. */
  revision = 0;
  /** What the last draw sampled, until anything changes. */
  sampled: SampledTexture | null = null;

  /** By level, then face. */
  private readonly images: (Image | undefined)[] = [];
  private settled = true;
  private chain = 0;
  /** Its name, and each binding and attachment. */
  private holders = 1;

  constructor(
    readonly name: number,
    readonly kind: TextureKind,
  ) {
    if (kind.shape !== SHAPES.rectangle) return;
    this.sampling.set(GL.TEXTURE_MIN_FILTER, GL.LINEAR);
    for (const wrap of [GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T, GL.TEXTURE_WRAP_R])
      this.sampling.set(wrap, GL.CLAMP_TO_EDGE);
  }

  describe(): string {
    return describeObject('texture', this);
  }

  retain(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders > 0) return;
    for (const image of this.images) image?.release();
    rebind(this.view?.buffer ?? null, null);
  }

  image(level: number, face = 0): Image | undefined {
    return this.images[level * this.kind.faces + face];
  }

  /** With each face as one. Only for immutable storage. */
  get layers(): number {
    return this.kind.shape.arrayed ? this.image(0)!.depth : this.kind.faces;
  }

  get firstLevel(): number {
    return this.immutableLevels > 0 ? Math.min(this.baseLevel, this.immutableLevels - 1) : this.baseLevel;
  }

  /** Where a whole mipmap chain would end. The first level must have an image. */
  get lastLevel(): number {
    const { firstLevel, immutableLevels } = this;
    if (immutableLevels > 0) return Math.min(Math.max(this.maxLevel, firstLevel), immutableLevels - 1);
    const levels = this.levelsFor(this.image(firstLevel)!);
    return Math.min(firstLevel + levels - 1, this.maxLevel, this.kind.mostLevels - 1);
  }

  levelsFor({ width, height, depth }: Size): number {
    return Math.min(
      32 - Math.clz32(width | height | (this.kind.shape.dimensions === 3 ? depth : 1)),
      this.kind.mostLevels,
    );
  }

  halved({ width, height, depth }: Size, times: number): Size {
    const half = (size: number): number => Math.max(size >> times, 1);
    return { width: half(width), height: half(height), depth: this.kind.shape.dimensions === 3 ? half(depth) : depth };
  }

  /** Whether every face of the level has this format and size. */
  hasLevel(level: number, format: InternalFormat, size: Size): boolean {
    for (let face = 0; face < this.kind.faces; face++)
      if (!this.image(level, face)?.matches(format, size)) return false;
    return true;
  }

  /** Something other than the texels has changed. */
  changed(gl: Context): void {
    this.sampled = null;
    this.settled = false;
    this.revision++;
    gl.touchShared(Dirty.RESOURCES | Dirty.TARGET);
  }

  define(gl: Context, level: number, face: number, image: Image | undefined): void {
    this.image(level, face)?.release();
    this.images[level * this.kind.faces + face] = image;
    this.changed(gl);
  }

  private describeChain(levels: number, { format, width, height, depth, samples }: Image): TextureDescription {
    const { shape, faces } = this.kind;
    return {
      shape: storedShape(shape),
      format: format.storage,
      width,
      height,
      depth: depth * faces,
      levels,
      samples: Math.max(samples, 1),
    };
  }

  /** Puts a chain of levels into new storage. Those that already have the right format and size keep their texels. */
  defineChain(device: Device, first: number, levels: number, top: Image): void {
    this.placeChain(new Storage(device.createTexture(this.describeChain(levels, top))), first, levels, top);
  }

  /** Makes a new texture show an immutable one, from a level and a layer on. */
  defineView(original: Texture, level: number, levels: number, layer: number, top: Image): void {
    const storage = original.image(0)!.storage!;
    const shown = storage.texture.createView(this.describeChain(levels, top), level, layer);
    this.placeChain(new Storage(shown, { storage, level, layer }), 0, levels, top);
    const origin = original.origin ?? { level: 0, layer: 0, levels: original.immutableLevels };
    this.origin = { level: origin.level + level, layer: origin.layer + layer, levels: origin.levels };
    this.immutableLevels = levels;
    this.fixedSampleLocations = original.fixedSampleLocations;
    this.settled = false;
  }

  private placeChain(storage: Storage, first: number, levels: number, top: Image): void {
    const { faces } = this.kind;
    const { format, samples } = top;
    for (let step = 0; step < levels; step++) {
      const size = this.halved(top, step);
      for (let face = 0; face < faces; face++) {
        const index = (first + step) * faces + face;
        const old = this.images[index];
        const kept = old?.matches(format, size);
        if (!kept) old?.release();
        const image = kept ? old! : new Image(format, size.width, size.height, size.depth, samples);
        this.images[index] = image.place(storage, step, face);
      }
    }
  }

  defineImmutable(gl: Context, levels: number, top: Image): void {
    const old = this.images.splice(0);
    try {
      this.defineChain(gl.device, 0, levels, top);
    } catch (error) {
      Object.assign(this.images, old);
      throw error;
    }
    for (const image of old) image?.release();
    this.immutableLevels = levels;
    this.changed(gl);
  }

  /**
   * Returns how many levels, from the first, form a chain; they then share their storage. Whoever gives a draw one of
   * the images calls this first, so that no image moves between two parts of one draw's state.
   */
  settle(device: Device): number {
    if (this.settled) return this.chain;
    const first = this.firstLevel;
    const top = this.image(first);
    const most = top && !top.isEmpty ? this.levelsFor(top) : 0;
    let levels = 0;
    while (levels < most && this.hasLevel(first + levels, top!.format, this.halved(top!, levels))) levels++;
    const { faces } = this.kind;
    const chain = this.images.slice(first * faces, (first + levels) * faces);
    if (chain.some((image) => image!.storage !== top!.storage)) this.defineChain(device, first, levels, top!);
    this.settled = true;
    return (this.chain = levels);
  }
}
