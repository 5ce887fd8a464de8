/** Image files. Each codec is a chunk of its own, which loads on first use. */
import type * as decoding from './decode';
import type * as jpegEncoder from './jpeg-encoder';

export const decodeImage: typeof decoding.decodeImage = (file) =>
  (require('./decode') as typeof decoding).decodeImage(file);

export const encodeJPEG: typeof jpegEncoder.encodeJPEG = (raster, quality) =>
  (require('./jpeg-encoder') as typeof jpegEncoder).encodeJPEG(raster, quality);
