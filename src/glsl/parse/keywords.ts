/** Which words each version of GLSL takes for itself. */
import { SHAPES, type TextureShape } from '../../formats/shape';
import {
  ALWAYS,
  COMPUTE,
  COUNTERS,
  DESKTOP,
  GLSL_120,
  GLSL_130,
  GPU_SHADER_5,
  IMAGES,
  type Language,
  MULTISAMPLE_TEXTURES,
  NEVER,
  SAMPLE_INTERPOLATION,
  since,
  type Since,
  STORAGE_BLOCKS,
} from '../language';
import { allImageTypes, allSamplerTypes, ATOMIC_UINT, numericType, type Type, VOID } from '../types';

export interface Keyword {
  readonly kind: 'keyword' | 'qualifier' | 'type';
  readonly usable: Since;
  /** From here on it is no name, even where it is not usable. */
  readonly reserved: Since;
  readonly type: Type | null;
  /** The feature that it belongs to, if anygl leaves that out. */
  readonly leftOut: string | null;
}

const NOWHERE = since(NEVER, NEVER);

class KeywordTable extends Map<string, Keyword> {
  words(kind: Keyword['kind'], words: string, usable: Since, reserved = usable, leftOut: string | null = null): void {
    for (const word of words.split(' ')) this.set(word, { kind, usable, reserved, type: null, leftOut });
  }

  type(type: Type, usable: Since, reserved = usable, name = type.name): void {
    this.set(name, { kind: 'type', usable, reserved, type, leftOut: null });
  }

  reserve(words: string, reserved: Since, leftOut: string | null = null): void {
    this.words('keyword', words, NOWHERE, reserved, leftOut);
  }
}

function addStatementsAndQualifiers(table: KeywordTable): void {
  table.words('keyword', 'break continue do for while if else discard return struct true false', ALWAYS);
  table.words('keyword', 'switch default', GLSL_130, ALWAYS);
  table.words('keyword', 'case', GLSL_130);
  table.words('keyword', 'precision', since(130, 100), since(120, 100));
  table.words('qualifier', 'lowp mediump highp', since(130, 100), since(120, 100));
  table.words('qualifier', 'attribute varying const uniform in out inout', ALWAYS);
  table.words('qualifier', 'invariant', since(120, 100));
  table.words('qualifier', 'centroid', GLSL_120);
  table.words('qualifier', 'flat', GLSL_130, since(130, 100));
  table.words('qualifier', 'smooth', GLSL_130);
  table.words('qualifier', 'noperspective', since(130, NEVER, 'NV_shader_noperspective_interpolation'), GLSL_130);
  table.words('qualifier', 'sample', SAMPLE_INTERPOLATION, since(400, 300));
  table.words('qualifier', 'precise', GPU_SHADER_5, since(400, 310));
  table.words('qualifier', 'buffer', STORAGE_BLOCKS);
  table.words('qualifier', 'shared', COMPUTE);
  const memory = since(420, 310, 'ARB_shader_image_load_store', 'ARB_shader_storage_buffer_object');
  table.words('qualifier', 'coherent restrict readonly writeonly', memory, since(420, 300));
  table.words('qualifier', 'volatile', memory, ALWAYS);
  const layouts = since(
    140,
    300,
    'ARB_compute_shader',
    'ARB_conservative_depth',
    'ARB_explicit_attrib_location',
    'ARB_explicit_uniform_location',
    'ARB_fragment_coord_conventions',
    'ARB_separate_shader_objects',
    'ARB_shader_atomic_counters',
    'ARB_shader_image_load_store',
    'ARB_shader_storage_buffer_object',
    'ARB_shading_language_420pack',
    'ARB_uniform_buffer_object',
  );
  table.words('qualifier', 'layout', layouts);
}

function addNumericTypes(table: KeywordTable): void {
  table.type(VOID, ALWAYS);
  for (let rows = 1; rows <= 4; rows++) {
    for (const scalar of ['float', 'int', 'bool'] as const) table.type(numericType(scalar, rows), ALWAYS);
    table.type(numericType('uint', rows), GLSL_130);
    if (rows === 1) continue;
    table.type(numericType('float', rows, rows), ALWAYS);
    table.reserve(`dvec${rows}`, ALWAYS, '64-bit types');
    table.reserve(`dmat${rows} dmat2x${rows} dmat3x${rows} dmat4x${rows}`, since(400, NEVER), '64-bit types');
    for (let columns = 2; columns <= 4; columns++) {
      table.type(numericType('float', rows, columns), GLSL_120, GLSL_120, `mat${columns}x${rows}`);
    }
  }
}

