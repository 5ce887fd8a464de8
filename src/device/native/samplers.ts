import * as GL from '../../constants.generated';
import type { SamplerState } from '../state';
import { deleteName, integerFrom, type OpenGL } from './functions';

const KEPT_SAMPLERS = 1024;

/** The driver's sampler objects, one for each distinct state. */
export class Samplers {
  private readonly byValue = new Map<string, number>();
  /** For float textures, and for integer ones, whose border colour is set another way. */
  private byIdentity = [new WeakMap<SamplerState, number>(), new WeakMap<SamplerState, number>()];

  constructor(private readonly gl: OpenGL) {}

  nameFor(state: SamplerState, integer: boolean): number {
    const known = this.byIdentity[+integer].get(state);
    if (known !== undefined) return known;
    const key = JSON.stringify([state, integer]);
    const name = this.byValue.get(key) ?? this.create(state, integer);
    this.byValue.set(key, name);
    this.byIdentity[+integer].set(state, name);
    return name;
  }

  /** Starts again when a program that animates its sampler state has made too many. True if it did. */
  trim(): boolean {
    if (this.byValue.size < KEPT_SAMPLERS) return false;
    for (const name of this.byValue.values()) deleteName(this.gl.deleteSamplers, name);
    this.byValue.clear();
    this.byIdentity = [new WeakMap(), new WeakMap()];
    return true;
  }

  private create(state: SamplerState, integer: boolean): number {
    const { gl } = this;
    const name = integerFrom((into) => gl.createSamplers(1, into));
    gl.samplerParameteri(name, GL.TEXTURE_MIN_FILTER, state.minFilter);
    gl.samplerParameteri(name, GL.TEXTURE_MAG_FILTER, state.magFilter);
    gl.samplerParameteri(name, GL.TEXTURE_WRAP_S, state.wrapS);
    gl.samplerParameteri(name, GL.TEXTURE_WRAP_T, state.wrapT);
    gl.samplerParameteri(name, GL.TEXTURE_WRAP_R, state.wrapR);
    gl.samplerParameterf(name, GL.TEXTURE_MIN_LOD, state.minLod);
    gl.samplerParameterf(name, GL.TEXTURE_MAX_LOD, state.maxLod);
    gl.samplerParameterf(name, GL.TEXTURE_LOD_BIAS, state.lodBias);
    gl.samplerParameterf(name, GL.TEXTURE_MAX_ANISOTROPY, state.anisotropy);
    if (state.compare !== GL.NONE) {
      gl.samplerParameteri(name, GL.TEXTURE_COMPARE_MODE, GL.COMPARE_REF_TO_TEXTURE);
      gl.samplerParameteri(name, GL.TEXTURE_COMPARE_FUNC, state.compare);
    }
    if (integer) gl.samplerParameterIiv(name, GL.TEXTURE_BORDER_COLOR, Int32Array.from(state.border));
    else gl.samplerParameterfv(name, GL.TEXTURE_BORDER_COLOR, Float32Array.from(state.border));
    return name;
  }
}
