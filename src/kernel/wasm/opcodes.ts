import type { ValueType } from '../ir';

export const TYPE_CODES: Record<ValueType, number> = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c, v128: 0x7b };

/** An opcode with a prefix byte is written as that byte, and then the rest as a number. */
const SIMD = 0xfd00;
const ATOMIC = 0xfe00;

/** Instructions that follow their operands, and have nothing after them. */
// prettier-ignore
export const PLAIN: Readonly<Record<string, number | undefined>> = {
  'i32.select': 0x1b, 'i64.select': 0x1b, 'f32.select': 0x1b, 'f64.select': 0x1b, 'v128.select': 0x1b,
  'i32.eqz': 0x45, 'i32.eq': 0x46, 'i32.ne': 0x47, 'i32.ltS': 0x48, 'i32.ltU': 0x49, 'i32.gtS': 0x4a, 'i32.gtU': 0x4b,
  'i32.leS': 0x4c, 'i32.leU': 0x4d, 'i32.geS': 0x4e, 'i32.geU': 0x4f, 'i32.ctz': 0x68, 'i32.popcnt': 0x69,
  'i32.add': 0x6a, 'i32.sub': 0x6b, 'i32.mul': 0x6c, 'i32.divS': 0x6d, 'i32.divU': 0x6e, 'i32.remS': 0x6f,
  'i32.remU': 0x70, 'i32.and': 0x71, 'i32.or': 0x72, 'i32.xor': 0x73, 'i32.shl': 0x74, 'i32.shrS': 0x75,
  'i32.shrU': 0x76, 'i32.wrapI64': 0xa7,
  'i64.ltU': 0x54, 'i64.add': 0x7c, 'i64.mul': 0x7e, 'i64.divU': 0x80, 'i64.remU': 0x82, 'i64.extendI32U': 0xad,
  'f32.gt': 0x5e, 'f32.ge': 0x60, 'f32.abs': 0x8b, 'f32.neg': 0x8c, 'f32.add': 0x92, 'f32.sub': 0x93, 'f32.mul': 0x94,
  'f32.div': 0x95, 'f32.max': 0x97, 'f32.convertI32S': 0xb2,
  'f64.eq': 0x61, 'f64.ge': 0x66, 'f64.add': 0xa0, 'f64.sub': 0xa1, 'f64.mul': 0xa2, 'f64.div': 0xa3,
  'f64.copysign': 0xa6, 'f64.convertI32S': 0xb7,

  'v128.not': SIMD | 0x4d, 'v128.and': SIMD | 0x4e, 'v128.andnot': SIMD | 0x4f, 'v128.or': SIMD | 0x50,
  'v128.xor': SIMD | 0x51, 'v128.bitselect': SIMD | 0x52, 'v128.choose': SIMD | 0x52, 'v128.anyTrue': SIMD | 0x53,
  'i8x16.swizzle': SIMD | 0x0e, 'i8x16.splat': SIMD | 0x0f, 'i8x16.eq': SIMD | 0x23, 'i8x16.popcnt': SIMD | 0x62,
  'i8x16.bitmask': SIMD | 0x64, 'i8x16.narrowS': SIMD | 0x65, 'i8x16.subSatU': SIMD | 0x73, 'i8x16.minU': SIMD | 0x77,
  'i16x8.splat': SIMD | 0x10, 'i16x8.eq': SIMD | 0x2d, 'i16x8.extaddPairwiseU': SIMD | 0x7d,
  'i16x8.bitmask': SIMD | 0x84, 'i16x8.extendLowU': SIMD | 0x89, 'i16x8.shl': SIMD | 0x8b, 'i16x8.shrU': SIMD | 0x8d,
  'i16x8.add': SIMD | 0x8e, 'i16x8.sub': SIMD | 0x91, 'i16x8.mul': SIMD | 0x95, 'i16x8.minS': SIMD | 0x96,
  'i16x8.maxS': SIMD | 0x98,
  'i32x4.splat': SIMD | 0x11, 'i32x4.eq': SIMD | 0x37, 'i32x4.ne': SIMD | 0x38, 'i32x4.ltS': SIMD | 0x39,
  'i32x4.ltU': SIMD | 0x3a, 'i32x4.gtS': SIMD | 0x3b, 'i32x4.leS': SIMD | 0x3d, 'i32x4.leU': SIMD | 0x3e,
  'i32x4.geU': SIMD | 0x40, 'i32x4.extaddPairwiseU': SIMD | 0x7f, 'i32x4.abs': SIMD | 0xa0, 'i32x4.neg': SIMD | 0xa1,
  'i32x4.allTrue': SIMD | 0xa3, 'i32x4.bitmask': SIMD | 0xa4, 'i32x4.extendLowU': SIMD | 0xa9,
  'i32x4.shl': SIMD | 0xab, 'i32x4.shrS': SIMD | 0xac, 'i32x4.shrU': SIMD | 0xad, 'i32x4.add': SIMD | 0xae,
  'i32x4.sub': SIMD | 0xb1, 'i32x4.mul': SIMD | 0xb5, 'i32x4.minS': SIMD | 0xb6, 'i32x4.minU': SIMD | 0xb7,
  'i32x4.maxS': SIMD | 0xb8, 'i32x4.maxU': SIMD | 0xb9, 'i32x4.dot': SIMD | 0xba,
  'i32x4.truncSatF32S': SIMD | 0xf8, 'i32x4.truncSatF32U': SIMD | 0xf9,
  'i64x2.extmulLowS': SIMD | 0xdc, 'i64x2.extmulHighS': SIMD | 0xdd, 'i64x2.extmulLowU': SIMD | 0xde,
  'i64x2.extmulHighU': SIMD | 0xdf,
  'f32x4.splat': SIMD | 0x13, 'f32x4.eq': SIMD | 0x41, 'f32x4.ne': SIMD | 0x42, 'f32x4.lt': SIMD | 0x43,
  'f32x4.gt': SIMD | 0x44, 'f32x4.le': SIMD | 0x45, 'f32x4.ge': SIMD | 0x46, 'f32x4.demoteF64': SIMD | 0x5e,
  'f32x4.ceil': SIMD | 0x67, 'f32x4.floor': SIMD | 0x68, 'f32x4.trunc': SIMD | 0x69, 'f32x4.nearest': SIMD | 0x6a,
  'f32x4.abs': SIMD | 0xe0, 'f32x4.neg': SIMD | 0xe1, 'f32x4.sqrt': SIMD | 0xe3, 'f32x4.add': SIMD | 0xe4,
  'f32x4.sub': SIMD | 0xe5, 'f32x4.mul': SIMD | 0xe6, 'f32x4.div': SIMD | 0xe7, 'f32x4.pmin': SIMD | 0xea,
  'f32x4.pmax': SIMD | 0xeb, 'f32x4.convertI32S': SIMD | 0xfa, 'f32x4.convertI32U': SIMD | 0xfb,
  'f64x2.splat': SIMD | 0x14, 'f64x2.floor': SIMD | 0x75, 'f64x2.add': SIMD | 0xf0, 'f64x2.sub': SIMD | 0xf1,
  'f64x2.mul': SIMD | 0xf2, 'f64x2.pmin': SIMD | 0xf6, 'f64x2.pmax': SIMD | 0xf7, 'f64x2.convertLowI32S': SIMD | 0xfe,
};

