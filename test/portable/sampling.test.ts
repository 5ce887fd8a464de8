import { describe, expect, test } from 'vitest';
import { buildProgram, expectPixel, makeBuffer, openContext, readBuffer } from '../support/context';
import { compileLookup, makeTexture, mismatches, randomNumbers, setParameters, shadeLookup } from '../support/lookups';

const noise = (x: number, y: number, z = 0, level = 0) => {
  const random = randomNumbers(x * 7919 + y * 104729 + z * 1299709 + level * 15485863);
  return [0, 1, 2, 3].map(() => (Math.floor(random() * 4096 * 255) % 256) / 255);
};
const mix = (a: number[], b: number[], t: number) => a.map((value, n) => value + (b[n] - value) * t);
const modulo = (a: number, b: number) => ((a % b) + b) % b;
const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
const mirror = (index: number) => (index < 0 ? -1 - index : index);

const BORDER = [1, 0.2, 0.4, 0.6];
const WRAPS = {
  REPEAT: modulo,
  CLAMP_TO_EDGE: (index, size) => clamp(index, 0, size - 1),
  MIRRORED_REPEAT: (index, size) => size - 1 - mirror(modulo(index, 2 * size) - size),
  MIRROR_CLAMP_TO_EDGE: (index, size) => Math.min(mirror(index), size - 1),
  CLAMP_TO_BORDER: (index) => index,
};

/** The specification's filters, in any number of dimensions. */
function reference(texel, size: number[], wrap: string, linear: boolean, point: number[], offset = [0, 0, 0]) {
  const along = (indices: number[]): number[] => {
    const axis = indices.length;
    if (axis === size.length)
      return indices.every((index, n) => index >= 0 && index < size[n]) ? texel(...indices) : BORDER;
    const position = point[axis] * size[axis] + offset[axis] - (linear ? 0.5 : 0);
    const at = (index: number) => along([...indices, WRAPS[wrap](index, size[axis])]);
    const first = Math.floor(position);
    return linear ? mix(at(first), at(first + 1), position - first) : at(first);
  };
  return along([]);
}

/** Points in groups of four, so that some groups are clear of every edge. None lies on a texel's edge. */
function scatter(size: number[], count = 200) {
  const random = randomNumbers(5);
  const pick = (length: number, index: number) =>
    index % 8 < 4 ? length / 4 + (random() * length) / 2 : (random() * 5 - 2) * length;
  return Array.from({ length: count }, (_, index) =>
    size.map((length) => (Math.floor(pick(length, index) * 8) + 0.25) / 8 / length),
  );
}

const filters = (filter: number) => ({ MIN_FILTER: filter, MAG_FILTER: filter });
const wraps = (wrap: number) => ({ WRAP_S: wrap, WRAP_T: wrap, WRAP_R: wrap });

test.each([
  ['sampler2D', [7, 5], 'RGBA8', 'textureLod(t, p.xy, 0.0)', [0, 0]],
  ['sampler2D', [1, 2], 'RGBA32F', 'textureLod(t, p.xy, 0.0)', [0, 0]],
  ['sampler2D', [8, 6], 'RGBA16F', 'textureLodOffset(t, p.xy, 0.0, ivec2(-3, 2))', [-3, 2]],
  ['sampler3D', [5, 4, 3], 'RGBA8', 'textureLod(t, p.xyz, 0.0)', [0, 0, 0]],
])('every wrap and filter of a %s of %j %s by %s', (type, size, format, expression, offset) => {
  const gl = openContext();
  const target = size.length === 3 ? gl.TEXTURE_3D : gl.TEXTURE_2D;
  const texture = makeTexture(gl, { target, size, format: gl[format] }, noise);
  gl.textureParameterfv(texture, gl.TEXTURE_BORDER_COLOR, BORDER);
  const lookUp = compileLookup(gl, type, expression);
  const points = scatter(size);
  for (const wrap of Object.keys(WRAPS)) {
    for (const linear of [false, true]) {
      setParameters(gl, texture, { ...wraps(gl[wrap]), ...filters(linear ? gl.LINEAR : gl.NEAREST) });
      const expected = points.map((point) => reference(noise, size, wrap, linear, point, offset));
      expect(mismatches(lookUp(points), expected, 0.012), `${wrap}, linear: ${linear}`).toEqual([]);
    }
  }
});

