// Programs are ported from C line by line, so a call with C's arguments works as in C, or says what to write.
import { createCanvas } from 'anygl/webgl';
import { describe, expect, test } from 'vitest';
import { buildProgram, expectGLError, expectPixel, makeBuffer, openContext, readBuffer } from '../support/context';
import { bindNewVertexArray, feed, GREEN, recorder } from '../support/drawing';
import { callsOf, oddValues } from '../support/random-calls';

const textOf = (bytes: Uint8Array) => new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
const parametersIn = (list: string) => list.split(', ').filter(Boolean);

function ruleOf(gl, name: string, args: unknown[]): string {
  try {
    gl[name](...args);
    return 'accepted';
  } catch (error) {
    if (error.name !== 'GLError') throw error;
    return error.rule;
  }
}

/** How many parameters each of a command's forms has, as its own error says; none for a command that always fails. */
function countsOf(gl, name: string): number[] {
  const rule = ruleOf(gl, name, Array(20).fill(0));
  if (/leaves out|not supported|no program binary|not in the core/.test(rule)) return [];
  expect(rule, name).toMatch(/^it was given 20 arguments\. Write /);
  return [...rule.matchAll(/\((.*?)\)/g)].map(([, list]) => parametersIn(list).length);
}

describe.each(['core', 'compatibility'])('in the %s profile', (profile) => {
  test('no command ignores a surplus argument', () => {
    const gl = openContext({ profile });
    const working = callsOf(gl).filter((name) => countsOf(gl, name).length > 0);
    expect(working.length).toBeGreaterThan(profile === 'core' ? 550 : 800);
    for (const name of working) {
      const [own, inC] = countsOf(gl, name);
      for (let count = own + 1; count < 20; count++) {
        if (count !== inC) expect(ruleOf(gl, name, Array(count).fill(0)), name).toMatch(/^it was given/);
      }
    }
  });

  test("any value in one of C's forms gives a GL error or works", () => {
    const gl = openContext({ profile });
    const values = [...oddValues(), 1, [1], new Int32Array(1)];
    for (const name of callsOf(gl)) {
      const [, count = 0] = countsOf(gl, name);
      for (let at = 0; at < count; at++)
        for (const value of values) ruleOf(gl, name, Array(count).fill(0).with(at, value));
    }
    expect(gl.getGraphicsResetStatus()).toBe(gl.NO_ERROR);
  });
});

test('a mistake shows both forms, changes nothing, and follows the error mode', () => {
  const gl = openContext();
  const names = gl.genBuffers(1);
  const forms = 'Write deleteBuffers(buffers), or as in C, deleteBuffers(n, names)';
  expectGLError(gl, gl.INVALID_VALUE, () => gl.deleteBuffers(2, names), `needs 2 values, and the list has 1. ${forms}`);
  expectGLError(
    gl,
    gl.INVALID_VALUE,
    () => [gl.BLEND].forEach(gl.enable.bind(gl)),
    'given 3 arguments. Write enable(cap)',
  );
  expect(gl.isEnabled(gl.BLEND)).toBe(false);
  expectGLError(
    gl,
    gl.INVALID_VALUE,
    () => gl.getIntegerv(gl.VIEWPORT),
    'Write getParameter(pname), or as in C, getIntegerv(pname, params)',
  );
  expectGLError(
    gl,
    gl.INVALID_VALUE,
    () => gl.debugMessageCallback((_a, _b, _c, _d, _e, _f, _g) => {}, null),
    /no length/,
  );
  const recording = openContext({ errors: 'record' });
  expect(recording.isBuffer(1, 2)).toBe(false);
  expect(recording.getError()).toBe(gl.INVALID_VALUE);
});

test('WebGL ignores surplus arguments, as WebIDL says', () => {
  const gl = createCanvas(1, 1).getContext('webgl2');
  [gl.BLEND].forEach(gl.enable.bind(gl));
  expect(gl.isEnabled(gl.BLEND)).toBe(true);
});

test.each([
  'Buffers',
  'Framebuffers',
  'ProgramPipelines',
  'Renderbuffers',
  'Samplers',
  'TransformFeedbacks',
  'VertexArrays',
])('create%s fills an array, and delete reads only its count', (kind) => {
  const gl = openContext();
  const exists = (name: number) => gl[`is${kind.slice(0, -1)}`](name);
  const names = new Uint32Array(3);
  gl[`create${kind}`](2, names);
  expect([...names].map(exists)).toEqual([true, true, false]);
  gl[`delete${kind}`](1, names);
  expect([...names].map(exists)).toEqual([false, true, false]);
});

test('an output that cannot hold the names makes none, and a plain array grows', () => {
  const gl = openContext();
  expectGLError(gl, gl.INVALID_VALUE, () => gl.genTextures(2, new Uint32Array(1)), /room for 2/);
  expectGLError(gl, gl.INVALID_VALUE, () => gl.genTextures(1, new Uint8Array(1)), /Uint8Array/);
  expectGLError(gl, gl.INVALID_VALUE, () => gl.genTextures(1, 0), /must be an array/);
  const names = [];
  gl.createTextures(gl.TEXTURE_2D, 2, names);
  expect(names).toEqual([1, 2]);
});

