/** Which formats WebGL has, and which of them its extensions make renderable or filterable. */
import * as GL from '../../constants.generated';
import { storageFormat } from '../../formats';
import type { Api } from '../api';
import { enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { isColour, LEGACY_SWIZZLES, type InternalFormat } from './internal-formats';

/** One legal triple of `texImage2D`. */
interface Combination {
  readonly format: number;
  readonly type: number;
  readonly internal: InternalFormat;
  /** The extension that it needs, or ''. */
  readonly needs: string;
}

function unsized(format: number, type: number, sized: number, needs = ''): Combination {
  const storage = storageFormat(sized)!;
  const base = format in LEGACY_SWIZZLES ? format : storage.baseFormat;
  return { format, type, internal: { name: format, base, storage, type }, needs };
}

function unsizedFamily(type: number, rgb: number, rgba: number, needs = ''): Combination[] {
  const storedAsRgba = [GL.RGBA, GL.LUMINANCE_ALPHA, GL.LUMINANCE, GL.ALPHA];
  return [unsized(GL.RGB, type, rgb, needs), ...storedAsRgba.map((format) => unsized(format, type, rgba, needs))];
}

const commonCombinations = (): Combination[] => [
  ...unsizedFamily(GL.UNSIGNED_BYTE, GL.RGB8, GL.RGBA8),
  unsized(GL.RGB, GL.UNSIGNED_SHORT_5_6_5, GL.RGB565),
  unsized(GL.RGBA, GL.UNSIGNED_SHORT_4_4_4_4, GL.RGBA4),
  unsized(GL.RGBA, GL.UNSIGNED_SHORT_5_5_5_1, GL.RGB5_A1),
];

const webgl1Combinations = (): Combination[] => [
  ...commonCombinations(),
  ...unsizedFamily(GL.FLOAT, GL.RGB32F, GL.RGBA32F, 'OES_texture_float'),
  ...unsizedFamily(GL.HALF_FLOAT_OES, GL.RGB16F, GL.RGBA16F, 'OES_texture_half_float'),
  unsized(GL.DEPTH_COMPONENT, GL.UNSIGNED_SHORT, GL.DEPTH_COMPONENT16, 'WEBGL_depth_texture'),
  unsized(GL.DEPTH_COMPONENT, GL.UNSIGNED_INT, GL.DEPTH_COMPONENT24, 'WEBGL_depth_texture'),
  unsized(GL.DEPTH_STENCIL, GL.UNSIGNED_INT_24_8, GL.DEPTH24_STENCIL8, 'WEBGL_depth_texture'),
  unsized(GL.SRGB, GL.UNSIGNED_BYTE, GL.SRGB8, 'EXT_sRGB'),
  unsized(GL.SRGB_ALPHA, GL.UNSIGNED_BYTE, GL.SRGB8_ALPHA8, 'EXT_sRGB'),
];

function sized(name: number, format: number, types: number[], needs = ''): Combination[] {
  const storage = storageFormat(name)!;
  const internal = { name, base: storage.baseFormat, storage, type: GL.NONE };
  return types.map((type) => ({ format, type, internal, needs }));
}

function webgl2Combinations(): Combination[] {
  const plain = [GL.RED, GL.RG, GL.RGB, GL.RGBA];
  const integer = [GL.RED_INTEGER, GL.RG_INTEGER, GL.RGB_INTEGER, GL.RGBA_INTEGER];
  const family = (formats: number[], types: number[], names: number[], needs = ''): Combination[] =>
    names.flatMap((name, index) => sized(name, formats[index], types, needs));
  return [
    ...commonCombinations(),
    ...family(plain, [GL.UNSIGNED_BYTE], [GL.R8, GL.RG8, GL.RGB8, GL.RGBA8]),
    ...family(plain, [GL.BYTE], [GL.R8_SNORM, GL.RG8_SNORM, GL.RGB8_SNORM, GL.RGBA8_SNORM]),
    ...family(plain, [GL.UNSIGNED_SHORT], [GL.R16, GL.RG16, GL.RGB16, GL.RGBA16], 'EXT_texture_norm16'),
    ...family(plain, [GL.SHORT], [GL.R16_SNORM, GL.RG16_SNORM, GL.RGB16_SNORM, GL.RGBA16_SNORM], 'EXT_texture_norm16'),
    ...family(plain, [GL.HALF_FLOAT, GL.FLOAT], [GL.R16F, GL.RG16F, GL.RGB16F, GL.RGBA16F]),
    ...family(plain, [GL.FLOAT], [GL.R32F, GL.RG32F, GL.RGB32F, GL.RGBA32F]),
    ...family(integer, [GL.UNSIGNED_BYTE], [GL.R8UI, GL.RG8UI, GL.RGB8UI, GL.RGBA8UI]),
    ...family(integer, [GL.BYTE], [GL.R8I, GL.RG8I, GL.RGB8I, GL.RGBA8I]),
    ...family(integer, [GL.UNSIGNED_SHORT], [GL.R16UI, GL.RG16UI, GL.RGB16UI, GL.RGBA16UI]),
    ...family(integer, [GL.SHORT], [GL.R16I, GL.RG16I, GL.RGB16I, GL.RGBA16I]),
    ...family(integer, [GL.UNSIGNED_INT], [GL.R32UI, GL.RG32UI, GL.RGB32UI, GL.RGBA32UI]),
    ...family(integer, [GL.INT], [GL.R32I, GL.RG32I, GL.RGB32I, GL.RGBA32I]),
    ...sized(GL.SRGB8, GL.RGB, [GL.UNSIGNED_BYTE]),
    ...sized(GL.SRGB8_ALPHA8, GL.RGBA, [GL.UNSIGNED_BYTE]),
    ...sized(GL.RGB565, GL.RGB, [GL.UNSIGNED_BYTE, GL.UNSIGNED_SHORT_5_6_5]),
    ...sized(GL.RGBA4, GL.RGBA, [GL.UNSIGNED_BYTE, GL.UNSIGNED_SHORT_4_4_4_4]),
    ...sized(GL.RGB5_A1, GL.RGBA, [GL.UNSIGNED_BYTE, GL.UNSIGNED_SHORT_5_5_5_1, GL.UNSIGNED_INT_2_10_10_10_REV]),
    ...sized(GL.RGB10_A2, GL.RGBA, [GL.UNSIGNED_INT_2_10_10_10_REV]),
    ...sized(GL.RGB10_A2UI, GL.RGBA_INTEGER, [GL.UNSIGNED_INT_2_10_10_10_REV]),
    ...sized(GL.R11F_G11F_B10F, GL.RGB, [GL.UNSIGNED_INT_10F_11F_11F_REV, GL.HALF_FLOAT, GL.FLOAT]),
    ...sized(GL.RGB9_E5, GL.RGB, [GL.UNSIGNED_INT_5_9_9_9_REV, GL.HALF_FLOAT, GL.FLOAT]),
    ...sized(GL.DEPTH_COMPONENT16, GL.DEPTH_COMPONENT, [GL.UNSIGNED_SHORT, GL.UNSIGNED_INT]),
    ...sized(GL.DEPTH_COMPONENT24, GL.DEPTH_COMPONENT, [GL.UNSIGNED_INT]),
    ...sized(GL.DEPTH_COMPONENT32F, GL.DEPTH_COMPONENT, [GL.FLOAT]),
    ...sized(GL.DEPTH24_STENCIL8, GL.DEPTH_STENCIL, [GL.UNSIGNED_INT_24_8]),
    ...sized(GL.DEPTH32F_STENCIL8, GL.DEPTH_STENCIL, [GL.FLOAT_32_UNSIGNED_INT_24_8_REV]),
  ];
}

let webgl1: Combination[] | undefined;
let webgl2: Combination[] | undefined;

function find(api: Api, test: (row: Combination) => boolean): Combination | undefined {
  const rows = api.name === 'webgl1' ? (webgl1 ??= webgl1Combinations()) : (webgl2 ??= webgl2Combinations());
  return rows.find((row) => test(row) && (row.needs === '' || api.extensions.has(row.needs)));
}

export function checkEsFormatAndType(api: Api, format: number, type: number): void {
  if (!find(api, (row) => row.format === format)) invalidEnum(`${enumName(format)} is not a pixel format here`);
  if (!find(api, (row) => row.type === type)) invalidEnum(`${enumName(type)} is not a pixel type here`);
}

function refuseCombination(name: number, format: number, type: number): never {
  invalidOperation(`an image of ${enumName(name)} cannot be given as ${enumName(format)} and ${enumName(type)}`);
}

/** The format that `texImage2D` makes of this triple. */
export function esFormatFor(api: Api, name: number, format: number, type: number): InternalFormat {
  const match = find(api, (row) => row.internal.name === name && row.format === format && row.type === type);
  if (match) return match.internal;
  if (!esFormat(api, name)) invalidValue(`${enumName(name)} is not an internal format here`);
  checkEsFormatAndType(api, format, type);
  return refuseCombination(name, format, type);
}

/** Whether part of an image may be replaced by pixels of this format and type. */
export function checkEsUpdate(api: Api, image: InternalFormat, format: number, type: number): void {
  const fits = ({ internal }: Combination): boolean =>
    api.name === 'webgl1' ? internal === image : internal.storage === image.storage && internal.base === image.base;
  if (find(api, (row) => row.format === format && row.type === type && fits(row))) return;
  checkEsFormatAndType(api, format, type);
  refuseCombination(image.name, format, type);
}

/** A format by its name alone. Of an unsized one's types it takes `type` if given, else the first. */
export function esFormat(api: Api, name: number, type: number = GL.NONE): InternalFormat | undefined {
  return find(api, (row) => row.internal.name === name && (type === GL.NONE || row.type === type))?.internal;
}

export function isEsRenderable({ name, extensions }: Api, { base, storage }: InternalFormat): boolean {
  if (!isColour(storage)) return true;
  const { kind, bits } = storage.colour[0]!;
  if (base in LEGACY_SWIZZLES || kind === 'snorm' || kind === 'shared-exponent') return false;
  const rgb = base === GL.RGB;
  if (kind === 'unorm') return bits === 16 ? !rgb : !(rgb && storage.srgb);
  if (kind === 'uint' || kind === 'sint') return !rgb;
  if (name === 'webgl1')
    return extensions.has(bits === 16 ? 'EXT_color_buffer_half_float' : 'WEBGL_color_buffer_float');
  if (rgb && kind === 'float') return false;
  return extensions.has('EXT_color_buffer_float') || (bits === 16 && extensions.has('EXT_color_buffer_half_float'));
}

/** For colour formats that are not integers. */
export function isEsFilterable({ name, extensions }: Api, { storage, compressed }: InternalFormat): boolean {
  const { kind, bits } = storage.colour[0]!;
  if (kind !== 'float' || compressed) return true;
  if (bits === 32) return extensions.has('OES_texture_float_linear');
  return name === 'webgl2' || extensions.has('OES_texture_half_float_linear');
}
