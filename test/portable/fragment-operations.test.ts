import { describe, expect, test } from 'vitest';
import { buildProgram, drawFullScreen, expectPixel, FULL_SCREEN_VERTEX, openContext } from '../support/context';
import { EMPTY, GREEN, painter, RED, sketch, WHITE } from '../support/drawing';

const SOURCE = [200, 100, 50, 64];
const STORED = [40, 120, 220, 160];
const CONSTANT = [255, 128, 64, 192];
const units = (bytes: number[]) => bytes.map((byte) => byte / 255);

function blending() {
  const gl = openContext();
  const { cover } = painter(gl);
  gl.enable(gl.BLEND);
  gl.blendColor(...units(CONSTANT));
  gl.clearColor(...units(STORED));
  function expectResult(channel: (source: number, stored: number, index: number) => number) {
    gl.clear(gl.COLOR_BUFFER_BIT);
    cover(SOURCE);
    expectPixel(
      gl,
      3,
      3,
      SOURCE.map((source, i) => Math.round(Math.min(255, Math.max(0, channel(source, STORED[i], i))))),
      2,
    );
  }
  return { gl, expectResult };
}

describe('blending', () => {
  const factors: Record<string, (index: number) => number> = {
    SRC_COLOR: (i) => SOURCE[i],
    DST_COLOR: (i) => STORED[i],
    CONSTANT_COLOR: (i) => CONSTANT[i],
    SRC_ALPHA: () => SOURCE[3],
    DST_ALPHA: () => STORED[3],
    CONSTANT_ALPHA: () => CONSTANT[3],
  };

  test.each(Object.keys(factors))('%s and its complement, on either side', (name) => {
    const { gl, expectResult } = blending();
    const factor = (i: number) => factors[name](i) / 255;
    gl.blendFunc(gl[name], gl[`ONE_MINUS_${name}`]);
    expectResult((source, stored, i) => source * factor(i) + stored * (1 - factor(i)));
    gl.blendFunc(gl[`ONE_MINUS_${name}`], gl[name]);
    expectResult((source, stored, i) => source * (1 - factor(i)) + stored * factor(i));
  });

  test('SRC_ALPHA_SATURATE leaves alpha whole', () => {
    const { gl, expectResult } = blending();
    gl.blendFunc(gl.SRC_ALPHA_SATURATE, gl.ZERO);
    expectResult((source, _, i) => (i === 3 ? source : (source * Math.min(SOURCE[3], 255 - STORED[3])) / 255));
  });

  test.each([
    ['FUNC_ADD', (a, b) => a + b],
    ['FUNC_SUBTRACT', (a, b) => a - b],
    ['FUNC_REVERSE_SUBTRACT', (a, b) => b - a],
    ['MIN', (a, b) => Math.min(a, b)],
    ['MAX', (a, b) => Math.max(a, b)],
  ])('%s', (name, combine) => {
    const { gl, expectResult } = blending();
    gl.blendFunc(gl.ONE, gl.ONE);
    gl.blendEquation(gl[name]);
    expectResult(combine);
  });

  test('colour and alpha are blended apart, and a masked channel is kept', () => {
    const { gl, expectResult } = blending();
    gl.blendFuncSeparate(gl.ONE, gl.ONE, gl.ZERO, gl.ZERO);
    gl.blendEquationSeparate(gl.FUNC_SUBTRACT, gl.MIN);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.colorMask(true, true, false, true);
    expectResult((source, stored, i) => [source - stored, source - stored, stored, Math.min(source, stored)][i]);
  });

  test.each([
    ['XOR', (a, b) => a ^ b],
    ['AND_INVERTED', (a, b) => ~a & b],
    ['NOR', (a, b) => ~(a | b) & 255],
  ])('the logical operation %s replaces blending', (name, combine) => {
    const { gl, expectResult } = blending();
    gl.enable(gl.COLOR_LOGIC_OP);
    gl.logicOp(gl[name]);
    expectResult(combine);
  });

  test('a second source colour', () => {
    const gl = openContext();
    buildProgram(
      gl,
      FULL_SCREEN_VERTEX,
      `
      layout(location = 0, index = 0) out vec4 colour;
      layout(location = 0, index = 1) out vec4 weight;
      void main() { colour = vec4(1.0); weight = vec4(0.2, 0.4, 0.6, 0.8); }`,
    );
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC1_COLOR, gl.ZERO);
    drawFullScreen(gl);
    expectPixel(gl, 0, 0, [51, 102, 153, 204]);
  });
});

const COMPARISONS = [
  ['NEVER', '...'],
  ['LESS', '#..'],
  ['EQUAL', '.#.'],
  ['LEQUAL', '##.'],
  ['GREATER', '..#'],
  ['NOTEQUAL', '#.#'],
  ['GEQUAL', '.##'],
  ['ALWAYS', '###'],
];

