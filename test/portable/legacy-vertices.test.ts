// Begin and end, client arrays and display lists.
import { describe, expect, test } from 'vitest';
import { buildProgram, expectGLError, expectPixel, makeBuffer, openContext } from '../support/context';
import { BLUE, GREEN, RED, sketch } from '../support/drawing';

/** Coordinates are pixels. */
function setUp(width = 4, height = 1, options = {}) {
  const gl = openContext({ profile: 'compatibility', width, height, ...options });
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.matrixMode(gl.PROJECTION);
  gl.ortho(0, width, 0, height, -1, 1);
  gl.matrixMode(gl.MODELVIEW);
  /** The picture, which is then cleared. */
  function take() {
    const rows = sketch(gl, width, height).join('/');
    gl.clear(gl.COLOR_BUFFER_BIT);
    return rows;
  }
  function primitive(mode: number, points: number[][]) {
    gl.begin(mode);
    for (const [x, y, colour] of points as [number, number, number[]?][]) {
      if (colour) gl.color4ubv(colour);
      gl.vertex2f(x, y);
    }
    gl.end();
  }
  return { gl, take, primitive, dot: (x: number) => primitive(gl.POINTS, [[x + 0.5, 0.5]]) };
}

const CENTRES = () => Float32Array.of(0.5, 0.5, 1.5, 0.5, 2.5, 0.5, 3.5, 0.5);
const square = (x: number) => [
  [x, 0],
  [x + 1, 0],
  [x + 1, 1],
  [x, 1],
];

