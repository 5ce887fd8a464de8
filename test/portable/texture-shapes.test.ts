// 1D, rectangle, cube map array and multisample array textures, and proxies.
import { describe, expect, test } from 'vitest';
import {
  buildCompute,
  buildProgram,
  drawFullScreen,
  expectGLError,
  expectPixel,
  FULL_SCREEN_VERTEX,
  openContext,
  target as device,
} from '../support/context';
import { bindNew, evaluate } from '../support/texture-reading';

/** Each texel holds its x, y, z and level. */
const numbered = (width: number, height: number, depth: number, level = 0) =>
  Float32Array.from(
    Array.from({ length: width * height * depth }, (_, i) => [
      i % width,
      Math.floor(i / width) % height,
      Math.floor(i / width / height),
      level,
    ]).flat(),
  );

function expectValues(gl, declarations: string, cases: [string, ...number[]][], stage?: string): void {
  const values = evaluate(
    gl,
    declarations,
    cases.map(([expression]) => expression),
    stage,
  );
  expect(cases.map(([expression], index) => [expression, ...values[index]])).toEqual(cases);
}

function readLevel(gl, target: number, texels: number, level = 0): number[] {
  const into = new Float32Array(4 * texels);
  gl.getTexImage(target, level, gl.RGBA, gl.FLOAT, into);
  return [...into];
}

function compareDepths(gl, target: number): void {
  gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.texParameteri(target, gl.TEXTURE_COMPARE_FUNC, gl.LESS);
}

/** The default framebuffer's red is 10 x + y. */
function drawRamp(gl): void {
  buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    'out vec4 c; void main() { c = vec4(dot(floor(gl_FragCoord.xy), vec2(10, 1)) / 255.0); }',
  );
  drawFullScreen(gl);
}

function readRed(gl, texture: number, count: number): number[] {
  const bytes = new Uint8Array(count);
  gl.pixelStorei(gl.PACK_ALIGNMENT, 1);
  gl.getTextureImage(texture, 0, gl.RED, gl.UNSIGNED_BYTE, bytes);
  return [...bytes];
}

describe('a 1D texture', () => {
  test('has every lookup, and ignores the wrap of T', () => {
    const gl = openContext();
    bindNew(gl, gl.TEXTURE_1D);
    for (let level = 0; level < 4; level++) {
      gl.texImage1D(
        gl.TEXTURE_1D,
        level,
        gl.RGBA16F,
        8 >> level,
        0,
        gl.RGBA,
        gl.FLOAT,
        numbered(8 >> level, 1, 1, level),
      );
    }
    gl.texParameteri(gl.TEXTURE_1D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST);
    gl.texParameteri(gl.TEXTURE_1D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_BORDER);
    expectValues(gl, 'uniform sampler1D t;', [
      ['texture(t, 0.25)', 1.5, 0, 0, 0],
      ['texture(t, 0.0).x', 3.5],
      ['texture(t, 0.5 + step / 4.0).xw', 1.5, 1],
      ['texture(t, 0.5 + step / 4.0, 1.0).xw', 0.5, 2],
      ['textureProj(t, vec2(1, 4)).x', 1.5],
      ['textureProjOffset(t, vec4(1, 9, 9, 4), 2).x', 3.5],
      ['textureLodOffset(t, 0.5, 1.0, -1).xw', 0.5, 1],
      ['textureGrad(t, 0.5, 0.0, 0.5).w', 2],
      ['textureProjGradOffset(t, vec2(1, 2), 0.25, 0.0, 1).xw', 2.5, 1],
      ['texelFetchOffset(t, 1, 1, 2)', 3, 0, 0, 1],
      ['textureSize(t, 1)', 4],
      ['textureQueryLevels(t)', 4],
      ['textureQueryLod(t, step / 2.0)', 2, 2],
    ]);
  });

  test('has storage, parts, mipmaps and copies, and can be drawn to', () => {
    const gl = openContext();
    drawRamp(gl);
    const bound = bindNew(gl, gl.TEXTURE_1D);
    gl.copyTexImage1D(gl.TEXTURE_1D, 0, gl.R8, 1, 2, 4, 0);
    gl.copyTexSubImage1D(gl.TEXTURE_1D, 0, 1, 5, 5, 1);
    gl.copyTextureSubImage1D(bound, 0, 2, 6, 6, 1);
    expect(readRed(gl, bound, 4)).toEqual([12, 55, 66, 42]);
    gl.texStorage1D(gl.TEXTURE_1D, 2, gl.RGBA32F, 4);
    gl.texSubImage1D(gl.TEXTURE_1D, 0, 0, 4, gl.RGBA, gl.FLOAT, numbered(4, 1, 1));
    gl.textureSubImage1D(bound, 0, 3, 1, gl.RED, gl.FLOAT, Float32Array.of(8));
    gl.generateMipmap(gl.TEXTURE_1D);
    expect(readLevel(gl, gl.TEXTURE_1D, 2, 1)).toEqual([0.5, 0, 0, 0, 5, 0, 0, 0.5]);
    expect(gl.getParameter(gl.TEXTURE_BINDING_1D)).toBe(bound);

    const [named] = gl.createTextures(gl.TEXTURE_1D, 1);
    gl.textureStorage1D(named, 1, gl.R8, 3);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.genFramebuffers(1)[0]);
    gl.framebufferTexture1D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_1D, named, 0);
    drawFullScreen(gl);
    expect(readRed(gl, named, 3)).toEqual([0, 10, 20]);
  });

  test('and a rectangle texture work in the fixed function, where the rectangle wins', () => {
    const gl = openContext({ profile: 'compatibility' });
    const texels = Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255);
    gl.texImage1D(gl.TEXTURE_1D, 0, gl.RGBA, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    gl.texParameteri(gl.TEXTURE_1D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texImage2D(gl.TEXTURE_RECTANGLE, 0, gl.RGBA, 2, 1, 0, gl.BGRA, gl.UNSIGNED_BYTE, texels);
    gl.texCoord2f(0.25, 0.5);
    gl.enable(gl.TEXTURE_1D);
    gl.rectf(-1, -1, 1, 1);
    expectPixel(gl, 8, 8, [255, 0, 0, 255]);
    gl.enable(gl.TEXTURE_RECTANGLE);
    gl.rectf(-1, -1, 1, 1);
    expectPixel(gl, 8, 8, [0, 0, 255, 255]);
  });
});

