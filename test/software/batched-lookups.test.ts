// A fragment shader makes a lookup for many quads at a time, unless it is in a loop. Both ways give the same bits.
import { expect, test } from 'vitest';
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, openContext } from '../support/context';
import { shaderSeeds } from '../support/generated-shaders';
import { bindNewFramebuffer } from '../support/images';
import { makeTexture, randomNumbers, setParameters } from '../support/lookups';

const SIDE = 19;
const COLOURS = ['R8', 'RG8', 'RGBA8', 'SRGB8_ALPHA8', 'RGBA8_SNORM', 'RGB565', 'RGB10_A2', 'RGBA16', 'RGB9_E5'];
const FLOATS = ['R11F_G11F_B10F', 'R16F', 'RGBA16F', 'R32F', 'RG32F', 'RGBA32F'];
const DEPTHS = ['DEPTH_COMPONENT16', 'DEPTH_COMPONENT24', 'DEPTH_COMPONENT32F', 'DEPTH24_STENCIL8'];
const WRAPS = ['REPEAT', 'CLAMP_TO_EDGE', 'MIRRORED_REPEAT', 'MIRROR_CLAMP_TO_EDGE', 'CLAMP_TO_BORDER'];
const FILTERS = ['NEAREST', 'LINEAR'];
const MIPMAP_FILTERS = FILTERS.flatMap((within) => FILTERS.map((between) => `${within}_MIPMAP_${between}`));

// The sampler, its target, its coordinates, how many axes have gradients, and its lookups.
const ALL = ['', 'Bias', 'Lod', 'Grad', 'Offset', 'BiasOffset', 'LodOffset', 'GradOffset'];
const SAMPLERS: [string, string, string, number, string[]][] = [
  ['sampler2D', 'TEXTURE_2D', 'p.xy', 2, ALL],
  ['usampler2D', 'TEXTURE_2D', 'p.xy', 2, ALL],
  ['sampler3D', 'TEXTURE_3D', 'p.xyz', 3, ALL],
  ['isampler3D', 'TEXTURE_3D', 'p.xyz', 3, ALL],
  ['sampler2DArray', 'TEXTURE_2D_ARRAY', 'p.xyz', 2, ALL],
  ['samplerCube', 'TEXTURE_CUBE_MAP', 'p.xyz', 3, ALL.slice(0, 4)],
  ['sampler2DShadow', 'TEXTURE_2D', 'vec3(p.xy, uv.x)', 2, ALL],
  ['sampler2DArrayShadow', 'TEXTURE_2D_ARRAY', 'vec4(p.xyz, uv.x)', 2, ['', 'Grad', 'Offset', 'GradOffset']],
  ['samplerCubeShadow', 'TEXTURE_CUBE_MAP', 'vec4(p.xyz, uv.x)', 3, ['', 'Bias', 'Grad']],
];

function lookupOf(kind: string, coordinates: string, axes: number): string {
  const operands = [
    kind.includes('Lod') && '2.0 * p.w',
    kind.includes('Grad') && `vec${axes}(p.wzx) * 0.4, vec${axes}(p.zxy) * 0.05`,
    kind.includes('Offset') && `ivec${axes}(ivec3(3, -2, 1))`,
    kind.includes('Bias') && 'p.w',
  ];
  return `vec4(texture${kind.replace('Bias', '')}(${['t', coordinates, ...operands.filter(Boolean)].join(', ')}))`;
}

