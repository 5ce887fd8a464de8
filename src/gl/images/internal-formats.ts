import * as GL from '../../constants.generated';
import type { Vector4 } from '../../device/state';
import {
  type CompressedFormat,
  compressedFormats,
  storageFormat,
  type Format,
  type StorageFormat,
} from '../../formats';
import type { Api } from '../api';
import { enumName, invalidOperation } from '../errors';

/** An image's format as the program sees it. Alpha, luminance and intensity are stored as RGBA, and swizzled. */
export interface InternalFormat {
  /** As the program gave it, so perhaps unsized. */
  readonly name: number;
  readonly base: number;
  readonly storage: StorageFormat;
  /** The type that an unsized WebGL format was defined with; else NONE. */
  readonly type: number;
  /** If so, `storage` holds the decoded texels. */
  readonly compressed?: CompressedFormat;
}

const SIZED: Record<number, number | undefined> = {
  [GL.RED]: GL.R8,
  [GL.RG]: GL.RG8,
  [GL.RGB]: GL.RGB8,
  [GL.RGBA]: GL.RGBA8,
  [GL.SRGB]: GL.SRGB8,
  [GL.SRGB_ALPHA]: GL.SRGB8_ALPHA8,
  [GL.DEPTH_COMPONENT]: GL.DEPTH_COMPONENT24,
  [GL.DEPTH_STENCIL]: GL.DEPTH24_STENCIL8,
  [GL.STENCIL_INDEX]: GL.STENCIL_INDEX8,
};

/** The base format, the format that stores it, and the names that mean it. */
const LEGACY: readonly (readonly number[])[] = [
  [GL.ALPHA, GL.RGBA8, GL.ALPHA, GL.ALPHA4, GL.ALPHA8],
  [GL.ALPHA, GL.RGBA16, GL.ALPHA12, GL.ALPHA16],
  [GL.LUMINANCE, GL.RGBA8, 1, GL.LUMINANCE, GL.LUMINANCE4, GL.LUMINANCE8],
  [GL.LUMINANCE, GL.RGBA16, GL.LUMINANCE12, GL.LUMINANCE16],
  [GL.LUMINANCE, GL.SRGB8_ALPHA8, GL.SLUMINANCE, GL.SLUMINANCE8],
  [GL.LUMINANCE_ALPHA, GL.RGBA8, 2, GL.LUMINANCE_ALPHA, GL.LUMINANCE4_ALPHA4, GL.LUMINANCE6_ALPHA2],
  [GL.LUMINANCE_ALPHA, GL.RGBA8, GL.LUMINANCE8_ALPHA8],
  [GL.LUMINANCE_ALPHA, GL.RGBA16, GL.LUMINANCE12_ALPHA4, GL.LUMINANCE12_ALPHA12, GL.LUMINANCE16_ALPHA16],
  [GL.LUMINANCE_ALPHA, GL.SRGB8_ALPHA8, GL.SLUMINANCE_ALPHA, GL.SLUMINANCE8_ALPHA8],
  [GL.INTENSITY, GL.RGBA8, GL.INTENSITY, GL.INTENSITY4, GL.INTENSITY8],
  [GL.INTENSITY, GL.RGBA16, GL.INTENSITY12, GL.INTENSITY16],
  [GL.RGB, GL.RGB8, 3],
  [GL.RGBA, GL.RGBA8, 4],
];

const UNSIZED_LEGACY = [GL.ALPHA, GL.LUMINANCE, GL.LUMINANCE_ALPHA, GL.INTENSITY, GL.SLUMINANCE, GL.SLUMINANCE_ALPHA];

export const LEGACY_SWIZZLES: Record<number, Vector4 | undefined> = {
  [GL.ALPHA]: [GL.ZERO, GL.ZERO, GL.ZERO, GL.ALPHA],
  [GL.LUMINANCE]: [GL.RED, GL.RED, GL.RED, GL.ONE],
  [GL.LUMINANCE_ALPHA]: [GL.RED, GL.RED, GL.RED, GL.ALPHA],
  [GL.INTENSITY]: [GL.RED, GL.RED, GL.RED, GL.RED],
};

/** These leave it to the implementation whether to compress, and anygl does not. */
const GENERIC_COMPRESSED: Record<number, number | undefined> = {
  [GL.COMPRESSED_RED]: GL.RED,
  [GL.COMPRESSED_RG]: GL.RG,
  [GL.COMPRESSED_RGB]: GL.RGB,
  [GL.COMPRESSED_RGBA]: GL.RGBA,
  [GL.COMPRESSED_SRGB]: GL.SRGB,
  [GL.COMPRESSED_SRGB_ALPHA]: GL.SRGB_ALPHA,
  [GL.COMPRESSED_ALPHA]: GL.ALPHA,
  [GL.COMPRESSED_LUMINANCE]: GL.LUMINANCE,
  [GL.COMPRESSED_LUMINANCE_ALPHA]: GL.LUMINANCE_ALPHA,
  [GL.COMPRESSED_INTENSITY]: GL.INTENSITY,
  [GL.COMPRESSED_SLUMINANCE]: GL.SLUMINANCE,
  [GL.COMPRESSED_SLUMINANCE_ALPHA]: GL.SLUMINANCE_ALPHA,
};

