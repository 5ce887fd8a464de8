import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import { EnumGroup } from '../api';
import { checkIndex, type GLboolean } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { enumName, invalidEnum, invalidOperation } from '../errors';
import { clamp, toBoolean, toFloat } from './values';

const CONSTANT_COLOUR: number[] = [GL.CONSTANT_COLOR, GL.ONE_MINUS_CONSTANT_COLOR];
const CONSTANT_ALPHA: number[] = [GL.CONSTANT_ALPHA, GL.ONE_MINUS_CONSTANT_ALPHA];
export const DUAL_SOURCE_FACTORS: number[] = [
  GL.SRC1_COLOR,
  GL.ONE_MINUS_SRC1_COLOR,
  GL.SRC1_ALPHA,
  GL.ONE_MINUS_SRC1_ALPHA,
];
/** Legal on both sides in every API. */
export const COMMON_FACTORS: number[] = [
  GL.ZERO,
  GL.ONE,
  GL.SRC_COLOR,
  GL.ONE_MINUS_SRC_COLOR,
  GL.DST_COLOR,
  GL.ONE_MINUS_DST_COLOR,
  GL.SRC_ALPHA,
  GL.ONE_MINUS_SRC_ALPHA,
  GL.DST_ALPHA,
  GL.ONE_MINUS_DST_ALPHA,
  ...CONSTANT_COLOUR,
  ...CONSTANT_ALPHA,
];
const FACTORS = [...COMMON_FACTORS, GL.SRC_ALPHA_SATURATE, ...DUAL_SOURCE_FACTORS];

export const SOURCE_FACTORS = new EnumGroup('source blend factor', FACTORS);
export const DESTINATION_FACTORS = new EnumGroup('destination blend factor', FACTORS);
export const BLEND_EQUATIONS = new EnumGroup('blend equation', [
  GL.FUNC_ADD,
  GL.FUNC_SUBTRACT,
  GL.FUNC_REVERSE_SUBTRACT,
  GL.MIN,
  GL.MAX,
]);

/** In place of a draw buffer's index. */
const EVERY_BUFFER = -1;
const firstOf = (buf: number): number => Math.max(buf, 0);
const endOf = (buf: number): number => (buf === EVERY_BUFFER ? LIMITS.drawBuffers : buf + 1);

function drawBuffer(buf: number): number {
  checkIndex(buf, LIMITS.drawBuffers, 'the draw buffer');
  return buf;
}

/** WebGL forbids using the constant's colour and its alpha together. */
export function checkConstantFactors(sources: number[], destinations: number[]): void {
  const uses = (factors: number[], kind: number[]): boolean => factors.some((factor) => kind.includes(factor));
  if (
    (uses(sources, CONSTANT_COLOUR) && uses(destinations, CONSTANT_ALPHA)) ||
    (uses(sources, CONSTANT_ALPHA) && uses(destinations, CONSTANT_COLOUR))
  ) {
    invalidOperation('a constant colour factor and a constant alpha factor cannot be used together');
  }
}

function setFactors(gl: Context, buf: number, srcRGB: number, dstRGB: number, srcA: number, dstA: number): void {
  const { api, state } = gl;
  api.check(SOURCE_FACTORS, srcRGB);
  api.check(DESTINATION_FACTORS, dstRGB);
  api.check(SOURCE_FACTORS, srcA);
  api.check(DESTINATION_FACTORS, dstA);
  if (api.es) checkConstantFactors([srcRGB], [dstRGB]);
  for (let index = firstOf(buf); index < endOf(buf); index++) {
    const colour = state.colours[index];
    const sameRgb = colour.sourceRgb === srcRGB && colour.destinationRgb === dstRGB;
    if (sameRgb && colour.sourceAlpha === srcA && colour.destinationAlpha === dstA) continue;
    colour.sourceRgb = srcRGB;
    colour.destinationRgb = dstRGB;
    colour.sourceAlpha = srcA;
    colour.destinationAlpha = dstA;
    state.touch(Dirty.OUTPUT);
  }
}

function setEquations({ api, state }: Context, buf: number, modeRGB: number, modeAlpha: number): void {
  api.check(BLEND_EQUATIONS, modeRGB);
  api.check(BLEND_EQUATIONS, modeAlpha);
  for (let index = firstOf(buf); index < endOf(buf); index++) {
    const colour = state.colours[index];
    if (colour.equationRgb === modeRGB && colour.equationAlpha === modeAlpha) continue;
    colour.equationRgb = modeRGB;
    colour.equationAlpha = modeAlpha;
    state.touch(Dirty.OUTPUT);
  }
}