test.each(SAMPLERS)('%s', (type, target, coordinates, axes, kinds) => {
  const gl = openContext();
  const attachments = [0, 1].map((index) => gl.COLOR_ATTACHMENT0 + index);
  const parts = attachments.map((attachment) => [attachment, gl.RGBA32F]);
  bindNewFramebuffer(gl, SIDE, parts);
  gl.drawBuffers(attachments);
  gl.viewport(0, 0, SIDE, SIDE);
  const programs = kinds.map((kind) => {
    const lookup = lookupOf(kind, coordinates, axes);
    const fragment = `uniform ${type} t; uniform int rounds = 1; uniform float scale; in vec2 uv;
      layout(location = 0) out vec4 batched; layout(location = 1) out vec4 direct;
      void main() {
        vec4 p = 0.4 + scale * sin(uv.xyxy * vec4(3, 1, 5, 7) + uv.yxyx * uv.y * 2.0);
        for (int i = 0; i < rounds; i++) direct = ${lookup};
        batched = ${lookup};
      }`;
    return buildProgram(gl, FULL_SCREEN_VERTEX, fragment);
  });

  const compare = (scale: number, state: string) => {
    for (const [index, program] of programs.entries()) {
      gl.useProgram(program);
      gl.uniform1f(gl.getUniformLocation(program, 'scale'), scale);
      drawFullScreen(gl);
      const [batched, direct] = attachments.map((attachment) => {
        const pixels = new Float32Array(4 * SIDE * SIDE);
        gl.readBuffer(attachment);
        gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.FLOAT, pixels);
        return Buffer.from(pixels.buffer);
      });
      expect(batched.equals(direct), `texture${kinds[index]} of ${state}`).toBe(true);
    }
  };
  compare(1, 'nothing');

  for (const seed of shaderSeeds(16)) {
    const random = randomNumbers(Math.imul(seed, 0x9e3779b1) + type.length);
    const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
    const [isShadow, isInteger] = [type.endsWith('Shadow'), !type.startsWith('s')];
    const integers = ['R8', 'RG16', 'RGBA32'].map((name) => name + (type[0] === 'u' ? 'UI' : 'I'));
    const format = pick(isShadow ? DEPTHS : isInteger ? integers : pick([COLOURS, FLOATS]));
    const lengths = [0, 1, 2].map(() => pick([1, 2, 5, 16]));
    const size = type.includes('Cube') ? [lengths[0], lengths[0]] : lengths.slice(0, target === 'TEXTURE_2D' ? 2 : 3);
    const levels = pick([1, 1 + Math.floor(Math.log2(Math.max(...size.slice(0, axes))))]);
    const shape = { target: gl[target], format: gl[format], size, levels };
    const noise = () => Array.from({ length: isShadow ? 1 : 4 }, random);
    const texture = isInteger ? integerTexture(gl, shape, random) : makeTexture(gl, shape, noise);
    const wrap = pick(WRAPS);
    const parameters = {
      MIN_FILTER: isInteger ? 'NEAREST_MIPMAP_NEAREST' : pick([...FILTERS, ...MIPMAP_FILTERS, 'LINEAR_MIPMAP_LINEAR']),
      MAG_FILTER: isInteger ? 'NEAREST' : pick(FILTERS),
      WRAP_S: wrap,
      WRAP_T: pick([wrap, pick(WRAPS)]),
      WRAP_R: pick([wrap, pick(WRAPS)]),
      COMPARE_MODE: isShadow ? 'COMPARE_REF_TO_TEXTURE' : 'NONE',
      COMPARE_FUNC: pick(['LESS', 'GEQUAL']),
      SWIZZLE_G: pick(['GREEN', 'RED', 'ONE']),
      MAX_ANISOTROPY: pick([1, 8]),
      LOD_BIAS: pick([0, 0.7]),
    };
    const values = Object.entries(parameters).map(([name, value]) => [name, gl[value] ?? value]);
    setParameters(gl, texture, Object.fromEntries(values));
    gl.textureParameterfv(texture, gl.TEXTURE_BORDER_COLOR, [0.25, 0.5, 0.75, 1]);
    gl[pick(['enable', 'disable'])](gl.TEXTURE_CUBE_MAP_SEAMLESS);
    compare(pick([0.3, 1, 3]), JSON.stringify({ seed, format, size, levels, ...parameters }));
  }
});

function integerTexture(gl, { target, format, size, levels }, random: () => number): number {
  const [texture] = gl.createTextures(target, 1);
  gl[`textureStorage${size.length}D`](texture, levels, format, ...size);
  for (let level = 0; level < levels; level++) {
    const extent = size.map((length) => Math.max(1, length >> level));
    const bytes = Uint8Array.from({ length: extent.reduce((a, b) => a * b, 4) }, () => 128 * random());
    const box = [...size.map(() => 0), ...extent];
    gl[`textureSubImage${size.length}D`](texture, level, ...box, gl.RGBA_INTEGER, gl.UNSIGNED_BYTE, bytes);
  }
  gl.bindTextureUnit(0, texture);
  return texture;
}
