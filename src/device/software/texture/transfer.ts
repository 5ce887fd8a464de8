/** Moves pixels between a texture and client memory or a buffer. */
import type { Format } from '../../../formats';
import { copyBytes } from '../../../platform/copy';
import type { PixelData } from '../../resources';
import type { SoftwareBuffer } from '../buffer/buffer';
import { TRANSFER } from '../layout/scratch';
import { type Stream, Usage } from '../runtime';
import { copiesBytes, type RowOperation } from './row-kernel';
import { type Extent, type Pixels, runRows, type StoredPixels, submitRows } from './rows';

/** Client pixels pass through scratch in pieces that stay in the CPU's cache. */
const PIECE_BYTES = 256 * 1024;

/** Shorter rows cost less through scratch than with a call for each. */
const LONG_ROW_BYTES = 16384;

const unfilteredOperations = new WeakMap<Format, WeakMap<Format, RowOperation>>();

/** One object for each pair, by which a small transfer finds its kernel sooner than by a name. */
export function unfiltered(from: Format, to: Format): RowOperation {
  let byTarget = unfilteredOperations.get(from);
  if (!byTarget) unfilteredOperations.set(from, (byTarget = new WeakMap()));
  let operation = byTarget.get(to);
  if (!operation) byTarget.set(to, (operation = { from, to, srgb: false, filter: 'same', planes: 1 }));
  return operation;
}

/** Whole rows of one image. */
interface Piece {
  readonly y: number;
  readonly z: number;
  readonly extent: Extent;
}

function* piecesOf({ width, height, depth }: Extent, rowBytes: number): Generator<Piece> {
  const rows = Math.ceil(PIECE_BYTES / rowBytes);
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y += rows)
      yield { y, z, extent: { width, height: Math.min(rows, height - y), depth: 1 } };
  }
}

const startOf = (
  start: number,
  { rowBytes, imageBytes }: Pixels | PixelData,
  { y, z }: Omit<Piece, 'extent'>,
): number => start + y * rowBytes + z * imageBytes;

/** Calls `copy` for each stretch of a piece that is unbroken both in client memory and in rows `pitch` apart. */
function forEachStretch(
  data: PixelData,
  piece: Piece,
  pitch: number,
  copy: (client: Uint8Array, offset: number) => void,
): void {
  const { width, height } = piece.extent;
  const rows = pitch === data.rowBytes ? height : 1;
  for (let row = 0; row < height; row += rows) {
    const start = startOf(data.offset, data, piece) + row * data.rowBytes;
    const bytes = (rows - 1) * pitch + width * data.format.bytes;
    copy((data.memory as Uint8Array).subarray(start, start + bytes), row * pitch);
  }
}

/** Calls `copy` for each unbroken stretch, and returns false instead if the pixels had better go through scratch. */
function copyDirectly(
  operation: RowOperation,
  stored: Pixels,
  { width, height, depth }: Extent,
  data: PixelData,
  copy: (client: Uint8Array, address: number) => void,
): boolean {
  const tight = width * data.format.bytes;
  const rows = stored.rowBytes === tight && data.rowBytes === tight ? height : 1;
  if ((rows < height && tight < LONG_ROW_BYTES) || !copiesBytes(operation)) return false;
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y += rows) {
      const start = startOf(data.offset, data, { y, z });
      copy(
        (data.memory as Uint8Array).subarray(start, start + rows * tight),
        startOf(stored.address, stored, { y, z }),
      );
    }
  }
  return true;
}

function inBuffer({ memory, offset, rowBytes, imageBytes }: PixelData): StoredPixels {
  const { address, usage } = memory as SoftwareBuffer;
  return { address: address + offset, rowBytes, imageBytes, usage };
}

export function upload(stream: Stream, target: StoredPixels, format: Format, extent: Extent, data: PixelData): void {
  const operation = unfiltered(data.format, format);
  if (!ArrayBuffer.isView(data.memory))
    return submitRows(stream, { operation, source: inBuffer(data), target, extent });
  const { heap } = stream;
  const tight = extent.width * data.format.bytes;
  // Padding for alignment is cheaper to copy than to skip.
  const rowBytes = data.rowBytes > tight && data.rowBytes < tight + 8 ? data.rowBytes : tight;
  const imageBytes = rowBytes * extent.height;
  const put = (client: Uint8Array, address: number): void => copyBytes(heap.u8, address, client);
  const stage = (piece: Piece, address: number): void =>
    forEachStretch(data, piece, rowBytes, (client, offset) => put(client, address + offset));

  if (stream.isBusy(target.usage)) {
    const bytes = imageBytes * extent.depth;
    stream.prepareToTake(bytes);
    const source = { address: heap.allocate(bytes), rowBytes, imageBytes, usage: new Usage() };
    try {
      for (const piece of piecesOf(extent, rowBytes)) stage(piece, startOf(source.address, source, piece));
      submitRows(stream, { operation, source, target, extent });
    } finally {
      stream.retire(source.usage, bytes, () => heap.free(source.address));
    }
    return;
  }
  if (copyDirectly(operation, target, extent, data, put)) return;
  const source = { address: stream.scratch + TRANSFER.pixels, rowBytes, imageBytes };
  for (const piece of piecesOf(extent, rowBytes)) {
    stage(piece, source.address);
    const address = startOf(target.address, target, piece);
    runRows(stream, { operation, source, target: { ...target, address }, extent: piece.extent });
  }
}

export function download(stream: Stream, source: StoredPixels, format: Format, extent: Extent, data: PixelData): void {
  const operation = unfiltered(format, data.format);
  if (!ArrayBuffer.isView(data.memory))
    return submitRows(stream, { operation, source, target: inBuffer(data), extent });
  stream.waitUntilWritten(source.usage);
  const take = (client: Uint8Array, address: number): void =>
    copyBytes(client, 0, stream.heap.u8.subarray(address, address + client.length));
  if (copyDirectly(operation, source, extent, data, take)) return;
  const rowBytes = extent.width * data.format.bytes;
  const target = { address: stream.scratch + TRANSFER.pixels, rowBytes, imageBytes: 0 };
  for (const piece of piecesOf(extent, rowBytes)) {
    const address = startOf(source.address, source, piece);
    runRows(stream, { operation, source: { ...source, address }, target, extent: piece.extent });
    forEachStretch(data, piece, rowBytes, (client, offset) => take(client, target.address + offset));
  }
}