function setMask(
  { state }: Context,
  buf: number,
  red: GLboolean,
  green: GLboolean,
  blue: GLboolean,
  alpha: GLboolean,
): void {
  const bit = (flag: GLboolean, value: number): number => (toBoolean(flag, 'each mask') ? value : 0);
  const mask = bit(red, 1) | bit(green, 2) | bit(blue, 4) | bit(alpha, 8);
  for (let index = firstOf(buf); index < endOf(buf); index++) {
    if (state.colours[index].writeMask === mask) continue;
    state.colours[index].writeMask = mask;
    state.touch(Dirty.OUTPUT);
  }
}

/** Sets what the new and the stored colours are multiplied by when blending. */
export function blendFunc(gl: Context, sfactor: number, dfactor: number): void {
  setFactors(gl, EVERY_BUFFER, sfactor, dfactor, sfactor, dfactor);
}

/** Sets the blend factors of colour and of alpha apart. */
export function blendFuncSeparate(
  gl: Context,
  srcRGB: number,
  dstRGB: number,
  srcAlpha: number,
  dstAlpha: number,
): void {
  setFactors(gl, EVERY_BUFFER, srcRGB, dstRGB, srcAlpha, dstAlpha);
}

/** Sets the blend factors of one draw buffer. */
export function blendFunci(gl: Context, buf: number, src: number, dst: number): void {
  setFactors(gl, drawBuffer(buf), src, dst, src, dst);
}

/** Sets one draw buffer's blend factors of colour and of alpha apart. */
export function blendFuncSeparatei(
  gl: Context,
  buf: number,
  srcRGB: number,
  dstRGB: number,
  srcAlpha: number,
  dstAlpha: number,
): void {
  setFactors(gl, drawBuffer(buf), srcRGB, dstRGB, srcAlpha, dstAlpha);
}

/** Sets how the new and the stored colours are combined when blending. */
export function blendEquation(gl: Context, mode: number): void {
  setEquations(gl, EVERY_BUFFER, mode, mode);
}

/** Sets the blend equations of colour and of alpha apart. */
export function blendEquationSeparate(gl: Context, modeRGB: number, modeAlpha: number): void {
  setEquations(gl, EVERY_BUFFER, modeRGB, modeAlpha);
}

/** Sets the blend equation of one draw buffer. */
export function blendEquationi(gl: Context, buf: number, mode: number): void {
  setEquations(gl, drawBuffer(buf), mode, mode);
}

/** Sets one draw buffer's blend equations of colour and of alpha apart. */
export function blendEquationSeparatei(gl: Context, buf: number, modeRGB: number, modeAlpha: number): void {
  setEquations(gl, drawBuffer(buf), modeRGB, modeAlpha);
}

/** Sets the colour that the CONSTANT_ blend factors use. */
export function blendColor(gl: Context, red: number, green: number, blue: number, alpha: number): void {
  const { name, extensions } = gl.api;
  const drawsFloats =
    name !== 'webgl1' || extensions.has('EXT_color_buffer_half_float') || extensions.has('WEBGL_color_buffer_float');
  const stored = (value: number, what: string): number =>
    drawsFloats ? toFloat(value, what) : clamp(toFloat(value, what), 0, 1);
  gl.state.blendColour = [stored(red, 'red'), stored(green, 'green'), stored(blue, 'blue'), stored(alpha, 'alpha')];
  gl.state.touch(Dirty.OUTPUT);
}

/** Chooses the colour channels that draws and clears may write. */
export function colorMask(gl: Context, red: GLboolean, green: GLboolean, blue: GLboolean, alpha: GLboolean): void {
  setMask(gl, EVERY_BUFFER, red, green, blue, alpha);
}

/** Chooses the channels that may be written in one draw buffer. */
export function colorMaski(
  gl: Context,
  buf: number,
  red: GLboolean,
  green: GLboolean,
  blue: GLboolean,
  alpha: GLboolean,
): void {
  setMask(gl, drawBuffer(buf), red, green, blue, alpha);
}

/** Sets the bitwise operation that replaces blending while COLOR_LOGIC_OP is enabled. */
export function logicOp(gl: Context, opcode: number): void {
  if (!(Number.isInteger(opcode) && opcode >= GL.CLEAR && opcode <= GL.SET)) {
    invalidEnum(`${enumName(opcode)} is not a logical operation`);
  }
  gl.state.logicOp = opcode;
  gl.state.touch(Dirty.OUTPUT);
}

/** Sets whether `readPixels` clamps colours to the range from 0 to 1. */
export function clampColor(gl: Context, target: number, mode: number): void {
  if (target !== GL.CLAMP_READ_COLOR) invalidEnum(`${enumName(target)} is not CLAMP_READ_COLOR`);
  const given = typeof mode === 'boolean' ? Number(mode) : mode;
  if (given !== GL.TRUE && given !== GL.FALSE && given !== GL.FIXED_ONLY) {
    invalidEnum(`${enumName(mode)} is not TRUE, FALSE or FIXED_ONLY`);
  }
  gl.state.clampReadColour = given;
}
