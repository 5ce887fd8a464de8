import * as GL from '../constants.generated';
import type { Format, StorageFormat, TransferFormat } from './format';
import { buildFormat, componentType, intern, isEnum, type Layout, type Order } from './layout';

const ORDERS: Record<number, Order | undefined> = {
  [GL.RED]: 'r',
  [GL.GREEN]: 'g',
  [GL.BLUE]: 'b',
  [GL.RG]: 'rg',
  [GL.RGB]: 'rgb',
  [GL.RGBA]: 'rgba',
  [GL.BGR]: 'bgr',
  [GL.BGRA]: 'bgra',
  [GL.ALPHA]: 'a',
  [GL.LUMINANCE]: 'l',
  [GL.LUMINANCE_ALPHA]: 'la',
  [GL.DEPTH_COMPONENT]: 'd',
};

const INTEGER_ORDERS: Record<number, Order | undefined> = {
  [GL.RED_INTEGER]: 'r',
  [GL.GREEN_INTEGER]: 'g',
  [GL.BLUE_INTEGER]: 'b',
  [GL.RG_INTEGER]: 'rg',
  [GL.RGB_INTEGER]: 'rgb',
  [GL.RGBA_INTEGER]: 'rgba',
  [GL.BGR_INTEGER]: 'bgr',
  [GL.BGRA_INTEGER]: 'bgra',
  [GL.ALPHA_INTEGER]: 'a',
  [GL.STENCIL_INDEX]: 's',
};

/** Widths from the lowest bit up, and whether the format's first component is the highest. */
const PACKED: Record<number, readonly [bits: number[], firstIsHighest: boolean] | undefined> = {
  [GL.UNSIGNED_BYTE_3_3_2]: [[2, 3, 3], true],
  [GL.UNSIGNED_BYTE_2_3_3_REV]: [[3, 3, 2], false],
  [GL.UNSIGNED_SHORT_5_6_5]: [[5, 6, 5], true],
  [GL.UNSIGNED_SHORT_5_6_5_REV]: [[5, 6, 5], false],
  [GL.UNSIGNED_SHORT_4_4_4_4]: [[4, 4, 4, 4], true],
  [GL.UNSIGNED_SHORT_4_4_4_4_REV]: [[4, 4, 4, 4], false],
  [GL.UNSIGNED_SHORT_5_5_5_1]: [[1, 5, 5, 5], true],
  [GL.UNSIGNED_SHORT_1_5_5_5_REV]: [[5, 5, 5, 1], false],
  [GL.UNSIGNED_INT_8_8_8_8]: [[8, 8, 8, 8], true],
  [GL.UNSIGNED_INT_8_8_8_8_REV]: [[8, 8, 8, 8], false],
  [GL.UNSIGNED_INT_10_10_10_2]: [[2, 10, 10, 10], true],
  [GL.UNSIGNED_INT_2_10_10_10_REV]: [[10, 10, 10, 2], false],
};

function layoutOf(format: number, type: number): Layout | undefined {
  if (format === GL.DEPTH_STENCIL) {
    if (type === GL.UNSIGNED_INT_24_8) return { order: 'sd', kind: 'unorm', bits: [8, 24] };
    if (type === GL.FLOAT_32_UNSIGNED_INT_24_8_REV) return { order: 'ds', kind: 'float', bits: [32, 8], bytes: 8 };
    return undefined;
  }
  if (format === GL.RGB && type === GL.UNSIGNED_INT_10F_11F_11F_REV) {
    return { order: 'rgb', kind: 'ufloat', bits: [11, 11, 10] };
  }
  if (format === GL.RGB && type === GL.UNSIGNED_INT_5_9_9_9_REV) {
    return { order: 'rgbx', kind: 'shared-exponent', bits: [9, 9, 9, 5] };
  }
  const integer = format in INTEGER_ORDERS;
  const order = (integer ? INTEGER_ORDERS : ORDERS)[format];
  if (order === undefined) return undefined;

  const packed = PACKED[type];
  if (packed) {
    const [bits, firstIsHighest] = packed;
    if (bits.length !== order.length || order === 'bgr') return undefined;
    return { order: firstIsHighest ? [...order].toReversed().join('') : order, kind: integer ? 'uint' : 'unorm', bits };
  }
  const component = componentType(type);
  if (!component) return undefined;
  const { bits } = component;
  if (component.class === 'float') return integer && order !== 's' ? undefined : { order, kind: 'float', bits };
  if (component.class === 'signed') return { order, kind: integer ? 'sint' : 'snorm', bits };
  return { order, kind: integer ? 'uint' : 'unorm', bits };
}