/** From when a sampler type can be used, and from when its name is reserved. */
function samplerSince(shape: TextureShape, isFloat: boolean, shadow: boolean): [usable: Since, reserved: Since] {
  const arrays = isFloat ? since(130, 300, 'EXT_texture_array') : GLSL_130;
  switch (shape) {
    case SHAPES.buffer:
      return [since(140, NEVER), since(isFloat ? 130 : 140, 300)];
    case SHAPES.multisample:
      return [MULTISAMPLE_TEXTURES, since(150, 300)];
    case SHAPES.multisampleArray:
      return [{ ...MULTISAMPLE_TEXTURES, es: NEVER }, since(150, 300)];
    case SHAPES.cubeArray:
      return [since(400, NEVER, 'ARB_texture_cube_map_array'), since(400, 310)];
    case SHAPES.rectangle:
      return isFloat ? [since(140, NEVER, 'ARB_texture_rectangle'), ALWAYS] : [since(140, NEVER), since(140, 300)];
    case SHAPES.line:
      return isFloat ? [DESKTOP, ALWAYS] : [since(130, NEVER), GLSL_130];
    case SHAPES.lineArray:
      return [{ ...arrays, es: NEVER }, GLSL_130];
    case SHAPES.flatArray:
      return [arrays, GLSL_130];
  }
  if (!isFloat || (shadow && shape.cube)) return [GLSL_130, GLSL_130];
  return [shadow || shape === SHAPES.volume ? since(110, 300) : ALWAYS, ALWAYS];
}

function imageSince(shape: TextureShape): [usable: Since, reserved: Since] {
  const desktop = { ...IMAGES, es: NEVER };
  if (shape === SHAPES.rectangle) return [desktop, desktop];
  if (shape.multisampled || shape === SHAPES.cubeArray) return [desktop, IMAGES];
  return [shape.dimensions === 1 ? desktop : IMAGES, GLSL_130];
}

function addOpaqueTypes(table: KeywordTable): void {
  table.type(ATOMIC_UINT, COUNTERS, since(420, 300));
  for (const sampler of allSamplerTypes()) {
    table.type(sampler, ...samplerSince(sampler.shape, sampler.numberClass === 'float', sampler.shadow));
  }
  for (const image of allImageTypes()) table.type(image, ...imageSince(image.shape));
}

function addLeftOut(table: KeywordTable): void {
  table.reserve('double', ALWAYS, '64-bit types');
  table.reserve('subroutine', since(400, 300), 'subroutines');
  table.reserve('patch', since(400, 300), 'tessellation shaders');
}

function addReserved(table: KeywordTable): void {
  table.reserve(
    'asm class union enum typedef template this goto inline noinline public static extern external',
    ALWAYS,
  );
  table.reserve('interface long short half fixed unsigned input output sizeof cast namespace using packed', ALWAYS);
  table.reserve('hvec2 hvec3 hvec4 fvec2 fvec3 fvec4 sampler3DRect', ALWAYS);
  table.reserve('superp', since(130, 100));
  table.reserve('common partition active filter', GLSL_130);
  table.reserve('image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow', GLSL_130);
  table.reserve('row_major', since(130, NEVER));
  table.reserve('resource', since(420, 300));
}

let table: KeywordTable | undefined;

export function keywords(): ReadonlyMap<string, Keyword> {
  if (table) return table;
  table = new KeywordTable();
  for (const add of [addStatementsAndQualifiers, addNumericTypes, addOpaqueTypes, addLeftOut, addReserved]) add(table);
  return table;
}

const BLOCK_LAYOUTS = since(140, 300, 'ARB_uniform_buffer_object');

/** What a word from the table is in this language. */
export function kindOfWord(word: string, keyword: Keyword, language: Language): Keyword['kind'] | 'reserved' | 'name' {
  if ((word === 'attribute' || word === 'varying') && !language.keepsDeprecated) return 'reserved';
  if ((word === 'packed' || word === 'row_major') && language.has(BLOCK_LAYOUTS)) return 'name';
  if (language.has(keyword.usable)) return keyword.kind;
  return language.has(keyword.reserved) ? 'reserved' : 'name';
}

/** Why a word of the table that is not usable in this language cannot stand where it does. */
export function explainWord(word: string, language: Language): string {
  const { leftOut, usable } = keywords().get(word)!;
  if (leftOut) return `'${word}' is not supported: anygl leaves out ${leftOut}`;
  if (word === 'attribute' || word === 'varying') return `${language.name} has 'in' and 'out' in place of '${word}'`;
  return usable === NOWHERE ? `'${word}' is a reserved word` : `'${word}' ${language.explainLack(usable)}`;
}
