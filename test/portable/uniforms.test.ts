import { expect, test } from 'vitest';
import {
  buildCompute,
  buildProgram,
  drawFullScreen,
  expectGLError,
  expectPixel,
  FULL_SCREEN_VERTEX,
  makeBuffer,
  openContext,
  readBuffer,
} from '../support/context';

/** A compute program that copies some float expressions to a buffer. */
function openReader(declarations: string, expressions: string[]) {
  const gl = openContext();
  const program = buildCompute(
    gl,
    `layout(local_size_x = 1) in; layout(std430, binding = 0) buffer Result { float result[]; }; ${declarations}
    void main() { ${expressions.map((expression, i) => `result[${i}] = float(${expression});`).join(' ')} }`,
  );
  const buffer = makeBuffer(gl, gl.SHADER_STORAGE_BUFFER, 4 * expressions.length);
  gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, buffer);
  const read = () => {
    gl.dispatchCompute(1, 1, 1);
    gl.memoryBarrier(gl.ALL_BARRIER_BITS);
    return readBuffer(gl, buffer, Float32Array);
  };
  return { gl, program, read, at: (name: string) => gl.getUniformLocation(program, name) };
}

const counting = (length: number, first = 1) => Array.from({ length }, (_, i) => first + i);

test.each([
  ['f', 'float', 'vec'],
  ['i', 'int', 'ivec'],
  ['ui', 'uint', 'uvec'],
])('every uniform…%s call reaches the shader', (suffix, scalar, vector) => {
  const { gl, program, read, at } = openReader(
    `uniform ${scalar} u1; uniform ${vector}2 u2; uniform ${vector}3 u3; uniform ${vector}4 u4;`,
    ['u1', 'u2.x', 'u2.y', 'u3.x', 'u3.y', 'u3.z', 'u4.x', 'u4.y', 'u4.z', 'u4.w'],
  );
  const forms = [
    (size, values) => gl[`uniform${size}${suffix}`](at(`u${size}`), ...values),
    (size, values) => gl[`uniform${size}${suffix}v`](at(`u${size}`), values),
    (size, values) => gl[`programUniform${size}${suffix}`](program, at(`u${size}`), ...values),
    (size, values) => gl[`programUniform${size}${suffix}v`](program, at(`u${size}`), values),
  ];
  forms.forEach((set, form) => {
    const values = counting(10, 10 * form + 1);
    const rest = [...values];
    for (const size of [1, 2, 3, 4]) set(size, rest.splice(0, size));
    expect(read()).toEqual(values);
  });
});

test.each([2, 3, 4].flatMap((columns) => [2, 3, 4].map((rows) => [columns, rows])))(
  'mat%ix%i arrays, plain and transposed',
  (columns, rows) => {
    const size = columns * rows;
    const cells = counting(size, 0).map((i) => [Math.floor(i / rows), i % rows]);
    const { gl, program, read, at } = openReader(
      `uniform mat${columns}x${rows} m[2];`,
      cells.map(([column, row]) => `m[1][${column}][${row}]`),
    );
    const name = `Matrix${columns === rows ? rows : `${columns}x${rows}`}fv`;
    gl[`uniform${name}`](at('m'), false, counting(2 * size));
    expect(read()).toEqual(counting(size, size + 1));
    gl[`programUniform${name}`](program, at('m[0]'), true, Float32Array.from(counting(2 * size)));
    expect(read()).toEqual(cells.map(([column, row]) => size + 1 + row * columns + column));
  },
);

test('arrays, structures, booleans and initial values', () => {
  const { gl, program, read, at } = openReader(
    'struct S { bvec2 flags; float list[3]; }; uniform S s[2]; uniform float next = 7; layout(location = 40) uniform int placed;',
    ['s[1].flags.x', 's[1].flags.y', 's[1].list[0]', 's[1].list[1]', 's[1].list[2]', 'next', 'placed'],
  );
  gl.uniform2f(at('s[1].flags'), -0, 0.25);
  gl.uniform1fv(at('s[1].list[1]'), [2, 3, 4, 5]);
  gl.uniform1i(40, -6);
  expect(read()).toEqual([0, 1, 0, 2, 3, 7, -6]);
  expect([gl.getUniform(program, at('s[1].list[2]')), gl.getUniform(program, 40)]).toEqual([3, -6]);
  expect(['s', 's[1]', 's[2].flags', 's[1].list[3]', 's[1].list[01]', 'other'].map(at)).toEqual(Array(6).fill(-1));

  gl.linkProgram(program);
  expect(read()).toEqual([0, 0, 0, 0, 0, 7, 0]);
});

test('a rejected call changes nothing', () => {
  const { gl, read, at } = openReader('uniform vec2 v = vec2(1, 2); uniform sampler2D s;', [
    'v.x',
    'v.y',
    'textureSize(s, 0).x * 0.0 * v.x',
  ]);
  gl.uniform2f(-1, 9, 9);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.uniform2i(at('v'), 9, 9), /'v' has type vec2, which uniform2f sets/);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.uniform3f(at('v'), 9, 9, 9));
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.uniformMatrix2fv(at('v'), false, [9, 9, 9, 9]));
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.uniform2fv(at('v'), [9, 9, 9, 9]), /is no array/);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.uniform2f(1000, 9, 9));
  expect(read()).toEqual([1, 2, 0]);
  gl.useProgram(0);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.uniform2f(0, 9, 9), /no program/);
});

test('each draw keeps the values that it was given', () => {
  const gl = openContext();
  const program = buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    'uniform float red; out vec4 colour; void main() { colour = vec4(red, 0, 0, 1); }',
  );
  for (let x = 0; x < 16; x++) {
    gl.viewport(x, 0, 1, 16);
    gl.uniform1f(gl.getUniformLocation(program, 'red'), x / 15);
    drawFullScreen(gl);
  }
  for (let x = 0; x < 16; x++) expectPixel(gl, x, 5, [17 * x, 0, 0, 255]);
});

test('samplers in arrays of structures read their own units', () => {
  const { gl, read, at } = openReader(
    'struct S { sampler2D a[2]; float gap; sampler2D b; }; uniform S s[2]; uniform int i = 1; layout(binding = 2) uniform sampler2D bound[2];',
    ['s[0].a[1]', 's[i].a[0]', 's[i].a[i]', 's[i].b', 'bound[1]'].map((sampler) => `textureSize(${sampler}, 0).x`),
  );
  gl.createTextures(gl.TEXTURE_2D, 6).forEach((texture, unit) => {
    gl.textureStorage2D(texture, 1, gl.RGBA8, 10 + unit, 1);
    gl.bindTextureUnit(unit, texture);
  });
  gl.uniform1i(at('s[0].a[1]'), 5);
  gl.uniform1iv(at('s[1].a'), [4, 1]);
  expect(read()).toEqual([15, 14, 11, 10, 13]);
  gl.uniform1i(at('s[1].b'), 2);
  expect(read()).toEqual([15, 14, 11, 12, 13]);
  expectGLError(gl, gl.INVALID_VALUE, () => gl.uniform1i(at('s[1].b'), 1000));
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.uniform1f(at('s[1].b'), 1));
});