describe('a 1D array', () => {
  test('takes each row as a layer, at every level', () => {
    const gl = openContext();
    const target = gl.TEXTURE_1D_ARRAY;
    const texture = bindNew(gl, target);
    gl.texImage2D(target, 0, gl.RGBA16F, 4, 3, 0, gl.RGBA, gl.FLOAT, numbered(4, 3, 1));
    gl.generateMipmap(target);
    expect(
      [gl.TEXTURE_WIDTH, gl.TEXTURE_HEIGHT, gl.TEXTURE_DEPTH].map((name) => gl.getTexLevelParameter(target, 2, name)),
    ).toEqual([1, 3, 1]);
    expect(readLevel(gl, target, 12)).toEqual([...numbered(4, 3, 1)]);
    expectValues(gl, 'uniform sampler1DArray t;', [
      ['texture(t, vec2(0.5, 1.4)).xy', 1.5, 1],
      ['textureLod(t, vec2(0.25, 7), 1.0).xy', 0.5, 2],
      ['textureOffset(t, vec2(0.5, -3), 1).xy', 2.5, 0],
      ['texelFetch(t, ivec2(3, 2), 0).xy', 3, 2],
      ['textureSize(t, 1)', 2, 3],
      ['textureQueryLod(t, step / 2.0).y', 1],
    ]);
    gl.texSubImage2D(target, 0, 1, 1, 1, 2, gl.RED, gl.FLOAT, Float32Array.of(7, 9));
    const column = new Float32Array(3);
    gl.getTextureSubImage(texture, 0, 1, 0, 0, 1, 3, 1, gl.RED, gl.FLOAT, column);
    expect([...column]).toEqual([1, 7, 9]);
    expectGLError(gl, gl.INVALID_VALUE, () => gl.texSubImage2D(target, 0, 0, 2, 1, 2, gl.RED, gl.FLOAT, column));
  });

  test('is copied to row by row, and its layers are drawn to and copied', () => {
    const gl = openContext();
    drawRamp(gl);
    const target = gl.TEXTURE_1D_ARRAY;
    const texture = bindNew(gl, target);
    gl.texStorage2D(target, 1, gl.R8, 2, 4);
    gl.copyTexSubImage2D(target, 0, 0, 1, 3, 4, 2, 2);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.genFramebuffers(1)[0]);
    gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0, 3);
    drawFullScreen(gl);
    gl.copyImageSubData(texture, target, 0, 0, 0, 2, texture, target, 0, 0, 0, 0, 2, 1, 1);
    expect(readRed(gl, texture, 8)).toEqual([35, 45, 34, 44, 35, 45, 0, 10]);
  });

  test('compares depths at a chosen level', () => {
    const gl = openContext();
    const target = gl.TEXTURE_1D_ARRAY;
    bindNew(gl, target);
    gl.texStorage2D(target, 2, gl.DEPTH_COMPONENT32F, 2, 2);
    gl.texSubImage2D(target, 0, 0, 0, 2, 2, gl.DEPTH_COMPONENT, gl.FLOAT, Float32Array.of(0, 0, 0, 1));
    gl.texSubImage2D(target, 1, 0, 0, 1, 2, gl.DEPTH_COMPONENT, gl.FLOAT, Float32Array.of(1, 0));
    compareDepths(gl, target);
    expectValues(gl, 'uniform sampler1DArrayShadow t;', [
      ['texture(t, vec3(0.5, 1, 0.5))', 0.5],
      ['texture(t, vec3(0.5 + step / 2.0, 0, 0.5), 1.0)', 1],
      ['textureLod(t, vec3(0.5, 0, 0.5), 0.0)', 0],
      ['textureLod(t, vec3(0.5, 0, 0.5), 1.0)', 1],
    ]);
  });
});

