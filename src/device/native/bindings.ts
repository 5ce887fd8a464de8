import * as GL from '../../constants.generated';
import { IDENTITY_SWIZZLE } from '../swizzle';
import { LIMITS } from '../../limits';
import type { BufferRange } from '../resources';
import type { Resources, SampledTexture, StorageImage, TexelBuffer } from '../state';
import { nameOf, usableBytes, type NativeBuffer } from './buffer';
import { ZERO_BYTES, type Dependent, type Driver } from './driver';
import type { FixedState } from './fixed-state';
import { deleteName, integerFrom } from './functions';
import type { NativeProgram } from './program';
import { Samplers } from './samplers';
import type { NativeTexture } from './texture';

/** The driver's texture over the range of a buffer that one unit reads. */
class BufferTexture implements Dependent {
  private name = 0;
  private buffer: NativeBuffer | null = null;

  constructor(private readonly driver: Driver) {}

  /** Gives 0 for an empty range. */
  pointAt({ range, format }: TexelBuffer): number {
    const { gl } = this.driver;
    const texels = Math.min(Math.floor(usableBytes(range) / format.bytes), LIMITS.textureBufferTexels);
    if (texels === 0) return 0;
    this.name ||= integerFrom((into) => gl.createTextures(GL.TEXTURE_BUFFER, 1, into));
    this.buffer?.dependents.delete(this);
    this.buffer = range.buffer as NativeBuffer;
    this.buffer.dependents.add(this);
    gl.textureBufferRange(this.name, format.internalFormat, this.buffer.name, range.offset, texels * format.bytes);
    return this.name;
  }

  forget(): void {
    this.buffer?.dependents.delete(this);
    deleteName(this.driver.gl.deleteTextures, this.name);
    this.buffer = null;
    this.name = 0;
  }
}

/** Notes the swizzle for the shader, and gives a binding whose red is still the comparison. */
function takeSwizzle(source: SampledTexture | null, swizzles: Int32Array, unit: number): SampledTexture | null {
  swizzles.set(source?.swizzle ?? IDENTITY_SWIZZLE, 4 * unit);
  return !source || source.swizzle[0] === GL.RED ? source : { ...source, swizzle: IDENTITY_SWIZZLE };
}

/** Binds a program's buffers, textures and images where its printed shaders expect them. */
export class Bindings {
  private resources: Resources | null = null;
  private program: NativeProgram | null = null;
  private epoch = -1;
  private readonly samplers: Samplers;
  /** Name, offset and size at each binding. */
  private readonly uniformRanges: number[] = [];
  private readonly storageRanges: number[] = [];
  private readonly textureNames: number[] = [];
  private readonly samplerNames: number[] = [];
  private readonly sampledBuffers: BufferTexture[] = [];
  private readonly imageBuffers: BufferTexture[] = [];

  constructor(
    private readonly driver: Driver,
    private readonly fixed: FixedState,
  ) {
    this.samplers = new Samplers(driver.gl);
  }

  /** True when the program's `windows` and `swizzles` may have changed. */
  bind(program: NativeProgram, resources: Resources): boolean {
    const { epoch } = this.driver;
    if (resources === this.resources && program === this.program && epoch === this.epoch) return false;
    if (this.samplers.trim()) this.samplerNames.length = 0;
    // Deleting an object unbinds it, and its name may since have gone to another.
    if (epoch !== this.epoch) this.uniformRanges.length = this.storageRanges.length = this.textureNames.length = 0;

    const { buffers, samplers, images } = program.code;
    for (let slot = 0; slot < buffers.length; slot++) {
      const binding = program.layout.bindings[slot];
      if (buffers[slot].kind === 'uniform') this.bindUniformBlock(binding, resources.buffers[slot]);
      else this.bindStorage(binding, resources.buffers[slot], program.windows);
    }
    for (let unit = 0; unit < samplers.length; unit++) {
      const source = resources.textures[unit];
      const isSwizzledInShader = program.layout.swizzlesShadows && samplers[unit].shadow;
      this.bindTexture(
        unit,
        isSwizzledInShader ? takeSwizzle(source as SampledTexture | null, program.swizzles, unit) : source,
      );
    }
    for (let unit = 0; unit < images.length; unit++) this.bindImage(unit, resources.images[unit]);
    if (program.uniformBuffer !== 0) {
      const { uniformBuffer, layout, code } = program;
      this.bindRange(GL.UNIFORM_BUFFER, layout.defaultBlockBinding!, uniformBuffer, 0, code.uniformBytes);
    }
    this.resources = resources;
    this.program = program;
    this.epoch = epoch;
    return true;
  }

