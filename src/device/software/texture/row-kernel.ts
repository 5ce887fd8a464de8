/** The one kernel behind uploads, read-backs, copies, blits, resolves and mipmaps, specialised by a `RowOperation`. */
import type { Format } from '../../../formats';
import {
  BLOCK_LANES,
  blockSteps,
  blocksWithAny,
  chooseBranch,
  clampFloat,
  f32x4,
  i16x8,
  i32,
  i32x4,
  laneAddresses,
  memory,
  roundToInt,
  v128,
} from '../../../kernel';
import type { FunctionBuilder, I32, V128 } from '../../../kernel';
import { record } from '../layout/record';
import { TRANSFER } from '../layout/scratch';
import { type Crossing, JOB_SIGNATURE, type Kernel, type KernelBuilder, type Stream } from '../runtime';
import { gatherElements, loadRun, storeRun } from '../texel';
import { type Conversion, convertWords, isPlainCopy, readColour, writeColour } from '../texel/convert';
import { conversionKey } from '../texel/convert-pixel';
import { lerp } from './filter';

export interface RowOperation extends Conversion {
  /** `same` takes the texel at the same place; `halve` averages 2×2; the other two go by the arguments' mapping. */
  readonly filter: 'same' | 'halve' | 'nearest' | 'linear';
  /** How many sample planes or slices are averaged. */
  readonly planes: number;
}

/** `ORIGIN` is the source position of the first pixel's centre; it, `STEP` and `LAST`, the last texel, are floats. */
export const RowArguments = record({
  SOURCE: 1,
  SOURCE_ROW: 1,
  SOURCE_IMAGE: 1,
  SOURCE_PLANE: 1,
  TARGET: 1,
  TARGET_ROW: 1,
  TARGET_IMAGE: 1,
  WIDTH: 1,
  HEIGHT: 1,
  ROWS: 1,
  ROWS_PER_JOB: 1,
  ORIGIN: 2,
  STEP: 2,
  LAST: 2,
});

type Words = readonly V128[];

/** What four destination pixels are made of. Without weights, it is the mean. */
interface Taps {
  readonly texels: readonly Words[];
  readonly weights?: readonly V128[];
}

/** One row's source: `address` is that of its image, and `x` is where each block's four pixels start. */
interface Source {
  readonly args: I32;
  readonly address: I32;
  readonly rowBytes: I32;
  readonly x: I32;
  readonly y: I32;
}

/** The texels on each side of the mapped position along one axis, and the second one's weight. */
function mapAxis(f: FunctionBuilder, args: I32, axis: number, pixel: V128, linear: boolean): [V128[], V128] {
  const field = (offset: number): V128 => v128.load32Splat(args, offset + 4 * axis);
  const position = f32x4.add(f32x4.mul(f32x4.convertI32S(pixel), field(RowArguments.STEP)), field(RowArguments.ORIGIN));
  const last = field(RowArguments.LAST);
  const clamped = f.let(clampFloat(linear ? f32x4.sub(position, 0.5) : position, 0, last));
  const first = f.let(f32x4.floor(clamped));
  const texels = linear ? [first, f32x4.ceil(clamped)] : [first];
  return [texels.map((texel) => f.let(roundToInt(texel))), f.let(f32x4.sub(clamped, first))];
}