describe('a rectangle texture', () => {
  test.each(['fragment', 'vertex'])('is sampled in texels, in a %s shader', (stage) => {
    const gl = openContext();
    bindNew(gl, gl.TEXTURE_RECTANGLE);
    gl.texImage2D(gl.TEXTURE_RECTANGLE, 0, gl.RGBA32F, 7, 5, 0, gl.RGBA, gl.FLOAT, numbered(7, 5, 1));
    expectValues(
      gl,
      'uniform sampler2DRect t;',
      [
        ['texture(t, vec2(3, 1.75)).xy', 2.5, 1.25],
        ['texture(t, vec2(-4, 90)).xy', 0, 4],
        ['textureProjOffset(t, vec3(6, 3, 2), ivec2(1, 2)).xy', 3.5, 3],
        ['textureGrad(t, vec2(3, 2), vec2(9, 0), vec2(0)).xy', 2.5, 1.5],
        ['texelFetchOffset(t, ivec2(5, 3), ivec2(1, -1)).xy', 6, 2],
        ['textureGather(t, vec2(3, 2))', 2, 3, 3, 2],
        ['textureGatherOffset(t, vec2(3, 2), ivec2(0, 1), 1)', 3, 3, 2, 2],
        ['textureSize(t)', 7, 5],
      ],
      stage,
    );
  });

  // llvmpipe scales the steps by the size, as for a 2D texture.
  test.runIf(device === 'software')('chooses between its filters by steps in texels', () => {
    const gl = openContext();
    bindNew(gl, gl.TEXTURE_RECTANGLE);
    gl.texImage2D(gl.TEXTURE_RECTANGLE, 0, gl.RGBA32F, 7, 5, 0, gl.RGBA, gl.FLOAT, numbered(7, 5, 1));
    gl.texParameteri(gl.TEXTURE_RECTANGLE, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    expectValues(gl, 'uniform sampler2DRect t;', [
      ['texture(t, vec2(3.25 + step / 2.0, 1)).x', 2.75],
      ['texture(t, vec2(3.25 + step * 2.0, 1)).x', 3],
    ]);
  });

  test('has one level, and does not repeat', () => {
    const gl = openContext();
    const target = gl.TEXTURE_RECTANGLE;
    const texture = bindNew(gl, target);
    expect(gl.getTexParameter(target, gl.TEXTURE_WRAP_S)).toBe(gl.CLAMP_TO_EDGE);
    expect(gl.getParameter(gl.MAX_RECTANGLE_TEXTURE_SIZE)).toBe(16384);
    expectGLError(gl, gl.INVALID_VALUE, () => gl.texImage2D(target, 0, gl.R8, 16385, 1, 0, gl.RED, gl.FLOAT, null));
    expectGLError(gl, gl.INVALID_VALUE, () => gl.texImage2D(target, 1, gl.R8, 2, 2, 0, gl.RED, gl.FLOAT, null));
    expectGLError(gl, gl.INVALID_ENUM, () => gl.texParameteri(target, gl.TEXTURE_WRAP_T, gl.REPEAT));
    expectGLError(gl, gl.INVALID_ENUM, () => gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR));
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.texParameteri(target, gl.TEXTURE_BASE_LEVEL, 1));
    expectGLError(gl, gl.INVALID_ENUM, () => gl.generateMipmap(target));
    gl.texStorage2D(target, 1, gl.R8, 2, 2);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.genFramebuffers(1)[0]);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, target, texture, 0);
    drawRamp(gl);
    expect(readRed(gl, texture, 4)).toEqual([0, 10, 1, 11]);
  });
});

