/** Cuts one instance of a draw into pieces that threads can take independently. */
import * as GL from '../../../constants.generated';
import { i16x8, i32, i32x4, i8x16, signature, v128 } from '../../../kernel';
import type { Kernel, Kernels } from '../runtime';
import { PIECE } from '../layout/records';
import { cornersOf, isList, primitivesIn } from '../geometry/topology';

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

export type Piece = Record<Exclude<keyof typeof PIECE, 'BYTES'>, number>;

/** At `word`, which is that of a PIECE record or of the same fields in a DRAW. */
export function writePiece(words: Int32Array, word: number, piece: Piece): void {
  words[word + (PIECE.begin >> 2)] = piece.begin;
  words[word + (PIECE.end >> 2)] = piece.end;
  words[word + (PIECE.runStart >> 2)] = piece.runStart;
  words[word + (PIECE.firstPrimitive >> 2)] = piece.firstPrimitive;
  words[word + (PIECE.primitives >> 2)] = piece.primitives;
}

export class Pieces {
  /** The first `length` are this draw's; the objects are reused. */
  readonly list: Piece[] = [];
  length = 0;
  primitives = 0;
  /** Whether the restart index occurs. */
  restarts = false;
  private readonly finders: Kernel[] = [];

  constructor(private readonly kernels: Kernels) {}

  /** Into pieces of `most` primitives. `restartIndex` is -1 for none. */
  cut(mode: number, count: number, indexBytes: number, indices: number, restartIndex: number, most: number): void {
    this.length = this.primitives = 0;
    this.restarts = false;
    if (this.list.length > KEPT_PIECES) this.list.length = KEPT_PIECES;
    const finder = restartIndex < 0 ? null : (this.finders[indexBytes] ??= indexFinder(this.kernels, indexBytes));
    for (let runStart = 0; runStart < count;) {
      const runEnd = finder ? finder.run(indices, runStart, count, restartIndex) >>> 0 : count;
      if (runEnd < count) this.restarts = true;
      this.addRun(mode, runStart, runEnd, most);
      runStart = runEnd + 1;
    }
  }

  private addRun(mode: number, runStart: number, runEnd: number, most: number): void {
    const corners = cornersOf(mode);
    const step = isList(mode) ? corners : 1;
    const closing = mode === GL.LINE_LOOP && runEnd - runStart >= 2 ? 1 : 0;
    let left = primitivesIn(mode, runEnd - runStart) + closing;
    for (let position = runStart + corners - step; left > 0;) {
      const piece = this.pieceWithRoom(position, runStart, most);
      const taken = Math.min(left, most - piece.primitives);
      piece.end = position += taken * step;
      piece.primitives += taken;
      this.primitives += taken;
      left -= taken;
    }
  }

  private pieceWithRoom(begin: number, runStart: number, most: number): Piece {
    if (this.length > 0 && this.list[this.length - 1].primitives < most) return this.list[this.length - 1];
    const piece = (this.list[this.length++] ??= { begin, end: 0, runStart, firstPrimitive: 0, primitives: 0 });
    piece.begin = begin;
    piece.runStart = runStart;
    piece.firstPrimitive = this.primitives;
    piece.primitives = 0;
    return piece;
  }
}
