/** The compressed formats. No device samples blocks: each format is decoded into a plain one when it is uploaded. */
import * as GL from '../constants.generated';
import type * as codecs from './blocks/block-codecs';

export type Family = 's3tc' | 's3tc-srgb' | 'rgtc' | 'bptc' | 'etc1' | 'etc2' | 'astc';

/** Formats of one coding have blocks of the same layout, so they may be viewed as each other and copied to each other. */
export type Coding =
  | 'dxt1'
  | 'dxt1-alpha'
  | 'dxt3'
  | 'dxt5'
  | 'rgtc1'
  | 'rgtc2'
  | 'bptc'
  | 'bptc-float'
  | 'etc2'
  | 'etc2-punchthrough'
  | 'etc2-eac'
  | 'eac1'
  | 'eac2'
  | 'astc';

export interface CompressedFormat {
  readonly internalFormat: number;
  readonly family: Family;
  readonly coding: Coding;
  /** Of a block, in texels and in bytes. */
  readonly width: number;
  readonly height: number;
  readonly bytes: number;
  /** The internal format that holds its texels. */
  readonly decoded: number;
}

/** Width and height, in the order of their enums. */
const ASTC_BLOCKS = '4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12';

function listFormats(): Map<number, CompressedFormat> {
  const formats = new Map<number, CompressedFormat>();
  const add = (
    internalFormat: number,
    family: Family,
    coding: Coding,
    bytes: number,
    decoded: number,
    width = 4,
    height = 4,
  ): void => {
    formats.set(internalFormat, { internalFormat, family, coding, width, height, bytes, decoded });
  };
  add(GL.COMPRESSED_RGB_S3TC_DXT1_EXT, 's3tc', 'dxt1', 8, GL.RGB8);
  add(GL.COMPRESSED_RGBA_S3TC_DXT1_EXT, 's3tc', 'dxt1-alpha', 8, GL.RGBA8);
  add(GL.COMPRESSED_RGBA_S3TC_DXT3_EXT, 's3tc', 'dxt3', 16, GL.RGBA8);
  add(GL.COMPRESSED_RGBA_S3TC_DXT5_EXT, 's3tc', 'dxt5', 16, GL.RGBA8);
  add(GL.COMPRESSED_SRGB_S3TC_DXT1_EXT, 's3tc-srgb', 'dxt1', 8, GL.SRGB8);
  add(GL.COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, 's3tc-srgb', 'dxt1-alpha', 8, GL.SRGB8_ALPHA8);
  add(GL.COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, 's3tc-srgb', 'dxt3', 16, GL.SRGB8_ALPHA8);
  add(GL.COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, 's3tc-srgb', 'dxt5', 16, GL.SRGB8_ALPHA8);
  add(GL.COMPRESSED_RED_RGTC1, 'rgtc', 'rgtc1', 8, GL.R8);
  add(GL.COMPRESSED_SIGNED_RED_RGTC1, 'rgtc', 'rgtc1', 8, GL.R8_SNORM);
  add(GL.COMPRESSED_RG_RGTC2, 'rgtc', 'rgtc2', 16, GL.RG8);
  add(GL.COMPRESSED_SIGNED_RG_RGTC2, 'rgtc', 'rgtc2', 16, GL.RG8_SNORM);
  add(GL.COMPRESSED_RGBA_BPTC_UNORM, 'bptc', 'bptc', 16, GL.RGBA8);
  add(GL.COMPRESSED_SRGB_ALPHA_BPTC_UNORM, 'bptc', 'bptc', 16, GL.SRGB8_ALPHA8);
  add(GL.COMPRESSED_RGB_BPTC_SIGNED_FLOAT, 'bptc', 'bptc-float', 16, GL.RGB16F);
  add(GL.COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, 'bptc', 'bptc-float', 16, GL.RGB16F);
  add(GL.ETC1_RGB8_OES, 'etc1', 'etc2', 8, GL.RGB8);
  add(GL.COMPRESSED_R11_EAC, 'etc2', 'eac1', 8, GL.R16);
  add(GL.COMPRESSED_SIGNED_R11_EAC, 'etc2', 'eac1', 8, GL.R16_SNORM);
  add(GL.COMPRESSED_RG11_EAC, 'etc2', 'eac2', 16, GL.RG16);
  add(GL.COMPRESSED_SIGNED_RG11_EAC, 'etc2', 'eac2', 16, GL.RG16_SNORM);
  add(GL.COMPRESSED_RGB8_ETC2, 'etc2', 'etc2', 8, GL.RGB8);
  add(GL.COMPRESSED_SRGB8_ETC2, 'etc2', 'etc2', 8, GL.SRGB8);
  add(GL.COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, 'etc2', 'etc2-punchthrough', 8, GL.RGBA8);
  add(GL.COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, 'etc2', 'etc2-punchthrough', 8, GL.SRGB8_ALPHA8);
  add(GL.COMPRESSED_RGBA8_ETC2_EAC, 'etc2', 'etc2-eac', 16, GL.RGBA8);
  add(GL.COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, 'etc2', 'etc2-eac', 16, GL.SRGB8_ALPHA8);
  for (const [index, block] of ASTC_BLOCKS.split(' ').entries()) {
    const [width, height] = block.split('x').map(Number);
    add(GL.COMPRESSED_RGBA_ASTC_4x4_KHR + index, 'astc', 'astc', 16, GL.RGBA8, width, height);
    add(GL.COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR + index, 'astc', 'astc', 16, GL.SRGB8_ALPHA8, width, height);
  }
  return formats;
}

let formats: Map<number, CompressedFormat> | undefined;

/** By internal format. */
export const compressedFormats = (): ReadonlyMap<number, CompressedFormat> => (formats ??= listFormats());

let loaded: typeof codecs | undefined;

export const codecOf = (format: CompressedFormat): codecs.Codec =>
  (loaded ??= require('./blocks/block-codecs') as typeof codecs).codecOf(format);
