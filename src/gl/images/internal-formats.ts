import * as GL from '../../constants.generated';
import type { Vector4 } from '../../device/state';
import { storageFormat, type Format, type StorageFormat } from '../../formats';
import { enumName, invalidEnum } from '../errors';

/** An image's format as the program sees it. Alpha, luminance and intensity are stored as RGBA, and swizzled. */
export interface InternalFormat {
  /** As the program gave it, so perhaps unsized. */
  readonly name: number;
  readonly base: number;
  readonly storage: StorageFormat;
  /** The type that an unsized WebGL format was defined with; else NONE. */
  readonly type: number;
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

export const isSized = (name: number): boolean => name > 4 && !(name in SIZED) && !UNSIZED_LEGACY.includes(name);

/** Undefined for what is no internal format of desktop OpenGL. */
export function desktopFormat(name: number, legacy: boolean): InternalFormat | undefined {
  if (typeof name !== 'number') return undefined;
  const row = LEGACY.find((each) => each.includes(name, 2));
  if (row) return legacy ? { name, base: row[0], storage: storageFormat(row[1])!, type: GL.NONE } : undefined;
  const storage = storageFormat(SIZED[name] ?? name);
  return storage && { name, base: storage.baseFormat, storage, type: GL.NONE };
}

export function refuseCompressed(name: number): void {
  if (enumName(name).startsWith('COMPRESSED_')) {
    invalidEnum(`${enumName(name)} is a compressed format, and anygl leaves compressed textures out`);
  }
}

export const isColour = (format: Format): boolean => format.depth === null && format.stencil === null;

export const isSameFormat = (a: InternalFormat, b: InternalFormat): boolean =>
  a.storage === b.storage && a.base === b.base;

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
