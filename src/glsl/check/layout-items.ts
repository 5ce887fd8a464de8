/** The names that may stand inside `layout(…)`. */
import { COMPUTE, DESKTOP_420, ENHANCED_LAYOUTS, IMAGES, NEVER, since, type Since, STORAGE_BLOCKS } from '../language';
import type { LayoutItem } from '../parse/syntax';
import type { NumberClass } from '../program-code';
import type { Layout } from '../qualifiers';
import { fail } from '../source';
import type { Checker } from './checker';
import { checkValue } from './expressions';
import type { WrittenQualifiers } from './written-qualifiers';

export type WrittenLayout = { -readonly [Key in keyof Layout]: Layout[Key] } & {
  localSizeX?: number;
  localSizeY?: number;
  localSizeZ?: number;
  earlyFragmentTests?: boolean;
  originUpperLeft?: boolean;
  pixelCentreInteger?: boolean;
  depth?: string;
};

/** Without a `value`, the item takes a number from the shader. */
type Meaning = readonly [key: keyof WrittenLayout, since: Since, value?: string | boolean];

export const UNIFORM_BLOCKS = since(140, 300, 'ARB_uniform_buffer_object', 'ARB_shader_storage_buffer_object');
const LOCATIONS = since(
  330,
  300,
  'ARB_explicit_attrib_location',
  'ARB_separate_shader_objects',
  'ARB_explicit_uniform_location',
);
const BINDINGS = since(
  420,
  310,
  'ARB_shading_language_420pack',
  'ARB_shader_atomic_counters',
  'ARB_shader_storage_buffer_object',
);
const FRAG_COORD = since(150, NEVER, 'ARB_fragment_coord_conventions');
export const CONSERVATIVE_DEPTH = since(420, NEVER, 'ARB_conservative_depth', 'EXT_conservative_depth');

const MEANINGS: Readonly<Record<string, Meaning>> = {
  location: ['location', LOCATIONS],
  index: ['index', since(330, NEVER, 'ARB_explicit_attrib_location', 'EXT_blend_func_extended')],
  component: ['component', ENHANCED_LAYOUTS],
  binding: ['binding', BINDINGS],
  offset: ['offset', since(420, 310, 'ARB_shader_atomic_counters', 'ARB_enhanced_layouts')],
  align: ['align', ENHANCED_LAYOUTS],
  xfb_buffer: ['xfbBuffer', ENHANCED_LAYOUTS],
  xfb_offset: ['xfbOffset', ENHANCED_LAYOUTS],
  xfb_stride: ['xfbStride', ENHANCED_LAYOUTS],
  local_size_x: ['localSizeX', COMPUTE],
  local_size_y: ['localSizeY', COMPUTE],
  local_size_z: ['localSizeZ', COMPUTE],
  shared: ['packing', UNIFORM_BLOCKS, 'shared'],
  packed: ['packing', UNIFORM_BLOCKS, 'packed'],
  std140: ['packing', UNIFORM_BLOCKS, 'std140'],
  std430: ['packing', STORAGE_BLOCKS, 'std430'],
  row_major: ['rowMajor', UNIFORM_BLOCKS, true],
  column_major: ['rowMajor', UNIFORM_BLOCKS, false],
  early_fragment_tests: ['earlyFragmentTests', IMAGES, true],
  origin_upper_left: ['originUpperLeft', FRAG_COORD, true],
  pixel_center_integer: ['pixelCentreInteger', FRAG_COORD, true],
  depth_any: ['depth', CONSERVATIVE_DEPTH, 'any'],
  depth_greater: ['depth', CONSERVATIVE_DEPTH, 'greater'],
  depth_less: ['depth', CONSERVATIVE_DEPTH, 'less'],
  depth_unchanged: ['depth', CONSERVATIVE_DEPTH, 'unchanged'],
};

const IMAGE_FORMAT =
  /^(?:(?:rgba|rg|r)(?:(?:32|16)f|(?:16|8)(?:_snorm)?|(?:32|16|8)u?i)|r11f_g11f_b10f|rgb10_a2(?:ui)?)$/;
const ES_IMAGE_FORMAT = /^(?:rgba(?:(?:32|16)f|8(?:_snorm)?|(?:32|16|8)u?i)|r32(?:f|u?i))$/;

export function formatClass(format: string): NumberClass {
  return format.endsWith('ui') ? 'uint' : format.endsWith('i') ? 'int' : 'float';
}

function meaningOf(name: string): Meaning | null {
  if (Object.hasOwn(MEANINGS, name)) return MEANINGS[name];
  if (!IMAGE_FORMAT.test(name)) return null;
  return ['format', ES_IMAGE_FORMAT.test(name) ? IMAGES : { ...IMAGES, es: NEVER }, name];
}

export function readLayoutItem(
  checker: Checker,
  { name, value: given, at }: LayoutItem,
  written: WrittenQualifiers,
): void {
  const { language } = checker;
  const [key, since, fixed] =
    meaningOf(language.es ? name : name.toLowerCase()) ??
    fail(at, `'${name}' is not a layout qualifier of vertex, fragment or compute shaders`);
  language.require(since, at, `'${name}'`);
  if (language.webgl && (fixed === 'shared' || fixed === 'packed')) fail(at, `WebGL allows only std140, not '${name}'`);
  if ((fixed === undefined) !== (given !== null)) fail(at, `'${name}' ${given ? 'takes no' : 'needs a'} value`);
  let value: number | string | boolean | undefined = fixed;
  if (given) {
    if (written.has(key) && !language.es && !language.has(DESKTOP_420))
      language.require(ENHANCED_LAYOUTS, at, `repeating '${name}'`);
    if (given.kind !== 'literal') language.require(ENHANCED_LAYOUTS, given.at, `an expression for '${name}'`);
    value = checker.foldInteger(checkValue(checker, given), `'${name}'`);
    if (value < 0 || value >= 2 ** 31) fail(given.at, `'${name}' cannot be ${value}`);
  }
  Object.assign(written.layout, { [key]: value });
  written.words.set(key, { word: name, at });
}
