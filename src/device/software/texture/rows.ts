/** Runs the row kernel over a block of pixels, as a task or at once. */
import { TRANSFER } from '../layout/scratch';
import { IMMEDIATE_NANOSECONDS, type Stream, type Usage } from '../runtime';
import { copiesBytes, RowArguments, rowKernel, type RowOperation } from './row-kernel';

/** A block of pixels in the heap. Strides may be negative or 0. */
export interface Pixels {
  readonly address: number;
  readonly rowBytes: number;
  readonly imageBytes: number;
  /** Between the planes that are averaged. */
  readonly planeBytes?: number;
}

export interface StoredPixels extends Pixels {
  readonly usage: Usage;
}

export interface Extent {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
}

export interface RowWork<Side extends Pixels> {
  readonly operation: RowOperation;
  readonly source: Side;
  readonly target: Side;
  /** Of the target. */
  readonly extent: Extent;
  /** For the filters `nearest` and `linear`: x and y of the origin, of the step, and of the last texel. */
  readonly mapping?: readonly number[];
  /** The source and the target are in one image, and may overlap. */
  readonly inPlace?: boolean;
}

const JOB_NANOSECONDS = 100_000;

function writeArguments({ heap }: Stream, args: number, work: RowWork<Pixels>, rowsPerJob: number): void {
  const { source, target, extent, mapping } = work;
  const words = heap.i32;
  words[(args + RowArguments.SOURCE) >>> 2] = source.address;
  words[(args + RowArguments.SOURCE_ROW) >>> 2] = source.rowBytes;
  words[(args + RowArguments.SOURCE_IMAGE) >>> 2] = source.imageBytes;
  words[(args + RowArguments.SOURCE_PLANE) >>> 2] = source.planeBytes ?? 0;
  words[(args + RowArguments.TARGET) >>> 2] = target.address;
  words[(args + RowArguments.TARGET_ROW) >>> 2] = target.rowBytes;
  words[(args + RowArguments.TARGET_IMAGE) >>> 2] = target.imageBytes;
  words[(args + RowArguments.WIDTH) >>> 2] = extent.width;
  words[(args + RowArguments.HEIGHT) >>> 2] = extent.height;
  words[(args + RowArguments.ROWS) >>> 2] = extent.height * extent.depth;
  words[(args + RowArguments.ROWS_PER_JOB) >>> 2] = rowsPerJob;
  if (mapping) heap.f32.set(mapping, (args + RowArguments.ORIGIN) >>> 2);
}

function nanosecondsPerPixel({ from, to, filter, planes }: RowOperation): number {
  const taps = planes * (filter === 'halve' || filter === 'linear' ? 4 : 1);
  return (taps * from.bytes + to.bytes) / 16;
}

/** Whether a row may write what another reads or writes, so that the result depends on their order. */
function rowsMayOverlap({ operation, target, extent: { width, height, depth }, inPlace }: RowWork<Pixels>): boolean {
  const pitch = Math.abs(target.rowBytes);
  return inPlace || pitch < width * operation.to.bytes || (depth > 1 && target.imageBytes < pitch * height);
}

export function submitRows(stream: Stream, work: RowWork<StoredPixels>): void {
  const { width, height, depth } = work.extent;
  const rows = height * depth;
  if (width * rows === 0) return;
  const perRow = 20 + width * nanosecondsPerPixel(work.operation);
  const isFree = !stream.isBeingWritten(work.source.usage) && !stream.isBusy(work.target.usage);
  if (isFree && !rowsMayOverlap(work) && rows * perRow < IMMEDIATE_NANOSECONDS) return runRows(stream, work);
  const kernel = rowKernel(stream, work.operation, rowsMayOverlap(work));
  const rowsPerJob = rowsMayOverlap(work) ? rows : Math.ceil(JOB_NANOSECONDS / perRow);
  const args = stream.beginTask(RowArguments.BYTES);
  writeArguments(stream, args, work, rowsPerJob);
  stream.reads(work.source.usage);
  stream.writes(work.target.usage);
  stream.submit(kernel, args, Math.ceil(rows / rowsPerJob), rows * perRow);
}

/** For pixels that no pending work needs: it leaves the draws that are being gathered undisturbed. */
export function runRows(stream: Stream, work: RowWork<Pixels>): void {
  const { operation, source, target, extent } = work;
  const rowBytes = extent.width * operation.to.bytes;
  const isUnbroken = extent.depth === 1 && source.rowBytes === rowBytes && target.rowBytes === rowBytes;
  if (isUnbroken && copiesBytes(operation))
    return stream.heap.copy(target.address, source.address, extent.height * rowBytes);
  const args = stream.scratch + TRANSFER.arguments;
  writeArguments(stream, args, work, work.extent.height * work.extent.depth);
  rowKernel(stream, work.operation).run(args, 0, stream.scratch);
}
