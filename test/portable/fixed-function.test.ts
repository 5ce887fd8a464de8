import { describe, expect, test } from 'vitest';
import { buildProgram, expectGLError, expectPixel, openContext } from '../support/context';
import { EMPTY, sketch } from '../support/drawing';

function setUp() {
  const gl = openContext({ profile: 'compatibility', width: 4, height: 1 });
  /** Covers the picture, and checks its colour, given from 0 to 1. */
  function expectColour(colour: number[]) {
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.rectf(-1, -1, 1, 1);
    expectPixel(
      gl,
      1,
      0,
      colour.map((value) => Math.round(255 * value)),
      2,
    );
  }
  return { gl, expectColour };
}

function bindTexel(gl, format: number, bytes: number[]) {
  gl.bindTexture(gl.TEXTURE_2D, gl.genTextures(1)[0]);
  gl.texImage2D(gl.TEXTURE_2D, 0, format, 1, 1, 0, format, gl.UNSIGNED_BYTE, Uint8Array.from(bytes));
}

test('matrix stacks multiply on the right, and are bounded', () => {
  const { gl } = setUp();
  gl.translatef(1, 2, 3);
  gl.pushMatrix();
  gl.rotatef(90, 0, 0, 2);
  gl.scalef(2, 3, 4);
  expect(gl.getParameter(gl.MODELVIEW_MATRIX).map((value) => Math.round(value) + 0)).toEqual([
    0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 1, 2, 3, 1,
  ]);
  gl.popMatrix();
  expect(gl.getParameter(gl.TRANSPOSE_MODELVIEW_MATRIX).slice(0, 4)).toEqual([1, 0, 0, 1]);
  expectGLError(gl, gl.STACK_UNDERFLOW, () => gl.popMatrix());
  for (let depth = 1; depth < gl.getParameter(gl.MAX_MODELVIEW_STACK_DEPTH); depth++) gl.pushMatrix();
  expectGLError(gl, gl.STACK_OVERFLOW, () => gl.pushMatrix());
  expectGLError(gl, gl.INVALID_VALUE, () => gl.frustum(-1, 1, -1, 1, 0, 1));
});

describe('lighting', () => {
  test('the default light on the default material', () => {
    const { gl, expectColour } = setUp();
    gl.enable(gl.LIGHTING);
    expectColour([0.04, 0.04, 0.04, 1]);
    gl.enable(gl.LIGHT0);
    expectColour([0.84, 0.84, 0.84, 1]);
    gl.normal3f(0, 0.8, 0.6);
    expectColour([0.52, 0.52, 0.52, 1]);
  });

  test("a light's position is taken through the matrix of its time", () => {
    const { gl } = setUp();
    gl.translatef(1, 2, 3);
    gl.lightfv(gl.LIGHT3, gl.POSITION, [1, 0, 0, 1]);
    gl.loadIdentity();
    expect(gl.getLight(gl.LIGHT3, gl.POSITION)).toEqual([2, 2, 3, 1]);
    expectGLError(gl, gl.INVALID_VALUE, () => gl.lightf(gl.LIGHT0, gl.SPOT_CUTOFF, 91));
    expectGLError(gl, gl.INVALID_ENUM, () => gl.lightf(gl.LIGHT0 + 8, gl.SPOT_CUTOFF, 9));
  });

  test('the material follows the colour, and keeps the last one', () => {
    const { gl, expectColour } = setUp();
    for (const cap of [gl.LIGHTING, gl.LIGHT0, gl.COLOR_MATERIAL]) gl.enable(cap);
    gl.color4f(0.5, 0.25, 0, 0.5);
    expectColour([0.6, 0.3, 0, 0.5]);
    gl.disable(gl.COLOR_MATERIAL);
    gl.color3f(0, 0, 1);
    expectColour([0.6, 0.3, 0, 0.5]);
    expect(gl.getMaterial(gl.BACK, gl.DIFFUSE)).toEqual([0.5, 0.25, 0, 0.5]);
  });

  test('back faces take the back material only when both sides are lit', () => {
    const { gl, expectColour } = setUp();
    gl.enable(gl.LIGHTING);
    gl.materialfv(gl.BACK, gl.EMISSION, [0.5, 0, 0, 1]);
    gl.frontFace(gl.CW);
    expectColour([0.04, 0.04, 0.04, 1]);
    gl.lightModeli(gl.LIGHT_MODEL_TWO_SIDE, 1);
    expectColour([0.54, 0.04, 0.04, 1]);
  });
});

describe('textures', () => {
  // The colour is (0.5, 0.5, 1, 0.5), the texel (1, 0.4, 0, 0.8), and the constant (0, 1, 0, 0).
  test.each([
    ['MODULATE', [0.5, 0.2, 0, 0.4]],
    ['REPLACE', [1, 0.4, 0, 0.8]],
    ['DECAL', [0.9, 0.42, 0.2, 0.5]],
    ['BLEND', [0, 0.7, 1, 0.4]],
    ['ADD', [1, 0.9, 1, 0.4]],
  ])('%s', (mode, expected) => {
    const { gl, expectColour } = setUp();
    bindTexel(gl, gl.RGBA, [255, 102, 0, 204]);
    gl.enable(gl.TEXTURE_2D);
    gl.texEnvi(gl.TEXTURE_ENV, gl.TEXTURE_ENV_MODE, gl[mode]);
    gl.texEnvfv(gl.TEXTURE_ENV, gl.TEXTURE_ENV_COLOR, [0, 1, 0, 0]);
    gl.color4f(0.5, 0.5, 1, 0.5);
    expectColour(expected);
  });

  test('a texture replaces only what its format has, and an incomplete one nothing', () => {
    const { gl, expectColour } = setUp();
    gl.enable(gl.TEXTURE_2D);
    gl.texEnvi(gl.TEXTURE_ENV, gl.TEXTURE_ENV_MODE, gl.REPLACE);
    gl.color4f(1, 0, 1, 0.6);
    expectColour([1, 0, 1, 0.6]);
    bindTexel(gl, gl.ALPHA, [51]);
    expectColour([1, 0, 1, 0.2]);
    bindTexel(gl, gl.LUMINANCE, [51]);
    expectColour([0.2, 0.2, 0.2, 0.6]);
  });
});

