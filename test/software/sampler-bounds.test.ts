// No coordinate leads a lookup outside its texture: every texel is green, and all memory around it is not.
import { expect, test } from 'vitest';
import { makeBuffer, openContext } from '../support/context';
import { compileLookup, makeTexture, mismatches, randomNumbers, setParameters } from '../support/lookups';

const EXTREMES = [
  NaN,
  Infinity,
  -Infinity,
  3e38,
  -3e38,
  2 ** 31,
  -(2 ** 31),
  2 ** 23,
  -32768,
  1e-40,
  -1e-9,
  -0,
  1,
  0.5,
  -1,
];
const random = randomNumbers(1);
const POINTS = Array.from({ length: 600 }, () =>
  [0, 1, 2, 3].map(() => EXTREMES[Math.floor(random() * EXTREMES.length)]),
);
const GREEN = [0, 1, 0, 1];

test.each([
  ['TEXTURE_2D', 'sampler2D', [5, 3], 'textureGrad(t, p.xy, p.zw, p.wx)'],
  ['TEXTURE_2D', 'sampler2D', [5, 3], 'textureGatherOffset(t, p.xy, ivec2(p.zw), 1) * vec4(0, 1, 0, 1)'],
  ['TEXTURE_3D', 'sampler3D', [5, 3, 2], 'textureLodOffset(t, p.xyz, p.w, ivec3(7, -8, 7))'],
  ['TEXTURE_2D_ARRAY', 'sampler2DArray', [4, 1, 3], 'textureLod(t, p.xyz, p.w)'],
  ['TEXTURE_CUBE_MAP', 'samplerCube', [4, 4], 'textureGrad(t, p.xyz, p.www, p.zyx)'],
])('%s by %s %j %s', (target, type, size, expression) => {
  const gl = openContext();
  if (target === 'TEXTURE_CUBE_MAP') gl.enable(gl.TEXTURE_CUBE_MAP_SEAMLESS);
  const texture = makeTexture(gl, { target: gl[target], size, levels: 3 }, () => GREEN, { MAX_ANISOTROPY: 4 });
  gl.textureParameterfv(texture, gl.TEXTURE_BORDER_COLOR, GREEN);
  const lookUp = compileLookup(gl, type, expression);
  const filters = [
    [gl.NEAREST_MIPMAP_NEAREST, gl.NEAREST],
    [gl.NEAREST_MIPMAP_LINEAR, gl.LINEAR],
    [gl.LINEAR_MIPMAP_LINEAR, gl.LINEAR],
  ];
  for (const wrap of [gl.REPEAT, gl.CLAMP_TO_EDGE, gl.MIRRORED_REPEAT, gl.MIRROR_CLAMP_TO_EDGE, gl.CLAMP_TO_BORDER]) {
    for (const [MIN_FILTER, MAG_FILTER] of filters) {
      setParameters(gl, texture, { WRAP_S: wrap, WRAP_T: wrap, WRAP_R: wrap, MIN_FILTER, MAG_FILTER });
      expect(
        mismatches(
          lookUp(POINTS),
          POINTS.map(() => GREEN),
          0,
        ),
        `wrap ${wrap}, filter ${MIN_FILTER}`,
      ).toEqual([]);
    }
  }
});

test('a fetch outside a texture or a buffer range gives zeros', () => {
  const gl = openContext();
  makeTexture(gl, { target: gl.TEXTURE_2D_ARRAY, size: [4, 4, 2], levels: 2 }, () => GREEN);
  const outside = [
    [4, 0, 0, 0],
    [0, -1, 0, 0],
    [0, 0, 2, 0],
    [2, 0, 0, 1],
    [0, 0, 0, 2],
    [0, 0, 0, -1],
    [2 ** 30, 0, 0, 0],
  ];
  const fetch = compileLookup(gl, 'sampler2DArray', 'texelFetch(t, ivec3(p), int(p.w))');
  expect(fetch([[1, 1, 1, 1], ...outside])).toEqual([GREEN, ...outside.map(() => [0, 0, 0, 0])]);

  const [texture] = gl.createTextures(gl.TEXTURE_BUFFER, 1);
  gl.textureBufferRange(texture, gl.R8, makeBuffer(gl, gl.TEXTURE_BUFFER, new Uint8Array(64).fill(255)), 16, 4);
  gl.bindTextureUnit(0, texture);
  const fetchByte = compileLookup(gl, 'samplerBuffer', 'texelFetch(t, int(p.x)).r');
  expect(fetchByte([[-1], [3], [4], [2 ** 31]]).map(([red]) => red)).toEqual([0, 1, 0, 0]);
});

test('textures work at addresses above 2 GB', () => {
  const gl = openContext();
  // Storage that is never touched costs no memory.
  for (const filler of gl.createTextures(gl.TEXTURE_2D, 2)) {
    gl.textureStorage2D(filler, 1, gl.RGBA8, 16384, 16384);
    gl.textureSubImage2D(filler, 0, 0, 0, 1, 1, gl.RGBA, gl.FLOAT, Float32Array.from(GREEN));
  }
  const [texture] = gl.createTextures(gl.TEXTURE_2D, 1);
  gl.textureStorage2D(texture, 3, gl.RGBA8, 8192, 8192);
  gl.textureSubImage2D(texture, 2, 5, 7, 1, 1, gl.RGB, gl.FLOAT, Float32Array.from(GREEN));
  gl.bindTextureUnit(0, texture);
  const lookUp = compileLookup(gl, 'sampler2D', 'textureLod(t, p.xy / 2048.0, 2.0) * texelFetch(t, ivec2(p), 2)');
  expect(lookUp([[5.5, 7.5]])).toEqual([GREEN]);
});
