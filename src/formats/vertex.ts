import * as GL from '../constants.generated';
import type { ChannelKind, VertexFormat } from './format';
import { buildFormat, componentType, intern, isEnum, type Layout } from './layout';

const BGRA_TYPES: number[] = [GL.UNSIGNED_BYTE, GL.INT_2_10_10_10_REV, GL.UNSIGNED_INT_2_10_10_10_REV];

function layoutOf(type: number, size: number, normalized: boolean, integer: boolean): Layout | undefined {
  if (size === GL.BGRA && (integer || !normalized || !BGRA_TYPES.includes(type))) return undefined;
  const order = size === GL.BGRA ? 'bgra' : 'rgba'.slice(0, size);
  const kindOf = (signed: boolean): ChannelKind => {
    if (integer) return signed ? 'sint' : 'uint';
    if (normalized) return signed ? 'snorm' : 'unorm';
    return signed ? 'sscaled' : 'uscaled';
  };
  const component = type === GL.HALF_FLOAT_OES ? undefined : componentType(type);
  if (component && component.class !== 'float') {
    return { order, kind: kindOf(component.class === 'signed'), bits: component.bits };
  }
  if (integer) return undefined;
  switch (type) {
    case GL.DOUBLE:
      return { order, kind: 'float', bits: 64 };
    case GL.FIXED:
      return { order, kind: 'fixed', bits: 32 };
    case GL.INT_2_10_10_10_REV:
    case GL.UNSIGNED_INT_2_10_10_10_REV:
      if (order.length !== 4) return undefined;
      return { order, kind: kindOf(type === GL.INT_2_10_10_10_REV), bits: [10, 10, 10, 2] };
    case GL.UNSIGNED_INT_10F_11F_11F_REV:
      return size === 3 ? { order, kind: 'ufloat', bits: [11, 11, 10] } : undefined;
    default:
      return component && { order, kind: 'float', bits: component.bits };
  }
}

const formats = new Map<number, VertexFormat>();

/** `size` is 1 to 4, or BGRA. `integer` is for `glVertexAttribIPointer`, which is never normalised. */
export function vertexFormat(
  type: number,
  size: number,
  normalized: boolean,
  integer: boolean,
): VertexFormat | undefined {
  const legalSize = size === 1 || size === 2 || size === 3 || size === 4 || size === GL.BGRA;
  if (!legalSize || !isEnum(type)) return undefined;
  const key = (type << 5) | (Math.min(size, 5) << 2) | (integer ? 2 : normalized ? 1 : 0);
  const known = formats.get(key);
  if (known) return known;
  const layout = layoutOf(type, size, normalized, integer);
  return intern(formats, key, layout && { ...buildFormat(layout), size, type, normalized: normalized && !integer });
}