describe('begin and end', () => {
  test('each vertex takes the current colour, which outlasts the primitive', () => {
    const { gl, take, primitive, dot } = setUp();
    primitive(gl.POINTS, [
      [0.5, 0.5],
      [1.5, 0.5, RED],
      [2.5, 0.5, GREEN],
    ] as number[][]);
    dot(3);
    expect([take(), gl.getParameter(gl.CURRENT_COLOR)]).toEqual(['#rgg', [0, 1, 0, 1]]);
  });

  test('left-over vertices do not join the next primitive', () => {
    const { gl, take, primitive } = setUp();
    primitive(gl.QUADS, [...square(0), [1, 0], [1, 1]]);
    primitive(gl.QUADS, square(3));
    expect(take()).toBe('#..#');
  });

  test('a change of state between primitives comes between them', () => {
    const { gl, take } = setUp();
    gl.rectf(0, 0, 1, 1);
    gl.translatef(2, 0, 0);
    gl.rectf(0, 0, 1, 1);
    gl.colorMask(true, false, false, true);
    gl.rectf(1, 0, 2, 1);
    expect(take()).toBe('#.#r');
  });

  test.each([
    ['QUADS', [...square(0), ...square(2)], 'b.g.'],
    [
      'QUAD_STRIP',
      [
        [0, 0],
        [0, 1],
        [1, 0],
        [1, 1],
        [3, 0],
        [3, 1],
      ],
      'brr.',
    ],
    [
      'POLYGON',
      [
        [0, 0],
        [2, 0],
        [3, 0],
        [3, 1],
        [0, 1],
      ],
      'ggg.',
    ],
  ])('flat %s take the colour of their provoking vertex', (mode, points, expected) => {
    const { gl, take, primitive } = setUp();
    const colours = [GREEN, RED, RED, BLUE, BLUE, RED, BLUE, GREEN];
    gl.shadeModel(gl.FLAT);
    gl.enable(gl.CULL_FACE);
    if (mode === 'QUAD_STRIP') gl.frontFace(gl.CW);
    primitive(gl[mode], points.map((point, i) => [...point, colours[i]]) as number[][]);
    expect(take()).toBe(expected);
  });

  test('an outlined quad has no diagonal', () => {
    const { gl, take } = setUp(4, 4);
    gl.polygonMode(gl.FRONT_AND_BACK, gl.LINE);
    gl.rectf(0.6, 0.6, 3.4, 3.4);
    expect(take()).toBe('####/#..#/#..#/####');
  });

  test.each(['TRIANGLES', 'TRIANGLE_STRIP'])('%s of very many vertices lose none', (mode) => {
    const { gl } = setUp();
    const [query] = gl.genQueries(1);
    gl.beginQuery(gl.PRIMITIVES_GENERATED, query);
    gl.begin(gl[mode]);
    for (let i = 0; i < 30_000; i++) gl.vertex2f(-1, i);
    gl.end();
    gl.endQuery(gl.PRIMITIVES_GENERATED);
    expect(gl.getQueryParameter(query, gl.QUERY_RESULT)).toBe(mode === 'TRIANGLES' ? 10_000 : 29_998);
  });

  test('a material may change between faces', () => {
    const { gl, take } = setUp();
    gl.enable(gl.LIGHTING);
    gl.begin(gl.QUADS);
    for (const [x, emission] of [
      [0, [1, 0, 0, 1]],
      [1, [0, 0, 1, 1]],
    ] as const) {
      gl.materialfv(gl.FRONT, gl.EMISSION, emission);
      for (const corner of square(x)) gl.vertex2fv(corner);
    }
    gl.end();
    expect(take()).toBe('rb..');
  });

  test('generic attributes, of which 0 makes a vertex, reach a shader', () => {
    const { gl, take } = setUp();
    buildProgram(
      gl,
      `#version 330 compatibility
      layout(location = 5) in ivec2 bits;
      void main() { gl_Position = ftransform(); gl_FrontColor = vec4(bits.x == -1, bits.y, gl_Color.b, 1.0); }`,
      null,
    );
    gl.begin(gl.POINTS);
    gl.color3f(0, 0, 0);
    gl.vertexAttribI2i(5, -1, 0);
    gl.vertexAttrib2f(0, 0.5, 0.5);
    gl.color3f(0, 0, 1);
    gl.vertexAttribI2i(5, 0, 1);
    gl.vertex2f(1.5, 0.5);
    gl.end();
    expect(take()).toBe('rc..');
  });

  test('other calls are not allowed between them', () => {
    const { gl } = setUp(4, 1, { errors: 'record' });
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.end());
    expectGLError(gl, gl.INVALID_OPERATION, () => {
      gl.begin(gl.POINTS);
      gl.enable(gl.BLEND);
      gl.end();
    });
    expect(gl.isEnabled(gl.BLEND)).toBe(false);
  });
});

