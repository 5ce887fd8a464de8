import { describe, expect, test } from 'vitest';
import { buildProgram, expectGLError, expectPixel, makeBuffer, openContext, target } from '../support/context';
import { bindNewVertexArray, feed, recorder } from '../support/drawing';

const firsts = (vertices: number[][]) => vertices.map(([x]) => x);

describe('what a vertex array holds', () => {
  test('an attribute keeps the buffer that was bound when its pointer was set', () => {
    const gl = openContext();
    const record = recorder(gl, 'vec4(value)');
    feed(gl, 0, 1, [1, 2]);
    makeBuffer(gl, gl.ARRAY_BUFFER, Float32Array.of(8, 9));
    expect(firsts(record(() => gl.drawArrays(gl.POINTS, 0, 2)))).toEqual([1, 2]);
  });

  test('the element buffer binding is its state, and the array buffer binding is not', () => {
    const gl = openContext();
    const [a, b] = gl.createVertexArrays(2);
    const [vertices, indices] = gl.createBuffers(2);
    const bound = () => [gl.getParameter(gl.ARRAY_BUFFER_BINDING), gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING)];
    gl.bindVertexArray(a);
    gl.bindBuffer(gl.ARRAY_BUFFER, vertices);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices);
    gl.bindVertexArray(b);
    expect(bound()).toEqual([vertices, 0]);
    gl.bindVertexArray(a);
    expect(bound()).toEqual([vertices, indices]);
    expect(gl.getVertexArrayParameter(a, gl.ELEMENT_ARRAY_BUFFER_BINDING)).toBe(indices);
  });

  test('stride runs from start to start; 0 is packed for a pointer, and 0 for a binding', () => {
    const gl = openContext();
    const record = recorder(gl, 'vec4(value)');
    const buffer = feed(gl, 0, 1, [1, 2, 3, 4, 5]);
    const drawn = () => firsts(record(() => gl.drawArrays(gl.POINTS, 0, 3)));
    expect(drawn()).toEqual([1, 2, 3]);
    gl.vertexAttribPointer(0, 1, gl.FLOAT, false, 8, 0);
    expect(drawn()).toEqual([1, 3, 5]);
    gl.bindVertexBuffer(0, buffer, 4, 0);
    expect(drawn()).toEqual([2, 2, 2]);
  });

  test('an element buffer may be bound with no vertex array, and a pointer may not be set', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, 4);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    expectGLError(
      gl,
      gl.INVALID_OPERATION,
      () => gl.vertexAttribPointer(0, 1, gl.FLOAT, false, 0, 0),
      /no vertex array/,
    );
  });

  test('drawing with no vertex array, and the legacy pointers, need the compatibility profile', () => {
    const gl = openContext({ profile: 'compatibility' });
    makeBuffer(gl, gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3));
    gl.enableClientState(gl.VERTEX_ARRAY);
    gl.vertexPointer(2, gl.FLOAT, 0, 0);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    expectPixel(gl, 8, 8, [255, 255, 255, 255]);
    const core = openContext();
    expectGLError(core, core.INVALID_OPERATION, () => core.vertexPointer(2, core.FLOAT, 0, 0), /compatibility/);
  });

  test('formats and bindings are separate, by name and without binding anything', () => {
    const gl = openContext();
    const record = recorder(
      gl,
      'vec4(value, pair, step)',
      'layout(location = 1) in vec2 pair; layout(location = 2) in int step;',
    );
    const [array] = gl.createVertexArrays(1);
    const [vertices, steps] = gl.createBuffers(2);
    gl.namedBufferStorage(vertices, Float32Array.of(0, 1, 2, 3, 4, 5, 6), 0);
    gl.namedBufferStorage(steps, Int16Array.of(-7, -8), 0);
    gl.vertexArrayVertexBuffers(array, 5, [vertices, steps], [4, 0], [12, 2]);
    gl.vertexArrayAttribFormat(array, 0, 1, gl.FLOAT, false, 8);
    gl.vertexArrayAttribFormat(array, 1, 2, gl.FLOAT, false, 0);
    gl.vertexArrayAttribIFormat(array, 2, 1, gl.SHORT, 0);
    gl.vertexArrayBindingDivisor(array, 6, 1);
    for (const [attribute, binding] of [5, 5, 6].entries()) {
      gl.vertexArrayAttribBinding(array, attribute, binding);
      gl.enableVertexArrayAttrib(array, attribute);
    }
    gl.bindVertexArray(array);
    expect(record(() => gl.drawArraysInstanced(gl.POINTS, 0, 2, 2)).flat()).toEqual([
      3, 1, 2, -7, 6, 4, 5, -7, 3, 1, 2, -8, 6, 4, 5, -8,
    ]);
  });
});

