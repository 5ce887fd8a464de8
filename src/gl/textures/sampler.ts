import * as GL from '../../constants.generated';
import type { SamplerState, Vector4 } from '../../device/state';

export const SAMPLER_DEFAULTS: ReadonlyMap<number, number> = new Map([
  [GL.TEXTURE_MIN_FILTER, GL.NEAREST_MIPMAP_LINEAR],
  [GL.TEXTURE_MAG_FILTER, GL.LINEAR],
  [GL.TEXTURE_WRAP_S, GL.REPEAT],
  [GL.TEXTURE_WRAP_T, GL.REPEAT],
  [GL.TEXTURE_WRAP_R, GL.REPEAT],
  [GL.TEXTURE_MIN_LOD, -1000],
  [GL.TEXTURE_MAX_LOD, 1000],
  [GL.TEXTURE_LOD_BIAS, 0],
  [GL.TEXTURE_MAX_ANISOTROPY, 1],
  [GL.TEXTURE_COMPARE_MODE, GL.NONE],
  [GL.TEXTURE_COMPARE_FUNC, GL.LEQUAL],
]);

/** The parameters that textures and sampler objects share. */
export class Sampling {
  private readonly changed = new Map<number, number>();
  private colour: Vector4 = [0, 0, 0, 0];
  private built: SamplerState | null = null;

  get(pname: number): number {
    return this.changed.get(pname) ?? SAMPLER_DEFAULTS.get(pname)!;
  }

  /** Returns whether the value is a new one. */
  set(pname: number, value: number): boolean {
    if (this.get(pname) === value) return false;
    this.changed.set(pname, value);
    this.built = null;
    return true;
  }

  get border(): Vector4 {
    return this.colour;
  }

  set border(colour: Vector4) {
    this.colour = colour;
    this.built = null;
  }

  /** The same object until something changes. */
  state(seamless: boolean): SamplerState {
    if (this.built?.seamless === seamless) return this.built;
    return (this.built = {
      minFilter: this.get(GL.TEXTURE_MIN_FILTER),
      magFilter: this.get(GL.TEXTURE_MAG_FILTER),
      wrapS: this.wrap(GL.TEXTURE_WRAP_S),
      wrapT: this.wrap(GL.TEXTURE_WRAP_T),
      wrapR: this.wrap(GL.TEXTURE_WRAP_R),
      minLod: this.get(GL.TEXTURE_MIN_LOD),
      maxLod: this.get(GL.TEXTURE_MAX_LOD),
      lodBias: this.get(GL.TEXTURE_LOD_BIAS),
      anisotropy: this.get(GL.TEXTURE_MAX_ANISOTROPY),
      compare: this.get(GL.TEXTURE_COMPARE_MODE) === GL.NONE ? GL.NONE : this.get(GL.TEXTURE_COMPARE_FUNC),
      border: this.colour,
      seamless,
    });
  }

  /** The old CLAMP is taken as CLAMP_TO_EDGE, which is what programs that use it mean. */
  private wrap(pname: number): number {
    const mode = this.get(pname);
    return mode === GL.CLAMP ? GL.CLAMP_TO_EDGE : mode;
  }
}

const ofLines = new WeakMap<SamplerState, SamplerState>();

/** A 1D texture is stored with one row, and its lookups must not leave that row. */
export function alongOneRow(state: SamplerState): SamplerState {
  if (!ofLines.has(state)) ofLines.set(state, { ...state, wrapT: GL.CLAMP_TO_EDGE, anisotropy: 1 });
  return ofLines.get(state)!;
}

/** A rectangle texture neither repeats nor has mipmaps (OpenGL 4.6, 8.10). */
export function suitsRectangle(pname: number, value: number): boolean {
  if (pname === GL.TEXTURE_MIN_FILTER) return value === GL.NEAREST || value === GL.LINEAR;
  const isWrap = pname === GL.TEXTURE_WRAP_S || pname === GL.TEXTURE_WRAP_T;
  return !isWrap || value === GL.CLAMP_TO_EDGE || value === GL.CLAMP_TO_BORDER || value === GL.CLAMP;
}

export class Sampler {
  label = '';
  readonly sampling = new Sampling();
  constructor(readonly name: number) {}
}
