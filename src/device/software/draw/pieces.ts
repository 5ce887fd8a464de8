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

export const PIECE_WORDS = PIECE.BYTES / 4;
const KEPT_PIECES = 256;

export class Pieces {
  /** The first `length` PIECE records are this draw's. */
  words = new Int32Array(KEPT_PIECES * PIECE_WORDS);
  length = 0;
  primitives = 0;
  /** Whether the restart index occurs. */
  restarts = false;
  private most = 0;
  private readonly finders: Kernel[] = [];

  constructor(private readonly kernels: Kernels) {}

  /** Into pieces of `most` primitives. `restartIndex` is -1 for none. */
  cut(mode: number, count: number, indexBytes: number, indices: number, restartIndex: number, most: number): void {
    if (this.length > KEPT_PIECES) this.words = new Int32Array(KEPT_PIECES * PIECE_WORDS);
    this.length = this.primitives = 0;
    this.restarts = false;
    this.most = most;
    const finder = restartIndex < 0 ? null : (this.finders[indexBytes] ??= indexFinder(this.kernels, indexBytes));
    for (let runStart = 0; runStart < count;) {
      const runEnd = finder ? finder.run(indices, runStart, count, restartIndex) >>> 0 : count;
      if (runEnd < count) this.restarts = true;
      this.addRun(mode, runStart, runEnd);
      runStart = runEnd + 1;
    }
  }

  primitivesOf(piece: number): number {
    return this.words[piece * PIECE_WORDS + PIECE.primitives / 4];
  }

  private addRun(mode: number, runStart: number, runEnd: number): void {
    const corners = cornersOf(mode);
    const step = isList(mode) ? corners : 1;
    const closing = mode === GL.LINE_LOOP && runEnd - runStart >= 2 ? 1 : 0;
    let left = primitivesIn(mode, runEnd - runStart) + closing;
    for (let position = runStart + corners - step; left > 0;) {
      if (this.length === 0 || this.primitivesOf(this.length - 1) === this.most) this.startPiece(position, runStart);
      const piece = (this.length - 1) * PIECE_WORDS;
      const taken = Math.min(left, this.most - this.primitivesOf(this.length - 1));
      this.words[piece + PIECE.end / 4] = position += taken * step;
      this.words[piece + PIECE.primitives / 4] += taken;
      this.primitives += taken;
      left -= taken;
    }
  }

  private startPiece(begin: number, runStart: number): void {
    const piece = this.length++ * PIECE_WORDS;
    if (piece === this.words.length) {
      const { words } = this;
      this.words = new Int32Array(2 * piece);
      this.words.set(words);
    }
    const { words } = this;
    words[piece + PIECE.begin / 4] = begin;
    words[piece + PIECE.runStart / 4] = runStart;
    words[piece + PIECE.firstPrimitive / 4] = this.primitives;
    words[piece + PIECE.primitives / 4] = 0;
  }
}