describe('client arrays', () => {
  test('they are read at each draw', () => {
    const { gl, take } = setUp();
    const positions = CENTRES();
    gl.enableClientState(gl.VERTEX_ARRAY);
    gl.vertexPointer(2, gl.FLOAT, 0, positions);
    gl.drawArrays(gl.POINTS, 1, 1);
    positions[2] = 3.5;
    gl.drawArrays(gl.POINTS, 1, 1);
    expect(take()).toBe('.#.#');
  });

  test('interleaved views, with indices in client memory or in a buffer', () => {
    const { gl, take } = setUp();
    const vertices = new Float32Array(3 * 1000);
    const colours = new Uint8Array(vertices.buffer, 8);
    for (const [at, x, colour] of [
      [700, 0.5, RED],
      [701, 2.5, BLUE],
    ] as const) {
      vertices.set([x, 0.5], 3 * at);
      colours.set(colour, 12 * at);
    }
    gl.enableClientState(gl.VERTEX_ARRAY);
    gl.enableClientState(gl.COLOR_ARRAY);
    gl.vertexPointer(2, gl.FLOAT, 12, vertices);
    gl.colorPointer(4, gl.UNSIGNED_BYTE, 12, colours);
    gl.drawElements(gl.POINTS, 2, gl.UNSIGNED_SHORT, Uint16Array.of(701, 700));
    expect(take()).toBe('r.b.');
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(0, 1));
    gl.drawElementsBaseVertex(gl.POINTS, 1, gl.UNSIGNED_SHORT, 2, 700);
    expect(take()).toBe('..b.');
  });

  test('binding 0 returns to client memory, while earlier pointers keep their buffer', () => {
    const { gl, take } = setUp();
    gl.enableClientState(gl.VERTEX_ARRAY);
    gl.enableClientState(gl.COLOR_ARRAY);
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, CENTRES());
    gl.vertexPointer(2, gl.FLOAT, 0, 0);
    gl.bindBuffer(gl.ARRAY_BUFFER, 0);
    gl.colorPointer(4, gl.UNSIGNED_BYTE, 0, Uint8Array.of(...RED, ...RED, ...GREEN, ...BLUE));
    gl.drawArrays(gl.POINTS, 2, 2);
    expect([take(), gl.getParameter(gl.VERTEX_ARRAY_BUFFER_BINDING)]).toEqual(['..gb', buffer]);
  });

  test('a shader sees the true gl_VertexID', () => {
    const { gl, take } = setUp();
    buildProgram(
      gl,
      '#version 130\nvoid main() { gl_Position = ftransform(); gl_FrontColor = vec4(gl_VertexID == 3); }',
      null,
    );
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, CENTRES());
    gl.drawArrays(gl.POINTS, 2, 2);
    expect(take()).toBe('...#');
  });

  test('indexed quads restart', () => {
    const { gl, take } = setUp();
    gl.enableClientState(gl.VERTEX_ARRAY);
    gl.vertexPointer(2, gl.SHORT, 0, Int16Array.from([...square(0), ...square(2)].flat()));
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 1, 255, 4, 5, 6, 7));
    gl.enable(gl.PRIMITIVE_RESTART_FIXED_INDEX);
    gl.drawElements(gl.QUADS, 7, gl.UNSIGNED_BYTE, 0);
    expect(take()).toBe('..#.');
  });

  test('arrayElement passes one element of each array', () => {
    const { gl, take } = setUp();
    gl.enableClientState(gl.VERTEX_ARRAY);
    gl.enableClientState(gl.COLOR_ARRAY);
    gl.colorPointer(3, gl.UNSIGNED_BYTE, 0, Uint8Array.of(0, 0, 0, 255, 255, 0));
    makeBuffer(gl, gl.ARRAY_BUFFER, CENTRES());
    gl.vertexPointer(2, gl.FLOAT, 0, 8);
    gl.begin(gl.POINTS);
    gl.arrayElement(1);
    gl.end();
    expect(take()).toBe('..y.');
  });
});

