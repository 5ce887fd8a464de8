/** Cuts one instance of a draw into pieces that threads can take independently. */
import * as GL from '../../../constants.generated';
import { i16x8, i32, i32x4, i8x16, signature, v128 } from '../../../kernel';
import type { Kernel, Kernels } from '../runtime';
import { JOB_PRIMITIVES } from '../layout/scratch';
import { cornersOf, isList, primitivesIn } from '../geometry/topology';

export interface Piece {
  /** Positions in the draw's index list. A loop's closing line is at the position just past its run. */
  begin: number;
  end: number;
  runStart: number;
  firstPrimitive: number;
  primitives: number;
}

/** `find(indices, from, count, value)` gives the first position from `from` on that holds the value, or `count`. */
function indexFinder(kernels: Kernels, indexBytes: number): Kernel {
  const lanes = indexBytes === 4 ? i32x4 : indexBytes === 2 ? i16x8 : i8x16;
  return kernels.shared(`find index ${indexBytes}`, (module) =>
    module.function('findIndex', signature(['i32', 'i32', 'i32', 'i32'], ['i32']), (f, indices, from, count, value) => {
      const wanted = f.let(lanes.splat(value));
      f.for(from, count, 16 / indexBytes, (position) => {
        const found = f.let(
          lanes.bitmask(lanes.eq(v128.load(i32.add(indices, i32.mul(position, indexBytes))), wanted)),
        );
        f.if(found, () => f.return(i32.minU(i32.add(position, i32.ctz(found)), count)));
      });
      f.return(count);
    }),
  );
}

const KEPT_PIECES = 4096;

export class Pieces {
  /** The first `length` are this draw's; the objects are reused. */
  readonly list: Piece[] = [];
  length = 0;
  primitives = 0;
  /** Whether the restart index occurs. */
  restarts = false;
  private readonly finders: Kernel[] = [];

  constructor(private readonly kernels: Kernels) {}

  /** `restartIndex` is -1 for none. */
  cut(mode: number, count: number, indexBytes: number, indices: number, restartIndex: number): void {
    this.length = this.primitives = 0;
    this.restarts = false;
    if (this.list.length > KEPT_PIECES) this.list.length = KEPT_PIECES;
    const finder = restartIndex < 0 ? null : (this.finders[indexBytes] ??= indexFinder(this.kernels, indexBytes));
    for (let runStart = 0; runStart < count;) {
      const runEnd = finder ? finder.run(indices, runStart, count, restartIndex) >>> 0 : count;
      if (runEnd < count) this.restarts = true;
      this.addRun(mode, runStart, runEnd);
      runStart = runEnd + 1;
    }
  }

  private addRun(mode: number, runStart: number, runEnd: number): void {
    const corners = cornersOf(mode);
    const step = isList(mode) ? corners : 1;
    const closing = mode === GL.LINE_LOOP && runEnd - runStart >= 2 ? 1 : 0;
    let left = primitivesIn(mode, runEnd - runStart) + closing;
    for (let position = runStart + corners - step; left > 0;) {
      const piece = this.pieceWithRoom(position, runStart);
      const taken = Math.min(left, JOB_PRIMITIVES - piece.primitives);
      piece.end = position += taken * step;
      piece.primitives += taken;
      this.primitives += taken;
      left -= taken;
    }
  }

  private pieceWithRoom(begin: number, runStart: number): Piece {
    if (this.length > 0 && this.list[this.length - 1].primitives < JOB_PRIMITIVES) return this.list[this.length - 1];
    const piece = (this.list[this.length++] ??= { begin, end: 0, runStart, firstPrimitive: 0, primitives: 0 });
    piece.begin = begin;
    piece.runStart = runStart;
    piece.firstPrimitive = this.primitives;
    piece.primitives = 0;
    return piece;
  }
}
