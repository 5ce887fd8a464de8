/** JPEG (ITU-T T.81), by MozJPEG. */
import load, { type MozJPEGModule } from '@jsquash/jpeg/codec/dec/mozjpeg_dec.js';
import packed from '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm';
import { orientationIn } from './exif';
import { checkSize, concatenate, cutShort, damaged, ImageError, MOST_PIXELS_IN_WASM } from './format';
import { type StoredImage, textAt, viewOf } from './format';
import type * as inks from './jpeg-cmyk';
import { emscriptenCodec, rasterOf } from './wasm-codec';

const [END, SCAN, EXIF, PROFILE] = [0xd9, 0xda, 0xe1, 0xe2];
const FRAMES = [0xc0, 0xc1, 0xc2, 0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf];
/** Each scan can cost a pass over the whole picture. Real files have about ten, and Chromium stops here too. */
const MOST_SCANS = 100;
const PROFILE_NAME = 'ICC_PROFILE\0';

interface Segment {
  readonly marker: number;
  readonly data: Uint8Array;
  /** Where its marker is in the file. */
  readonly start: number;
}

/** The library warns of these, though cameras write them and the picture is whole. It then goes on. */
const HARMLESS = /extraneous bytes|unknown JFIF revision|Invalid SOS parameters|Unknown Adobe|Inconsistent progression/;

const mozjpeg = emscriptenCodec<MozJPEGModule>(packed, load, (message) => {
  if (!HARMLESS.test(message)) throw new ImageError(`the JPEG file is damaged, or of a rare kind (${message})`);
});

/** Passes over the compressed pixels, in which 0xff is followed by zero or a restart marker (section B.1.1). */
function segmentsOf(file: Uint8Array): Segment[] {
  const segments: Segment[] = [];
  for (let at = file.indexOf(0xff, 2); at >= 0; at = file.indexOf(0xff, at + 1)) {
    const marker = file[at + 1];
    if (marker === END) return segments;
    if (!(marker >= 0xc0) || marker === 0xff || (marker >= 0xd0 && marker < END)) continue;
    const end = at + 2 + ((file[at + 2] << 8) | file[at + 3]);
    segments.push({ marker, data: file.subarray(at + 4, end), start: at });
    at = end - 1;
  }
  throw cutShort('JPEG');
}

/** The library gives only its first warning, so one about stray bytes between the headers would hide real damage. */
function withoutStrayBytes(file: Uint8Array, segments: Segment[]): Uint8Array {
  const pixels = segments.find(({ marker }) => marker === SCAN)?.start ?? file.length;
  const headers = segments
    .filter(({ start }) => start < pixels)
    .map(({ start, data }) => file.subarray(start, start + 4 + data.length));
  return concatenate([file.subarray(0, 2), ...headers, file.subarray(pixels)]);
}

/** The contents of the application segments that have this marker and name. */
const named = (segments: Segment[], wanted: number, name: string): Uint8Array[] =>
  segments
    .filter(({ marker, data }) => marker === wanted && textAt(data, 0, name.length) === name)
    .map(({ data }) => data.subarray(name.length));

/** A profile comes in pieces, each of which starts with its number and their count. */
function profileIn(segments: Segment[]): Uint8Array | null {
  const pieces = named(segments, PROFILE, PROFILE_NAME).toSorted((first, second) => first[0] - second[0]);
  return pieces.length > 0 ? concatenate(pieces.map((piece) => piece.subarray(2))) : null;
}

export function decode(file: Uint8Array): StoredImage {
  const segments = segmentsOf(file);
  const frame = segments.find(({ marker }) => FRAMES.includes(marker))?.data;
  if (!frame) throw damaged('JPEG', 'it has no frame header');
  const [height, width, components] = [viewOf(frame).getUint16(1), viewOf(frame).getUint16(3), frame[5]];
  checkSize(width, height, MOST_PIXELS_IN_WASM);
  const scans = segments.filter(({ marker }) => marker === SCAN).length;
  if (scans > MOST_SCANS) throw new ImageError(`the JPEG file has ${scans} scans, and the limit is ${MOST_SCANS}`);
  const tidy = withoutStrayBytes(file, segments);
  const raster =
    components === 4
      ? (require('./jpeg-cmyk') as typeof inks).decodeCMYK(tidy, width, height)
      : mozjpeg((library) => rasterOf(library.decode(tidy as BufferSource, false), 'JPEG'));
  const profile = profileIn(segments);
  return {
    raster,
    orientation: orientationIn(named(segments, EXIF, 'Exif\0')[0]?.subarray(1)),
    colourSpace: profile && { profile, grey: components === 1, cmyk: components === 4 },
  };
}
