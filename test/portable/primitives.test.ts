import { describe, expect, test } from 'vitest';
import { buildProgram, expectPixel, openContext } from '../support/context';
import { bindNewVertexArray, EMPTY, feed, painter, sketch, WHITE } from '../support/drawing';

function square(side: number, options = {}) {
  const gl = openContext({ width: side, height: side });
  return { gl, picture: () => sketch(gl, side, side), ...painter(gl, options) };
}

describe('the view', () => {
  test('the viewport and the scissor box both bound a draw', () => {
    const { gl, cover, picture } = square(4);
    gl.viewport(1, 0, 3, 3);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(-5, 1, 8, 100);
    cover();
    expect(picture()).toEqual(['....', '.##.', '.##.', '....']);
  });

  test('the depth range maps z', () => {
    const { gl, cover } = square(4, { fragmentExtra: 'colour.r = gl_FragCoord.z;' });
    gl.depthRange(0.8, 0.4);
    cover(WHITE, 0.5);
    expectPixel(gl, 0, 0, [128, 255, 255, 255]);
  });

  test('clip control turns the picture over, keeps the facing, and changes the range of z', () => {
    const { gl, pixels, picture } = square(4, { fragmentExtra: 'colour.r = gl_FragCoord.z;' });
    gl.enable(gl.CULL_FACE);
    gl.clipControl(gl.UPPER_LEFT, gl.ZERO_TO_ONE);
    pixels(gl.TRIANGLE_FAN, [
      [0, 0, 0.2],
      [2, 0, 0.2],
      [2, 1, 0.2],
      [0, 1, 0.2],
    ]);
    expect(picture()).toEqual(['cc..', '....', '....', '....']);
    expectPixel(gl, 0, 3, [51, 255, 255, 255]);
  });
});

describe('culling and clipping', () => {
  test.each([
    ['BACK', 'CCW', WHITE],
    ['BACK', 'CW', EMPTY],
    ['FRONT', 'CCW', EMPTY],
    ['FRONT', 'CW', WHITE],
    ['FRONT_AND_BACK', 'CW', EMPTY],
  ])('culling %s with %s fronts', (face, winding, expected) => {
    const { gl, cover } = square(4);
    gl.enable(gl.CULL_FACE);
    gl.cullFace(gl[face]);
    gl.frontFace(gl[winding]);
    cover();
    expectPixel(gl, 1, 1, expected);
  });

  test('the near and far planes cut, unless depth is clamped', () => {
    const { gl, pixels, picture } = square(4);
    const ramp = [
      [0, 0, -2],
      [4, 0, 2],
      [4, 4, 2],
      [0, 4, -2],
    ];
    pixels(gl.TRIANGLE_FAN, ramp);
    expect(picture()).toEqual(Array(4).fill('.##.'));
    gl.enable(gl.DEPTH_CLAMP);
    pixels(gl.TRIANGLE_FAN, ramp);
    expect(picture()).toEqual(Array(4).fill('####'));
  });

  test('a floor that runs behind the eye fills the lower half', () => {
    const { gl, clipSpace, picture } = square(4);
    const at = (x: number, distance: number) => [x, -1, distance - 0.2, distance];
    clipSpace(gl.TRIANGLES, [...at(-1000, -10), ...at(1000, -10), ...at(0, 1000)]);
    expect(picture()).toEqual(['....', '....', '####', '####']);
  });

  test('only enabled clip distances cut', () => {
    const { gl, cover, picture } = square(4, {
      vertexExtra: 'gl_ClipDistance[0] = position.x; gl_ClipDistance[1] = position.y;',
    });
    gl.enable(gl.CLIP_DISTANCE1);
    cover();
    expect(picture()).toEqual(['####', '####', '....', '....']);
  });

  test('a cull distance drops a triangle only if all its vertices are outside', () => {
    const { cover, picture } = square(2, { vertexExtra: 'gl_CullDistance[0] = position.x + 4.0 * position.z;' });
    cover(WHITE, -0.9);
    expect(picture()).toEqual(['..', '..']);
    cover(WHITE, 0);
    expect(picture()).toEqual(['##', '##']);
  });

  test('rasteriser discard draws nothing', () => {
    const { gl, cover } = square(4);
    gl.enable(gl.RASTERIZER_DISCARD);
    cover();
    expectPixel(gl, 1, 1, EMPTY);
  });
});

