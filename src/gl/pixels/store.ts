import * as GL from '../../constants.generated';
import { EnumGroup } from '../api';
import { checkCount, checkNumber } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidValue } from '../errors';
import type { Packing } from './state';

export const STORE_FIELDS = new Map<number, readonly ['pack' | 'unpack', keyof Packing]>([
  [GL.PACK_ALIGNMENT, ['pack', 'alignment']],
  [GL.PACK_ROW_LENGTH, ['pack', 'rowLength']],
  [GL.PACK_IMAGE_HEIGHT, ['pack', 'imageHeight']],
  [GL.PACK_SKIP_PIXELS, ['pack', 'skipPixels']],
  [GL.PACK_SKIP_ROWS, ['pack', 'skipRows']],
  [GL.PACK_SKIP_IMAGES, ['pack', 'skipImages']],
  [GL.PACK_COMPRESSED_BLOCK_WIDTH, ['pack', 'blockWidth']],
  [GL.PACK_COMPRESSED_BLOCK_HEIGHT, ['pack', 'blockHeight']],
  [GL.PACK_COMPRESSED_BLOCK_DEPTH, ['pack', 'blockDepth']],
  [GL.PACK_COMPRESSED_BLOCK_SIZE, ['pack', 'blockBytes']],
  [GL.UNPACK_ALIGNMENT, ['unpack', 'alignment']],
  [GL.UNPACK_ROW_LENGTH, ['unpack', 'rowLength']],
  [GL.UNPACK_IMAGE_HEIGHT, ['unpack', 'imageHeight']],
  [GL.UNPACK_SKIP_PIXELS, ['unpack', 'skipPixels']],
  [GL.UNPACK_SKIP_ROWS, ['unpack', 'skipRows']],
  [GL.UNPACK_SKIP_IMAGES, ['unpack', 'skipImages']],
  [GL.UNPACK_COMPRESSED_BLOCK_WIDTH, ['unpack', 'blockWidth']],
  [GL.UNPACK_COMPRESSED_BLOCK_HEIGHT, ['unpack', 'blockHeight']],
  [GL.UNPACK_COMPRESSED_BLOCK_DEPTH, ['unpack', 'blockDepth']],
  [GL.UNPACK_COMPRESSED_BLOCK_SIZE, ['unpack', 'blockBytes']],
]);

/** These can only be false. */
export const BYTE_ORDER_FLAGS = [GL.PACK_SWAP_BYTES, GL.PACK_LSB_FIRST, GL.UNPACK_SWAP_BYTES, GL.UNPACK_LSB_FIRST];

export const STORE_PARAMETERS = new EnumGroup('pixel store parameter', [...STORE_FIELDS.keys(), ...BYTE_ORDER_FLAGS]);

/** Sets how pixels are laid out in memory, for uploads (UNPACK_…) or for reading (PACK_…). */
export function pixelStorei(gl: Context, pname: number, param: number | boolean): void {
  gl.api.check(STORE_PARAMETERS, pname);
  const entry = STORE_FIELDS.get(pname);
  if (!entry) {
    if (param) invalidValue(`anygl leaves out ${enumName(pname)}: reorder the bytes in your own array`);
    return;
  }
  const value = param as number;
  checkCount(value, 'the value');
  const [direction, field] = entry;
  if (field === 'alignment' && value !== 1 && value !== 2 && value !== 4 && value !== 8) {
    invalidValue(`the alignment must be 1, 2, 4 or 8, and is ${value}`);
  }
  gl.pixels[direction][field] = value;
}

/** Like `pixelStorei`, with the value rounded. */
export function pixelStoref(gl: Context, pname: number, param: number): void {
  checkNumber(param, 'the value');
  pixelStorei(gl, pname, Math.round(param));
}
