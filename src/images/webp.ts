/** WebP (RFC 9649), by libwebp. */
import load, { type WebPModule } from '@jsquash/webp/codec/dec/webp_dec.js';
import packed from '@jsquash/webp/codec/dec/webp_dec.wasm';
import { checkSize, concatenate, cutShort, damaged, MOST_PIXELS_IN_WASM } from './format';
import { type StoredImage, textAt, viewOf } from './format';
import { crop, type Raster } from './raster';
import { emscriptenCodec, rasterOf } from './wasm-codec';

const libwebp = emscriptenCodec<WebPModule>(packed, load);

const CHUNK_HEADER_BYTES = 8;
const FRAME_HEADER_BYTES = 16;

/** The first chunk of each type, with its header and padding. */
function chunksOf(bytes: Uint8Array): Map<string, Uint8Array> {
  const chunks = new Map<string, Uint8Array>();
  for (let at = 0; at + CHUNK_HEADER_BYTES <= bytes.length;) {
    const [type, length] = [textAt(bytes, at, 4), viewOf(bytes).getUint32(at + 4, true)];
    const end = at + CHUNK_HEADER_BYTES + length + (length & 1);
    if (!chunks.has(type)) chunks.set(type, bytes.subarray(at, end));
    at = end;
  }
  return chunks;
}

const contentsOf = (chunk: Uint8Array | undefined): Uint8Array | undefined => chunk?.subarray(CHUNK_HEADER_BYTES);

const uint24At = (bytes: Uint8Array, at: number): number => bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16);

function sizeOfStill(chunks: Map<string, Uint8Array>): [number, number] {
  const [lossy, lossless] = [contentsOf(chunks.get('VP8 ')), contentsOf(chunks.get('VP8L'))];
  if (lossy) return [viewOf(lossy).getUint16(6, true) & 0x3fff, viewOf(lossy).getUint16(8, true) & 0x3fff];
  if (!lossless) throw damaged('WebP', 'it has no picture');
  const bits = viewOf(lossless).getUint32(1, true);
  return [(bits & 0x3fff) + 1, ((bits >> 14) & 0x3fff) + 1];
}

/** libwebp's decoder refuses an animation, but takes the chunks of one picture without a container. */
function decodeStill(chunks: Map<string, Uint8Array>): Raster {
  checkSize(...sizeOfStill(chunks), MOST_PIXELS_IN_WASM);
  const types = chunks.has('VP8 ') ? ['ALPH', 'VP8 '] : ['VP8L'];
  const still = concatenate(types.flatMap((type) => chunks.get(type) ?? []));
  return libwebp((library) => rasterOf(library.decode(still as BufferSource), 'WebP'));
}

/** The first frame may be smaller than the canvas. Browsers leave the rest transparent. */
function decodeFirstFrame(header: Uint8Array, frame: Uint8Array): Raster {
  const [width, height] = [uint24At(header, 4) + 1, uint24At(header, 7) + 1];
  checkSize(width, height, MOST_PIXELS_IN_WASM);
  const still = decodeStill(chunksOf(frame.subarray(FRAME_HEADER_BYTES)));
  return crop(still, -2 * uint24At(frame, 0), -2 * uint24At(frame, 3), width, height);
}

export function decode(file: Uint8Array): StoredImage {
  const end = CHUNK_HEADER_BYTES + viewOf(file).getUint32(4, true);
  if (end > file.length) throw cutShort('WebP');
  const chunks = chunksOf(file.subarray(12, end));
  const [header, frame, profile] = ['VP8X', 'ANMF', 'ICCP'].map((type) => contentsOf(chunks.get(type)));
  return {
    raster: header && frame ? decodeFirstFrame(header, frame) : decodeStill(chunks),
    // Browsers do not turn a WebP by its Exif data.
    orientation: 1,
    colourSpace: profile ? { profile } : null,
  };
}
