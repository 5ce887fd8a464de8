// Stipple, edge flags, sprites, selection, COMBINE and the shortcuts for client state.
import { describe, expect, test } from 'vitest';
import { buildProgram, expectGLError, expectPixel, makeBuffer } from '../support/context';
import { BLUE, GREEN, RED, sketch, WHITE } from '../support/drawing';
import { inPixels, primitive } from '../support/legacy';

function bindTexture(gl, size: number, bytes: number[]) {
  gl.bindTexture(gl.TEXTURE_2D, gl.genTextures(1)[0]);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, size, size, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(bytes));
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  gl.enable(gl.TEXTURE_2D);
}

test('polygon stipple is fixed to the window, and leaves lines alone', () => {
  const gl = inPixels(36, 3);
  gl.polygonStipple(Uint8Array.from({ length: 128 }, (_, at) => (at & 3 ? 0 : at & 4 ? 0x30 : 0xc0)));
  gl.enable(gl.POLYGON_STIPPLE);
  gl.rectf(1, 0, 36, 2);
  primitive(gl, gl.LINES, [
    [0, 2.5],
    [36, 2.5],
  ]);
  const gap = '.'.repeat(28);
  expect(sketch(gl, 36, 3)).toEqual(['#'.repeat(36), `..##${gap}..##`, `.#..${gap}##..`]);
  const read = new Uint8Array(128);
  gl.getPolygonStipple(read);
  expect([...read.subarray(0, 5)]).toEqual([0xc0, 0, 0, 0, 0x30]);
  gl.disable(gl.POLYGON_STIPPLE);
  gl.rectf(0, 0, 36, 1);
  expect(sketch(gl, 36, 1)).toEqual(['#'.repeat(36)]);
});

describe('line stipple', () => {
  function setUp(width: number, height: number, factor: number, pattern: number) {
    const gl = inPixels(width, height);
    gl.lineStipple(factor, pattern);
    gl.enable(gl.LINE_STIPPLE);
    return gl;
  }

  test('starts again with each line, in its own direction, and goes on along a strip', () => {
    const gl = setUp(12, 3, 2, 0x1113);
    primitive(gl, gl.LINES, [
      [0, 2.5],
      [6, 2.5],
      [6, 2.5],
      [12, 2.5],
      [12, 1.5],
      [0, 1.5],
    ]);
    primitive(gl, gl.LINE_STRIP, [
      [0, 0.5],
      [3, 0.5],
      [6, 0.5],
      [12, 0.5],
    ]);
    expect(sketch(gl, 12, 3)).toEqual(['####..####..', '..##....####', '####....##..']);
  });

  test('counts rows in a steep line, and goes on through a long strip in a buffer', () => {
    const gl = setUp(1, 512, 1, 0x00ff);
    makeBuffer(
      gl,
      gl.ARRAY_BUFFER,
      Float32Array.from({ length: 2 * 172 }, (_, at) => (at & 1 ? 1.5 * (at - 1) : 0.5)),
    );
    gl.vertexPointer(2, gl.FLOAT, 0, 0);
    gl.enableClientState(gl.VERTEX_ARRAY);
    gl.drawArrays(gl.LINE_STRIP, 0, 172);
    expect(sketch(gl, 1, 512).toReversed().join('')).toBe('########........'.repeat(32));
  });
});

describe('edge flags', () => {
  const corners = [
    [0.5, 0.5],
    [4.5, 0.5],
    [4.5, 4.5],
    [0.5, 4.5],
  ];
  const flags = [true, false, true, false];
  /** Whether the middle of the bottom, right, top and left edge is drawn. */
  function edgesOf(gl) {
    const rows = sketch(gl, 5, 5);
    gl.clear(gl.COLOR_BUFFER_BIT);
    return rows[4][2] + rows[2][4] + rows[0][2] + rows[2][0] + rows[2][2];
  }
  function byVertices(gl, mode: number) {
    gl.begin(mode);
    for (const [at, corner] of corners.entries()) {
      gl.edgeFlag(flags[at]);
      gl.vertex2fv(corner);
    }
    gl.end();
  }

  test('hide edges between begin and end, in lists and in arrays', () => {
    const gl = inPixels(5, 5);
    gl.polygonMode(gl.FRONT_AND_BACK, gl.LINE);
    byVertices(gl, gl.POLYGON);
    expect(edgesOf(gl)).toBe('#.#..');
    gl.newList(1, gl.COMPILE);
    byVertices(gl, gl.QUADS);
    gl.endList();
    gl.callList(1);
    expect(edgesOf(gl)).toBe('#.#..');
    gl.vertexPointer(2, gl.FLOAT, 0, Float32Array.of(9, 9, ...corners.flat()));
    gl.edgeFlagPointer(0, Uint8Array.of(1, 0, 1, 0, 1));
    gl.enableClientState(gl.VERTEX_ARRAY);
    gl.enableClientState(gl.EDGE_FLAG_ARRAY);
    gl.drawArrays(gl.QUADS, 1, 4);
    expect(edgesOf(gl)).toBe('.#.#.');
  });

  test('follow the face: its polygon mode and its culling', () => {
    const gl = inPixels(5, 5);
    gl.polygonMode(gl.FRONT, gl.LINE);
    byVertices(gl, gl.QUADS);
    expect(edgesOf(gl)).toBe('#.#..');
    gl.frontFace(gl.CW);
    byVertices(gl, gl.POLYGON);
    expect(edgesOf(gl).at(-1)).toBe('#');
    gl.polygonMode(gl.FRONT_AND_BACK, gl.POINT);
    byVertices(gl, gl.QUADS);
    expect(sketch(gl, 5, 5)).toEqual(['....#', '.....', '.....', '.....', '#....']);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.enable(gl.CULL_FACE);
    byVertices(gl, gl.QUADS);
    expect(sketch(gl, 5, 5).join('')).not.toContain('#');
  });
});

