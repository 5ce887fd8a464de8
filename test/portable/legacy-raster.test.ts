// Raster positions, bitmaps and rectangles of pixels.
import { expect, test } from 'vitest';
import { buildProgram, expectGLError, expectPixel, makeBuffer, openContext } from '../support/context';
import { BLUE, EMPTY, GREEN, RED, sketch, WHITE } from '../support/drawing';
import { inPixels } from '../support/legacy';

const rounded = (values: number[]) => values.map((value) => Math.round(value * 100) / 100 + 0);
const FOUR_COLOURS = Uint8Array.of(...RED, ...GREEN, ...BLUE, ...WHITE);

test('a raster position is transformed, lit and clipped as a point is', () => {
  const gl = inPixels(8, 4);
  const get = (name: string) => gl.getParameter(gl[`CURRENT_RASTER_${name}`]);
  gl.translatef(1, 2, 0);
  gl.color4f(0.5, 1, 0, 1);
  gl.texCoord2f(0.25, 0.75);
  gl.rasterPos3f(3, 1, 0.5);
  gl.color3f(0, 0, 1);
  expect(['POSITION', 'COLOR', 'TEXTURE_COORDS'].map(get).map(rounded)).toEqual([
    [4, 3, 0.25, 1],
    [0.5, 1, 0, 1],
    [0.25, 0.75, 0, 1],
  ]);
  gl.enable(gl.LIGHTING);
  gl.enable(gl.LIGHT0);
  gl.rasterPos2i(0, 0);
  expect(rounded(get('COLOR'))).toEqual([0.84, 0.84, 0.84, 1]);
  gl.pushAttrib(gl.CURRENT_BIT);
  gl.rasterPos2i(9, 0);
  expect(Boolean(get('POSITION_VALID'))).toBe(false);
  gl.drawPixels(2, 2, gl.RGBA, gl.UNSIGNED_BYTE, FOUR_COLOURS);
  expect(sketch(gl, 8, 4).join('')).toBe('.'.repeat(32));
  gl.popAttrib();
  expect(Boolean(get('POSITION_VALID'))).toBe(true);
  gl.clipPlane(gl.CLIP_PLANE0, [-1, 0, 0, 1]);
  gl.enable(gl.CLIP_PLANE0);
  gl.rasterPos2fv([2, 0]);
  expect(Boolean(get('POSITION_VALID'))).toBe(false);
});

test("a raster position goes through the user's vertex shader", () => {
  const gl = openContext({ profile: 'compatibility' });
  buildProgram(gl, '#version 120\nvoid main() { gl_Position = gl_Vertex.yxzw; gl_FrontColor = gl_Color.bgra; }', null);
  gl.color3f(1, 0, 0);
  gl.rasterPos2f(0.5, -0.5);
  gl.bitmap(1, 1, 0, 0, 0, 0, Uint8Array.of(0x80));
  expectPixel(gl, 4, 12, BLUE);
});

test('bitmaps in display lists write text in the colour of the raster position', () => {
  const gl = inPixels(8, 4);
  const first = gl.genLists(2);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  for (const [letter, rows] of [
    [0xe0, 0x80, 0x80],
    [0x40, 0x40, 0xe0],
  ].entries()) {
    gl.newList(first + letter, gl.COMPILE);
    gl.bitmap(3, 3, 0, 1, 4, 0, Uint8Array.from(rows));
    gl.endList();
  }
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 4);
  gl.color3f(0, 1, 0);
  gl.rasterPos2i(0, 2);
  gl.color3f(1, 0, 0);
  gl.listBase(first);
  gl.callLists(gl.UNSIGNED_BYTE, Uint8Array.of(0, 1));
  expect(sketch(gl, 8, 4)).toEqual(['g...ggg.', 'g....g..', 'ggg..g..', '........']);
  gl.bitmap(0, 0, 0, 0, -10, 1, null);
  expect(rounded(gl.getParameter(gl.CURRENT_RASTER_POSITION))).toEqual([-2, 3, 0.5, 1]);
});