function readPlane(f: FunctionBuilder, { from: { bytes }, filter }: RowOperation, source: Source): Taps {
  const { args, address, rowBytes, x, y } = source;
  const run = (column: I32, row: I32): Words =>
    loadRun(f, bytes, f.let(i32.add(i32.add(address, i32.mul(row, rowBytes)), i32.mul(column, bytes))));
  if (filter === 'same') return { texels: [run(x, y)] };
  if (filter === 'halve') {
    const texels = [0, 1].flatMap((row) => {
      const [left, right] = [0, 4].map((column) => run(i32.add(i32.shl(x, 1), column), i32.add(i32.shl(y, 1), row)));
      return [0, 1].map((n) => left.map((word, at) => f.let(i32x4.shuffle(word, right[at], [n, n + 2, n + 4, n + 6]))));
    });
    return { texels };
  }
  const linear = filter === 'linear';
  const [columns, across] = mapAxis(f, args, 0, i32x4.add(i32x4.splat(x), i32x4.lanes(0, 1, 2, 3)), linear);
  const [rows, up] = mapAxis(f, args, 1, i32x4.splat(y), linear);
  const offsets = columns.map((column) => laneAddresses(f, i32x4.mul(column, bytes)));
  const texels = rows.flatMap((row) => {
    const start = f.let(i32.add(address, i32.mul(i32x4.extractLane(row, 0), rowBytes)));
    return offsets.map((lanes) =>
      gatherElements(
        f,
        bytes,
        lanes.map((offset) => i32.add(start, offset)),
      ),
    );
  });
  return linear ? { texels, weights: [across, up] } : { texels };
}

const hasOnlyBytes = ({ colour }: Format): boolean =>
  colour.every((channel) => !channel || (channel.kind === 'unorm' && channel.bits === 8));

/** Sums the even and the odd bytes apart, in 16 bits each. */
function meanOfBytes(f: FunctionBuilder, words: readonly V128[]): V128 {
  const mean = (parts: V128[]): V128 =>
    i16x8.shrU(
      parts.reduce((a, b) => i16x8.add(a, b), i16x8.const(words.length / 2)),
      Math.log2(words.length),
    );
  const even = mean(words.map((word) => v128.and(word, 0x00ff00ff)));
  return f.let(v128.or(even, i16x8.shl(mean(words.map((word) => i16x8.shrU(word, 8))), 8)));
}

function meanColour(f: FunctionBuilder, operation: RowOperation, planes: readonly Taps[]): V128[] {
  const colours = planes.flatMap(({ texels, weights }) => {
    const taps = texels.map((words) => readColour(f, operation, words));
    if (!weights) return taps;
    const [a, b, c, d] = taps;
    const [across, up] = weights;
    return [a.map((_, n) => lerp(f.let(lerp(a[n], b[n], across)), lerp(c[n], d[n], across), up))];
  });
  return colours[0].map((_, n) => {
    const sum = colours.map((colour) => colour[n]).reduce((a, b) => f32x4.add(a, b));
    return f.let(colours.length === 1 ? sum : f32x4.mul(sum, 1 / colours.length));
  });
}

function producePixels(f: FunctionBuilder, operation: RowOperation, source: Source, target: I32): Words {
  const { from, to, srgb, filter } = operation;
  const planes = Array.from({ length: operation.planes }, (_, plane) => {
    const offset = i32.mul(i32.load(source.args, RowArguments.SOURCE_PLANE), plane);
    return readPlane(f, operation, plane === 0 ? source : { ...source, address: i32.add(source.address, offset) });
  });
  const texels = planes.flatMap((plane) => plane.texels);
  const convert = (words: Words): Words => convertWords(f, operation, words, () => loadRun(f, to.bytes, target));
  const average = (): Words => writeColour(f, operation, meanColour(f, operation, planes));
  if (texels.length === 1) return convert(texels[0]);
  if (filter !== 'linear' && hasOnlyBytes(from) && !(srgb && from.srgb)) {
    return convert([
      meanOfBytes(
        f,
        texels.map(([word]) => word),
      ),
    ]);
  }
  if (filter !== 'same') return average();

  // Away from edges, all of a pixel's samples are equal.
  const differences = texels.slice(1).flatMap((words) => words.map((word, index) => v128.xor(word, texels[0][index])));
  const differing = f.let(differences.reduce((a, b) => v128.or(a, b)));
  const averageWhereNeeded = (): Words => {
    if (f.blocks === 1) return average();
    // The mean of equal samples may not be quite the same, and a block must not depend on its neighbours.
    const [equal, mask] = [convert(texels[0]), blocksWithAny(f, differing)];
    return average().map((word, index) => v128.choose(word, equal[index], mask));
  };
  return chooseBranch(
    f,
    v128.anyTrue(differing),
    () => [...averageWhereNeeded()],
    () => [...convert(texels[0])],
  );
}