const toLinear = (value: number) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);

test.each([
  ['R8', 1, 0.01],
  ['RG8', 2, 0.01],
  ['RGB8', 3, 0.01],
  ['RGB565', 3, 0.025],
  ['RGBA4', 4, 0.04],
  ['RGB10_A2', 3, 0.01],
  ['RGBA8_SNORM', 4, 0.01],
  ['RG16', 2, 0.004],
  ['R16F', 1, 0.004],
  ['RGB16F', 3, 0.004],
  ['RG32F', 2, 0.004],
  ['R11F_G11F_B10F', 3, 0.02],
  ['RGB9_E5', 3, 0.005],
  ['SRGB8_ALPHA8', 4, 0.01],
])('%s filters linearly', (format, channels, tolerance) => {
  const gl = openContext();
  const stored = (x, y) => noise(x, y).map((value, n) => (n < channels ? value : Number(n === 3)));
  const texel = (x, y) =>
    stored(x, y).map((value, n) => (format.startsWith('SRGB') && n < 3 ? toLinear(value) : value));
  makeTexture(gl, { size: [8, 8], format: gl[format] }, stored, filters(gl.LINEAR));
  const points = scatter([8, 8]);
  const expected = points.map((point) => reference(texel, [8, 8], 'REPEAT', true, point));
  expect(mismatches(compileLookup(gl, 'sampler2D', 'textureLod(t, p.xy, 0.0)')(points), expected, tolerance)).toEqual(
    [],
  );
});

describe('levels', () => {
  const shade = (_x, _y, _z, level) => [level / 5, 0, 0, 1];
  const levelsOf = (colours: number[][]) => colours.map(([red]) => [red * 5]);

  test('an explicit level is biased, clamped, and rounded or blended, lane by lane', () => {
    const gl = openContext();
    const texture = makeTexture(gl, { size: [32, 32], levels: 6 }, shade, { MIN_FILTER: gl.LINEAR_MIPMAP_LINEAR });
    const lookUp = compileLookup(gl, 'sampler2D', 'textureLod(t, vec2(0.3), p.x)');
    const check = (expected: number[]) =>
      expect(
        mismatches(
          levelsOf(lookUp([[-1], [0.25], [2], [2.75], [9]])),
          expected.map((level) => [level]),
          0.03,
        ),
      ).toEqual([]);
    check([0, 0.25, 2, 2.75, 5]);
    setParameters(gl, texture, { MIN_FILTER: gl.NEAREST_MIPMAP_NEAREST });
    check([0, 0, 2, 3, 5]);
    setParameters(gl, texture, { MIN_FILTER: gl.NEAREST_MIPMAP_LINEAR, MIN_LOD: 0.5, MAX_LOD: 3.5, LOD_BIAS: 1 });
    check([0.5, 1.25, 3, 3.5, 3.5]);
    setParameters(gl, texture, { BASE_LEVEL: 1, MAX_LEVEL: 4 });
    check([1.5, 2.25, 4, 4, 4]);
  });

  test.each([
    ['texture(t, uv)', 1],
    ['texture(t, uv * vec2(0.1, 4.0))', 3],
    ['texture(t, uv, 1.5)', 2.5],
    ['textureProj(t, vec3(uv, 0.5))', 2],
    ['textureGrad(t, uv, vec2(0.0, 0.5), vec2(0.01, 0.0))', 4],
    ['textureQueryLod(t, uv * 64.0).y / 10.0', 3.5],
    ['textureQueryLod(t, uv * 4.0).x / 5.0', 3],
  ])('%s gives %d fifths', (expression, level) => {
    const gl = openContext();
    makeTexture(gl, { size: [32, 32], levels: 6 }, shade, { MIN_FILTER: gl.LINEAR_MIPMAP_LINEAR });
    const found = levelsOf(shadeLookup(gl, 'sampler2D', expression));
    expect(
      mismatches(
        found,
        found.map(() => [level]),
        0.1,
      ),
    ).toEqual([]);
  });

  test('the level of detail chooses between the two filters', () => {
    const gl = openContext();
    const texture = makeTexture(gl, { size: [2, 1] }, (x) => [x, 0, 0, 1], { MIN_FILTER: gl.NEAREST });
    const lookUp = compileLookup(gl, 'sampler2D', 'textureLod(t, vec2(0.375), p.x)');
    expect(mismatches(lookUp([[-1], [1]]), [[0.25], [0]], 0.01)).toEqual([]);
    setParameters(gl, texture, { MIN_FILTER: gl.LINEAR, MAG_FILTER: gl.NEAREST });
    expect(mismatches(lookUp([[-1], [1]]), [[0], [0.25]], 0.01)).toEqual([]);
  });

  test('anisotropy keeps stripes that lie along the stretch', () => {
    const gl = openContext();
    const stripes = (x, _y, _z, level) => [level < 3 ? (x >> (2 - level)) & 1 : 0.5, 0, 0, 1];
    const texture = makeTexture(gl, { size: [16, 16], levels: 5 }, stripes, { MIN_FILTER: gl.LINEAR_MIPMAP_LINEAR });
    const contrast = () => {
      const row = shadeLookup(gl, 'sampler2D', 'texture(t, uv * vec2(1.0, 8.0))');
      return row[5][0] - row[1][0];
    };
    expect(contrast()).toBeLessThan(0.02);
    setParameters(gl, texture, { MAX_ANISOTROPY: 16 });
    expect(contrast()).toBeGreaterThan(0.8);
  });
});

