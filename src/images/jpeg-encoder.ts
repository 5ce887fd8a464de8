import load, { type EncodeOptions, type MozJPEGModule } from '@jsquash/jpeg/codec/enc/mozjpeg_enc.js';
import packed from '@jsquash/jpeg/codec/enc/mozjpeg_enc.wasm';
import { bytesOf } from '../platform/views';
import type { Raster } from './raster';
import { emscriptenCodec } from './wasm-codec';

/** Baseline YCbCr with the standard's tables, and colour at full resolution, which keeps drawn edges sharp. */
const OPTIONS: Omit<EncodeOptions, 'quality'> = {
  baseline: true,
  arithmetic: false,
  progressive: false,
  optimize_coding: true,
  smoothing: 0,
  color_space: 3,
  quant_table: 0,
  trellis_multipass: false,
  trellis_opt_zero: false,
  trellis_opt_table: false,
  trellis_loops: 1,
  auto_subsample: false,
  chroma_subsample: 1,
  separate_chroma_quality: false,
  chroma_quality: 0,
};

/** The pixels and two sets of coefficients must fit in WebAssembly's 2 GB. */
const MOST_PIXELS = 100e6;

const mozjpeg = emscriptenCodec<MozJPEGModule>(packed, load, (message) => {
  throw new Error(`The picture cannot be encoded as JPEG: ${message}`);
});

/** `quality` is 1 to 100. Alpha is left out. */
export function encodeJPEG({ width, height, bytes }: Raster, quality: number): Uint8Array {
  if (width * height > MOST_PIXELS) {
    throw new RangeError(`A picture of ${width}×${height} is past JPEG's limit of 100 megapixels. Use PNG.`);
  }
  return mozjpeg((library) => library.encode(bytesOf(bytes) as BufferSource, width, height, { ...OPTIONS, quality }));
}