describe('attribute types', () => {
  const packed = (x, y, z, w) => Uint32Array.of((x & 1023) | ((y & 1023) << 10) | ((z & 1023) << 20) | (w << 30));
  const CASES: [type: string, size: number | 'BGRA', normalized: boolean, ArrayBufferView, expected: number[]][] = [
    ['BYTE', 3, true, Int8Array.of(-128, -127, 127), [-1, -1, 1, 1]],
    ['BYTE', 1, false, Int8Array.of(-128), [-128, 0, 0, 1]],
    ['UNSIGNED_BYTE', 4, true, Uint8Array.of(0, 51, 255, 102), [0, 0.2, 1, 0.4]],
    ['UNSIGNED_BYTE', 'BGRA', true, Uint8Array.of(0, 51, 255, 102), [1, 0.2, 0, 0.4]],
    ['SHORT', 3, true, Int16Array.of(-32768, 0, 32767), [-1, 0, 1, 1]],
    ['UNSIGNED_SHORT', 2, true, Uint16Array.of(65535, 13107), [1, 0.2, 0, 1]],
    ['UNSIGNED_SHORT', 2, false, Uint16Array.of(65535, 3), [65535, 3, 0, 1]],
    ['INT', 2, true, Int32Array.of(-(2 ** 31), 2 ** 30), [-1, 0.5, 0, 1]],
    ['INT', 2, false, Int32Array.of(-5, 2 ** 30), [-5, 2 ** 30, 0, 1]],
    ['UNSIGNED_INT', 1, true, Uint32Array.of(2 ** 32 - 1), [1, 0, 0, 1]],
    ['UNSIGNED_INT', 1, false, Uint32Array.of(3 * 2 ** 30), [3 * 2 ** 30, 0, 0, 1]],
    ['HALF_FLOAT', 3, false, Uint16Array.of(0x3c00, 0xc000, 0x3800), [1, -2, 0.5, 1]],
    ['FIXED', 2, false, Int32Array.of(0x18000, -0x4000), [1.5, -0.25, 0, 1]],
    ['FLOAT', 2, true, Float32Array.of(7, -9), [7, -9, 0, 1]],
    ['DOUBLE', 3, false, Float64Array.of(0.1, -2, 1e3), [0.1, -2, 1e3, 1]],
    ['INT_2_10_10_10_REV', 4, true, packed(-512, 511, 0, -2), [-1, 1, 0, -1]],
    ['INT_2_10_10_10_REV', 4, false, packed(-512, 511, 3, -2), [-512, 511, 3, -2]],
    ['UNSIGNED_INT_2_10_10_10_REV', 4, false, packed(1023, 1, 2, 3), [1023, 1, 2, 3]],
    ['UNSIGNED_INT_2_10_10_10_REV', 'BGRA', true, packed(1023, 341, 0, 1), [0, 1 / 3, 1, 1 / 3]],
    ['UNSIGNED_INT_10F_11F_11F_REV', 3, false, Uint32Array.of(0x3c0 | (0x400 << 11) | (0x1c0 << 22)), [1, 2, 0.5, 1]],
  ];

  test('each is converted as the specification says', () => {
    const gl = openContext();
    const record = recorder(gl, 'whole', 'layout(location = 1) in vec4 whole;');
    gl.enableVertexAttribArray(1);
    for (const [type, size, normalized, data, expected] of CASES) {
      makeBuffer(gl, gl.ARRAY_BUFFER, data);
      gl.vertexAttribPointer(1, size === 'BGRA' ? gl.BGRA : size, gl[type], normalized, 0, 0);
      const [vertex] = record(() => gl.drawArrays(gl.POINTS, 0, 1));
      expect(vertex, `${type} ${size} ${normalized}`).toEqual(expected.map((value) => expect.closeTo(value, 4)));
    }
  });

  test('integer attributes keep their bits', () => {
    const gl = openContext();
    const record = recorder(
      gl,
      'vec4(a.x, a.w, b.x >> 16, b.x & 0xffffu)',
      'layout(location = 1) in ivec4 a; layout(location = 2) in uvec2 b;',
    );
    makeBuffer(gl, gl.ARRAY_BUFFER, Uint32Array.of(0xfedc_ba98));
    gl.vertexAttribIPointer(1, 2, gl.BYTE, 0, 0);
    gl.vertexAttribIPointer(2, 1, gl.UNSIGNED_INT, 0, 0);
    for (const index of [1, 2]) gl.enableVertexAttribArray(index);
    expect(record(() => gl.drawArrays(gl.POINTS, 0, 1))).toEqual([[-104, 1, 0xfedc, 0xba98]]);
  });

  test('a disabled attribute takes its constant value, which belongs to the context', () => {
    const gl = openContext();
    const record = recorder(gl, 'whole', 'layout(location = 1) in vec4 whole;');
    const calls: [string, unknown[], number[]][] = [
      ['vertexAttrib2f', [3, 4], [3, 4, 0, 1]],
      ['vertexAttrib3sv', [[1, -2, 3]], [1, -2, 3, 1]],
      ['vertexAttrib4Nub', [255, 0, 51, 0], [1, 0, 0.2, 0]],
      ['vertexAttrib4Nusv', [[65535, 0, 13107, 0]], [1, 0, 0.2, 0]],
      ['vertexAttribP4ui', [gl.INT_2_10_10_10_REV, true, packed(-512, 511, 0, 1)[0]], [-1, 1, 0, 1]],
      ['vertexAttribP2ui', [gl.UNSIGNED_INT_2_10_10_10_REV, false, packed(1023, 2, 3, 2)[0]], [1023, 2, 0, 1]],
      [
        'vertexAttribP3ui',
        [gl.UNSIGNED_INT_10F_11F_11F_REV, false, 0x3c0 | (0x420 << 11) | (0x1c0 << 22)],
        [1, 3, 0.5, 1],
      ],
    ];
    expect(record(() => gl.drawArrays(gl.POINTS, 0, 1))).toEqual([[0, 0, 0, 1]]);
    for (const [call, args, expected] of calls) {
      gl[call](1, ...args);
      bindNewVertexArray(gl);
      const close = expected.map((value) => expect.closeTo(value, 5));
      expect(record(() => gl.drawArrays(gl.POINTS, 0, 1))[0], call).toEqual(close);
      expect(gl.getVertexAttrib(1, gl.CURRENT_VERTEX_ATTRIB), call).toEqual(close);
    }
  });
});