const traits = new WeakMap<RowOperation, { name: string; copies: boolean }>();

function traitsOf(operation: RowOperation): { name: string; copies: boolean } {
  const { filter, planes } = operation;
  if (!traits.has(operation)) {
    const copies = filter === 'same' && planes === 1 && isPlainCopy(operation);
    traits.set(operation, { name: `rows ${conversionKey(operation)} ${filter} ${planes}`, copies });
  }
  return traits.get(operation)!;
}

export const copiesBytes = (operation: RowOperation): boolean => traitsOf(operation).copies;

function emitRow(f: FunctionBuilder, operation: RowOperation, source: Omit<Source, 'x'>, row: I32, spare: I32): void {
  const { bytes } = operation.to;
  const width = f.let(i32.load(source.args, RowArguments.WIDTH));
  if (copiesBytes(operation)) {
    f.do(memory.copy(row, i32.add(source.address, i32.mul(source.y, source.rowBytes)), i32.mul(width, bytes)));
    return;
  }
  // The last pixels of a row go by way of scratch, so that nothing is written past them.
  const whole = f.let(i32.and(width, ~3));
  const last = f.let(i32.and(i32.sub(width, 1), ~3));
  f.for(0, width, f.lanes, (first) => {
    const x = blockSteps(f, first, BLOCK_LANES, last);
    const target = f.let(i32.add(row, i32.mul(x, bytes)));
    const words = producePixels(f, operation, { ...source, x }, target);
    storeRun(f, bytes, f.let(i32.select(i32.eq(x, whole), spare, target)), words);
  });
  f.if(i32.ne(whole, width), () => {
    f.do(memory.copy(i32.add(row, i32.mul(whole, bytes)), spare, i32.mul(i32.and(width, 3), bytes)));
  });
}

const LEAST_PIXELS_TO_CROSS = 4096;

const hasManyPixels: Crossing = (args) =>
  i32.geU(
    i32.mul(i32.load(args, RowArguments.WIDTH), i32.load(args, RowArguments.ROWS_PER_JOB)),
    LEAST_PIXELS_TO_CROSS,
  );

/** Pixels that may overwrite their own source are always taken four at a time. */
export function rowKernel(stream: Stream, operation: RowOperation, mayOverlap = false): Kernel {
  const goesWide = !mayOverlap && !copiesBytes(operation);
  const name = traitsOf(operation).name + (goesWide ? ' wide' : '');
  const build: KernelBuilder = (module) =>
    module.function(name, JOB_SIGNATURE, (f, args, job, scratch) => {
      const field = (offset: number): I32 => i32.load(args, offset);
      const first = f.let(i32.mul(job, field(RowArguments.ROWS_PER_JOB)));
      const end = f.let(i32.minU(i32.add(first, field(RowArguments.ROWS_PER_JOB)), field(RowArguments.ROWS)));
      f.for(first, end, 1, (row) => {
        const z = f.let(i32.divU(row, field(RowArguments.HEIGHT)));
        const y = f.let(i32.sub(row, i32.mul(z, field(RowArguments.HEIGHT))));
        const address = f.let(i32.add(field(RowArguments.SOURCE), i32.mul(z, field(RowArguments.SOURCE_IMAGE))));
        const image = i32.add(field(RowArguments.TARGET), i32.mul(z, field(RowArguments.TARGET_IMAGE)));
        const target = f.let(i32.add(image, i32.mul(y, field(RowArguments.TARGET_ROW))));
        const source = { args, address, rowBytes: f.let(field(RowArguments.SOURCE_ROW)), y };
        f.widened(f.target.blocks, () => emitRow(f, operation, source, target, i32.add(scratch, TRANSFER.lastPixels)));
      });
    });
  return goesWide ? stream.group.family.shared(name, build, hasManyPixels) : stream.kernels.shared(name, build);
}