describe('display lists', () => {
  function compile(gl, commands: () => void, mode = gl.COMPILE) {
    const list = gl.genLists(1);
    gl.newList(list, mode);
    commands();
    gl.endList();
    return list;
  }

  test('compiling runs nothing, unless asked to', () => {
    const { gl, take, dot } = setUp();
    const commands = () => (gl.color3f(1, 0, 0), gl.translatef(1, 0, 0), dot(0));
    compile(gl, commands);
    expect([take(), gl.getParameter(gl.CURRENT_COLOR)]).toEqual(['....', [1, 1, 1, 1]]);
    gl.callList(compile(gl, commands, gl.COMPILE_AND_EXECUTE));
    expect(take()).toBe('.rr.');
  });

  test('arrays, buffers and arguments are frozen when the list is compiled', () => {
    const { gl, take } = setUp();
    const [colours, indices, matrix] = [
      Uint8Array.of(...RED, ...GREEN, ...BLUE),
      Uint8Array.of(2),
      [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1],
    ];
    gl.enableClientState(gl.VERTEX_ARRAY);
    gl.enableClientState(gl.COLOR_ARRAY);
    gl.colorPointer(4, gl.UNSIGNED_BYTE, 0, colours);
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, CENTRES());
    gl.vertexPointer(2, gl.FLOAT, 0, 0);
    const list = compile(gl, () => {
      gl.loadMatrixf(matrix);
      gl.drawArrays(gl.POINTS, 1, 1);
      gl.drawElements(gl.POINTS, 1, gl.UNSIGNED_BYTE, indices);
    });
    for (const values of [colours, indices, matrix]) values.fill(0);
    gl.deleteBuffers([buffer]);
    gl.callList(list);
    expect(take()).toBe('..gb');
  });

  test('an attribute that a list has not set yet is the one current at the call', () => {
    const { gl, take, primitive, dot } = setUp();
    const list = compile(gl, () => {
      dot(0);
      primitive(gl.POINTS, [
        [1.5, 0.5],
        [2.5, 0.5, BLUE],
      ] as number[][]);
    });
    gl.color3f(0, 1, 0);
    gl.callList(list);
    dot(3);
    expect(take()).toBe('ggbb');
  });

  test('a list may hold part of a primitive', () => {
    const { gl, take } = setUp();
    const list = compile(gl, () => gl.vertex2f(1.5, 0.5));
    gl.begin(gl.POINTS);
    gl.callList(list);
    gl.end();
    expect(take()).toBe('.#..');
  });

  test('a nested list is found by name when it is called', () => {
    const { gl, take, dot } = setUp();
    const inner = compile(gl, () => dot(0));
    const outer = compile(gl, () => (gl.callList(inner), dot(3)));
    gl.newList(inner, gl.COMPILE);
    dot(1);
    gl.endList();
    gl.callList(outer);
    expect(take()).toBe('.#.#');
    gl.deleteLists(inner, 1);
    gl.callList(outer);
    expect([take(), gl.isList(inner)]).toEqual(['...#', false]);
  });

  test('a list that calls itself stops at the nesting limit', () => {
    const { gl } = setUp();
    gl.newList(5, gl.COMPILE);
    gl.translatef(1, 0, 0);
    gl.callList(5);
    gl.endList();
    gl.callList(5);
    expect(gl.getParameter(gl.MODELVIEW_MATRIX)[12]).toBe(gl.getParameter(gl.MAX_LIST_NESTING));
  });

  test('callLists adds the base', () => {
    const { gl, take, dot } = setUp();
    const first = gl.genLists(4);
    for (let x = 0; x < 4; x++) {
      gl.newList(first + x, gl.COMPILE);
      dot(x);
      gl.endList();
    }
    gl.listBase(first);
    gl.callLists(gl.UNSIGNED_BYTE, Uint8Array.of(3, 1));
    expect(take()).toBe('.#.#');
  });

  test('a texture image is unpacked as it was when compiled', () => {
    const { gl } = setUp();
    const pixels = Uint8Array.of(...RED, ...GREEN);
    gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, 1);
    const list = compile(gl, () =>
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels),
    );
    gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, 0);
    pixels.fill(0);
    gl.callList(list);
    gl.enable(gl.TEXTURE_2D);
    gl.rectf(0, 0, 1, 1);
    expectPixel(gl, 0, 0, GREEN);
  });

  test('a context that shares them draws them with its own state, after their maker has gone', () => {
    const maker = setUp().gl;
    const list = compile(maker, () => maker.rectf(0, 0, 1, 1));
    const { gl, take } = setUp(4, 1, { share: maker });
    maker.callList(list);
    maker.destroy();
    gl.color3f(1, 0, 1);
    gl.translatef(2, 0, 0);
    gl.callList(list);
    expect(take()).toBe('..m.');
  });

  test('a bad command fails when the list runs, and the rest still run', () => {
    const { gl, take, dot } = setUp();
    const list = compile(gl, () => (gl.popMatrix(), dot(2)));
    expectGLError(gl, gl.STACK_UNDERFLOW, () => gl.callList(list), /popMatrix in list 1/);
    expect(take()).toBe('..#.');
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.endList());
    expectGLError(gl, gl.INVALID_VALUE, () => gl.newList(0, gl.COMPILE));
  });
});