const formats = new Map<number, TransferFormat>();

/** For the pairs that desktop OpenGL accepts. HALF_FLOAT_OES gives the HALF_FLOAT format. */
export function transferFormat(format: number, type: number): TransferFormat | undefined {
  if (type === GL.HALF_FLOAT_OES) return transferFormat(format, GL.HALF_FLOAT);
  if (!isEnum(format) || !isEnum(type)) return undefined;
  const key = (format << 16) | type;
  const known = formats.get(key);
  if (known) return known;
  const layout = layoutOf(format, type);
  return intern(formats, key, layout && { ...buildFormat(layout), format, type });
}

/** Whether the enum is some transfer format's `format`. If both enums are known, a bad pair is INVALID_OPERATION. */
export function isPixelFormat(format: number): boolean {
  return isEnum(format) && (format === GL.DEPTH_STENCIL || format in ORDERS || format in INTEGER_ORDERS);
}

/** The bytes of one datum of a pixel type: a component, or a whole packed pixel. Undefined for any other enum. */
export function pixelTypeBytes(type: number): number | undefined {
  const component = componentType(type);
  if (component) return component.bits / 8;
  return (transferFormat(GL.RGBA, type) ?? transferFormat(GL.RGB, type) ?? transferFormat(GL.DEPTH_STENCIL, type))
    ?.bytes;
}

const TYPES = [GL.UNSIGNED_BYTE, GL.BYTE, GL.UNSIGNED_SHORT, GL.SHORT, GL.UNSIGNED_INT, GL.INT];
const OTHER_TYPES = [GL.HALF_FLOAT, GL.FLOAT, GL.UNSIGNED_INT_10F_11F_11F_REV, GL.UNSIGNED_INT_5_9_9_9_REV];

const describeChannels = ({ colour, depth, stencil }: Format): string =>
  [...colour, depth, stencil].map((it) => it && `${it.kind}${it.bits}@${it.offset}`).join();

const natural = new Map<StorageFormat, TransferFormat>();

/** The transfer format that holds all of a texel without loss. For a `texelBufferFormat` it has the very same bytes. */
export function naturalTransferFormat(storage: StorageFormat): TransferFormat {
  return natural.get(storage) ?? intern(natural, storage, findNatural(storage))!;
}

function findNatural(storage: StorageFormat): TransferFormat | undefined {
  if (storage.depth && storage.stencil) {
    const type = storage.depth.kind === 'float' ? GL.FLOAT_32_UNSIGNED_INT_24_8_REV : GL.UNSIGNED_INT_24_8;
    return transferFormat(GL.DEPTH_STENCIL, type);
  }
  const base = storage.baseFormat;
  const integerName = Object.keys(INTEGER_ORDERS).find((name) => INTEGER_ORDERS[Number(name)] === ORDERS[base]);
  const format = storage.numberClass === 'float' || storage.stencil ? base : Number(integerName);
  const wanted = describeChannels(storage);
  const exact = [...TYPES, ...OTHER_TYPES, ...Object.keys(PACKED).map(Number)]
    .map((type) => transferFormat(format, type))
    .find((candidate) => candidate && describeChannels(candidate) === wanted);
  return exact ?? transferFormat(format, GL.UNSIGNED_INT);
}
