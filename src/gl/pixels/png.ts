import * as GL from '../../constants.generated';
import type { DeviceBuffer, PixelData } from '../../device/resources';
import { transferFormat } from '../../formats';
import { encodePNG, encodePNGAsync } from '../../platform/png';
import type { Context } from '../context';
import { tightly } from './transfer';

export function checkWorking(gl: Context): void {
  if (gl.lostReason !== null) throw new Error(`There is no picture, because the context is lost: ${gl.lostReason}`);
}

function readInto(gl: Context, memory: PixelData['memory']): void {
  const { width, height } = gl.framebuffers.drawingBuffer;
  const area = { x: 0, y: 0, width, height };
  const data = tightly(memory, transferFormat(GL.RGBA, GL.UNSIGNED_BYTE)!, width, height);
  gl.framebuffers.drawingBuffer.resolve(gl.device, area).texture.read(0, { ...area, z: 0, depth: 1 }, data);
}

function turnOver(bytes: Uint8Array, rowBytes: number): Uint8Array {
  const row = new Uint8Array(rowBytes);
  for (let low = 0, high = bytes.length - rowBytes; low < high; low += rowBytes, high -= rowBytes) {
    row.set(bytes.subarray(low, low + rowBytes));
    bytes.copyWithin(low, high, high + rowBytes);
    bytes.set(row, high);
  }
  return bytes;
}

/** The default framebuffer as RGBA bytes, top row first, whatever is bound. */
export function readPicture(gl: Context): Uint8Array {
  checkWorking(gl);
  const { width, height } = gl.framebuffers.drawingBuffer;
  const bytes = new Uint8Array(4 * width * height);
  readInto(gl, bytes);
  checkWorking(gl);
  return turnOver(bytes, 4 * width);
}

/** Like `readPicture`, with the event loop free meanwhile. Later draws do not show in it. It may throw at once. */
export function readPictureAsync(gl: Context, signal?: AbortSignal): Promise<Uint8Array> {
  checkWorking(gl);
  const { width, height } = gl.framebuffers.drawingBuffer;
  const buffer = gl.device.createBuffer();
  try {
    buffer.allocate(4 * width * height, { hint: GL.STREAM_READ }, null);
    readInto(gl, buffer);
  } catch (error) {
    buffer.destroy();
    throw error;
  }
  return awaitRows(gl, buffer, 4 * width, height, signal);
}

async function awaitRows(
  gl: Context,
  buffer: DeviceBuffer,
  rowBytes: number,
  rows: number,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  try {
    await gl.device.finishAsync(signal);
    checkWorking(gl);
    const bytes = new Uint8Array(rowBytes * rows);
    buffer.read(0, bytes);
    return turnOver(bytes, rowBytes);
  } finally {
    // The share group's last device has freed it already.
    if (gl.shared.contexts.length > 0) buffer.destroy();
  }
}

/** The default framebuffer as a PNG file. */
export function toPNG(gl: Context): Uint8Array {
  const { width, height } = gl.framebuffers.drawingBuffer;
  return encodePNG(width, height, readPicture(gl));
}

/** Like `toPNG`, but leaves the event loop free while the picture is drawn and compressed. */
export async function toPNGAsync(gl: Context, signal?: AbortSignal): Promise<Uint8Array> {
  const { width, height } = gl.framebuffers.drawingBuffer;
  return encodePNGAsync(width, height, await readPictureAsync(gl, signal));
}