test('the multi-bind calls bind a count of names, and unbind for null', () => {
  const gl = openContext();
  const bound = (pname: number) => [0, 1, 2].map((index) => gl.getIndexedParameter(pname, index));
  const [a, b, c] = [0, 1, 2].map(() => makeBuffer(gl, gl.UNIFORM_BUFFER, new Uint8Array(512)));
  gl.bindBuffersBase(gl.UNIFORM_BUFFER, 0, 2, [a, b, c]);
  expect(bound(gl.UNIFORM_BUFFER_BINDING)).toEqual([a, b, 0]);
  gl.bindBuffersRange(gl.UNIFORM_BUFFER, 1, 2, [c, a], [0, 256], [16, 32]);
  expect(bound(gl.UNIFORM_BUFFER_SIZE)).toEqual([0, 16, 32]);
  expectGLError(gl, gl.INVALID_VALUE, () => gl.bindBuffersRange(gl.UNIFORM_BUFFER, 0, 2, [a, b], [0, 0]), /too few/);
  gl.bindBuffersRange(gl.UNIFORM_BUFFER, 0, 2, null, null, null);
  expect(bound(gl.UNIFORM_BUFFER_BINDING)).toEqual([0, 0, a]);

  bindNewVertexArray(gl);
  gl.bindVertexBuffers(0, 2, [a, b], [0, 4], [8, 12]);
  gl.vertexArrayVertexBuffers(gl.getParameter(gl.VERTEX_ARRAY_BINDING), 2, 1, [c], [0], [20]);
  expectGLError(gl, gl.INVALID_VALUE, () => gl.bindVertexBuffers(0, 2, [a, b], [0, 0]), /too few/);
  expect(bound(gl.VERTEX_BINDING_STRIDE)).toEqual([8, 12, 20]);

  const [textures, samplers] = [gl.createTextures(gl.TEXTURE_2D, 2), gl.createSamplers(2)];
  gl.textureStorage2D(textures[0], 1, gl.RGBA8, 1, 1);
  gl.bindTextures(0, 1, textures);
  gl.bindSamplers(0, 1, samplers);
  gl.bindImageTextures(1, 1, textures);
  expect([gl.TEXTURE_BINDING_2D, gl.SAMPLER_BINDING].map((pname) => gl.getParameter(pname))).toEqual([
    textures[0],
    samplers[0],
  ]);
  expect(bound(gl.IMAGE_BINDING_NAME)).toEqual([0, textures[0], 0]);
});

test('a size in bytes takes the start of the data, and may not exceed it', () => {
  const gl = openContext();
  const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, new Uint8Array(1));
  gl.bufferData(gl.ARRAY_BUFFER, 12, Float32Array.of(0, 1, 2, 3, 4).subarray(1), gl.STATIC_DRAW);
  gl.bufferSubData(gl.ARRAY_BUFFER, 4, 4, Float32Array.of(7, 8));
  expectGLError(
    gl,
    gl.INVALID_VALUE,
    () => gl.bufferData(gl.ARRAY_BUFFER, 8, new Float32Array(1), gl.STATIC_DRAW),
    /8 bytes, and the data has 4/,
  );
  expect(readBuffer(gl, buffer, Float32Array)).toEqual([1, 7, 3]);
  const out = new Float32Array(3);
  gl.getNamedBufferSubData(buffer, 4, 8, out);
  expect([...out]).toEqual([7, 3, 0]);
  gl.namedBufferStorage(buffer, 8, null, 0);
  expect(readBuffer(gl, buffer, Float32Array)).toEqual([0, 0]);
});

test('bufSize bounds a read of pixels', () => {
  const gl = openContext();
  gl.clearColor(0, 1, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  const pixels = new Float32Array(8);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.readnPixels(0, 0, 2, 1, gl.RGBA, gl.FLOAT, 16, pixels));
  gl.readnPixels(0, 0, 1, 1, gl.RGBA, gl.FLOAT, 16, pixels);
  expect([...pixels]).toEqual([0, 1, 0, 1, 0, 0, 0, 0]);
});

test('a uniform takes a count of elements', () => {
  const gl = openContext();
  const program = buildProgram(
    gl,
    'uniform vec2 v[3]; uniform mat2x3 m; void main() { gl_Position = vec4(m * v[2], 1); }',
    null,
  );
  const at = (name: string) => gl.getUniformLocation(program, name);
  gl.uniform2fv(at('v'), 2, [1, 2, 3, 4.6, 5, 6]);
  gl.programUniformMatrix2x3fv(program, at('m'), 1, true, Float32Array.of(1, 2, 3, 4, 5, 6, 7));
  expect(gl.getUniform(program, at('v[2]'))).toEqual([0, 0]);
  expect(gl.getUniform(program, at('m'))).toEqual([1, 3, 5, 2, 4, 6]);
  const out = new Int32Array(2);
  gl.getUniformiv(program, at('v[1]'), out);
  expect([...out]).toEqual([3, 5]);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.getnUniformiv(program, at('v'), 4, out), /8 bytes/);

  const [length, size, type, name] = [[], [], [], new Uint8Array(16)];
  const index = [];
  gl.getUniformIndices(program, 1, ['v', 'm'], index);
  gl.getActiveUniform(program, index[0], 16, length, size, type, name);
  expect([index.length, ...length, ...size, ...type, textOf(name)]).toEqual([1, 4, 3, gl.FLOAT_VEC2, 'v[0]']);
});

