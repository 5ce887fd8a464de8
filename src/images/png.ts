/** The chunks of a PNG. Sections are those of the specification's third edition. */
import { crc32 } from '../platform/png-file';
import { inflate } from '../platform/zlib';
import { colourSpaceOfCodes, SRGB_PRIMARIES } from './code-points';
import { orientationIn } from './exif';
import { checkSize, type ColourSpace, concatenate, cutShort, damaged, MOST_PIXELS } from './format';
import { type StoredImage, textAt, viewOf } from './format';
import { decodePixels, isGrey, type Header } from './png-pixels';

const SIGNATURE_BYTES = 8;
const MOST_PROFILE_BYTES = 16 * 2 ** 20;

/** The bit depths that each colour type may have (section 11.2.1). */
const DEPTHS: Record<number, number[]> = { 0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16] };

function headerIn(file: Uint8Array): Header {
  if (file.length < 33) throw cutShort('PNG');
  const first = textAt(file, 12, 4);
  if (first === 'CgBI') throw damaged('PNG', 'it is in the form that Xcode makes for iOS, which is not PNG');
  if (first !== 'IHDR') throw damaged('PNG', 'it does not start with its header');
  const [width, height] = [viewOf(file).getUint32(16), viewOf(file).getUint32(20)];
  checkSize(width, height, MOST_PIXELS);
  const [depth, colourType] = [file[24], file[25]];
  if (!DEPTHS[colourType]?.includes(depth)) throw damaged('PNG', `colour type ${colourType} with ${depth} bits`);
  return { width, height, depth, colourType, interlaced: file[28] !== 0 };
}

/** As in browsers, nothing counts that follows the last chunk, nor a description that follows the pixels. */
function chunksOf(file: Uint8Array): { described: Map<string, Uint8Array>; compressed: Uint8Array } {
  const view = viewOf(file);
  const described = new Map<string, Uint8Array>();
  const pieces: Uint8Array[] = [];
  for (let at = SIGNATURE_BYTES; ;) {
    const end = at + 12 + (at + 4 <= file.length ? view.getUint32(at) : 0);
    if (end > file.length) throw cutShort('PNG');
    const [type, data] = [textAt(file, at + 4, 4), file.subarray(at + 8, end - 4)];
    if (type === 'IEND') return { described, compressed: concatenate(pieces) };
    if (crc32(file.subarray(at + 4, end - 4)) !== view.getUint32(end - 4)) {
      // A chunk whose name starts with a small letter can be done without (section 5.4).
      if (/^[^a-z]/.test(type)) throw damaged('PNG', `its ${type} chunk fails its checksum`);
    } else if (type === 'IDAT') pieces.push(data);
    else if (pieces.length === 0 && !described.has(type)) described.set(type, data);
    at = end;
  }
}

/** It follows a name and a byte for the method. One that cannot be read counts as absent, as in browsers. */
function profileIn(chunk: Uint8Array | undefined): Uint8Array | null {
  try {
    const profile = chunk && inflate(chunk.subarray(chunk.indexOf(0) + 2), 0, MOST_PROFILE_BYTES);
    return profile && textAt(profile, 36, 4) === 'acsp' ? profile : null;
  } catch {
    return null;
  }
}

const fractionsIn = (chunk: Uint8Array | undefined, count: number): number[] | null =>
  chunk?.length === 4 * count
    ? Array.from({ length: count }, (_, nth) => viewOf(chunk).getUint32(4 * nth) / 1e5)
    : null;

/** The first of these that the file has decides (section 4.3): cICP, iCCP, sRGB, then gAMA with cHRM. */
function colourSpaceOf(described: Map<string, Uint8Array>, header: Header): ColourSpace | null {
  const [primaries, transfer, matrix, fullRange] = described.get('cICP') ?? [];
  const coded = matrix === 0 && fullRange === 1 ? colourSpaceOfCodes(primaries, transfer) : undefined;
  if (coded !== undefined) return coded;
  const profile = profileIn(described.get('iCCP'));
  // Chromium leaves a grey PNG as it is, whatever its profile.
  if (profile) return isGrey(header) ? null : { profile };
  const gamma = fractionsIn(described.get('gAMA'), 1)?.[0];
  if (described.has('sRGB') || !gamma) return null;
  const whiteFirst = fractionsIn(described.get('cHRM'), 8);
  // Many tools write a gamma of about 1/2.2, and no more, to mean sRGB.
  if (!whiteFirst && Math.abs(gamma * 2.2 - 1) <= 0.05) return null;
  return {
    primaries: whiteFirst ? [...whiteFirst.slice(2), ...whiteFirst.slice(0, 2)] : SRGB_PRIMARIES,
    transfer: (value) => value ** (1 / gamma),
  };
}

export function decode(file: Uint8Array): StoredImage {
  const header = headerIn(file);
  const { described, compressed } = chunksOf(file);
  return {
    raster: decodePixels(header, compressed, described.get('PLTE'), described.get('tRNS')),
    orientation: orientationIn(described.get('eXIf')),
    colourSpace: colourSpaceOf(described, header),
  };
}