export const plainFormatOf = (name: number): number => (typeof name === 'number' && GENERIC_COMPRESSED[name]) || name;

export const isSized = (name: number): boolean =>
  name > 4 && !(name in SIZED) && !(name in GENERIC_COMPRESSED) && !UNSIZED_LEGACY.includes(name);

/** Undefined for what is no internal format of desktop OpenGL. */
export function desktopFormat(name: number, legacy: boolean): InternalFormat | undefined {
  if (typeof name !== 'number') return undefined;
  const row = LEGACY.find((each) => each.includes(name, 2));
  if (row) return legacy ? { name, base: row[0], storage: storageFormat(row[1])!, type: GL.NONE } : undefined;
  const storage = storageFormat(SIZED[name] ?? name);
  return storage && { name, base: storage.baseFormat, storage, type: GL.NONE };
}

export const COMPRESSION_EXTENSIONS = {
  s3tc: 'WEBGL_compressed_texture_s3tc',
  's3tc-srgb': 'WEBGL_compressed_texture_s3tc_srgb',
  rgtc: 'EXT_texture_compression_rgtc',
  bptc: 'EXT_texture_compression_bptc',
  etc1: 'WEBGL_compressed_texture_etc1',
  etc2: 'WEBGL_compressed_texture_etc',
  astc: 'WEBGL_compressed_texture_astc',
} as const;

const isOffered = (api: Api, { family }: CompressedFormat): boolean =>
  api.es ? api.extensions.has(COMPRESSION_EXTENSIONS[family]) : family !== 'etc1';

/** Undefined for what is no compressed format of this context. */
export function compressedFormat(api: Api, name: number): InternalFormat | undefined {
  const compressed = compressedFormats().get(name);
  if (!compressed || !isOffered(api, compressed)) return undefined;
  const storage = storageFormat(compressed.decoded)!;
  return { name, base: storage.baseFormat, storage, type: GL.NONE, compressed };
}

/** Desktop OpenGL's extensions keep the formats that are not for general use out of this list. */
export function listedCompressedFormats(api: Api): number[] {
  return [...compressedFormats().values()]
    .filter((format) => isOffered(api, format) && (api.es || ['s3tc', 'etc2', 'astc'].includes(format.family)))
    .map(({ internalFormat }) => internalFormat);
}

/** Desktop OpenGL compresses what it is given, but for ETC2 and ASTC. WebGL never does. */
export const takesPlainTexels = (api: Api, { compressed }: InternalFormat): boolean =>
  !compressed || (!api.es && compressed.family !== 'etc2' && compressed.family !== 'astc');

export function checkTakesPlainTexels(api: Api, format: InternalFormat): void {
  if (!takesPlainTexels(api, format))
    invalidOperation(`an image of ${enumName(format.name)} takes only compressed blocks`);
}

export const isColour = (format: Format): boolean => format.depth === null && format.stencil === null;

export const isSameFormat = (a: InternalFormat, b: InternalFormat): boolean =>
  a.storage === b.storage && a.base === b.base && a.compressed === b.compressed;

/** Without the padding of RGB formats. */
export function texelBits({ colour }: StorageFormat): number {
  return colour[0]!.kind === 'shared-exponent' ? 32 : colour.reduce((sum, channel) => sum + (channel?.bits ?? 0), 0);
}

/** Whether the bits of one can be taken as the other's (OpenGL 4.6, table 8.22). */
export function haveLikeTexels(a: InternalFormat, b: InternalFormat): boolean {
  if (a.compressed || b.compressed) {
    return (['coding', 'width', 'height'] as const).every((trait) => a.compressed?.[trait] === b.compressed?.[trait]);
  }
  const [from, to] = [a.storage, b.storage];
  return (
    from === to || (isColour(from) && isColour(to) && from.bytes === to.bytes && texelBits(from) === texelBits(to))
  );
}

/** The widths of red, green, blue and alpha. */
export function colourBits({ base, storage }: InternalFormat): number[] {
  const swizzle = LEGACY_SWIZZLES[base];
  const present = (index: number): boolean => !swizzle || (index === 3 && swizzle[3] === GL.ALPHA);
  return [0, 1, 2, 3].map((index) => (present(index) ? (storage.colour[index]?.bits ?? 0) : 0));
}

/** As `FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE` reports it. */
export function componentType(format: Format): number {
  const { kind } = format.colour[0] ?? format.depth ?? format.stencil!;
  if (kind === 'unorm') return GL.UNSIGNED_NORMALIZED;
  if (kind === 'snorm') return GL.SIGNED_NORMALIZED;
  if (kind === 'uint') return GL.UNSIGNED_INT;
  return kind === 'sint' ? GL.INT : GL.FLOAT;
}
