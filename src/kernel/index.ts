export type { FunctionBuilder, Label } from './function-builder';
export { BLOCK_BYTES, BLOCK_LANES, MACHINE_SLOTS, MOST_BLOCKS, TARGETS } from './ir';
export type { Callee, Effect, Expression, F32, F64, I32, I64, KernelModule, Local, Operand } from './ir';
export type { Floats, Integers, Mask, Offset, Signature, Target, V128, ValueType } from './ir';
export * from './lanes';
export { type DefinedFunction, ModuleBuilder, pointerTo, signature, tableEntry } from './module-builder';
export { atomic, f32, f64, i32, i64, memory } from './scalar';
export { asFloats, asIntegers, f32x4, f64x2, i16x8, i32x4, i64x2, i8x16, v128 } from './vector';
