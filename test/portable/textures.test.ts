import { describe, expect, test } from 'vitest';
import { buildCompute, expectGLError, expectPixel, makeBuffer, openContext } from '../support/context';
import {
  bindNewTexture,
  BLACK,
  BLUE,
  clearTo,
  counting,
  drawSampled,
  GREEN,
  RED,
  solid,
  storedTexture,
  texels,
} from '../support/images';

function level(gl, index: number, size: number, colour: number[], target: number = gl.TEXTURE_2D): void {
  gl.texImage2D(target, index, gl.RGBA8, size, size, 0, gl.RGBA, gl.UNSIGNED_BYTE, solid(colour, size * size));
}

function expectLevel(gl, lod: number, colour: number[]): void {
  drawSampled(gl, 'sampler2D', `textureLod(t, uv, ${lod}.0)`);
  expectPixel(gl, 3, 3, colour);
}

describe('completeness', () => {
  test('levels may come in any order and size, and are sampled once they form a chain', () => {
    const gl = openContext();
    bindNewTexture(gl);
    level(gl, 2, 1, BLUE);
    level(gl, 1, 8, GREEN);
    level(gl, 0, 4, RED);
    expectLevel(gl, 0, BLACK);
    level(gl, 1, 2, GREEN);
    for (const [lod, colour] of [RED, GREEN, BLUE].entries()) expectLevel(gl, lod, colour);
    level(gl, 1, 2, RED);
    expectLevel(gl, 1, RED);
  });

  test('the base and maximum levels choose part of the chain', () => {
    const gl = openContext();
    bindNewTexture(gl);
    level(gl, 1, 4, GREEN);
    level(gl, 2, 2, BLUE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, 1);
    expectLevel(gl, 0, BLACK);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 2);
    expectLevel(gl, 0, GREEN);
    expectLevel(gl, 5, BLUE);
  });

  test("a sampler object overrides the texture's filter until it is deleted", () => {
    const gl = openContext();
    bindNewTexture(gl);
    level(gl, 0, 4, RED);
    const [sampler] = gl.genSamplers(1);
    gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.bindSamplers(0, [sampler]);
    expectLevel(gl, 0, RED);
    gl.deleteSamplers([sampler]);
    expectLevel(gl, 0, BLACK);
  });

  test('a cube map needs all six faces', () => {
    const gl = openContext();
    bindNewTexture(gl, gl.TEXTURE_CUBE_MAP);
    for (let face = 0; face < 6; face++) {
      drawSampled(gl, 'samplerCube', 'texture(t, vec3(0, -1, 0))');
      expectPixel(gl, 0, 0, BLACK);
      level(gl, 0, 1, face === 3 ? GREEN : RED, gl.TEXTURE_CUBE_MAP_POSITIVE_X + face);
    }
    drawSampled(gl, 'samplerCube', 'texture(t, vec3(0, -1, 0))');
    expectPixel(gl, 0, 0, GREEN);
  });
});

