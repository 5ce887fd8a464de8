import { expect, test } from 'vitest';
import { expectGLError, openContext } from '../support/context';

const valuesOf = (gl, values) => values.map((value) => (typeof value === 'string' ? gl[value] : value));

test('the initial state', () => {
  const gl = openContext({ width: 7, height: 5 });
  const initial = {
    VIEWPORT: [0, 0, 7, 5],
    DEPTH_RANGE: [0, 1],
    DEPTH_FUNC: gl.LESS,
    DEPTH_WRITEMASK: true,
    DEPTH_TEST: false,
    BLEND: false,
    DITHER: true,
    MULTISAMPLE: true,
    BLEND_SRC_RGB: gl.ONE,
    BLEND_DST_ALPHA: gl.ZERO,
    COLOR_WRITEMASK: [true, true, true, true],
    CULL_FACE_MODE: gl.BACK,
    FRONT_FACE: gl.CCW,
    STENCIL_BACK_FUNC: gl.ALWAYS,
    PROVOKING_VERTEX: gl.LAST_VERTEX_CONVENTION,
    LOGIC_OP_MODE: gl.COPY,
    MAJOR_VERSION: 4,
    MINOR_VERSION: 6,
  };
  for (const [name, value] of Object.entries(initial)) expect(gl.getParameter(gl[name]), name).toEqual(value);
});

test.each([
  ['viewport', [-1, 2, 3, 4], { VIEWPORT: [-1, 2, 3, 4] }],
  ['scissor', [-1, 2, 3, 4], { SCISSOR_BOX: [-1, 2, 3, 4] }],
  ['depthRange', [2, 0.25], { DEPTH_RANGE: [1, 0.25] }],
  ['depthFunc', ['GEQUAL'], { DEPTH_FUNC: 'GEQUAL' }],
  ['depthMask', [0], { DEPTH_WRITEMASK: false }],
  [
    'blendFuncSeparate',
    ['SRC_ALPHA', 'ONE', 'DST_COLOR', 'SRC1_ALPHA'],
    { BLEND_SRC_RGB: 'SRC_ALPHA', BLEND_DST_RGB: 'ONE', BLEND_SRC_ALPHA: 'DST_COLOR', BLEND_DST_ALPHA: 'SRC1_ALPHA' },
  ],
  [
    'blendEquationSeparate',
    ['MIN', 'FUNC_SUBTRACT'],
    { BLEND_EQUATION_RGB: 'MIN', BLEND_EQUATION_ALPHA: 'FUNC_SUBTRACT' },
  ],
  ['blendColor', [0.25, 0.5, 0.75, 1], { BLEND_COLOR: [0.25, 0.5, 0.75, 1] }],
  ['colorMask', [true, false, 1, 0], { COLOR_WRITEMASK: [true, false, true, false] }],
  [
    'stencilFuncSeparate',
    ['BACK', 'LESS', 3, 15],
    { STENCIL_BACK_FUNC: 'LESS', STENCIL_BACK_REF: 3, STENCIL_BACK_VALUE_MASK: 15, STENCIL_FUNC: 'ALWAYS' },
  ],
  [
    'stencilOp',
    ['INCR', 'INVERT', 'ZERO'],
    { STENCIL_FAIL: 'INCR', STENCIL_BACK_PASS_DEPTH_FAIL: 'INVERT', STENCIL_PASS_DEPTH_PASS: 'ZERO' },
  ],
  ['stencilMaskSeparate', ['FRONT', 6], { STENCIL_WRITEMASK: 6 }],
  [
    'polygonOffsetClamp',
    [1.5, -2, 0.25],
    { POLYGON_OFFSET_FACTOR: 1.5, POLYGON_OFFSET_UNITS: -2, POLYGON_OFFSET_CLAMP: 0.25 },
  ],
  ['pointSize', [2.5], { POINT_SIZE: 2.5 }],
  ['clipControl', ['UPPER_LEFT', 'ZERO_TO_ONE'], { CLIP_ORIGIN: 'UPPER_LEFT', CLIP_DEPTH_MODE: 'ZERO_TO_ONE' }],
  ['sampleCoverage', [7, true], { SAMPLE_COVERAGE_VALUE: 1, SAMPLE_COVERAGE_INVERT: true }],
  ['hint', ['FRAGMENT_SHADER_DERIVATIVE_HINT', 'NICEST'], { FRAGMENT_SHADER_DERIVATIVE_HINT: 'NICEST' }],
  ['primitiveRestartIndex', [77], { PRIMITIVE_RESTART_INDEX: 77 }],
  ['enable', ['CLIP_DISTANCE5'], { CLIP_DISTANCE5: true, CLIP_DISTANCE4: false }],
])('%s is read back', (call, args, expected) => {
  const gl = openContext();
  gl[call](...valuesOf(gl, args));
  expect(Object.keys(expected).map((name) => gl.getParameter(gl[name]))).toEqual(valuesOf(gl, Object.values(expected)));
});

