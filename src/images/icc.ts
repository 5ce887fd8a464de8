/** ICC profiles, by Little CMS. As in browsers, one that cannot be used, or is for other channels, is ignored. */
import load from 'lcms-wasm';
import packed from 'lcms-wasm/dist/lcms.wasm';
import { type Profiled, textAt, viewOf } from './format';
import type { Raster } from './raster';
import { emscriptenCodec } from './wasm-codec';

interface LittleCMS {
  readonly HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
  _cmsOpenProfileFromMem(address: number, bytes: number): number;
  _cmsCreate_sRGBProfile(): number;
  _cmsCloseProfile(profile: number): void;
  _cmsCreateTransform(from: number, input: number, to: number, output: number, intent: number, flags: number): number;
  _cmsDoTransform(transform: number, input: number, output: number, pixels: number): void;
  _cmsDeleteTransform(transform: number): void;
}

const littleCMS = emscriptenCodec<LittleCMS>(packed, load);

// Pixel formats of lcms2.h. A grey pixel is read from its red byte, and the other three are passed over.
const TYPE_RGBA_8 = (4 << 16) | (1 << 7) | (3 << 3) | 1;
const TYPE_GREY_OF_4_BYTES = (3 << 16) | (3 << 7) | (1 << 3) | 1;
/** Reversed, so red, green and blue are read as cyan, magenta and yellow, and an opaque alpha as no black. */
const TYPE_CMYK_8_REV = (6 << 16) | (1 << 13) | (4 << 3) | 1;
const INTENT_RELATIVE_COLORIMETRIC = 1;

/** Pixels go through the library's memory this many bytes at a time. */
const BATCH_BYTES = 2 ** 18;

/** Every grey, and a grid through the cube of colours. */
const SAMPLE_GREYS = Array.from({ length: 256 }, (_, grey) => [grey, grey, grey, 255]).flat();
const SAMPLE_COLOURS = Array.from({ length: 64 }, (_, nth) => [nth & 3, (nth >> 2) & 3, nth >> 4, 3])
  .flat()
  .map((level) => 63 + 64 * level);

const TAG_TABLE = 128;

/**
 * Browsers use a profile's perceptual table, A2B0, and leave black where it puts it. Little CMS moves black whenever it
 * is asked for that table, but falls back on it when the colorimetric one, A2B1, is missing. So this renames A2B1.
 */
function preferPerceptualTable(profile: Uint8Array): void {
  if (profile.length < TAG_TABLE + 4) return;
  const end = Math.min(TAG_TABLE + 4 + 12 * viewOf(profile).getUint32(TAG_TABLE), profile.length);
  for (let at = TAG_TABLE + 4; at < end; at += 12) if (textAt(profile, at, 4) === 'A2B1') profile[at] = 0x20;
}

/** Gives 0 if the profile is of no use. */
function createTransform(cms: LittleCMS, profile: Uint8Array, format: number): number {
  const address = cms._malloc(profile.length);
  if (address === 0) return 0;
  cms.HEAPU8.set(profile, address);
  preferPerceptualTable(cms.HEAPU8.subarray(address, address + profile.length));
  const profiles = [cms._cmsOpenProfileFromMem(address, profile.length), cms._cmsCreate_sRGBProfile()];
  const [from, to] = profiles;
  const transform = from && cms._cmsCreateTransform(from, format, to, TYPE_RGBA_8, INTENT_RELATIVE_COLORIMETRIC, 0);
  for (const opened of profiles) if (opened) cms._cmsCloseProfile(opened);
  cms._free(address);
  return transform;
}

/** The library writes over the colours, and leaves alpha where it lies. */
function transformed(cms: LittleCMS, transform: number, pixels: Uint8Array): Uint8Array {
  const result = new Uint8Array(pixels.length);
  const address = cms._malloc(BATCH_BYTES);
  for (let at = 0; at < pixels.length; at += BATCH_BYTES) {
    const batch = pixels.subarray(at, at + BATCH_BYTES);
    cms.HEAPU8.set(batch, address);
    cms._cmsDoTransform(transform, address, address, batch.length / 4);
    result.set(cms.HEAPU8.subarray(address, address + batch.length), at);
  }
  cms._free(address);
  return result;
}

/** Many profiles describe sRGB. Applying one would only move bytes by rounding. */
function changesNothing(cms: LittleCMS, transform: number, grey: boolean): boolean {
  const samples = new Uint8Array(grey ? SAMPLE_GREYS : [...SAMPLE_GREYS, ...SAMPLE_COLOURS]);
  return transformed(cms, transform, samples).every((byte, at) => Math.abs(byte - samples[at]) <= 1);
}

function formatFor({ profile, grey, cmyk }: Profiled): number | null {
  const channels = textAt(profile, 16, 4);
  if (channels === 'RGB ') return TYPE_RGBA_8;
  if (channels === 'GRAY' && grey) return TYPE_GREY_OF_4_BYTES;
  return channels === 'CMYK' && cmyk ? TYPE_CMYK_8_REV : null;
}

/** Finding that out takes longer than decoding a small picture, and a program's files tend to share one profile. */
let lastWithNoEffect: Uint8Array = new Uint8Array(0);

const hasNoEffect = (profile: Uint8Array): boolean =>
  profile.length === lastWithNoEffect.length && profile.every((byte, at) => byte === lastWithNoEffect[at]);

/** Gives null if nothing has to change. */
export function applyProfile(source: Raster, space: Profiled): Raster | null {
  const format = formatFor(space);
  if (format === null || hasNoEffect(space.profile)) return null;
  const bytes = littleCMS((cms) => {
    const transform = createTransform(cms, space.profile, format);
    if (transform === 0) return null;
    const needed = !changesNothing(cms, transform, format === TYPE_GREY_OF_4_BYTES);
    if (!needed) lastWithNoEffect = new Uint8Array(space.profile);
    const result = needed ? transformed(cms, transform, source.bytes) : null;
    cms._cmsDeleteTransform(transform);
    return result;
  });
  return bytes && { ...source, bytes };
}