describe('contents', () => {
  test.each([
    ['TEXTURE_3D', 'sampler3D'],
    ['TEXTURE_2D_ARRAY', 'sampler2DArray'],
  ])('%s takes a sub-image in one slice', (name, type) => {
    const gl = openContext();
    bindNewTexture(gl, gl[name]);
    gl.texStorage3D(gl[name], 1, gl.RGBA8, 2, 2, 3);
    gl.texSubImage3D(gl[name], 0, 1, 0, 2, 1, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, solid(GREEN, 1));
    drawSampled(gl, type, 'texelFetch(t, ivec3(1, 0, 2), 0)');
    expectPixel(gl, 0, 0, GREEN);
  });

  test('generateMipmap defines the smaller levels', () => {
    const gl = openContext();
    const texture = bindNewTexture(gl);
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.RGBA,
      2,
      1,
      0,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      Uint8Array.of(0, 40, 0, 0, 100, 60, 0, 200),
    );
    gl.generateMipmap(gl.TEXTURE_2D);
    expect(texels(gl, texture, 1, 1)).toEqual([50, 50, 0, 100]);
    expect(gl.getTexLevelParameter(gl.TEXTURE_2D, 1, gl.TEXTURE_WIDTH)).toBe(1);
  });

  test('a swizzle reorders what is sampled', () => {
    const gl = openContext();
    bindNewTexture(gl);
    level(gl, 0, 1, [10, 20, 30, 40]);
    gl.texParameteriv(gl.TEXTURE_2D, gl.TEXTURE_SWIZZLE_RGBA, [gl.ALPHA, gl.ZERO, gl.RED, gl.ONE]);
    expectLevel(gl, 0, [40, 0, 10, 255]);
  });

  test.each([
    ['LUMINANCE', [10, 10, 10, 255]],
    ['LUMINANCE_ALPHA', [10, 10, 10, 40]],
    ['ALPHA', [0, 0, 0, 40]],
    ['INTENSITY', [10, 10, 10, 10]],
  ])('the compatibility profile has %s', (name, colour) => {
    const gl = openContext({ profile: 'compatibility' });
    gl.bindTexture(gl.TEXTURE_2D, 77);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl[name], 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(10, 20, 30, 40));
    expectLevel(gl, 0, colour);
  });

  test('clearTexSubImage and copyImageSubData touch only their boxes', () => {
    const gl = openContext();
    const [from, to] = [storedTexture(gl, gl.RGBA8, 2, 40), storedTexture(gl, gl.RGBA8, 2, 1)];
    gl.clearTexImage(from, 0, gl.RGBA, gl.UNSIGNED_BYTE, solid(RED, 1));
    gl.clearTexImage(to, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    gl.clearTexSubImage(from, 0, 1, 1, 0, 1, 39, 1, gl.RGBA, gl.FLOAT, Float32Array.of(0, 1, 0, 1));
    expect(texels(gl, from, 0, 80).slice(0, 16)).toEqual([...RED, ...RED, ...RED, ...GREEN]);
    gl.copyImageSubData(from, gl.TEXTURE_2D, 0, 1, 39, 0, to, gl.TEXTURE_2D, 0, 0, 0, 0, 1, 1, 1);
    expect(texels(gl, to, 0, 2)).toEqual([...GREEN, 0, 0, 0, 0]);
  });

  test('copies take the read framebuffer', () => {
    const gl = openContext();
    const texture = bindNewTexture(gl);
    clearTo(gl, 1, 0, 0, 1);
    gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGB, 0, 0, 2, 1, 0);
    clearTo(gl, 0, 0, 1, 0);
    gl.copyTextureSubImage2D(texture, 0, 1, 0, 5, 5, 1, 1);
    expect(texels(gl, texture, 0, 2)).toEqual([...RED, ...BLUE]);
  });

  test("named calls count a cube map's faces with z", () => {
    const gl = openContext();
    const [cube] = gl.createTextures(gl.TEXTURE_CUBE_MAP, 1);
    gl.textureStorage2D(cube, 1, gl.RGBA8, 1, 1);
    gl.textureSubImage3D(cube, 0, 0, 0, 0, 1, 1, 6, gl.RGBA, gl.UNSIGNED_BYTE, counting(24));
    const two = new Uint8Array(8);
    gl.getTextureSubImage(cube, 0, 0, 0, 4, 1, 1, 2, gl.RGBA, gl.UNSIGNED_BYTE, two);
    expect([...two]).toEqual([16, 17, 18, 19, 20, 21, 22, 23]);
  });

  test('an image unit stores into one level', () => {
    const gl = openContext();
    const texture = storedTexture(gl, gl.RGBA8, 2, 2, 2);
    buildCompute(
      gl,
      'layout(local_size_x = 1) in; layout(rgba8, binding = 2) writeonly uniform image2D i; void main() { imageStore(i, ivec2(0), vec4(0, 1, 0, 1)); }',
    );
    gl.bindImageTexture(2, texture, 1, false, 0, gl.WRITE_ONLY, gl.RGBA8);
    gl.dispatchCompute(1, 1, 1);
    gl.memoryBarrier(gl.ALL_BARRIER_BITS);
    expect(texels(gl, texture, 1, 1)).toEqual(GREEN);
    expect(gl.getIndexedParameter(gl.IMAGE_BINDING_LEVEL, 2)).toBe(1);
  });

  test('TEXTURE_BUFFER shows a range of a buffer, with its later writes, and outlives its name', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.TEXTURE_BUFFER, counting(256));
    const offset = gl.getParameter(gl.TEXTURE_BUFFER_OFFSET_ALIGNMENT);
    bindNewTexture(gl, gl.TEXTURE_BUFFER);
    gl.texBufferRange(gl.TEXTURE_BUFFER, gl.RGBA8, buffer, offset, 8);
    drawSampled(gl, 'samplerBuffer', 'texelFetch(t, textureSize(t) - 1)');
    expectPixel(gl, 0, 0, [offset + 4, offset + 5, offset + 6, offset + 7], 0);
    gl.bufferSubData(gl.TEXTURE_BUFFER, offset + 4, solid(GREEN, 1));
    gl.deleteBuffers([buffer]);
    drawSampled(gl, 'samplerBuffer', 'texelFetch(t, 1)');
    expectPixel(gl, 0, 0, GREEN);
  });

  test('a deleted texture lives on while another context has it bound', () => {
    const gl = openContext();
    const other = openContext({ share: gl });
    const texture = bindNewTexture(gl);
    level(gl, 0, 1, GREEN);
    gl.finish();
    other.bindTextures(0, [texture]);
    gl.deleteTextures([texture]);
    expect(gl.getParameter(gl.TEXTURE_BINDING_2D)).toBe(0);
    expectLevel(other, 0, GREEN);
  });
});