test.each([
  ['enable', ['TEXTURE_2D'], 'INVALID_ENUM'],
  ['isEnabled', ['TRIANGLES'], 'INVALID_ENUM'],
  ['enablei', ['BLEND', 8], 'INVALID_VALUE'],
  ['enablei', ['DEPTH_TEST', 0], 'INVALID_ENUM'],
  ['viewport', [0, 0, -1, 1], 'INVALID_VALUE'],
  ['scissor', [0, 0, 1, -1], 'INVALID_VALUE'],
  ['blendFunc', ['ONE', 'LESS'], 'INVALID_ENUM'],
  ['blendFunci', [8, 'ONE', 'ONE'], 'INVALID_VALUE'],
  ['blendEquation', ['ONE'], 'INVALID_ENUM'],
  ['depthFunc', ['KEEP'], 'INVALID_ENUM'],
  ['stencilOpSeparate', ['LEFT', 'KEEP', 'KEEP', 'KEEP'], 'INVALID_ENUM'],
  ['polygonMode', ['FRONT', 'LINE'], 'INVALID_ENUM'],
  ['lineWidth', [0], 'INVALID_VALUE'],
  ['pointSize', [-1], 'INVALID_VALUE'],
  ['sampleMaski', [5, 0], 'INVALID_VALUE'],
  ['getParameter', ['TRIANGLES'], 'INVALID_ENUM'],
  ['getString', ['EXTENSIONS'], 'INVALID_ENUM'],
  ['getStringi', ['EXTENSIONS', 9999], 'INVALID_VALUE'],
])('%s(%s) is %s', (call, args, error) => {
  const gl = openContext();
  expectGLError(gl, gl[error], () => gl[call](...valuesOf(gl, args)));
});

test('each draw buffer has its own blend state, and the plain calls set them all', () => {
  const gl = openContext();
  gl.enablei(gl.BLEND, 2);
  gl.blendFunci(2, gl.DST_ALPHA, gl.ONE);
  expect([gl.isEnabled(gl.BLEND), gl.isEnabledi(gl.BLEND, 2)]).toEqual([false, true]);
  expect([1, 2].map((index) => gl.getIndexedParameter(gl.BLEND_SRC_RGB, index))).toEqual([gl.ONE, gl.DST_ALPHA]);
  gl.disable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ZERO);
  expect([gl.isEnabledi(gl.BLEND, 2), gl.getIndexedParameter(gl.BLEND_SRC_RGB, 2)]).toEqual([false, gl.ONE]);
});

test('getError gives the first error, once', () => {
  const gl = openContext({ errors: 'record' });
  gl.enable(0);
  gl.lineWidth(-1);
  expect([gl.getError(), gl.getError()]).toEqual([gl.INVALID_ENUM, gl.NO_ERROR]);
});