  private bindUniformBlock(binding: number, range: BufferRange): void {
    const bytes = Math.min(usableBytes(range), LIMITS.uniformBlockBytes);
    if (bytes === 0) this.bindRange(GL.UNIFORM_BUFFER, binding, this.driver.zeros, 0, ZERO_BYTES);
    else this.bindRange(GL.UNIFORM_BUFFER, binding, nameOf(range.buffer!), range.offset, bytes);
  }

  /** Atomic counters may start at any word, so the binding starts early and the shader is told by how much. */
  private bindStorage(binding: number, range: BufferRange, windows: Uint32Array): void {
    const usable = usableBytes(range);
    const bytes = usable < 4 ? 0 : usable;
    const lead = bytes === 0 ? 0 : range.offset % this.driver.storageAlignment;
    windows[2 * binding] = lead / 4;
    windows[2 * binding + 1] = bytes / 4;
    if (bytes === 0) this.bindRange(GL.SHADER_STORAGE_BUFFER, binding, this.driver.zeros, 0, ZERO_BYTES);
    else this.bindRange(GL.SHADER_STORAGE_BUFFER, binding, nameOf(range.buffer!), range.offset - lead, bytes + lead);
  }

  private bindRange(target: number, binding: number, name: number, offset: number, size: number): void {
    const bound = target === GL.UNIFORM_BUFFER ? this.uniformRanges : this.storageRanges;
    const at = 3 * binding;
    if (bound[at] === name && bound[at + 1] === offset && bound[at + 2] === size) return;
    this.driver.gl.bindBufferRange(
      target,
      binding,
      (bound[at] = name),
      (bound[at + 1] = offset),
      (bound[at + 2] = size),
    );
  }

  private bindTexture(unit: number, source: SampledTexture | TexelBuffer | null): void {
    const { gl } = this.driver;
    let name = 0;
    if (source && 'range' in source) {
      name = (this.sampledBuffers[unit] ??= new BufferTexture(this.driver)).pointAt(source);
    } else if (source) {
      const texture = source.texture as NativeTexture;
      const { shape, format } = texture.description;
      name = texture.name;
      texture.prepareToSample(source);
      if (shape.cube) this.fixed.set(GL.TEXTURE_CUBE_MAP_SEAMLESS, source.sampler.seamless);
      const sampler = this.samplers.nameFor(source.sampler, format.numberClass !== 'float' || source.readsStencil);
      if (sampler !== this.samplerNames[unit]) gl.bindSampler(unit, (this.samplerNames[unit] = sampler));
    }
    if (name !== this.textureNames[unit]) gl.bindTextureUnit(unit, (this.textureNames[unit] = name));
  }

  private bindImage(unit: number, source: StorageImage | TexelBuffer | null): void {
    const { gl } = this.driver;
    if (!source) return gl.bindImageTexture(unit, 0, 0, false, 0, GL.READ_WRITE, GL.R8);
    const { internalFormat } = source.format;
    if ('range' in source) {
      const name = (this.imageBuffers[unit] ??= new BufferTexture(this.driver)).pointAt(source);
      return gl.bindImageTexture(unit, name, 0, false, 0, GL.READ_WRITE, internalFormat);
    }
    const { level, layer } = source;
    const texture = source.texture as NativeTexture;
    texture.includeLevel(level);
    gl.bindImageTexture(unit, texture.name, level, layer === null, layer ?? 0, GL.READ_WRITE, internalFormat);
  }
}
