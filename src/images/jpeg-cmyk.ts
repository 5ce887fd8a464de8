/** JPEG for print, in CMYK or YCCK. The build of MozJPEG gives only RGB, so libjpeg-turbo's own interface is used. */
import packed from '@cwasm/jpeg-turbo/jpeg-turbo.wasm';
import { ImageError } from './format';
import type { Raster } from './raster';
import { wasmCodec } from './wasm-codec';

interface TurboJPEG {
  readonly memory: WebAssembly.Memory;
  malloc(bytes: number): number;
  free(address: number): void;
  tjInitDecompress(): number;
  tjDestroy(handle: number): void;
  tjDecompress2(
    handle: number,
    file: number,
    fileBytes: number,
    pixels: number,
    width: number,
    pitch: number,
    height: number,
    format: number,
    flags: number,
  ): number;
}

const TJPF_CMYK = 11;

function fail(): never {
  throw new ImageError('the JPEG file is damaged, or of a rare kind');
}

/** The library meets an error with `longjmp`. Of the system it needs only to hear that there is no environment. */
const IMPORTS = {
  env: { setjmp: () => 0, longjmp: fail },
  wasi_snapshot_preview1: {
    environ_sizes_get: () => 0,
    environ_get: fail,
    proc_exit: fail,
    fd_close: fail,
    fd_seek: fail,
    fd_write: fail,
  },
};

const turboJPEG = wasmCodec(packed, (code) => {
  const library = new WebAssembly.Instance(code, IMPORTS).exports as unknown as TurboJPEG;
  return { library, memory: library.memory };
});

function decodeInks(library: TurboJPEG, file: Uint8Array, width: number, height: number): Uint8Array {
  const pixelBytes = 4 * width * height;
  const pixels = library.malloc(pixelBytes + file.length);
  if (pixels === 0) throw new RangeError('there is too little memory to decode the JPEG file');
  const input = pixels + pixelBytes;
  new Uint8Array(library.memory.buffer).set(file, input);
  const handle = library.tjInitDecompress();
  // Errors have been thrown by the time it returns. What it returns tells of warnings, which browsers pass over.
  library.tjDecompress2(handle, input, file.length, pixels, width, 0, height, TJPF_CMYK, 0);
  const inks = new Uint8Array(library.memory.buffer, pixels, pixelBytes).slice();
  library.tjDestroy(handle);
  library.free(pixels);
  return inks;
}

/** Files hold 255 for no ink, as Photoshop writes them. As in Chromium, black is folded into the other three. */
export function decodeCMYK(file: Uint8Array, width: number, height: number): Raster {
  const bytes = turboJPEG((library) => decodeInks(library, file, width, height));
  for (let at = 0; at < bytes.length; at += 4) {
    for (let channel = at; channel < at + 3; channel++) bytes[channel] = (bytes[channel] * bytes[at + 3]) / 255;
    bytes[at + 3] = 255;
  }
  return { width, height, bytes };
}