test.each([false, true])(
  "COORD_REPLACE spreads a texture over points alone; with the user's shader: %s",
  (hasShader) => {
    const gl = inPixels(4, 2);
    bindTexture(gl, 2, [...RED, ...GREEN, ...BLUE, ...WHITE]);
    if (hasShader)
      buildProgram(
        gl,
        null,
        '#version 120\nuniform sampler2D t; void main() { gl_FragColor = texture2D(t, gl_TexCoord[0].st); }',
      );
    gl.texEnvi(gl.POINT_SPRITE, gl.COORD_REPLACE, gl.TRUE);
    gl.enable(gl.POINT_SPRITE);
    gl.pointSize(2);
    gl.texCoord2f(0.25, 0.25);
    primitive(gl, gl.POINTS, [[1, 1]]);
    gl.rectf(2, 0, 4, 2);
    expect(sketch(gl, 4, 2)).toEqual(['rgrr', 'b#rr']);
    gl.disable(gl.POINT_SPRITE);
    primitive(gl, gl.POINTS, [[1, 1]]);
    expect(sketch(gl, 4, 2)).toEqual(['rrrr', 'rrrr']);
  },
);

describe('selection', () => {
  /** Gives the count and the records, with depths from 0 to 100. */
  function pick(gl, size: number, draw: () => void) {
    const buffer = new Uint32Array(new ArrayBuffer(256));
    gl.selectBuffer(size, buffer);
    gl.renderMode(gl.SELECT);
    gl.initNames();
    draw();
    const hits = gl.renderMode(gl.RENDER);
    const records = [...buffer].map((word) => (word > 1000 ? Math.round((100 * word) / 2 ** 32) : word));
    return [hits, ...records.slice(0, records.findLastIndex(Boolean) + 1)];
  }

  test('lists the names and depths of what is left after clipping and culling, and draws nothing', () => {
    const gl = inPixels(4, 4);
    gl.enable(gl.CULL_FACE);
    const records = pick(gl, 64, () => {
      gl.pushName(1);
      primitive(gl, gl.TRIANGLES, [
        [-9, -9, 0.5],
        [99, -9, 0.5],
        [-9, 99, 0.5],
      ]);
      gl.loadName(2);
      gl.rectf(5, 0, 6, 4);
      gl.rectf(0, 4, 4, 0);
      gl.loadName(3);
      gl.pushName(7);
      primitive(gl, gl.LINE_STRIP, [
        [-4, 2, 1],
        [8, 2, -0.5],
        [9, 9, -1],
      ]);
      gl.popName();
      gl.rasterPos3f(1, 1, -0.5);
    });
    expect(records).toEqual([3, ...[1, 25, 25, 1], ...[2, 25, 50, 3, 7], ...[1, 75, 75, 3]]);
    expect(sketch(gl, 4, 4).join('')).not.toContain('#');
    gl.rectf(0, 0, 4, 4);
    expectPixel(gl, 1, 1, WHITE);
  });

  test('works through a display list, and says when the buffer is too short', () => {
    const gl = inPixels(4, 4);
    gl.newList(1, gl.COMPILE);
    gl.pushName(5);
    gl.rectf(1, 1, 2, 2);
    gl.popName();
    gl.endList();
    expect(pick(gl, 4, () => gl.callList(1))).toEqual([1, 1, 50, 50, 5]);
    expect(pick(gl, 6, () => gl.callLists(gl.INT, Int32Array.of(1, 1)))).toEqual([-1, 1, 50, 50, 5, 1, 50]);
    pick(gl, 4, () => {
      expectGLError(gl, gl.STACK_UNDERFLOW, () => gl.popName());
      expectGLError(gl, gl.INVALID_OPERATION, () => gl.loadName(1));
    });
  });
});

