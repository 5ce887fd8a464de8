import * as GL from '../../constants.generated';
import type { Clear, RenderTarget, Vector4 } from '../../device/state';
import type { NumberClass } from '../../glsl/program-code';
import { LIMITS } from '../../limits';
import { checkIndex, checkInt, checkNumber, checkUint, checkValues } from '../arguments';
import type { Context } from '../context';
import { describeValue, enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { clamp } from '../state/values';
import { buildTarget, completeTarget } from './completeness';
import type { Framebuffer } from './framebuffer';
import { namedFramebuffer } from './lookup';

/** What one call clears. */
interface Values {
  readonly colour?: Vector4;
  readonly numberClass?: NumberClass;
  /** Every draw buffer, if left out. */
  readonly drawBuffer?: number;
  readonly depth?: number;
  readonly stencil?: number;
}

export const BUFFER_BITS = GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT;

function coloursFor(gl: Context, target: RenderTarget, { colour, numberClass, drawBuffer }: Values): Clear['colours'] {
  return target.colours.map((surface, index) => {
    if (!surface || !colour || (drawBuffer !== undefined && drawBuffer !== index)) return null;
    const { format } = surface.texture.description;
    if (format.numberClass !== numberClass) {
      const call = { float: 'clearBufferfv', int: 'clearBufferiv', uint: 'clearBufferuiv' }[format.numberClass];
      invalidOperation(`draw buffer ${index} has the format ${enumName(format.internalFormat)}: clear it with ${call}`);
    }
    const { writeMask } = gl.state.colours[index];
    return writeMask === 0 ? null : { value: colour, writeMask };
  });
}

function clearValues(gl: Context, framebuffer: Framebuffer, values: Values): void {
  const target = completeTarget(gl, framebuffer);
  const colours = coloursFor(gl, target, values);
  const { state } = gl;
  if (state.on.discard || gl.queries.discards()) return;
  const writeMask = state.front.writeMask & 255;
  const depth = values.depth !== undefined && target.depth && state.depthWrite ? clamp(values.depth, 0, 1) : null;
  const clearsStencil = values.stencil !== undefined && target.stencil && writeMask !== 0;
  const stencil = clearsStencil ? { value: values.stencil & 255, writeMask } : null;
  if (depth === null && !stencil && !colours.some(Boolean)) return;
  const request = { scissor: state.view.scissor, colours, srgb: state.on.srgb, depth, stencil };
  gl.device.clear(target, request);

  const layers = Math.min(...framebuffer.attachments.map((attachment) => attachment?.layers ?? Infinity));
  for (let layer = 1; layer < layers; layer++) gl.device.clear(buildTarget(framebuffer, layer), request);
}

/** Sets the colour that `clear` writes. */
export function clearColor(gl: Context, red: number, green: number, blue: number, alpha: number): void {
  for (const value of [red, green, blue, alpha]) checkNumber(value, 'each component');
  gl.framebuffers.clearColour = [Math.fround(red), Math.fround(green), Math.fround(blue), Math.fround(alpha)];
}

/** Sets the depth that `clear` writes, from 0 to 1. */
export function clearDepth(gl: Context, depth: number): void {
  checkNumber(depth, 'the depth');
  gl.framebuffers.clearDepth = clamp(depth, 0, 1);
}

/** Sets the depth that `clear` writes, from 0 to 1. */
export function clearDepthf(gl: Context, d: number): void {
  clearDepth(gl, d);
}

/** Sets the stencil value that `clear` writes. */
export function clearStencil(gl: Context, s: number): void {
  checkInt(s, 'the value');
  gl.framebuffers.clearStencil = s;
}

/** Clears the buffers in `mask`, within the scissor box and the write masks. */
export function clear(gl: Context, mask: number): void {
  checkUint(mask, 'the mask');
  // There is no accumulation buffer, and clearing an absent buffer does nothing.
  const known = gl.api.name === 'compatibility' ? BUFFER_BITS | GL.ACCUM_BUFFER_BIT : BUFFER_BITS;
  if (mask & ~known) invalidValue(`the mask 0x${mask.toString(16)} has bits that name no buffer`);
  const state = gl.framebuffers;
  clearValues(gl, state.draw, {
    colour: mask & GL.COLOR_BUFFER_BIT ? state.clearColour : undefined,
    numberClass: 'float',
    depth: mask & GL.DEPTH_BUFFER_BIT ? state.clearDepth : undefined,
    stencil: mask & GL.STENCIL_BUFFER_BIT ? state.clearStencil : undefined,
  });
}

const CONVERSIONS: Record<NumberClass, (value: number) => number> = {
  float: Math.fround,
  int: (value) => value | 0,
  uint: (value) => value >>> 0,
};

function checkOnlyBuffer(drawbuffer: number): void {
  if (drawbuffer !== 0)
    invalidValue(`the draw buffer must be 0 for depth and stencil, and is ${describeValue(drawbuffer)}`);
}

function clearOne(
  gl: Context,
  framebuffer: Framebuffer,
  numberClass: NumberClass,
  buffer: number,
  drawBuffer: number,
  value: ArrayLike<number>,
): void {
  const other = { float: GL.DEPTH, int: GL.STENCIL, uint: GL.COLOR }[numberClass];
  if (buffer !== GL.COLOR && buffer !== other) invalidEnum(`this call cannot clear the buffer ${enumName(buffer)}`);
  const count = buffer === GL.COLOR ? 4 : 1;
  checkValues(value, count);
  const given = Array.from({ length: count }, (_, index) => value[index]);
  for (const each of given) checkNumber(each, 'each component');
  const [first, green, blue, alpha] = given.map(CONVERSIONS[numberClass]);
  if (buffer === GL.COLOR) {
    checkIndex(drawBuffer, LIMITS.drawBuffers, 'the draw buffer');
    return clearValues(gl, framebuffer, { colour: [first, green, blue, alpha], numberClass, drawBuffer });
  }
  checkOnlyBuffer(drawBuffer);
  clearValues(gl, framebuffer, buffer === GL.DEPTH ? { depth: first } : { stencil: first });
}

function clearBoth(
  gl: Context,
  framebuffer: Framebuffer,
  buffer: number,
  drawbuffer: number,
  depth: number,
  stencil: number,
): void {
  if (buffer !== GL.DEPTH_STENCIL) invalidEnum(`the buffer must be DEPTH_STENCIL, and is ${enumName(buffer)}`);
  checkOnlyBuffer(drawbuffer);
  checkNumber(depth, 'the depth');
  checkInt(stencil, 'the stencil value');
  clearValues(gl, framebuffer, { depth, stencil });
}

/** Clears one float or normalised colour buffer (COLOR), or the depth buffer (DEPTH). */
export function clearBufferfv(gl: Context, buffer: number, drawbuffer: number, value: ArrayLike<number>): void {
  clearOne(gl, gl.framebuffers.draw, 'float', buffer, drawbuffer, value);
}

/** Clears one signed integer colour buffer (COLOR), or the stencil buffer (STENCIL). */
export function clearBufferiv(gl: Context, buffer: number, drawbuffer: number, value: ArrayLike<number>): void {
  clearOne(gl, gl.framebuffers.draw, 'int', buffer, drawbuffer, value);
}

/** Clears one unsigned integer colour buffer. */
export function clearBufferuiv(gl: Context, buffer: number, drawbuffer: number, value: ArrayLike<number>): void {
  clearOne(gl, gl.framebuffers.draw, 'uint', buffer, drawbuffer, value);
}

/** Clears the depth and stencil buffers together. */
export function clearBufferfi(gl: Context, buffer: number, drawbuffer: number, depth: number, stencil: number): void {
  clearBoth(gl, gl.framebuffers.draw, buffer, drawbuffer, depth, stencil);
}

/** Like `clearBufferfv`, on any framebuffer. */
export function clearNamedFramebufferfv(
  gl: Context,
  framebuffer: number,
  buffer: number,
  drawbuffer: number,
  value: ArrayLike<number>,
): void {
  clearOne(gl, namedFramebuffer(gl, framebuffer), 'float', buffer, drawbuffer, value);
}

/** Like `clearBufferiv`, on any framebuffer. */
export function clearNamedFramebufferiv(
  gl: Context,
  framebuffer: number,
  buffer: number,
  drawbuffer: number,
  value: ArrayLike<number>,
): void {
  clearOne(gl, namedFramebuffer(gl, framebuffer), 'int', buffer, drawbuffer, value);
}

/** Like `clearBufferuiv`, on any framebuffer. */
export function clearNamedFramebufferuiv(
  gl: Context,
  framebuffer: number,
  buffer: number,
  drawbuffer: number,
  value: ArrayLike<number>,
): void {
  clearOne(gl, namedFramebuffer(gl, framebuffer), 'uint', buffer, drawbuffer, value);
}

/** Like `clearBufferfi`, on any framebuffer. */
export function clearNamedFramebufferfi(
  gl: Context,
  framebuffer: number,
  buffer: number,
  drawbuffer: number,
  depth: number,
  stencil: number,
): void {
  clearBoth(gl, namedFramebuffer(gl, framebuffer), buffer, drawbuffer, depth, stencil);
}
