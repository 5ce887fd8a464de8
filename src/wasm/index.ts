export type { Callee, FunctionBuilder, Label, Local } from './function-builder';
export { broadcast, clampFloat, gather, laneAddresses, LANES, roundToInt, transpose } from './lanes';
export { type DefinedFunction, MAXIMUM_PAGES, ModuleBuilder } from './module-builder';
export { atomic, f32, f64, i32, i64, memory } from './scalar';
export { f32x4, f64x2, i16x8, i32x4, i64x2, i8x16, v128 } from './simd';
export type { Effect, Expression, F32, F64, I32, I64, Operand, V128, ValueType } from './values';
