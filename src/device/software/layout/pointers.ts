/** The types of the pointers that kernels pass to one another. They are for the type checker alone. */
import { type Expression, pointerTo } from '../../../kernel';
import { BATCH, CLEAR, DRAW, JOB, SETUP, STATE } from './records';
import { CLIPPING, COMPUTE, GEOMETRY, RASTER, SHADER, THREAD, TRANSFER, WALK } from './scratch';

/** For signatures. */
export const POINTER = {
  scratch: pointerTo(THREAD, TRANSFER, SHADER, COMPUTE, CLIPPING, GEOMETRY, WALK, RASTER),
  batch: pointerTo(BATCH),
  job: pointerTo(JOB),
  draw: pointerTo(DRAW),
  state: pointerTo(STATE, CLEAR),
  setup: pointerTo(SETUP),
};

export type Pointer<To extends keyof typeof POINTER> = Expression<(typeof POINTER)[To]>;