describe('cube maps', () => {
  const DIRECTIONS = [
    (s, t) => [1, -t, -s],
    (s, t) => [-1, -t, s],
    (s, t) => [s, 1, t],
    (s, t) => [s, -1, -t],
    (s, t) => [s, -t, 1],
    (s, t) => [-s, -t, -1],
  ];
  const colourOf = (direction: number[]) => [...direction.map((value) => 0.5 + value / 2), 1];
  const texel = (x, y, face) => colourOf(DIRECTIONS[face]((x + 0.5) / 4 - 1, (y + 0.5) / 4 - 1));

  test('each face has its orientation', () => {
    const gl = openContext();
    makeTexture(gl, { target: gl.TEXTURE_CUBE_MAP, size: [8, 8] }, texel, filters(gl.LINEAR));
    const points = DIRECTIONS.flatMap((direction) => [direction(0.3, -0.6), direction(-0.7, 0.1)]);
    const lookUp = compileLookup(gl, 'samplerCube', 'textureLod(t, 3.0 * p.xyz, 0.0)');
    expect(mismatches(lookUp(points), points.map(colourOf), 0.01)).toEqual([]);
  });

  test('seamless filtering crosses all 24 edges', () => {
    const gl = openContext();
    gl.enable(gl.TEXTURE_CUBE_MAP_SEAMLESS);
    makeTexture(gl, { target: gl.TEXTURE_CUBE_MAP, size: [8, 8], format: gl.RGBA32F }, texel, filters(gl.LINEAR));
    const edges = [-0.9999, 0.9999].flatMap((edge) => [
      [edge, 0.4],
      [-0.6, edge],
    ]);
    const points = DIRECTIONS.flatMap((direction) => edges.map(([s, t]) => direction(s, t)));
    // On an edge, the two texels are each 1/8 from it.
    const expected = points.map((point) =>
      colourOf(point.map((value) => (Math.abs(value) > 0.9 ? value * (15 / 16) : value))),
    );
    expect(mismatches(compileLookup(gl, 'samplerCube', 'textureLod(t, p.xyz, 0.0)')(points), expected, 0.003)).toEqual(
      [],
    );
  });

  test('derivatives choose the level on a face', () => {
    const gl = openContext();
    const shape = { target: gl.TEXTURE_CUBE_MAP, size: [64, 64], levels: 7 };
    makeTexture(gl, shape, (_x, _y, _z, level) => [level / 6, 0, 0, 1], { MIN_FILTER: gl.LINEAR_MIPMAP_LINEAR });
    const found = shadeLookup(gl, 'samplerCube', 'texture(t, 5.0 * vec3(uv.x * 2.0 - 1.0, -1.0, uv.y * 2.0 - 1.0))');
    expect(
      mismatches(
        found,
        found.map(() => [2 / 6]),
        0.02,
      ),
    ).toEqual([]);
  });
});