describe('points and lines', () => {
  test("a point is a square of the state's size, or of the shader's when that is enabled", () => {
    const { gl, pixels, picture } = square(6, { vertexExtra: 'gl_PointSize = 2.0;' });
    gl.pointSize(3);
    pixels(gl.POINTS, [[1.5, 1.5]]);
    gl.enable(gl.PROGRAM_POINT_SIZE);
    pixels(gl.POINTS, [[5, 5]]);
    expect(picture()).toEqual(['....##', '....##', '......', '###...', '###...', '###...']);
  });

  test.each([false, true])('a point stops growing at the size that is reported (from the shader: %s)', (inShader) => {
    const gl = openContext({ width: 1100, height: 2 });
    const { pixels } = painter(gl, { vertexExtra: 'gl_PointSize = 5000.0;' });
    if (inShader) gl.enable(gl.PROGRAM_POINT_SIZE);
    else gl.pointSize(5000);
    pixels(gl.POINTS, [[550.25, 1]]);
    const [, largest] = gl.getParameter(gl.POINT_SIZE_RANGE);
    expect(sketch(gl, 1100, 2)[0].replaceAll('.', '')).toHaveLength(Math.min(largest, 1100));
  });

  test('gl_PointCoord starts at the top unless told otherwise', () => {
    const { gl, pixels, picture } = square(2, { fragmentExtra: 'colour.rgb = vec3(gl_PointCoord, 0.0);' });
    gl.pointSize(2);
    pixels(gl.POINTS, [[1, 1]]);
    expect(picture()).toEqual(['.r', 'gy']);
    gl.pointParameteri(gl.POINT_SPRITE_COORD_ORIGIN, gl.LOWER_LEFT);
    pixels(gl.POINTS, [[1, 1]]);
    expect(picture()).toEqual(['gy', '.r']);
  });

  test('a line leaves out its last pixel', () => {
    const { gl, pixels, picture } = square(5);
    pixels(gl.LINES, [
      [0.5, 0.5],
      [3.5, 0.5],
      [4.5, 4.7],
      [4.5, 1.7],
      [0.5, 2.5],
      [2.5, 4.5],
    ]);
    expect(picture()).toEqual(['....#', '.#..#', '#...#', '.....', '###..']);
  });

  test('a loop touches each pixel once', () => {
    const { gl, pixels, picture } = square(4);
    gl.enable(gl.COLOR_LOGIC_OP);
    gl.logicOp(gl.XOR);
    pixels(gl.LINE_LOOP, [
      [0.6, 0.6],
      [3.4, 0.6],
      [3.4, 3.4],
      [0.6, 3.4],
    ]);
    expect(picture()).toEqual(['####', '#..#', '#..#', '####']);
  });

  test('a wide line that is clipped at both ends', () => {
    const { gl, pixels, picture } = square(5);
    gl.lineWidth(3);
    pixels(gl.LINES, [
      [-100, 2.5],
      [100, 2.5],
    ]);
    expect(picture()).toEqual(['.....', '#####', '#####', '#####', '.....']);
  });

  test('polygon modes draw the corners or the edges', () => {
    const { gl, pixels, picture } = square(5);
    const corners = [
      [0.5, 0.5],
      [4.5, 0.5],
      [0.5, 4.5],
    ];
    gl.polygonMode(gl.FRONT_AND_BACK, gl.POINT);
    pixels(gl.TRIANGLES, corners);
    expect(picture()).toEqual(['#....', '.....', '.....', '.....', '#...#']);
    gl.polygonMode(gl.FRONT_AND_BACK, gl.LINE);
    pixels(gl.TRIANGLES, corners);
    expect(picture()).toEqual(['#....', '##...', '#.#..', '#..#.', '#####']);
  });
});

test.each([
  ['TRIANGLES', 'LAST', 2],
  ['TRIANGLES', 'FIRST', 0],
  ['TRIANGLE_FAN', 'FIRST', 1],
])('flat outputs of %s by the %s vertex convention', (mode, convention, vertex) => {
  const gl = openContext();
  buildProgram(
    gl,
    'in vec2 at; flat out int id; void main() { id = gl_VertexID; gl_Position = vec4(at, 0.0, 1.0); }',
    'flat in int id; out vec4 colour; void main() { colour = vec4(id) / 255.0; }',
  );
  bindNewVertexArray(gl);
  feed(gl, 0, 2, [-1, -1, 3, -1, -1, 3]);
  gl.provokingVertex(gl[`${convention}_VERTEX_CONVENTION`]);
  gl.drawArrays(gl[mode], 0, 3);
  expectPixel(gl, 8, 8, Array(4).fill(vertex), 0);
});