test('a bitmap heeds the pixel store state and a pixel buffer', () => {
  const gl = inPixels(4, 2);
  makeBuffer(gl, gl.PIXEL_UNPACK_BUFFER, Uint8Array.of(9, 9, 0xff, 0xff, 0x02, 0x80, 0x01, 0x40));
  for (const [name, value] of Object.entries({ ALIGNMENT: 2, ROW_LENGTH: 10, SKIP_ROWS: 1, SKIP_PIXELS: 6 }))
    gl.pixelStorei(gl[`UNPACK_${name}`], value);
  gl.bitmap(4, 2, 0, 0, 0, 0, 2);
  expect(sketch(gl, 4, 2)).toEqual(['.#.#', '#.#.']);
});

test('drawPixels zooms, mirrors and is scissored, whatever the viewport and the state of polygons', () => {
  const gl = inPixels(6, 4);
  gl.viewport(0, 0, 1, 1);
  gl.polygonMode(gl.FRONT_AND_BACK, gl.LINE);
  gl.enable(gl.CULL_FACE);
  gl.cullFace(gl.FRONT_AND_BACK);
  gl.windowPos2i(-1, 0);
  gl.drawPixels(2, 2, gl.RGBA, gl.UNSIGNED_BYTE, FOUR_COLOURS);
  gl.windowPos2i(2, 4);
  gl.pixelZoom(2, -2);
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(0, 0, 5, 4);
  gl.drawPixels(2, 2, gl.RGBA, gl.FLOAT, Float32Array.from(FOUR_COLOURS));
  expect(sketch(gl, 6, 4)).toEqual(['..rrg.', '..rrg.', '#.bb#.', 'g.bb#.']);
});

test('pixels are fragments: a shader, the alpha test and blending apply', () => {
  const gl = inPixels(2, 1);
  gl.clearColor(0, 0, 1, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  buildProgram(gl, null, '#version 120\nvoid main() { gl_FragColor = gl_Color * vec4(1, 0, 0, 1); }');
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE);
  gl.enable(gl.ALPHA_TEST);
  gl.alphaFunc(gl.GREATER, 0.5);
  gl.drawPixels(2, 1, gl.LUMINANCE_ALPHA, gl.UNSIGNED_BYTE, Uint8Array.of(100, 255, 100, 0));
  expectPixel(gl, 0, 0, [100, 0, 255, 255]);
  expectPixel(gl, 1, 0, BLUE);
});

test('depths are drawn and copied through the depth test', () => {
  const gl = inPixels(4, 1);
  gl.clearDepth(0.5);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  gl.enable(gl.DEPTH_TEST);
  gl.color3f(1, 0, 0);
  gl.windowPos3f(0, 0, 1);
  gl.drawPixels(2, 1, gl.DEPTH_COMPONENT, gl.FLOAT, Float32Array.of(0.25, 0.75));
  expect(sketch(gl, 4, 1)).toEqual(['r...']);
  gl.windowPos2i(3, 0);
  gl.copyPixels(0, 0, 1, 1, gl.DEPTH);
  gl.windowPos3f(1, 0, 0.4);
  gl.bitmap(1, 1, 0, 0, 0, 0, Uint8Array.of(0x80));
  const depths = new Float32Array(4);
  gl.readPixels(0, 0, 4, 1, gl.DEPTH_COMPONENT, gl.FLOAT, depths);
  expect(rounded([...depths])).toEqual([0.25, 0.4, 0.5, 0.25]);
});

test('copyPixels may overlap its source, and keeps its bytes', () => {
  const gl = inPixels(4, 1);
  gl.drawPixels(2, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(10, 100, 200, 50, ...GREEN));
  gl.windowPos2i(1, 0);
  gl.copyPixels(0, 0, 2, 1, gl.COLOR);
  for (const [x, colour] of [[10, 100, 200, 50], [10, 100, 200, 50], GREEN, EMPTY].entries())
    expectPixel(gl, x, 0, colour, 0);
  expectGLError(gl, gl.INVALID_VALUE, () => gl.copyPixels(0, 0, -1, 1, gl.COLOR));
  expectGLError(gl, gl.INVALID_ENUM, () => gl.copyPixels(0, 0, 1, 1, gl.RGBA));
});