test('an array layer is rounded and clamped', () => {
  const gl = openContext();
  makeTexture(
    gl,
    { target: gl.TEXTURE_2D_ARRAY, size: [2, 2, 3] },
    (_x, _y, z) => [z / 5, 0, 0, 1],
    filters(gl.LINEAR),
  );
  const lookUp = compileLookup(gl, 'sampler2DArray', 'textureLod(t, vec3(0.5, 0.5, p.x), 0.0)');
  expect(mismatches(lookUp([[-3], [0.4], [0.6], [2], [70]]), [[0], [0], [0.2], [0.4], [0.4]], 0.001)).toEqual([]);
});

test.each(['DEPTH_COMPONENT16', 'DEPTH_COMPONENT24', 'DEPTH_COMPONENT32F'])(
  '%s is compared, then filtered',
  (format) => {
    const gl = openContext();
    const depth = (x, y) => [noise(x, y)[0]];
    const parameters = { ...filters(gl.LINEAR), COMPARE_MODE: gl.COMPARE_REF_TO_TEXTURE };
    const texture = makeTexture(gl, { size: [8, 8], format: gl[format] }, depth, parameters);
    const lookUp = compileLookup(gl, 'sampler2DShadow', 'textureLod(t, vec3(p.xy, 0.5), 0.0)');
    const points = scatter([8, 8]);
    const comparisons = { LEQUAL: (d) => 0.5 <= d, GREATER: (d) => 0.5 > d, EQUAL: () => false, ALWAYS: () => true };
    for (const [name, passes] of Object.entries(comparisons)) {
      setParameters(gl, texture, { COMPARE_FUNC: gl[name] });
      const expected = points.map((point) =>
        reference((x, y) => [Number(passes(depth(x, y)[0]))], [8, 8], 'REPEAT', true, point),
      );
      expect(mismatches(lookUp(points), expected, 0.005), name).toEqual([]);
    }
  },
);

test('gather takes one swizzled component of four texels', () => {
  const gl = openContext();
  makeTexture(gl, { size: [8, 8] }, noise, { SWIZZLE_G: gl.ALPHA, ...filters(gl.NEAREST) });
  const points = scatter([8, 8]);
  const expected = points.map(([s, t]) => {
    const at = ([dx, dy]) =>
      noise(modulo(Math.floor(s * 8 - 0.5) + dx + 1, 8), modulo(Math.floor(t * 8 - 0.5) + dy - 2, 8))[3];
    return [
      [0, 1],
      [1, 1],
      [1, 0],
      [0, 0],
    ].map(at);
  });
  const lookUp = compileLookup(gl, 'sampler2D', 'textureGatherOffset(t, p.xy, ivec2(1, -2), 1)');
  expect(mismatches(lookUp(points), expected, 0.001)).toEqual([]);
});

test('fetches and sizes count levels from the base', () => {
  const gl = openContext();
  makeTexture(gl, { target: gl.TEXTURE_3D, size: [16, 8, 4], levels: 4 }, noise, { BASE_LEVEL: 1 });
  const fetch = compileLookup(gl, 'sampler3D', 'texelFetchOffset(t, ivec3(p), int(p.w), ivec3(1, 0, 0))');
  const expected = [noise(7, 3, 1, 1), noise(2, 1, 0, 2), noise(0, 0, 0, 3)];
  expect(
    mismatches(
      fetch([
        [6, 3, 1, 0],
        [1, 1, 0, 1],
        [-1, 0, 0, 2],
      ]),
      expected,
      0.001,
    ),
  ).toEqual([]);
  const size = compileLookup(gl, 'sampler3D', 'textureSize(t, int(p.x)), textureQueryLevels(t)');
  expect(size([[2], [2], [2], [2]])[0]).toEqual([2, 1, 1, 3]);
});