describe('two vertex arrays that share a vertex buffer and an element buffer', () => {
  const FLOAT = 4;
  // Position, colour, texture coordinate and normal.
  const corner = (x: number, y: number) => [x, y, 0, 0, 1, 0, 0, 0, 0, 0, 1];
  const vertices = Float32Array.from([corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)].flat());
  const indices = Uint32Array.of(0, 1, 2, 0, 2, 3);

  /** A tutorial's set-up, line for line. */
  function setUp(gl, { rebindsVertices = true, rebindsIndices = true } = {}) {
    const [vao] = gl.genVertexArrays(1);
    const [lightVao] = gl.genVertexArrays(1);
    const [vbo] = gl.genBuffers(1);
    const [ebo] = gl.genBuffers(1);

    gl.bindVertexArray(vao);

    gl.bindBuffer(gl.ARRAY_BUFFER, vbo);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);

    gl.vertexAttribPointer(0, 3, gl.FLOAT, gl.FALSE, 11 * FLOAT, 0);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(1, 3, gl.FLOAT, gl.FALSE, 11 * FLOAT, 3 * FLOAT);
    gl.enableVertexAttribArray(1);
    gl.vertexAttribPointer(2, 2, gl.FLOAT, gl.FALSE, 11 * FLOAT, 6 * FLOAT);
    gl.enableVertexAttribArray(2);
    gl.vertexAttribPointer(3, 3, gl.FLOAT, gl.FALSE, 11 * FLOAT, 8 * FLOAT);
    gl.enableVertexAttribArray(3);

    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, ebo);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);

    gl.bindVertexArray(0);
    if (rebindsVertices) gl.bindBuffer(gl.ARRAY_BUFFER, 0);
    if (rebindsIndices) gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, 0);

    gl.bindVertexArray(lightVao);
    if (rebindsVertices) gl.bindBuffer(gl.ARRAY_BUFFER, vbo);
    if (rebindsIndices) gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, ebo);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, gl.FALSE, 11 * FLOAT, 0);
    gl.enableVertexAttribArray(0);
    gl.bindVertexArray(0);
    gl.bindBuffer(gl.ARRAY_BUFFER, 0);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, 0);

    buildProgram(
      gl,
      `layout(location = 0) in vec3 position; layout(location = 1) in vec3 colour; out vec3 tint;
       void main() { gl_Position = vec4(position, 1.0); tint = colour; }`,
      'in vec3 tint; out vec4 result; void main() { result = vec4(tint, 1.0); }',
    );
    gl.vertexAttrib3f(1, 1, 1, 1);
    return { vao, lightVao };
  }

  function expectDraws(gl, array: number, colour: number[]) {
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.bindVertexArray(array);
    gl.drawElements(gl.TRIANGLES, 6, gl.UNSIGNED_INT, 0);
    expectPixel(gl, 2, 13, colour);
    expectPixel(gl, 13, 2, colour);
  }

  test.each([
    ['as written', {}],
    ['without unbinding and rebinding the vertex buffer', { rebindsVertices: false }],
  ])('both draw, %s', (_, options) => {
    const gl = openContext();
    const { vao, lightVao } = setUp(gl, options);
    expectDraws(gl, vao, [0, 255, 0, 255]);
    expectDraws(gl, lightVao, [255, 255, 255, 255]);
  });

  test('without unbinding and rebinding the element buffer, the second has none', () => {
    const gl = openContext();
    const { vao, lightVao } = setUp(gl, { rebindsIndices: false });
    expectDraws(gl, vao, [0, 255, 0, 255]);
    expect(gl.getVertexArrayParameter(lightVao, gl.ELEMENT_ARRAY_BUFFER_BINDING)).toBe(0);
    // A C driver takes the offset for a pointer, and may crash.
    if (target === 'mesa') return;
    expectGLError(
      gl,
      gl.INVALID_OPERATION,
      () => expectDraws(gl, lightVao, []),
      `vertex array ${lightVao} has no element buffer`,
    );
  });
});