// The colour is (0.2, 0.4, 0.6, 0.8), the texel (1, 0.6, 0.2, 0.4) and the constant (0, 1, 0.5, 0.25).
test.each([
  [{}, [0.2, 0.24, 0.12, 0.32]],
  [{ COMBINE_RGB: 'SUBTRACT', COMBINE_ALPHA: 'ADD_SIGNED' }, [0.8, 0.2, 0, 0.7]],
  [{ COMBINE_RGB: 'INTERPOLATE', COMBINE_ALPHA: 'ADD' }, [0.4, 0.45, 0.5, 1]],
  [{ COMBINE_RGB: 'REPLACE', SRC0_RGB: 'CONSTANT', OPERAND0_RGB: 'ONE_MINUS_SRC_COLOR' }, [1, 0, 0.5, 0.32]],
  [{ RGB_SCALE: 4, ALPHA_SCALE: 2, OPERAND1_ALPHA: 'ONE_MINUS_SRC_ALPHA' }, [0.8, 0.96, 0.48, 0.16]],
  [{ COMBINE_RGB: 'DOT3_RGBA', SRC0_RGB: 'PRIMARY_COLOR' }, [0.44, 0.44, 0.44, 0.44]],
  [{ SRC0_RGB: 'TEXTURE1', SRC1_RGB: 'TEXTURE0' }, [0, 0.6, 0, 0.32]],
])('COMBINE with %j', (settings, expected) => {
  const gl = inPixels(1, 1);
  gl.activeTexture(gl.TEXTURE1);
  bindTexture(gl, 1, GREEN);
  const set = (name: string, value) =>
    gl.texEnvi(gl.TEXTURE_ENV, gl[name], typeof value === 'string' ? gl[value] : value);
  // This unit only lends its texture.
  set('TEXTURE_ENV_MODE', 'COMBINE');
  for (const part of ['RGB', 'ALPHA']) {
    set(`COMBINE_${part}`, 'REPLACE');
    set(`SRC0_${part}`, 'PREVIOUS');
  }
  gl.activeTexture(gl.TEXTURE0);
  bindTexture(gl, 1, [255, 153, 51, 102]);
  gl.texEnvfv(gl.TEXTURE_ENV, gl.TEXTURE_ENV_COLOR, [0, 1, 0.5, 0.25]);
  for (const [name, value] of Object.entries({ TEXTURE_ENV_MODE: 'COMBINE', ...settings })) set(name, value);
  gl.color4f(0.2, 0.4, 0.6, 0.8);
  gl.rectf(0, 0, 1, 1);
  expectPixel(
    gl,
    0,
    0,
    expected.map((value) => Math.round(255 * value)),
    2,
  );
  expectGLError(gl, gl.INVALID_VALUE, () => set('RGB_SCALE', 3));
  expectGLError(gl, gl.INVALID_ENUM, () => set('COMBINE_ALPHA', 'DOT3_RGB'));
});

test('interleavedArrays sets the arrays that it names, and the client stack brings back the others', () => {
  const gl = inPixels(2, 1);
  gl.interleavedArrays(gl.C3F_V3F, 0, Float32Array.of(0, 1, 0, 0.5, 0.5, 0));
  gl.pixelStorei(gl.PACK_ALIGNMENT, 2);
  gl.pushClientAttrib(gl.CLIENT_VERTEX_ARRAY_BIT | gl.CLIENT_PIXEL_STORE_BIT);
  gl.pixelStorei(gl.PACK_ALIGNMENT, 8);
  const vertex = Float32Array.of(9, 0, 0, 0, 1.5, 0.5, 0);
  new Uint8Array(vertex.buffer).set(RED, 12);
  makeBuffer(gl, gl.ARRAY_BUFFER, vertex);
  gl.enableClientState(gl.NORMAL_ARRAY);
  gl.interleavedArrays(gl.T2F_C4UB_V3F, 0, 4);
  const areOn = () => [gl.TEXTURE_COORD_ARRAY, gl.NORMAL_ARRAY].map((array) => gl.isEnabled(array));
  expect([...areOn(), gl.getParameter(gl.VERTEX_ARRAY_STRIDE)]).toEqual([true, false, 24]);
  gl.drawArrays(gl.POINTS, 0, 1);
  gl.popClientAttrib();
  gl.drawArrays(gl.POINTS, 0, 1);
  expect(sketch(gl, 2, 1)).toEqual(['gr']);
  expect([...areOn(), ...[gl.ARRAY_BUFFER_BINDING, gl.PACK_ALIGNMENT].map((name) => gl.getParameter(name))]).toEqual([
    false,
    false,
    0,
    2,
  ]);
  expectGLError(gl, gl.STACK_UNDERFLOW, () => gl.popClientAttrib());
});