/** Runs `draw` on each pixel of a row alone. */
function eachPixel(gl, width: number, draw: (x: number) => void) {
  gl.enable(gl.SCISSOR_TEST);
  for (let x = 0; x < width; x++) {
    gl.scissor(x, 0, 1, 1);
    draw(x);
  }
  gl.disable(gl.SCISSOR_TEST);
}

describe('depth', () => {
  test.each(COMPARISONS)('%s', (func, expected) => {
    const gl = openContext();
    const { cover } = painter(gl);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.ALWAYS);
    cover(EMPTY, 0.25);
    gl.depthFunc(gl[func]);
    eachPixel(gl, 3, (x) => cover(WHITE, x / 4));
    expect(sketch(gl, 3, 1)).toEqual([expected]);
  });

  test('nothing is written while the mask or the test is off', () => {
    const gl = openContext();
    const { cover } = painter(gl);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    cover(RED, -0.9);
    gl.enable(gl.DEPTH_TEST);
    gl.depthMask(false);
    cover(RED, -0.5);
    cover(GREEN, 0.5);
    expectPixel(gl, 0, 0, GREEN);
  });

  test('polygon offset lifts a face off one at the same depth', () => {
    const gl = openContext();
    const { cover } = painter(gl);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    gl.polygonOffset(0, -4);
    cover(RED);
    cover(GREEN);
    expectPixel(gl, 0, 0, RED);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    cover(GREEN);
    expectPixel(gl, 0, 0, GREEN);
  });
});

describe('stencil', () => {
  function stencilling(value: number, options = {}) {
    const gl = openContext();
    gl.clearStencil(value);
    gl.clear(gl.STENCIL_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.STENCIL_TEST);
    function stencilRow(width: number) {
      const row = new Uint8Array(width);
      gl.readPixels(0, 0, width, 1, gl.STENCIL_INDEX, gl.UNSIGNED_BYTE, row);
      return [...row];
    }
    return { gl, stencilRow, ...painter(gl, options) };
  }

  test.each(COMPARISONS)('%s compares the masked reference with the masked value', (func, expected) => {
    const { gl, cover } = stencilling(0x15);
    eachPixel(gl, 3, (x) => {
      gl.stencilFunc(gl[func], 0x84 + x, 0x0f);
      cover();
    });
    expect(sketch(gl, 3, 1)).toEqual([expected]);
  });

  const OPERATIONS = ['KEEP', 'ZERO', 'REPLACE', 'INCR', 'DECR', 'INVERT', 'INCR_WRAP', 'DECR_WRAP'];

  test.each([
    [0, [0, 0, 9, 1, 0, 255, 1, 255]],
    [255, [255, 0, 9, 255, 254, 0, 0, 254]],
  ])('each operation on %d', (value, expected) => {
    const { gl, cover, stencilRow } = stencilling(value);
    gl.stencilFunc(gl.ALWAYS, 9, 255);
    eachPixel(gl, 8, (x) => {
      gl.stencilOp(gl.KEEP, gl.KEEP, gl[OPERATIONS[x]]);
      cover();
    });
    expect(stencilRow(8)).toEqual(expected);
  });

  test('the outcome chooses the operation, and the write mask its bits', () => {
    const { gl, cover, stencilRow } = stencilling(0x44);
    gl.enable(gl.DEPTH_TEST);
    gl.stencilOp(gl.INCR, gl.DECR, gl.INVERT);
    gl.stencilMask(0x0f);
    eachPixel(gl, 3, (x) => {
      gl.stencilFunc(x === 0 ? gl.NEVER : gl.ALWAYS, 0, 255);
      gl.depthFunc(x === 1 ? gl.NEVER : gl.ALWAYS);
      cover();
    });
    expect(stencilRow(3)).toEqual([0x45, 0x43, 0x4b]);
  });

  test('back faces have their own state', () => {
    const { gl, cover, stencilRow } = stencilling(5);
    gl.stencilOpSeparate(gl.FRONT, gl.KEEP, gl.KEEP, gl.INCR);
    gl.stencilOpSeparate(gl.BACK, gl.KEEP, gl.KEEP, gl.DECR);
    eachPixel(gl, 2, (x) => {
      gl.frontFace(x === 0 ? gl.CCW : gl.CW);
      cover();
    });
    expect(stencilRow(2)).toEqual([6, 4]);
  });

  test('a discarded fragment changes nothing, even where the test fails', () => {
    const { gl, cover, stencilRow } = stencilling(5, { fragmentExtra: 'if (gl_FragCoord.x < 1.0) discard;' });
    gl.stencilFunc(gl.NEVER, 0, 255);
    gl.stencilOp(gl.INCR, gl.KEEP, gl.KEEP);
    cover();
    expect(stencilRow(2)).toEqual([5, 6]);
  });
});
