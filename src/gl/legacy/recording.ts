/** How an ordinary command goes into a display list: with copies of all that its arguments refer to. */
import * as GL from '../../constants.generated';
import { byteLengthOf, bytesOf, viewTypeOf } from '../../platform/views';
import type { Traits } from '../command-table/traits';
import * as core from '../commands';
import type { Context } from '../context';
import type { Command } from '../dispatch';
import { invalidOperation } from '../errors';
import { legacyOf } from './state';

const UNPACKING = [
  GL.UNPACK_ALIGNMENT,
  GL.UNPACK_ROW_LENGTH,
  GL.UNPACK_IMAGE_HEIGHT,
  GL.UNPACK_SKIP_PIXELS,
  GL.UNPACK_SKIP_ROWS,
  GL.UNPACK_SKIP_IMAGES,
  GL.UNPACK_SWAP_BYTES,
  GL.UNPACK_COMPRESSED_BLOCK_WIDTH,
  GL.UNPACK_COMPRESSED_BLOCK_HEIGHT,
  GL.UNPACK_COMPRESSED_BLOCK_DEPTH,
  GL.UNPACK_COMPRESSED_BLOCK_SIZE,
];

function frozen(value: unknown): unknown {
  if (Array.isArray(value)) return value.slice();
  if (!ArrayBuffer.isView(value) || byteLengthOf(value) === 0) return value;
  const View = globalThis[viewTypeOf(value) as 'DataView'];
  return new View(bytesOf(value).slice().buffer);
}

const unpacking = (gl: Context): number[] => UNPACKING.map((name) => Number(core.getParameter(gl, name)));

function setUnpacking(gl: Context, values: readonly number[], buffer: number): void {
  for (const [i, name] of UNPACKING.entries()) core.pixelStorei(gl, name, values[i]);
  core.bindBuffer(gl, GL.PIXEL_UNPACK_BUFFER, buffer);
}

/** Pixels are unpacked as the state was when the list was compiled. */
function withUnpacking(compiling: Context, run: (gl: Context) => void): (gl: Context) => void {
  if (compiling.buffers.pixelUnpack !== null) invalidOperation('anygl leaves out pixel buffers in display lists');
  const recorded = unpacking(compiling);
  return (gl) => {
    const [saved, buffer] = [unpacking(gl), gl.buffers.pixelUnpack?.name ?? 0];
    setUnpacking(gl, recorded, 0);
    try {
      run(gl);
    } finally {
      setUnpacking(gl, saved, buffer);
    }
  };
}

/** What stands in for the command while a list is being compiled; null if it is not compiled. */
export function recorderOf(call: string, command: Command, { listed, inPrimitive }: Traits): Command | null {
  if (!listed) return null;
  const takesPixels = listed === 'pixels';
  const allowedInPrimitive = inPrimitive === true;
  return (gl, ...args) => {
    const { compiler } = legacyOf(gl);
    // A debug callback that runs during COMPILE_AND_EXECUTE is not recorded.
    if (compiler === null) return command(gl, ...args);
    const copies = args.map(frozen) as never[];
    const run = (caller: Context): void => void command(caller, ...copies);
    return compiler.add({ call, allowedInPrimitive, run: takesPixels ? withUnpacking(gl, run) : run });
  };
}