test.each([
  ['LINEAR', 0.5],
  ['EXP', Math.exp(-0.5)],
  ['EXP2', Math.exp(-0.25)],
])('%s fog', (mode, clear) => {
  const { gl, expectColour } = setUp();
  gl.enable(gl.FOG);
  gl.fogi(gl.FOG_MODE, gl[mode]);
  gl.fogfv(gl.FOG_COLOR, [1, 0, 0, 0]);
  gl.translatef(0, 0, -0.5);
  expectColour([1, clear, clear, 1]);
});

describe.each([
  ['fixed function', null, null],
  [
    'a vertex shader alone',
    'void main() { gl_Position = ftransform(); gl_ClipVertex = gl_ModelViewMatrix * gl_Vertex; gl_FrontColor = gl_Color; }',
    null,
  ],
  ['a fragment shader alone', null, 'void main() { gl_FragColor = gl_Color; }'],
])('with %s', (_, vertex, fragment) => {
  function withStages() {
    const made = setUp();
    if (vertex ?? fragment)
      buildProgram(made.gl, vertex && `#version 110\n${vertex}`, fragment && `#version 120\n${fragment}`);
    return made;
  }

  test('the alpha test', () => {
    const { gl, expectColour } = withStages();
    gl.enable(gl.ALPHA_TEST);
    gl.color4f(1, 1, 1, 0.4);
    gl.alphaFunc(gl.GREATER, 0.5);
    expectColour(EMPTY);
    gl.alphaFunc(gl.GREATER, 0.3);
    expectColour([1, 1, 1, 0.4]);
  });

  test('a clip plane stays where the matrix of its time put it', () => {
    const { gl } = withStages();
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.translatef(0.5, 0, 0);
    gl.clipPlane(gl.CLIP_PLANE2, [-1, 0, 0, 0]);
    gl.loadIdentity();
    gl.enable(gl.CLIP_PLANE2);
    gl.rectf(-1, -1, 1, 1);
    expect(sketch(gl, 4, 1)).toEqual(['###.']);
  });
});

test('built-in uniforms follow the state of whichever context draws', () => {
  const { gl, expectColour } = setUp();
  const program = buildProgram(
    gl,
    '#version 120\nvoid main() { gl_Position = gl_Vertex; }',
    `#version 120
    void main() {
      gl_FragColor = vec4(gl_FrontLightProduct[1].diffuse.r, gl_Fog.scale, -gl_TextureMatrixInverseTranspose[0][0].w, gl_NormalMatrix[1][1]);
    }`,
  );
  gl.lightfv(gl.LIGHT1, gl.DIFFUSE, [0.5, 0, 0, 0]);
  gl.fogf(gl.FOG_END, 4);
  gl.scalef(1, 5, 1);
  gl.matrixMode(gl.TEXTURE);
  gl.translatef(0.6, 0, 0);
  expectColour([0.4, 0.25, 0.6, 0.2]);
  const other = openContext({ profile: 'compatibility', share: gl });
  other.useProgram(program);
  other.rectf(-1, -1, 1, 1);
  expectPixel(other, 0, 0, [0, 255, 0, 255]);
  expectColour([0.4, 0.25, 0.6, 0.2]);
});

test('popAttrib brings back the groups that were pushed, and no others', () => {
  const { gl, expectColour } = setUp();
  bindTexel(gl, gl.LUMINANCE, [102]);
  gl.enable(gl.TEXTURE_2D);
  gl.color3f(1, 0.5, 0);
  expectColour([0.4, 0.2, 0, 1]);
  gl.pushAttrib(gl.ALL_ATTRIB_BITS);
  gl.color3f(0, 0, 1);
  bindTexel(gl, gl.LUMINANCE, [255]);
  gl.texEnvi(gl.TEXTURE_ENV, gl.TEXTURE_ENV_MODE, gl.ADD);
  for (const cap of [gl.LIGHTING, gl.BLEND, gl.FOG]) gl.enable(cap);
  gl.blendFunc(gl.ZERO, gl.ONE);
  gl.viewport(3, 0, 1, 1);
  gl.rectf(-1, -1, 1, 1);
  gl.popAttrib();
  expectColour([0.4, 0.2, 0, 1]);

  gl.pushAttrib(gl.ENABLE_BIT);
  gl.disable(gl.TEXTURE_2D);
  gl.color3f(0, 1, 0);
  gl.popAttrib();
  expectColour([0, 0.4, 0, 1]);
  expectGLError(gl, gl.STACK_UNDERFLOW, () => gl.popAttrib());
});