test('a buffer texture reads its range, and twelve-byte texels', () => {
  const gl = openContext();
  const buffer = makeBuffer(
    gl,
    gl.TEXTURE_BUFFER,
    Int32Array.from({ length: 100 }, (_, at) => -at),
  );
  const [texture] = gl.createTextures(gl.TEXTURE_BUFFER, 1);
  gl.textureBufferRange(texture, gl.RGB32I, buffer, 256, 40);
  gl.bindTextureUnit(0, texture);
  const lookUp = compileLookup(gl, 'isamplerBuffer', 'texelFetch(t, int(p.x)).rba, textureSize(t)');
  expect(lookUp([[0], [2]])).toEqual([
    [-64, -66, 1, 3],
    [-70, -72, 1, 3],
  ]);
});

describe('images', () => {
  test('a store is converted, and a load outside the image gives zeros', () => {
    const gl = openContext();
    const texture = makeTexture(
      gl,
      { target: gl.TEXTURE_2D_ARRAY, size: [4, 4, 3], format: gl.RGBA16F, levels: 2 },
      () => [9, 9, 9, 9],
    );
    gl.bindImageTexture(0, texture, 1, false, 2, gl.READ_WRITE, gl.RGBA16F);
    const stores = [
      [0, 1, 0.5],
      [1, 0, -2],
      [2, 0, 7],
      [-1, 1, 7],
    ];
    compileLookup(gl, 'writeonly image2D', '(imageStore(t, ivec2(p), p.zzzz), 0.0)')(stores);
    gl.bindImageTexture(0, texture, 1, true, 0, gl.READ_WRITE, gl.RGBA16F);
    const load = compileLookup(gl, 'layout(rgba16f) uniform image2DArray', 'imageLoad(t, ivec3(p)).r, imageSize(t)');
    const found = load([
      [0, 1, 2],
      [1, 0, 2],
      [0, 0, 2],
      [0, 1, 1],
      [0, 0, 3],
      [2, 0, 0],
    ]);
    expect(found.map(([red]) => red)).toEqual([0.5, -2, 9, 9, 0, 0]);
    expect(found[0].slice(1)).toEqual([2, 2, 3]);
  });

  test.each([
    ['imageAtomicAdd(t, 1, int(p.x))', 5 - 32],
    ['imageAtomicMin(t, 1, int(p.x))', -32],
    ['imageAtomicMax(t, 1, int(p.x))', 31],
    ['imageAtomicCompSwap(t, 1, 5, 77)', 77],
  ])('%s from 64 invocations leaves %d', (expression, result) => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.TEXTURE_BUFFER, Int32Array.of(5, 5, 5, 5));
    const [texture] = gl.createTextures(gl.TEXTURE_BUFFER, 1);
    gl.textureBuffer(texture, gl.R32I, buffer);
    gl.bindImageTexture(0, texture, 0, false, 0, gl.READ_WRITE, gl.R32I);
    compileLookup(
      gl,
      'layout(r32i) uniform iimageBuffer',
      expression,
    )(Array.from({ length: 64 }, (_, at) => [at - 32]));
    expect(readBuffer(gl, buffer, Int32Array)).toEqual([5, result, 5, 5]);
  });
});

test('DEPTH_TEXTURE_MODE spreads the comparison of the old shadow2D', () => {
  const gl = openContext({ profile: 'compatibility' });
  const parameters = { ...filters(gl.NEAREST), COMPARE_MODE: gl.COMPARE_REF_TO_TEXTURE };
  makeTexture(gl, { size: [2, 1], format: gl.DEPTH_COMPONENT16 }, (x) => [x], parameters);
  const lookUp = 'shadow2D(t, vec3(gl_FragCoord.x / 16.0, 0.5, 0.5))';
  buildProgram(
    gl,
    '#version 120\nvoid main() { gl_Position = gl_Vertex; }',
    `#version 120\nuniform sampler2DShadow t; void main() { gl_FragColor = ${lookUp}; }`,
  );
  const modes = { LUMINANCE: 'ccc1', INTENSITY: 'cccc', ALPHA: '000c', RED: 'c001' };
  for (const [mode, pattern] of Object.entries(modes)) {
    gl.texParameteri(gl.TEXTURE_2D, gl.DEPTH_TEXTURE_MODE, gl[mode]);
    gl.rectf(-1, -1, 1, 1);
    for (const passed of [0, 1]) {
      expectPixel(
        gl,
        4 + 8 * passed,
        4,
        [...pattern].map((part) => 255 * (part === 'c' ? passed : Number(part))),
      );
    }
  }
});
