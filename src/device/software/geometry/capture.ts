/** Writes transform feedback. While it is active each corner has a vertex of its own, in the order of capture. */
import type { FeedbackLayout } from '../../../glsl/program-code';
import { BLOCK_LANES, type FunctionBuilder, i32, type I32, inAllBlocks, LANES, type V128 } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import { CAPTURE } from '../layout/records';
import { GEOMETRY } from '../layout/scratch';
import { elementStores } from '../texel';

interface WordRun {
  readonly buffer: number;
  readonly offset: number;
  readonly words: V128[];
}

function neighbouringWords(layout: FeedbackLayout, wordOf: (capture: number) => V128): WordRun[] {
  const runs: WordRun[] = [];
  const captures = layout.captures.map((capture, index) => ({ ...capture, index }));
  for (const { buffer, offset, index } of captures.sort((a, b) => a.buffer - b.buffer || a.offset - b.offset)) {
    const last = runs.at(-1);
    if (last?.buffer === buffer && last.words.length < 4 && last.offset + 4 * last.words.length === offset) {
      last.words.push(wordOf(index));
    } else runs.push({ buffer, offset, words: [wordOf(index)] });
  }
  return runs;
}

export interface CaptureSite {
  readonly capture: I32;
  readonly scratch: Pointer<'scratch'>;
  /** The number of the vertex in each block's lane 0, and of the first vertex not to capture. */
  readonly vertex: I32;
  readonly limit: I32;
}

export function captureVertices(
  f: FunctionBuilder,
  layout: FeedbackLayout,
  { capture, scratch, vertex, limit }: CaptureSite,
  wordOf: (capture: number) => V128,
): void {
  for (const { buffer, offset, words } of neighbouringWords(layout, wordOf)) {
    const stride = layout.strides[buffer];
    const first = f.let(i32.add(i32.load(capture, CAPTURE.addresses + 4 * buffer), i32.mul(vertex, stride)));
    const stores = elementStores(f, 4 * words.length, words);
    f.if(
      inAllBlocks(i32.leU(i32.add(vertex, BLOCK_LANES), limit)),
      () => f.do(...LANES.flatMap((lane) => stores[lane](first, lane * stride + offset))),
      () => {
        for (const lane of LANES) {
          const fits = i32.ltU(i32.add(vertex, lane), limit);
          const address = i32.select(fits, i32.add(first, lane * stride + offset), i32.add(scratch, GEOMETRY.overflow));
          f.do(...stores[lane](f.let(address)));
        }
      },
    );
  }
}