test('each mistake has its error', () => {
  const gl = openContext();
  const [unbound] = gl.genTextures(1);
  const frozen = storedTexture(gl, gl.RGBA8, 4, 4);
  const mutable = bindNewTexture(gl);
  level(gl, 0, 2, RED);
  const { TEXTURE_2D, RGBA, RGBA8, UNSIGNED_BYTE } = gl;
  const bytes = new Uint8Array(256);
  const mistakes: [number, () => unknown][] = [
    [gl.INVALID_OPERATION, () => gl.bindTexture(gl.TEXTURE_3D, mutable)],
    [gl.INVALID_OPERATION, () => gl.bindTexture(TEXTURE_2D, 999)],
    [gl.INVALID_OPERATION, () => gl.textureParameteri(unbound, gl.TEXTURE_MAX_LEVEL, 1)],
    [gl.INVALID_OPERATION, () => gl.textureStorage2D(frozen, 1, RGBA8, 4, 4)],
    [gl.INVALID_OPERATION, () => gl.texStorage2D(TEXTURE_2D, 4, RGBA8, 4, 4)],
    [gl.INVALID_ENUM, () => gl.texStorage2D(TEXTURE_2D, 1, RGBA, 4, 4)],
    [gl.INVALID_VALUE, () => gl.texImage2D(TEXTURE_2D, -1, RGBA8, 1, 1, 0, RGBA, UNSIGNED_BYTE, null)],
    [
      gl.INVALID_VALUE,
      () => gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X, 0, RGBA8, 1, 2, 0, RGBA, UNSIGNED_BYTE, null),
    ],
    [gl.INVALID_ENUM, () => gl.texImage2D(gl.TEXTURE_CUBE_MAP, 0, RGBA8, 1, 1, 0, RGBA, UNSIGNED_BYTE, null)],
    [gl.INVALID_OPERATION, () => gl.texImage2D(TEXTURE_2D, 0, gl.RGBA8UI, 1, 1, 0, RGBA, UNSIGNED_BYTE, null)],
    [gl.INVALID_OPERATION, () => gl.texImage2D(TEXTURE_2D, 0, RGBA8, 1, 1, 0, RGBA, gl.UNSIGNED_SHORT_5_6_5, null)],
    [gl.INVALID_VALUE, () => gl.texSubImage2D(TEXTURE_2D, 0, 1, 0, 2, 1, RGBA, UNSIGNED_BYTE, bytes)],
    [gl.INVALID_OPERATION, () => gl.texSubImage2D(TEXTURE_2D, 1, 0, 0, 1, 1, RGBA, UNSIGNED_BYTE, bytes)],
    [gl.INVALID_ENUM, () => gl.texParameteri(TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR_MIPMAP_LINEAR)],
    [gl.INVALID_VALUE, () => gl.texParameteri(TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, -1)],
    [gl.INVALID_OPERATION, () => gl.bindTextures(1, [999, frozen])],
  ];
  for (const [code, mistake] of mistakes) expectGLError(gl, code, mistake);
  expect(texels(gl, mutable, 0, 4)).toEqual([...solid(RED, 4)]);
  gl.activeTexture(gl.TEXTURE2);
  expect(gl.getParameter(gl.TEXTURE_BINDING_2D)).toBe(frozen);
});
