/** Reads and writes a 2×2 quad of a surface for each block, whose rows are linear. */
import { broadcast, i16x8, i32, i32x4, i8x16, LANES, lastBlockFirst, transpose, v128 } from '../../../kernel';
import type { Effect, FunctionBuilder, I32, V128 } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import { SURFACE } from '../layout/records';

/** Where a surface is, held in locals for the length of a kernel. */
export interface SurfaceLocals {
  readonly address: I32;
  readonly rowBytes: I32;
  readonly sampleBytes: I32;
  readonly pixelBytes: number;
}

export function loadSurface(
  f: FunctionBuilder,
  batch: Pointer<'batch'>,
  offset: number,
  pixelBytes: number,
): SurfaceLocals {
  const field = (position: number): I32 => f.let(i32.load(batch, offset + position));
  return {
    address: field(SURFACE.address),
    rowBytes: field(SURFACE.rowBytes),
    sampleBytes: field(SURFACE.sampleBytes),
    pixelBytes,
  };
}

export interface QuadPlace {
  readonly x: I32;
  readonly y: I32;
  readonly sample: I32 | number;
}

/**
 * The quad's old contents, and the way to replace them. Pixels of up to four bytes are held one to a lane; larger ones
 * stay in memory order until they are asked for, since most writes never look at them.
 */
export class QuadMemory {
  private readonly rows: I32[];
  private readonly old: V128[];
  private readonly bytes: number;

  constructor(
    private readonly f: FunctionBuilder,
    { address, rowBytes, sampleBytes, pixelBytes }: SurfaceLocals,
    { x, y, sample }: QuadPlace,
  ) {
    const plane = sample === 0 ? address : i32.add(address, i32.mul(sampleBytes, sample));
    const lower = f.let(i32.add(i32.add(plane, i32.mul(y, rowBytes)), i32.shl(x, Math.log2(pixelBytes))));
    this.rows = [lower, f.let(i32.add(lower, rowBytes))];
    this.bytes = pixelBytes;
    this.old = this.load().map((vector) => f.let(vector));
  }

  /** The i-th vector holds the i-th word of each pixel. */
  words(): V128[] {
    const { old, f } = this;
    if (this.bytes <= 4) return old;
    if (this.bytes === 16) return transpose(f, old);
    return [0, 1].map((word) => f.let(i32x4.shuffle(old[0], old[1], [word, word + 2, word + 4, word + 6])));
  }

  /** Replaces the bits of `bitMasks`, one mask for each word, in the pixels of `lanes`. */
  write(words: readonly V128[], lanes: V128, bitMasks: readonly (V128 | null)[]): void {
    const masks = this.inMemoryOrder(
      words.map((_, word) => (bitMasks[word] ? v128.and(lanes, bitMasks[word]) : lanes)),
    );
    const merge = bitMasks.some((bits) => bits) ? v128.bitselect : v128.choose;
    const merged = this.inMemoryOrder(words).map((vector, index) => merge(vector, this.old[index], masks[index]));
    // A block that repeats an earlier one's quad has no lanes, and must not undo what that one writes.
    this.f.do(...this.stores(merged.map((vector) => this.f.let(vector))).map(lastBlockFirst));
  }

  private inMemoryOrder(words: readonly V128[]): readonly V128[] {
    if (this.bytes <= 4) return words;
    const [low, high] = words;
    if (this.bytes === 8) return [0, 2].map((lane) => i32x4.shuffle(low, high, [lane, lane + 4, lane + 1, lane + 5]));
    return words.every((word) => word === low) ? LANES.map((lane) => broadcast(low, lane)) : transpose(this.f, words);
  }

  private load(): V128[] {
    const [lower, upper] = this.rows;
    switch (this.bytes) {
      case 1:
        return [
          i32x4.extendLowU(i16x8.extendLowU(i32x4.splat(i32.or(i32.load16U(lower), i32.shl(i32.load16U(upper), 16))))),
        ];
      case 2:
        return [i32x4.extendLowU(i32x4.shuffle(v128.load32Splat(lower), v128.load32Splat(upper), [0, 4, 1, 5]))];
      case 4:
        return [v128.gather64(this.rows)];
      default:
        return this.rows.flatMap((row) => (this.bytes === 8 ? [v128.load(row)] : [v128.load(row), v128.load(row, 16)]));
    }
  }

  private stores(vectors: readonly V128[]): Effect[] {
    const { f, rows, bytes } = this;
    if (bytes > 4) {
      const perRow = bytes / 8;
      return vectors.map((vector, index) =>
        v128.store(rows[Math.floor(index / perRow)], 16 * (index % perRow), vector),
      );
    }
    const wanted = Array.from({ length: 16 }, (_, index) => (4 * Math.floor(index / bytes) + (index % bytes)) & 15);
    const packed = bytes === 4 ? vectors[0] : f.let(i8x16.shuffle(vectors[0], vectors[0], wanted));
    const storeRow = bytes === 4 ? v128.store64Lane : bytes === 2 ? v128.store32Lane : v128.store16Lane;
    return rows.map((row, index) => storeRow(row, 0, packed, index));
  }
}
