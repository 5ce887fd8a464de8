/** Packed numbers that are decoded outside any draw. */
import * as GL from '../../constants.generated';
import { type Channel, vertexFormat } from '../../formats';
import type { GLboolean } from '../arguments';
import { enumName, invalidEnum } from '../errors';

export const normalise = (value: number, largest: number): number => Math.max(-1, value / largest);

/** Five bits of exponent, and no sign. */
export function smallFloat(bits: number, mantissaBits: number): number {
  const exponent = (bits >>> mantissaBits) & 31;
  const fraction = (bits & ((1 << mantissaBits) - 1)) / (1 << mantissaBits);
  if (exponent === 31) return fraction === 0 ? Infinity : NaN;
  return ((exponent === 0 ? fraction * 2 : fraction + 1) * 2 ** exponent) / 32768;
}

export const halfFloat = (bits: number): number => (bits & 0x8000 ? -1 : 1) * smallFloat(bits, 10);

const scratch = new DataView(new ArrayBuffer(8));

/** One channel of the bytes of a vertex attribute. */
export function decodeChannel(element: Uint8Array, { kind, offset, bits }: Channel): number {
  for (let i = 0; i < 8; i++) scratch.setUint8(i, element[(offset >> 3) + i] ?? 0);
  if (kind === 'float' && bits > 16) return bits === 32 ? scratch.getFloat32(0, true) : scratch.getFloat64(0, true);
  const signed = !kind.startsWith('u');
  const atTop = scratch.getInt32(0, true) << (32 - bits - (offset & 7));
  const value = signed ? atTop >> (32 - bits) : atTop >>> (32 - bits);
  if (kind === 'float') return halfFloat(value);
  if (kind === 'ufloat') return smallFloat(value, bits - 5);
  if (kind === 'fixed') return value / 65536;
  return kind.endsWith('norm') ? normalise(value, 2 ** (signed ? bits - 1 : bits) - 1) : value;
}

export function unpack(type: number, normalized: GLboolean, value: number, count: number): number[] {
  const floats = type === GL.UNSIGNED_INT_10F_11F_11F_REV && count < 4;
  if (!floats && type !== GL.INT_2_10_10_10_REV && type !== GL.UNSIGNED_INT_2_10_10_10_REV)
    invalidEnum(`${enumName(type)} is not a packed type for this call`);
  const { colour } = vertexFormat(type, floats ? 3 : 4, Boolean(normalized), false)!;
  const element = Uint8Array.of(value, value >>> 8, value >>> 16, value >>> 24);
  return colour.slice(0, count).map((channel) => decodeChannel(element, channel!));
}