describe('a cube map array', () => {
  test('finds the face in its own cube, across edges too', () => {
    const gl = openContext();
    const target = gl.TEXTURE_CUBE_MAP_ARRAY;
    bindNew(gl, target);
    gl.enable(gl.TEXTURE_CUBE_MAP_SEAMLESS);
    for (let level = 0; level < 3; level++) {
      const side = 4 >> level;
      gl.texImage3D(target, level, gl.RGBA16F, side, side, 18, 0, gl.RGBA, gl.FLOAT, numbered(side, side, 18, level));
    }
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST);
    expectValues(gl, 'uniform samplerCubeArray t;', [
      ['texture(t, vec4(0, -1, 0, 1.3))', 1.5, 1.5, 9, 0],
      ['texture(t, vec4(1, 0, 0, 50)).z', 12],
      ['texture(t, vec4(1, 0, 0, step * 9.0)).zw', 0, 0],
      ['texture(t, vec4(1, 0, 1, 2)).z', 14],
      ['textureLod(t, vec4(0, 0, -1, 1), 2.0).zw', 11, 2],
      ['textureGrad(t, vec4(0, 0, 1, 2), vec3(1, 0, 0), vec3(0)).zw', 16, 1],
      ['textureGather(t, vec4(-1, 0, 0, 1), 2)', 7, 7, 7, 7],
      ['textureSize(t, 1)', 2, 2, 3],
      ['textureQueryLod(t, vec3(step, 0, 1)).x', 1],
    ]);
    expectGLError(gl, gl.INVALID_VALUE, () => gl.texStorage3D(target, 1, gl.R8, 4, 4, 7));
    expectGLError(gl, gl.INVALID_VALUE, () => gl.texStorage3D(target, 1, gl.R8, 4, 2, 6));
  });

  test.each(['fragment', 'vertex'])('holds the shadows of point lights, for a %s shader', (stage) => {
    const gl = openContext();
    const texture = bindNew(gl, gl.TEXTURE_CUBE_MAP_ARRAY);
    gl.textureStorage3D(texture, 1, gl.DEPTH_COMPONENT24, 4, 4, 12);
    compareDepths(gl, gl.TEXTURE_CUBE_MAP_ARRAY);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.genFramebuffers(1)[0]);
    for (let face = 0; face < 12; face++) {
      gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, texture, 0, face);
      gl.clearBufferfv(gl.DEPTH, 0, [face / 12]);
    }
    expectValues(
      gl,
      'uniform samplerCubeArrayShadow t;',
      [
        ['texture(t, vec4(0, 1, 0, 1), 7.5 / 12.0)', 1],
        ['texture(t, vec4(0, 1, 0, 1), 8.5 / 12.0)', 0],
        ['textureGather(t, vec4(0, 1, 0, 0), 1.5 / 12.0)', 1, 1, 1, 1],
      ],
      stage,
    );
  });
});

test('a multisample array keeps the samples of each layer', () => {
  const gl = openContext();
  const target = gl.TEXTURE_2D_MULTISAMPLE_ARRAY;
  const texture = bindNew(gl, target);
  gl.texImage3DMultisample(target, 4, gl.RGBA8, 1, 1, 1, true);
  expect(gl.getTexLevelParameter(target, 0, gl.TEXTURE_SAMPLES)).toBe(4);
  gl.texStorage3DMultisample(target, 4, gl.RGBA32F, 4, 2, 3, true);
  gl.clearTexImage(texture, 0, gl.RED, gl.FLOAT, Float32Array.of(7));
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.genFramebuffers(1)[0]);
  gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0, 1);
  buildProgram(gl, FULL_SCREEN_VERTEX, 'out vec4 c; void main() { c = vec4(gl_SampleID); }');
  drawFullScreen(gl);
  expectValues(gl, 'uniform sampler2DMSArray t;', [
    ['texelFetch(t, ivec3(3, 1, 0), 3).x', 7],
    ['texelFetch(t, ivec3(3, 1, 1), 2).x', 2],
    ['texelFetch(t, ivec3(3, 1, 2), 0).x', 7],
    ['textureSize(t)', 4, 2, 3],
    ['textureSamples(t)', 4],
  ]);
});

