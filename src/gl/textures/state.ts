import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import type { Sampler } from './sampler';
import { ALL_KINDS, type TextureKind } from './targets';
import { Texture } from './texture';

export type { Sampler, Texture };

export interface ImageUnit {
  readonly texture: Texture | null;
  readonly level: number;
  readonly layered: boolean;
  readonly layer: number;
  readonly access: number;
  readonly format: number;
}

export const EMPTY_IMAGE_UNIT: ImageUnit = {
  texture: null,
  level: 0,
  layered: false,
  layer: 0,
  access: GL.READ_ONLY,
  format: GL.R8,
};

export class TextureState {
  activeUnit = 0;
  readonly samplers: (Sampler | null)[] = Array.from({ length: LIMITS.textureUnits }, () => null);
  readonly imageUnits: ImageUnit[] = Array.from({ length: LIMITS.imageUnits }, () => EMPTY_IMAGE_UNIT);
  /** The textures named 0, and those of the proxy targets, by kind. Each is made on first use. */
  private readonly defaults: (Texture | undefined)[] = [];
  private readonly proxies: (Texture | undefined)[] = [];
  /** By unit, then kind; null for the default. */
  private readonly bindings = new Array<Texture | null>(LIMITS.textureUnits * ALL_KINDS.length).fill(null);

  constructor(private readonly gl: Context) {}

  bound(kind: TextureKind, unit = this.activeUnit): Texture {
    return this.bindings[unit * ALL_KINDS.length + kind.index] ?? (this.defaults[kind.index] ??= new Texture(0, kind));
  }

  proxy(kind: TextureKind): Texture {
    return (this.proxies[kind.index] ??= new Texture(0, kind));
  }

  bind(kind: TextureKind, unit: number, texture: Texture | null): void {
    const index = unit * ALL_KINDS.length + kind.index;
    const old = this.bindings[index];
    if (old === texture) return;
    this.bindings[index] = texture?.retain() ?? null;
    old?.release();
    this.gl.dirty |= Dirty.RESOURCES;
  }

  bindSampler(unit: number, sampler: Sampler | null): void {
    if (this.samplers[unit] === sampler) return;
    this.samplers[unit] = sampler;
    this.gl.dirty |= Dirty.RESOURCES;
  }

  bindImage(unit: number, binding: ImageUnit): void {
    binding.texture?.retain();
    this.imageUnits[unit].texture?.release();
    this.imageUnits[unit] = binding;
    this.gl.dirty |= Dirty.RESOURCES;
  }

  unbindEverywhere(texture: Texture): void {
    for (let unit = 0; unit < LIMITS.textureUnits; unit++) {
      if (this.bound(texture.kind, unit) === texture) this.bind(texture.kind, unit, null);
    }
    for (const [unit, binding] of this.imageUnits.entries()) {
      if (binding.texture === texture) this.bindImage(unit, EMPTY_IMAGE_UNIT);
    }
  }

  release(): void {
    const held = [...this.bindings, ...this.defaults, ...this.imageUnits.map(({ texture }) => texture)];
    for (const texture of held) texture?.release();
  }
}
