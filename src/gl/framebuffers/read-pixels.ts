import * as GL from '../../constants.generated';
import { naturalTransferFormat, transferFormat, type StorageFormat, type TransferFormat } from '../../formats';
import { checkCount, checkInt } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { checkEsFormatAndType } from '../images/es-formats';
import {
  advance,
  checkConvertible,
  findTransferFormat,
  locatePixels,
  noteReadWaits,
  type Pixels,
} from '../pixels/transfer';
import { readSource } from './read-source';

/** The one format that OpenGL ES promises for a colour buffer. */
function promisedFormat({ numberClass, colour }: StorageFormat): TransferFormat {
  if (numberClass !== 'float')
    return transferFormat(GL.RGBA_INTEGER, numberClass === 'int' ? GL.INT : GL.UNSIGNED_INT)!;
  return transferFormat(GL.RGBA, colour[0]!.kind === 'unorm' ? GL.UNSIGNED_BYTE : GL.FLOAT)!;
}

/** What IMPLEMENTATION_COLOR_READ_FORMAT and _TYPE describe. */
export function preferredReadFormat(gl: Context, storage: StorageFormat): TransferFormat {
  return gl.api.name === 'webgl1' ? promisedFormat(storage) : naturalTransferFormat(storage);
}

function checkEsEnums(gl: Context, format: number, type: number): void {
  const luminance = format === GL.LUMINANCE || format === GL.LUMINANCE_ALPHA;
  const deep = format === GL.DEPTH_COMPONENT || format === GL.DEPTH_STENCIL;
  if (luminance || deep || format === GL.SRGB || format === GL.SRGB_ALPHA) {
    invalidEnum(`WebGL cannot read pixels as ${enumName(format)}`);
  }
  const floats = type === GL.FLOAT && gl.api.extensions.has('EXT_color_buffer_half_float');
  if (type === GL.UNSIGNED_INT_24_8) invalidEnum('WebGL cannot read pixels as UNSIGNED_INT_24_8');
  checkEsFormatAndType(gl.api, format, floats ? GL.UNSIGNED_BYTE : type);
}

function checkEsReadable(gl: Context, storage: StorageFormat, transfer: TransferFormat): void {
  const promised = promisedFormat(storage);
  if (transfer === promised || transfer === preferredReadFormat(gl, storage)) return;
  const { kind, bits } = storage.colour[0]!;
  if (kind === 'unorm' && bits === 16 && transfer === transferFormat(GL.RGBA, GL.UNSIGNED_SHORT)) return;
  const advice = `use ${enumName(promised.format)} and ${enumName(promised.type)}`;
  const given = `${enumName(transfer.format)} and ${enumName(transfer.type)}`;
  invalidOperation(`a buffer of ${enumName(storage.internalFormat)} cannot be read as ${given}: ${advice}`);
}

/** Conversions of desktop OpenGL that no device makes. */
function refuseLeftOut(gl: Context, storage: StorageFormat, { format, colour }: TransferFormat): void {
  if (format === GL.LUMINANCE || format === GL.LUMINANCE_ALPHA) {
    invalidOperation(`anygl leaves out reading ${enumName(format)}, a sum of three colours: read RED or RGBA`);
  }
  const holdsFloats =
    storage.colour[0]?.kind.endsWith('float') && colour.some((channel) => channel?.kind.endsWith('float'));
  if (holdsFloats && gl.state.clampReadColour === GL.TRUE) {
    invalidOperation('anygl leaves out clamping floats as they are read: set CLAMP_READ_COLOR to FIXED_ONLY');
  }
}

/** Reads a rectangle of the read framebuffer, bottom row first. Into a pixel pack buffer, it does not wait. */
export function readPixels(
  gl: Context,
  x: number,
  y: number,
  width: number,
  height: number,
  format: number,
  type: number,
  pixels: Pixels,
): void {
  checkInt(x, 'x');
  checkInt(y, 'y');
  checkCount(width, 'the width');
  checkCount(height, 'the height');
  if (gl.api.es) checkEsEnums(gl, format, type);
  const transfer = findTransferFormat(gl, format, type);
  const source = readSource(gl, transfer);
  checkConvertible(source.format.storage, transfer);
  if (gl.api.es) checkEsReadable(gl, source.format.storage, transfer);
  else refuseLeftOut(gl, source.format.storage, transfer);
  const data = locatePixels(gl, 'pack', transfer, { width, height, depth: 1, dimensions: 2 }, pixels);
  if (!data) invalidValue('the pixels are null, and no buffer is bound to PIXEL_PACK_BUFFER');
  const area = source.clip({ x, y, width, height });
  if (!area) return;
  const { waits } = gl.device;
  const { texture, level, layer } = source.surface(gl, area);
  texture.read(
    level,
    { x: area.x, y: area.y, z: layer, width: area.width, height: area.height, depth: 1 },
    advance(data, area.x - x, area.y - y, 0),
  );
  noteReadWaits(gl, waits);
}