test.each([
  ['1D', 'TEXTURE_1D', [4], '3', [4]],
  ['1DArray', 'TEXTURE_1D_ARRAY', [4, 3], 'ivec2(3, 2)', [4, 3]],
  ['2DRect', 'TEXTURE_RECTANGLE', [4, 3], 'ivec2(3, 2)', [4, 3]],
  ['CubeArray', 'TEXTURE_CUBE_MAP_ARRAY', [4, 4, 12], 'ivec3(3, 2, 11)', [4, 4, 2]],
  ['2DMS', 'TEXTURE_2D_MULTISAMPLE', [4, 3], 'ivec2(3, 2), 1', [4, 3]],
  ['2DMSArray', 'TEXTURE_2D_MULTISAMPLE_ARRAY', [4, 3, 2], 'ivec3(3, 2, 1), 1', [4, 3, 2]],
])('an image%s is stored to, added to and loaded', (suffix, target, size, position, sizeInShader) => {
  const gl = openContext();
  const [texture] = gl.createTextures(gl[target], 1);
  const multisampled = suffix.includes('MS');
  if (multisampled) gl[`textureStorage${size.length}DMultisample`](texture, 4, gl.R32UI, ...size, true);
  else gl[`textureStorage${size.length}D`](texture, 1, gl.R32UI, ...size);
  gl.bindImageTexture(0, texture, 0, true, 0, gl.READ_WRITE, gl.R32UI);
  const declaration = `layout(r32ui) uniform uimage${suffix} i;`;
  const other = position.replace(/\d(\)?)$/, '0$1');
  const program = buildCompute(
    gl,
    `layout(local_size_x = 1) in; ${declaration}
    void main() { imageStore(i, ${position}, uvec4(5)); imageStore(i, ${other}, uvec4(2)); imageAtomicAdd(i, ${position}, 4u); }`,
  );
  expect(gl.getActiveUniform(program, 0).type).toBe(
    gl[target.replace('TEXTURE', 'UNSIGNED_INT_IMAGE').replace('RECTANGLE', '2D_RECT')],
  );
  gl.dispatchCompute(1, 1, 1);
  gl.memoryBarrier(gl.ALL_BARRIER_BITS);
  expectValues(gl, declaration, [
    [`imageLoad(i, ${position}).x`, 9],
    [`imageLoad(i, ${other}).x`, 2],
    ['imageSize(i)', ...sizeInShader],
  ]);
  if (!multisampled) return;
  expect(gl.getParameter(gl.MAX_IMAGE_SAMPLES)).toBeGreaterThanOrEqual(4);
  expectValues(gl, declaration, [['imageSamples(i)', 4]]);
  gl.bindTextureUnit(0, texture);
  expectValues(gl, `uniform usampler${suffix} t;`, [[`texelFetch(t, ${position}).x`, 9]]);
});

test('a proxy says whether an image fits, with no error', () => {
  const gl = openContext();
  const widthAt = (level: number) => gl.getTexLevelParameter(gl.PROXY_TEXTURE_2D, level, gl.TEXTURE_WIDTH);
  gl.texImage2D(gl.PROXY_TEXTURE_2D, 0, gl.RGBA8, 512, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  expect(widthAt(0)).toBe(512);
  gl.texImage2D(gl.PROXY_TEXTURE_2D, 0, gl.RGBA8, 2 ** 17, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  expect(widthAt(0)).toBe(0);
  gl.texStorage2D(gl.PROXY_TEXTURE_2D, 2, gl.RGBA8, 64, 64);
  expect([0, 1, 2].map(widthAt)).toEqual([64, 32, 0]);
  expect(gl.getTexLevelParameter(gl.TEXTURE_2D, 0, gl.TEXTURE_WIDTH)).toBe(0);
});