test('strings take counts and lengths, and come back cut to bufSize', () => {
  const gl = openContext();
  const shader = gl.createShader(gl.VERTEX_SHADER);
  gl.shaderSource(shader, 2, ['abc', 'def', 'ghi'], [2, -1]);
  expect(gl.getShaderSource(shader)).toBe('abdef');
  const [length, text] = [new Int32Array(1), new Uint8Array(8).fill(9)];
  gl.getShaderSource(shader, 4, length, text);
  expect([length[0], textOf(text), text[4]]).toEqual([3, 'abd', 9]);
  const source = '/* é */ void main() {}';
  for (const lengths of [null, [source.length], [Buffer.byteLength(source)]]) {
    gl.shaderSource(shader, 1, source, lengths);
    expect(gl.getShaderSource(shader)).toBe(source);
  }
  gl.compileShader(shader);
  gl.getShaderiv(shader, gl.COMPILE_STATUS, length);
  expect(length[0]).toBe(gl.TRUE);
  gl.objectLabel(gl.SHADER, shader, -1, 'label');
  gl.getObjectLabel(gl.SHADER, shader, 0, length, null);
  expect(length[0]).toBe(5);
});

test('getters write into arrays that can hold their type', () => {
  const gl = openContext({ width: 8, height: 4 });
  const out = new Int32Array(5).fill(9);
  gl.getIntegerv(gl.VIEWPORT, out);
  expect([...out]).toEqual([0, 0, 8, 4, 9]);
  gl.getIntegerv(gl.DEPTH_RANGE, out);
  expect([...out.subarray(0, 2)]).toEqual([0, 2 ** 31 - 1]);
  expectGLError(gl, gl.INVALID_VALUE, () => gl.getFloatv(gl.LINE_WIDTH, out), /Int32Array/);
  expectGLError(gl, gl.INVALID_VALUE, () => gl.getIntegerv(gl.VIEWPORT, new Int32Array(1)), /room for 4/);
  expectGLError(gl, gl.INVALID_ENUM, () => gl.getIntegerv(gl.VENDOR, out), /getString/);
  const sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.finish();
  gl.getSynciv(sync, gl.SYNC_STATUS, 1, null, out);
  expect(out[0]).toBe(gl.SIGNALED);
});

test('a multi-draw makes drawcount draws, which a query counts into an array', () => {
  const gl = openContext();
  const record = recorder(gl, 'vec4(value)');
  feed(gl, 0, 1, [10, 11, 12, 13]);
  const [query] = gl.genQueries(1);
  gl.beginQuery(gl.PRIMITIVES_GENERATED, query);
  const seen = record(() => gl.multiDrawArrays(gl.POINTS, [2, 0, 1], [2, 1, 1], 2));
  gl.endQuery(gl.PRIMITIVES_GENERATED);
  expect(seen.map(([value]) => value)).toEqual([12, 13, 10]);
  const count = new BigUint64Array(1);
  gl.getQueryObjectui64v(query, gl.QUERY_RESULT, count);
  expect(count[0]).toBe(3n);
});

test("a display list holds a call in C's form", () => {
  const gl = openContext({ profile: 'compatibility' });
  const [green, red, both] = [1, 2, 3];
  for (const [list, colour] of [
    [green, [0, 1, 0, 1]],
    [red, [1, 0, 0, 1]],
  ]) {
    gl.newList(list, gl.COMPILE);
    gl.clearBufferfv(gl.COLOR, 0, colour);
    gl.endList();
  }
  gl.newList(both, gl.COMPILE);
  gl.callLists(1, gl.UNSIGNED_BYTE, Uint8Array.of(green, red));
  gl.endList();
  expectPixel(gl, 0, 0, [0, 0, 0, 0]);
  gl.callList(both);
  expectPixel(gl, 0, 0, GREEN);
});

test("an advertised extension's suffixed names are its commands and constants", () => {
  const gl = openContext();
  const [buffer, size] = [[], []];
  gl.genBuffersARB(1, buffer);
  gl.bindBufferARB(gl.ARRAY_BUFFER_ARB, buffer[0]);
  gl.bufferDataARB(gl.ARRAY_BUFFER_ARB, 12, null, gl.STATIC_DRAW_ARB);
  gl.getBufferParameterivARB(gl.ARRAY_BUFFER, gl.BUFFER_SIZE_ARB, size);
  expect(size).toEqual([12]);
});