/** Instructions that a lane's number follows. */
// prettier-ignore
export const OF_A_LANE: Readonly<Record<string, number | undefined>> = {
  'i16x8.extractLaneS': SIMD | 0x18, 'i32x4.extractLane': SIMD | 0x1b, 'i32x4.replaceLane': SIMD | 0x1c,
  'f32x4.extractLane': SIMD | 0x1f,
};

/** Instructions that an alignment and an offset follow, and then a lane if they have one. */
// prettier-ignore
export const OF_MEMORY: Readonly<Record<string, number | undefined>> = {
  'i32.load': 0x28, 'i64.load': 0x29, 'f32.load': 0x2a, 'i32.load8U': 0x2d, 'i32.load16U': 0x2f,
  'i32.store': 0x36, 'i64.store': 0x37, 'i32.store16': 0x3b,
  'v128.load': SIMD | 0x00, 'v128.load8x8U': SIMD | 0x02, 'v128.load16x4U': SIMD | 0x04,
  'v128.load32Splat': SIMD | 0x09, 'v128.load64Splat': SIMD | 0x0a, 'v128.store': SIMD | 0x0b,
  'v128.load32Lane': SIMD | 0x56, 'v128.load64Lane': SIMD | 0x57, 'v128.store8Lane': SIMD | 0x58,
  'v128.store16Lane': SIMD | 0x59, 'v128.store32Lane': SIMD | 0x5a, 'v128.store64Lane': SIMD | 0x5b,
  'v128.load32Zero': SIMD | 0x5c, 'v128.load64Zero': SIMD | 0x5d,
  'atomic.load': ATOMIC | 0x10, 'atomic.add': ATOMIC | 0x1e, 'atomic.add64': ATOMIC | 0x1f,
  'atomic.exchange': ATOMIC | 0x41, 'atomic.compareExchange': ATOMIC | 0x48,
};

/** Only atomics must state theirs. It is a power of two's exponent. */
// prettier-ignore
export const ALIGNMENTS: Readonly<Record<string, number | undefined>> = {
  'atomic.load': 2, 'atomic.add': 2, 'atomic.add64': 3, 'atomic.exchange': 2, 'atomic.compareExchange': 2,
};

export const VECTOR_CONSTANT = SIMD | 0x0c;
export const SHUFFLE = SIMD | 0x0d;

/** Instructions whose bytes after their operands never change. */
export const FIXED: Readonly<Record<string, readonly number[] | undefined>> = {
  'atomic.fence': [0xfe, 0x03, 0],
  'memory.copy': [0xfc, 0x0a, 0, 0],
  'memory.fill': [0xfc, 0x0b, 0],
};
