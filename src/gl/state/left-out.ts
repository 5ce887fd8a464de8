import type { Context } from '../context';
import { invalidOperation } from '../errors';

/** Always fails: there is one viewport. */
function viewportArrays(_gl: Context, ..._args: unknown[]): never {
  invalidOperation(
    'anygl leaves out viewport arrays, which serve the geometry stage: use viewport, scissor or depthRange',
  );
}

export {
  viewportArrays as depthRangeArrayv,
  viewportArrays as depthRangeIndexed,
  viewportArrays as scissorArrayv,
  viewportArrays as scissorIndexed,
  viewportArrays as scissorIndexedv,
  viewportArrays as viewportArrayv,
  viewportArrays as viewportIndexedf,
  viewportArrays as viewportIndexedfv,
};
