/** AVIF, by libavif, which gives the pixels as they are stored. How to show them is read here from the file's boxes. */
import load, { type AVIFModule } from '@jsquash/avif/codec/dec/avif_dec.js';
import packed from '@jsquash/avif/codec/dec/avif_dec.wasm';
import { videoColourSpace } from './code-points';
import { checkSize, type ColourSpace, cutShort, damaged, MOST_PIXELS_IN_WASM } from './format';
import { type StoredImage, textAt, viewOf } from './format';
import { crop, type Raster } from './raster';
import { emscriptenCodec, rasterOf } from './wasm-codec';

const libavif = emscriptenCodec<AVIFModule>(packed, load);

interface Box {
  readonly type: string;
  readonly data: Uint8Array;
  /** Whether the box's length reaches past what holds it. */
  readonly cut: boolean;
}

/** Some boxes start with a byte of version and three of flags. */
const VERSION_BYTES = 4;

function boxesIn(bytes: Uint8Array = new Uint8Array()): Box[] {
  const view = viewOf(bytes);
  const boxes: Box[] = [];
  for (let at = 0; at + 8 <= bytes.length;) {
    // A length of 0 means all the rest, and 1 that a longer number follows.
    const written = view.getUint32(at);
    const length = written === 1 ? Number(view.getBigUint64(at + 8)) : written || bytes.length - at;
    if (length < 8) break;
    const data = bytes.subarray(at + (written === 1 ? 16 : 8), at + length);
    boxes.push({ type: textAt(bytes, at + 4, 4), data, cut: at + length > bytes.length });
    at += length;
  }
  return boxes;
}

const find = (boxes: Box[], wanted: string): Uint8Array | undefined => boxes.find(({ type }) => type === wanted)?.data;

/** `ipma` lists, for each item of the file, which of `ipco`'s properties it has. `pitm` names the item to show. */
function propertiesOfPrimary(meta: Box[]): Box[] {
  const itemProperties = boxesIn(find(meta, 'iprp'));
  const [pitm, ipma] = [find(meta, 'pitm'), find(itemProperties, 'ipma')];
  if (!pitm || !ipma) return [];
  const all = boxesIn(find(itemProperties, 'ipco'));
  const primary = pitm[0] === 0 ? viewOf(pitm).getUint16(VERSION_BYTES) : viewOf(pitm).getUint32(VERSION_BYTES);
  const [view, itemBytes, indexBytes] = [viewOf(ipma), ipma[0] === 0 ? 2 : 4, 1 + (ipma[3] & 1)];
  for (let at = VERSION_BYTES + 4; at < ipma.length;) {
    const item = itemBytes === 2 ? view.getUint16(at) : view.getUint32(at);
    const count = view.getUint8(at + itemBytes);
    at += itemBytes + 1;
    const indexAt = (nth: number): number =>
      indexBytes === 1 ? view.getUint8(at + nth) & 0x7f : view.getUint16(at + 2 * nth) & 0x7fff;
    if (item === primary) return Array.from({ length: count }, (_, nth) => all[indexAt(nth) - 1]).filter(Boolean);
    at += count * indexBytes;
  }
  return [];
}

/** An animation may have no still item. Its track's header ends with its size. */
function sizeIn(boxes: Box[], properties: Box[]): [number, number] {
  const extents = find(properties, 'ispe');
  if (extents) return [viewOf(extents).getUint32(VERSION_BYTES), viewOf(extents).getUint32(VERSION_BYTES + 4)];
  const track = find(boxesIn(find(boxesIn(find(boxes, 'moov')), 'trak')), 'tkhd');
  if (!track) throw damaged('AVIF', 'it does not give its size');
  return [viewOf(track).getUint16(track.length - 8), viewOf(track).getUint16(track.length - 4)];
}

/** Encoders that need even sides pad a picture, and crop it by `clap`. Chromium heeds only a crop from the top left. */
function withoutPadding(raster: Raster, aperture: Uint8Array | undefined): Raster {
  if (!aperture) return raster;
  const view = viewOf(aperture);
  const [width, height, centreX, centreY] = [0, 8, 16, 24].map((at) => view.getInt32(at) / view.getInt32(at + 4));
  const fits = (size: number, centre: number, whole: number): boolean =>
    Number.isInteger(size) && size > 0 && size <= whole && centre === (size - whole) / 2;
  return fits(width, centreX, raster.width) && fits(height, centreY, raster.height)
    ? crop(raster, 0, 0, width, height)
    : raster;
}

/** Exif's numbers for 0 to 3 quarter turns anticlockwise: alone, then with top and bottom swapped, or left and right. */
const ORIENTATIONS = [
  [1, 8, 3, 6],
  [4, 5, 2, 7],
  [2, 7, 4, 5],
];

/** An AVIF's Exif data is only for information. */
function orientationOf(properties: Box[]): number {
  const [turns, mirror] = [find(properties, 'irot'), find(properties, 'imir')];
  return ORIENTATIONS[mirror ? 1 + (mirror[0] & 1) : 0][turns ? turns[0] & 3 : 0];
}

function colourSpaceOf(properties: Box[]): ColourSpace | null {
  const ofKind = (kind: RegExp): Uint8Array | undefined =>
    properties.find(({ type, data }) => type === 'colr' && kind.test(textAt(data, 0, 4)))?.data.subarray(4);
  const [profile, codes] = [ofKind(/prof|rICC/), ofKind(/nclx/)];
  const grey = ((find(properties, 'av1C')?.[2] ?? 0) & 0x10) !== 0;
  if (profile) return { profile, grey };
  return codes ? videoColourSpace(viewOf(codes).getUint16(0), viewOf(codes).getUint16(2)) : null;
}

export function decode(file: Uint8Array): StoredImage {
  const boxes = boxesIn(file);
  if (boxes.some(({ type, cut }) => cut && /ftyp|meta|moov|mdat/.test(type))) throw cutShort('AVIF');
  const properties = propertiesOfPrimary(boxesIn(find(boxes, 'meta')?.subarray(VERSION_BYTES)));
  checkSize(...sizeIn(boxes, properties), MOST_PIXELS_IN_WASM);
  const padded = libavif((library) => rasterOf(library.decode(file as BufferSource, 8), 'AVIF'));
  return {
    raster: withoutPadding(padded, find(properties, 'clap')),
    orientation: orientationOf(properties),
    colourSpace: colourSpaceOf(properties),
  };
}
