/** Turns positions in a draw's index list into a list of vertex indices, one for each corner of each primitive. */
import * as GL from '../../../constants.generated';
import { type FunctionBuilder, i32, type I32, i32x4, type Local, v128, type V128 } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import { DRAW } from '../layout/records';
import { cornersOf, isList } from './topology';

export interface AssemblyKey {
  readonly mode: number;
  readonly indexBytes: number;
  readonly restart: boolean;
  readonly provokingFirst: boolean;
}

export const countingFrom = (first: I32): V128 => i32x4.add(i32x4.splat(first), i32x4.lanes(0, 1, 2, 3));

export function loadIndex(indexBytes: number, first: I32, position: I32): I32 {
  if (indexBytes === 0) return i32.add(first, position);
  const load = indexBytes === 4 ? i32.load : indexBytes === 2 ? i32.load16U : i32.load8U;
  return load(i32.add(first, i32.mul(position, indexBytes)));
}

export function loadFourIndices(indexBytes: number, first: I32, position: I32): V128 {
  if (indexBytes === 0) return countingFrom(i32.add(first, position));
  const address = i32.add(first, i32.mul(position, indexBytes));
  if (indexBytes === 4) return v128.load(address);
  return indexBytes === 2 ? v128.load16x4U(address) : i32x4.extendLowU(v128.load8x8U(address));
}

/** The positions of the primitive that ends at `last`. The provoking vertex comes first or last, as the key says. */
function cornerPositions({ mode, provokingFirst }: AssemblyKey, last: I32, runStart: I32): I32[] {
  const back = (steps: number | I32): I32 => i32.sub(last, steps);
  if (mode === GL.TRIANGLE_FAN) return provokingFirst ? [back(1), last, runStart] : [runStart, back(1), last];
  if (mode !== GL.TRIANGLE_STRIP) return [back(2), back(1), last].slice(3 - cornersOf(mode));
  const odd = i32.and(i32.sub(last, runStart), 1);
  if (provokingFirst) return [back(2), i32.add(back(1), odd), back(odd)];
  return [i32.add(back(2), odd), i32.sub(back(1), odd), last];
}

function walkPositions(
  f: FunctionBuilder,
  key: AssemblyKey,
  draw: Pointer<'draw'>,
  first: I32,
  list: I32,
): Local<'i32'> {
  const { mode, indexBytes } = key;
  const corners = cornersOf(mode);
  const [count, end, runStart, restartIndex] = [DRAW.count, DRAW.end, DRAW.runStart, DRAW.restartIndex].map((field) =>
    f.let(i32.load(draw, field)),
  );
  // Indices in a persistent mapping may have changed since the primitives were counted.
  const listEnd = f.let(i32.add(list, i32.mul(i32.load(draw, DRAW.primitives), 4 * corners)));
  const cursor = f.let(list);

  f.for(i32.load(draw, DRAW.begin), end, 1, (position, next, done) => {
    const append = (positions: I32[]): void => {
      f.branchIf(done, i32.eq(cursor, listEnd));
      f.do(...positions.map((at, corner) => i32.store(cursor, 4 * corner, loadIndex(indexBytes, first, at))));
      f.increase(cursor, 4 * corners);
    };
    const earlier = i32.sub(position, runStart);
    const endsRun: I32[] = [];
    if (mode === GL.LINE_LOOP) endsRun.push(i32.eq(position, count));
    if (key.restart) endsRun.push(i32.eq(loadIndex(indexBytes, first, position), restartIndex));
    if (endsRun.length > 0) {
      f.if(
        endsRun.reduce((a, b) => i32.or(a, b)),
        () => {
          if (mode === GL.LINE_LOOP) f.if(i32.geU(earlier, 2), () => append([i32.sub(position, 1), runStart]));
          f.set(runStart, i32.add(position, 1));
          f.branch(next);
        },
      );
    }
    f.branchIf(next, isList(mode) ? i32.ne(i32.remU(earlier, corners), corners - 1) : i32.ltU(earlier, corners - 1));
    append(cornerPositions(key, position, runStart));
  });
  return f.let(i32.shrU(i32.sub(cursor, list), 2));
}

/** Fills `list` for one instance, and gives the number of corners. Four copies of the first corner follow them. */
export function assemble(f: FunctionBuilder, key: AssemblyKey, draw: Pointer<'draw'>, list: I32): Local<'i32'> {
  const first = f.let(i32.load(draw, DRAW.first));
  let total: Local<'i32'>;
  if (isList(key.mode) && !key.restart) {
    total = f.let(i32.mul(i32.load(draw, DRAW.primitives), cornersOf(key.mode)));
    const begin = f.let(i32.load(draw, DRAW.begin));
    f.for(0, total, 4, (corner) => {
      const indices = loadFourIndices(key.indexBytes, first, i32.add(begin, corner));
      f.do(v128.store(i32.add(list, i32.shl(corner, 2)), 0, indices));
    });
  } else total = walkPositions(f, key, draw, first, list);
  f.do(v128.store(i32.add(list, i32.shl(total, 2)), 0, v128.load32Splat(list)));
  return total;
}
