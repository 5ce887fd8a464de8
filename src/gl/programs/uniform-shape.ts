/** A uniform's type as one small number, so that a `uniform…` call checks it with one comparison. */
import type { LeafType } from '../../glsl/link/reflection';

// A shape is one of these kinds, plus `MATRIX_COLUMN` for each column after the first, plus the rows.
export const FLOATS = 0;
export const INTS = 32;
export const UINTS = 64;
export const BOOLS = 96;
export const SAMPLERS = 128;
export const IMAGES = 160;
const MATRIX_COLUMN = 8;

const KINDS = { float: FLOATS, int: INTS, uint: UINTS, bool: BOOLS };

export function shapeOf(type: LeafType): number {
  if (type.kind === 'numeric') return KINDS[type.scalar] + MATRIX_COLUMN * (type.columns - 1) + type.rows;
  return (type.kind === 'sampler' ? SAMPLERS : IMAGES) + 1;
}

export const matrixShape = (columns: number, rows: number): number => FLOATS + MATRIX_COLUMN * (columns - 1) + rows;
export const kindOf = (shape: number): number => shape & ~31;
export const rowsOf = (shape: number): number => shape & 7;
export const columnsOf = (shape: number): number => ((shape >> 3) & 3) + 1;
