import { expect, test } from 'vitest';
import { expectGLError, openContext } from '../support/context';
import { evaluate } from '../support/texture-reading';

/** Twelve layers of 4×4 and of 2×2, whose red is the layer and whose green is the level. */
function layeredTexture(gl): number {
  const [texture] = gl.createTextures(gl.TEXTURE_2D_ARRAY, 1);
  gl.textureStorage3D(texture, 2, gl.RGBA8UI, 4, 4, 12);
  for (const level of [0, 1]) {
    const side = 4 >> level;
    for (let layer = 0; layer < 12; layer++) {
      gl.clearTexSubImage(
        texture,
        level,
        0,
        0,
        layer,
        side,
        side,
        1,
        gl.RGBA_INTEGER,
        gl.UNSIGNED_BYTE,
        Uint8Array.of(layer, level, 0, 0),
      );
    }
  }
  return texture;
}

function viewOf(gl, target: number, original: number, format: number, ...range: number[]): number {
  const [view] = gl.genTextures(1);
  gl.textureView(view, target, original, format, ...range);
  gl.textureParameteri(view, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.textureParameteri(view, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  gl.bindTextureUnit(0, view);
  return view;
}

test('a view shows some levels and layers in another kind and format, and outlives its original', () => {
  const gl = openContext();
  const original = layeredTexture(gl);
  const cube = viewOf(gl, gl.TEXTURE_CUBE_MAP, original, gl.R32UI, 1, 9, 3, 6);
  gl.deleteTextures([original]);
  expect(evaluate(gl, 'uniform usamplerCube t;', ['texture(t, vec3(0, 1, 0)).x', 'textureSize(t, 0)'])).toEqual([
    [256 + 5],
    [2, 2],
  ]);

  const face = viewOf(gl, gl.TEXTURE_2D, cube, gl.RGBA8, 0, 1, 4, 1);
  gl.deleteTextures([cube]);
  expect(evaluate(gl, 'uniform sampler2D t;', ['255.0 * texture(t, vec2(0.5))'])).toEqual([[7, 1, 0, 0]]);
  const names = ['VIEW_MIN_LEVEL', 'VIEW_NUM_LEVELS', 'VIEW_MIN_LAYER', 'VIEW_NUM_LAYERS', 'IMMUTABLE_LEVELS'];
  expect(names.map((name) => gl.getTextureParameter(face, gl[`TEXTURE_${name}`]))).toEqual([1, 1, 7, 1, 2]);
});

test('what is drawn or uploaded to a view is in the original, and the other way round', () => {
  const gl = openContext();
  const original = layeredTexture(gl);
  const view = viewOf(gl, gl.TEXTURE_2D_ARRAY, original, gl.RGBA8, 0, 2, 9, 99);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.genFramebuffers(1)[0]);
  gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, view, 1, 1);
  gl.clearBufferfv(gl.COLOR, 0, [1, 0, 0, 0]);
  gl.textureSubImage3D(view, 1, 1, 1, 2, 1, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(77, 0, 0, 0));
  const reds = new Uint32Array(4);
  gl.getTextureSubImage(original, 1, 1, 1, 8, 1, 1, 4, gl.RED_INTEGER, gl.UNSIGNED_INT, reds);
  expect([...reds]).toEqual([8, 9, 255, 77]);
  gl.textureSubImage3D(original, 0, 0, 0, 9, 1, 1, 1, gl.RED_INTEGER, gl.UNSIGNED_INT, Uint32Array.of(51));
  expect(evaluate(gl, 'uniform sampler2DArray t;', ['texelFetch(t, ivec3(0), 0).x', 'textureSize(t, 1)'])).toEqual([
    [0.2],
    [2, 2, 3],
  ]);
});

test('an sRGB view decodes what its original does not', () => {
  const gl = openContext();
  const [original] = gl.createTextures(gl.TEXTURE_1D, 1);
  gl.textureStorage1D(original, 1, gl.RGB8, 1);
  gl.textureSubImage1D(original, 0, 0, 1, gl.RGB, gl.UNSIGNED_BYTE, Uint8Array.of(188, 0, 255));
  viewOf(gl, gl.TEXTURE_1D_ARRAY, original, gl.SRGB8, 0, 1, 0, 1);
  expect(evaluate(gl, 'uniform sampler1DArray t;', ['texture(t, vec2(0))'])).toEqual([[0.5, 0, 1, 1]]);
});

test('depth and stencil are read at once through a view', () => {
  const gl = openContext();
  const [original] = gl.createTextures(gl.TEXTURE_2D, 1);
  gl.textureStorage2D(original, 1, gl.DEPTH24_STENCIL8, 1, 1);
  gl.textureSubImage2D(original, 0, 0, 0, 1, 1, gl.DEPTH_STENCIL, gl.UNSIGNED_INT_24_8, Uint32Array.of(0x4000002a));
  const stencil = viewOf(gl, gl.TEXTURE_2D, original, gl.DEPTH24_STENCIL8, 0, 1, 0, 1);
  gl.textureParameteri(stencil, gl.DEPTH_STENCIL_TEXTURE_MODE, gl.STENCIL_INDEX);
  gl.bindTextureUnit(1, original);
  const declarations = 'uniform usampler2D s; layout(binding = 1) uniform sampler2D d;';
  expect(evaluate(gl, declarations, ['texture(s, vec2(0)).x', 'texture(d, vec2(0)).x'])).toEqual([[42], [0.25]]);
});

test('a view needs a fresh name, immutable storage, and a like kind and format', () => {
  const gl = openContext();
  const original = layeredTexture(gl);
  const [name] = gl.genTextures(1);
  const [mutable] = gl.createTextures(gl.TEXTURE_2D, 1);
  const refuses = (code: number, ...args: number[]) => expectGLError(gl, code, () => gl.textureView(...args));
  refuses(gl.INVALID_VALUE, 0, gl.TEXTURE_2D, original, gl.RGBA8, 0, 1, 0, 1);
  refuses(gl.INVALID_OPERATION, mutable, gl.TEXTURE_2D, original, gl.RGBA8, 0, 1, 0, 1);
  refuses(gl.INVALID_OPERATION, name, gl.TEXTURE_2D, mutable, gl.RGBA8, 0, 1, 0, 1);
  refuses(gl.INVALID_OPERATION, name, gl.TEXTURE_3D, original, gl.RGBA8, 0, 1, 0, 1);
  refuses(gl.INVALID_OPERATION, name, gl.TEXTURE_2D, original, gl.RGB8, 0, 1, 0, 1);
  refuses(gl.INVALID_VALUE, name, gl.TEXTURE_2D, original, gl.RGBA8, 2, 1, 0, 1);
  refuses(gl.INVALID_VALUE, name, gl.TEXTURE_2D, original, gl.RGBA8, 0, 1, 12, 1);
  refuses(gl.INVALID_VALUE, name, gl.TEXTURE_2D, original, gl.RGBA8, 0, 1, 0, 2);
  refuses(gl.INVALID_VALUE, name, gl.TEXTURE_CUBE_MAP, original, gl.RGBA8, 0, 1, 7, 6);
  expect(gl.isTexture(name)).toBe(false);
});
