import * as GL from '../../constants.generated';
import { SHAPES } from '../../formats';
import { LIMITS } from '../../limits';
import { checkRange, makeNames } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { enumName, invalidEnum } from '../errors';
import { Image } from '../images/image';
import { colourBits } from '../images/internal-formats';
import { renderableFormat, samplesFor } from '../images/renderable';
import { checkBindable, createNamed, deleteNamed } from '../object-names';
import { boundRenderbuffer, checkRenderbufferTarget, namedRenderbuffer } from './lookup';
import { Renderbuffer } from './renderbuffer';

/** Reserves `n` renderbuffer names. Each becomes a renderbuffer when first bound. */
export function genRenderbuffers(gl: Context, n: number): number[] {
  return makeNames(n, () => gl.shared.renderbuffers.reserve());
}

/** Creates `n` renderbuffers. */
export function createRenderbuffers(gl: Context, n: number): number[] {
  return makeNames(n, () => createNamed(gl.shared.renderbuffers, (name) => new Renderbuffer(name)));
}

/** Deletes renderbuffers, and detaches them from the bound framebuffers. */
export function deleteRenderbuffers(gl: Context, renderbuffers: ArrayLike<number>): void {
  deleteNamed(gl.shared.renderbuffers, renderbuffers, (renderbuffer) => {
    if (gl.framebuffers.renderbuffer === renderbuffer) gl.framebuffers.bindRenderbuffer(null);
    gl.framebuffers.detachFromBound(renderbuffer);
    renderbuffer.release();
  });
}

/** Whether the name is a renderbuffer. */
export function isRenderbuffer(gl: Context, renderbuffer: number): boolean {
  return gl.shared.renderbuffers.get(renderbuffer) !== undefined;
}

/** Chooses the renderbuffer that later calls work on. */
export function bindRenderbuffer(gl: Context, target: number, renderbuffer: number): void {
  checkRenderbufferTarget(target);
  const names = gl.shared.renderbuffers;
  if (renderbuffer !== 0 && !names.get(renderbuffer)) {
    checkBindable(gl, names, renderbuffer, 'renderbuffer');
    names.set(renderbuffer, new Renderbuffer(renderbuffer));
  }
  gl.framebuffers.bindRenderbuffer(names.get(renderbuffer) ?? null);
}

function store(gl: Context, object: Renderbuffer, samples: number, name: number, width: number, height: number): void {
  const format = renderableFormat(gl, name);
  checkRange(width, 0, LIMITS.textureSize, 'the width');
  checkRange(height, 0, LIMITS.textureSize, 'the height');
  const image = new Image(format, width, height, 1, samplesFor(gl, format, samples));
  object.define(image.allocate(gl.device, samples > 0 ? SHAPES.multisample : SHAPES.flat));
  if (gl.api.es) image.clearDepthToFar(gl.device);
  gl.touchShared(Dirty.TARGET);
}

/** Gives the bound renderbuffer new storage. */
export function renderbufferStorage(
  gl: Context,
  target: number,
  internalformat: number,
  width: number,
  height: number,
): void {
  store(gl, boundRenderbuffer(gl, target), 0, internalformat, width, height);
}

/** Gives the bound renderbuffer new storage, with 4 samples a pixel unless `samples` is 0. */
export function renderbufferStorageMultisample(
  gl: Context,
  target: number,
  samples: number,
  internalformat: number,
  width: number,
  height: number,
): void {
  store(gl, boundRenderbuffer(gl, target), samples, internalformat, width, height);
}

/** Gives a renderbuffer new storage. */
export function namedRenderbufferStorage(
  gl: Context,
  renderbuffer: number,
  internalformat: number,
  width: number,
  height: number,
): void {
  store(gl, namedRenderbuffer(gl, renderbuffer), 0, internalformat, width, height);
}

/** Gives a renderbuffer new storage, with 4 samples a pixel unless `samples` is 0. */
export function namedRenderbufferStorageMultisample(
  gl: Context,
  renderbuffer: number,
  samples: number,
  internalformat: number,
  width: number,
  height: number,
): void {
  store(gl, namedRenderbuffer(gl, renderbuffer), samples, internalformat, width, height);
}

function parameterOf(gl: Context, { contents }: Renderbuffer, pname: number): number {
  if (pname === GL.RENDERBUFFER_WIDTH) return contents?.width ?? 0;
  if (pname === GL.RENDERBUFFER_HEIGHT) return contents?.height ?? 0;
  if (pname === GL.RENDERBUFFER_SAMPLES && gl.api.name !== 'webgl1') return contents?.samples ?? 0;
  if (pname === GL.RENDERBUFFER_INTERNAL_FORMAT) {
    const name = contents?.format.name ?? (gl.api.es ? GL.RGBA4 : GL.RGBA);
    return name === GL.DEPTH_STENCIL && gl.api.name === 'webgl2' ? GL.DEPTH24_STENCIL8 : name;
  }
  if (pname === GL.RENDERBUFFER_DEPTH_SIZE) return contents?.format.storage.depth?.bits ?? 0;
  if (pname === GL.RENDERBUFFER_STENCIL_SIZE) return contents?.format.storage.stencil?.bits ?? 0;
  const channel = [
    GL.RENDERBUFFER_RED_SIZE,
    GL.RENDERBUFFER_GREEN_SIZE,
    GL.RENDERBUFFER_BLUE_SIZE,
    GL.RENDERBUFFER_ALPHA_SIZE,
  ].indexOf(pname);
  if (channel < 0) invalidEnum(`${enumName(pname)} is not a renderbuffer parameter`);
  return contents ? colourBits(contents.format)[channel] : 0;
}

/** The size, format or sample count of the bound renderbuffer. */
export function getRenderbufferParameter(gl: Context, target: number, pname: number): number {
  return parameterOf(gl, boundRenderbuffer(gl, target), pname);
}

/** The size, format or sample count of a renderbuffer. */
export function getNamedRenderbufferParameter(gl: Context, renderbuffer: number, pname: number): number {
  return parameterOf(gl, namedRenderbuffer(gl, renderbuffer), pname);
}
