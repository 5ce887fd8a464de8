// Random textures, buffers and uniforms, and reading back what a case has made.
import { makeBuffer } from '../../test/support/helpers';
import { makeTexture } from '../../test/support/lookups';
import type { Choices } from '../buffer-model/choices';
import type { Sampler } from './glsl';

/** What a case has read back, by name. */
export type Results = Map<string, ArrayLike<number>>;

export const words = (text: string): string[] => text.split(/\s+/);
export const COLOURS = words(`RGBA8 RGBA8 RGBA8 RGBA8 R8 RG8 RGB8 SRGB8_ALPHA8 RGBA8_SNORM RGB565 RGBA4 RGB10_A2 R16
  RGBA16 R11F_G11F_B10F R16F RG16F RGBA16F RGBA16F R32F RG32F RGBA32F RGBA32F`);
export const DEPTHS = words(
  'DEPTH_COMPONENT16 DEPTH_COMPONENT24 DEPTH_COMPONENT32F DEPTH24_STENCIL8 DEPTH32F_STENCIL8',
);
const WRAPS = words('REPEAT REPEAT CLAMP_TO_EDGE CLAMP_TO_EDGE MIRRORED_REPEAT MIRROR_CLAMP_TO_EDGE CLAMP_TO_BORDER');
const FILTERS = ['NEAREST', 'LINEAR', 'LINEAR'];
const EDGES = [0, -0, -0, -0, 1, -1, Infinity, -Infinity, NaN, 65504, 1e-7, 1e-40, 3e38, 2 ** 31];
const SHAPES = { '2D': 'TEXTURE_2D', '2DArray': 'TEXTURE_2D_ARRAY', '3D': 'TEXTURE_3D', Cube: 'TEXTURE_CUBE_MAP' };

/** Numbers from 0 to 1, among which there may be some edge values. */
export function noise(choices: Choices): () => number {
  const share = choices.pick([0, 0, 0, 0.05, 0.5]);
  return () => (share > 0 && choices.chance(share) ? choices.pick(EDGES) : choices.below(4096) / 4095);
}

export const floats = (length: number, next: () => number): Float32Array => Float32Array.from({ length }, next);

export function bindSampler(gl, choices: Choices, unit: number): Sampler {
  const shape = choices.pick(['2D', '2D', '2D', ...Object.keys(SHAPES)]);
  const isShadow = shape !== '3D' && choices.chance(0.15);
  const prefix = shape === '2D' && !isShadow && choices.chance(0.1) ? choices.pick(['i', 'u']) : '';
  const lengths = [0, 1, 2].map((axis) => choices.pick(axis === 2 ? [1, 2, 3] : [1, 2, 5, 8, 16]));
  const size = shape === 'Cube' ? [lengths[0], lengths[0]] : lengths.slice(0, shape === '2D' ? 2 : 3);
  const levels = choices.pick([1, 1 + Math.floor(Math.log2(Math.max(size[0], size[1])))]);
  const constant = (names: string[]): number => gl[choices.pick(names)];
  const next = noise(choices);

  if (prefix) {
    const [texture] = gl.createTextures(gl.TEXTURE_2D, 1);
    gl.textureStorage2D(
      texture,
      1,
      gl[choices.pick(['R8', 'RG16', 'RGBA32']) + (prefix === 'u' ? 'UI' : 'I')],
      ...size,
    );
    const bytes = choices.bytes(4 * size[0] * size[1]);
    gl.textureSubImage2D(texture, 0, 0, 0, ...size, gl.RGBA_INTEGER, gl.UNSIGNED_BYTE, bytes);
    for (const filter of ['MIN', 'MAG']) gl.textureParameteri(texture, gl[`TEXTURE_${filter}_FILTER`], gl.NEAREST);
    gl.bindTextureUnit(unit, texture);
  } else {
    const wrap = constant(WRAPS);
    const between = choices.pick(['', ...FILTERS.map((filter) => `_MIPMAP_${filter}`)]);
    const format = constant(isShadow ? DEPTHS : [...COLOURS, 'RGB9_E5']);
    const texel = () => Array.from({ length: isShadow ? 1 : 4 }, next);
    const texture = makeTexture(gl, { target: gl[SHAPES[shape]], format, size, levels }, texel, {
      MIN_FILTER: gl[choices.pick(FILTERS) + between],
      MAG_FILTER: constant(FILTERS),
      WRAP_S: wrap,
      WRAP_T: choices.pick([wrap, wrap, constant(WRAPS)]),
      WRAP_R: wrap,
      COMPARE_MODE: isShadow ? gl.COMPARE_REF_TO_TEXTURE : gl.NONE,
      SWIZZLE_G: constant(words('GREEN GREEN GREEN RED ONE')),
      MAX_ANISOTROPY: choices.pick([1, 1, 8]),
      LOD_BIAS: choices.pick([0, 0, 0.7]),
    });
    gl.textureParameterfv(texture, gl.TEXTURE_BORDER_COLOR, floats(4, next));
    gl.bindTextureUnit(unit, texture);
  }
  return { name: `t${unit}`, kind: shape + (isShadow ? 'Shadow' : ''), prefix };
}

export function bindSamplers(gl, choices: Choices): Sampler[] {
  if (choices.chance(0.5)) gl.enable(gl.TEXTURE_CUBE_MAP_SEAMLESS);
  // Making a texture binds it to unit 0, so that unit's comes last.
  return [2, 1, 0]
    .slice(choices.pick([0, 1, 2, 2, 3, 3]))
    .map((unit) => bindSampler(gl, choices, unit))
    .reverse();
}

/** For the program in use: what `DECLARATIONS` has. */
export function giveUniforms(gl, choices: Choices, program: number): void {
  const next = noise(choices);
  for (let index = 0; index < 4; index++) {
    gl.uniform4fv(gl.getUniformLocation(program, `given[${index}]`), floats(4, next));
  }
  gl.uniform4i(gl.getUniformLocation(program, 'counts'), ...[0, 1, 2, 3].map(() => choices.below(7) - 1));
  for (const [binding, target] of [gl.UNIFORM_BUFFER, gl.SHADER_STORAGE_BUFFER].entries()) {
    gl.bindBufferBase(target, binding, makeBuffer(gl, target, floats(choices.pick([32, 32, 13]), next)));
  }
}

/** The bits of floats, with one NaN for all: processors differ in which they make. */
export const bitsOf = (values: Float32Array): Uint32Array =>
  new Uint32Array(values.buffer).map((bits, index) => (Number.isNaN(values[index]) ? 0x7fc00000 : bits));

export function readTexture(gl, texture: number, format: number, level = 0): Uint32Array {
  const lengths = ['WIDTH', 'HEIGHT', 'DEPTH'].map((name) =>
    gl.getTextureLevelParameter(texture, level, gl[`TEXTURE_${name}`]),
  );
  const values = new Float32Array(lengths.reduce((a, b) => a * b, format === gl.RGBA ? 4 : 1));
  gl.getTextureImage(texture, level, format, gl.FLOAT, values);
  return bitsOf(values);
}

export function readFloats(gl, buffer: number, count: number): Uint32Array {
  const values = new Float32Array(count);
  gl.getNamedBufferSubData(buffer, 0, values);
  return bitsOf(values);
}
