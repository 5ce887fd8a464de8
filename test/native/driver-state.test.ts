// The device keeps driver objects and shadows of driver state. These are the ways in which they could go stale.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import {
  buildCompute,
  buildProgram,
  createTargetContext,
  drawFullScreen,
  expectPixel,
  FULL_SCREEN_VERTEX,
  makeBuffer,
  openContext,
  readBuffer,
} from '../support/context';

setFlagsFromString('--expose-gc');
async function collect() {
  for (let turn = 0; turn < 3; turn++) {
    runInNewContext('gc')();
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
}

function mappedBuffer(gl, bytes: number) {
  const flags = gl.MAP_READ_BIT | gl.MAP_WRITE_BIT | gl.MAP_PERSISTENT_BIT | gl.MAP_COHERENT_BIT;
  const [buffer] = gl.createBuffers(1);
  gl.namedBufferStorage(buffer, bytes, flags);
  return { buffer, view: gl.mapNamedBufferRange(buffer, 0, bytes, flags) };
}

const GREEN = 'out vec4 colour; void main() { colour = vec4(0, 1, 0, 1); }';

test('a part of a persistent view stays usable after its buffer and its context have gone', async () => {
  const gl = createTargetContext({});
  const part = mappedBuffer(gl, 1 << 24).view.subarray(1 << 23);
  gl.destroy();
  await collect();
  const other = openContext();
  const { buffer } = mappedBuffer(other, 1 << 16);
  part.fill(7);
  expect(part.at(-1)).toBe(7);
  expect(new Set(readBuffer(other, buffer))).toEqual(new Set([0]));
});

test('collecting one context and its views leaves another working', async () => {
  const gl = openContext();
  buildProgram(gl, FULL_SCREEN_VERTEX, GREEN);
  mappedBuffer(createTargetContext({}), 64);
  await collect();
  drawFullScreen(gl);
  expectPixel(gl, 0, 0, [0, 255, 0, 255]);
});

test('a query counts only the draws of its own context', () => {
  const first = openContext();
  const second = openContext({ share: first, width: 4, height: 4 });
  second.useProgram(buildProgram(first, FULL_SCREEN_VERTEX, GREEN));
  const contexts = [first, second];
  const queries = contexts.map((gl) => gl.genQueries(1)[0]);
  for (const [i, gl] of contexts.entries()) gl.beginQuery(gl.SAMPLES_PASSED, queries[i]);
  for (const gl of [first, second, first, second, second]) drawFullScreen(gl);
  for (const gl of contexts) gl.endQuery(gl.SAMPLES_PASSED);
  expect(contexts.map((gl, i) => gl.getQueryParameter(queries[i], gl.QUERY_RESULT))).toEqual([512, 48]);
  const buffer = makeBuffer(first, first.QUERY_BUFFER, 4);
  first.getQueryBufferObjectuiv(queries[0], buffer, first.QUERY_RESULT, 0);
  expect(readBuffer(first, buffer, Uint32Array)).toEqual([512]);
});

test('a vertex array follows its buffer from no storage, through growth, to none again', () => {
  const gl = openContext();
  const vertex = FULL_SCREEN_VERTEX.replace(
    'void main() {',
    'in vec4 given; out vec4 tint; void main() { tint = given;',
  );
  buildProgram(gl, vertex, 'in vec4 tint; out vec4 colour; void main() { colour = vec4(tint.rgb, 1); }');
  gl.bindVertexArray(gl.genVertexArrays(1)[0]);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.genBuffers(1)[0]);
  gl.vertexAttribPointer(0, 4, gl.UNSIGNED_BYTE, true, 0, 64);
  gl.enableVertexAttribArray(0);
  for (const [bytes, grey] of [
    [null, 0],
    [128, 10],
    [1 << 21, 20],
    [32, 0],
    [256, 30],
    [0, 0],
  ]) {
    if (bytes !== null) gl.bufferData(gl.ARRAY_BUFFER, new Uint8Array(bytes).fill(grey || 99), gl.STATIC_DRAW);
    drawFullScreen(gl);
    expectPixel(gl, 0, 0, [grey, grey, grey, 255]);
  }
});

test.each([6, 100_001])('%i bytes of orphaned storage read as zeros around what was written', (size) => {
  const gl = openContext();
  const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, new Uint8Array(size).fill(9));
  gl.bufferData(gl.ARRAY_BUFFER, size, gl.STATIC_DRAW);
  gl.bufferSubData(gl.ARRAY_BUFFER, 0, Uint8Array.of(1));
  gl.bufferSubData(gl.ARRAY_BUFFER, 4, Uint8Array.of(2));
  expect(readBuffer(gl, buffer)).toEqual([1, 0, 0, 0, 2, ...new Uint8Array(size - 5)]);
});

test('a write straight after a clear of single bytes is kept', () => {
  const gl = openContext();
  const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, new Uint8Array(6).fill(9));
  gl.clearBufferSubData(gl.ARRAY_BUFFER, gl.R8UI, 1, 5, gl.RED_INTEGER, gl.UNSIGNED_BYTE, null);
  gl.bufferSubData(gl.ARRAY_BUFFER, 3, Uint8Array.of(2));
  expect(readBuffer(gl, buffer)).toEqual([9, 0, 0, 2, 0, 0]);
});

test('deleted persistent storage is limited until the event loop turns, and then comes back', async () => {
  const gl = openContext();
  const cycle = () => gl.deleteBuffers([mappedBuffer(gl, 2 ** 27).buffer]);
  expect(() => Array.from({ length: 10 }, cycle)).toThrow(/OUT_OF_MEMORY.*event loop/);
  await collect();
  expect(cycle).not.toThrow();
  await collect();
});

test('wild indices, commands and coordinates leave the driver working', () => {
  const gl = openContext();
  const vertex = `
    in vec4 position;
    uniform int far;
    uniform sampler2D picture;
    uniform samplerBuffer texels;
    layout(rgba8) uniform image2D canvas;
    uniform Table { vec4 rows[4]; };
    void main() {
      imageStore(canvas, ivec2(far), position);
      gl_Position = position + rows[far] + texelFetch(picture, ivec2(far), far) + texelFetch(texels, far) +
        texelFetch(picture, ivec2(far, -far), 0) + imageLoad(canvas, ivec2(-far));
    }`;
  const program = buildProgram(gl, vertex, GREEN);
  gl.uniform1i(gl.getUniformLocation(program, 'texels'), 1);
  gl.bindVertexArray(gl.genVertexArrays(1)[0]);
  const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, 64);
  gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 2048, 0);
  gl.enableVertexAttribArray(0);
  gl.bindBufferRange(gl.UNIFORM_BUFFER, 0, buffer, 0, 4);
  const [picture, texels] = [gl.TEXTURE_2D, gl.TEXTURE_BUFFER].map((kind) => gl.createTextures(kind, 1)[0]);
  gl.textureStorage2D(picture, 1, gl.RGBA8, 2, 2);
  gl.textureBuffer(texels, gl.RGBA8, buffer);
  gl.bindTextures(0, [picture, texels]);
  gl.bindImageTexture(0, picture, 0, false, 0, gl.READ_WRITE, gl.RGBA8);
  for (const far of [3, 2 ** 20, 2 ** 30, 2 ** 31 - 4, -4]) {
    gl.uniform1i(gl.getUniformLocation(program, 'far'), far);
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint32Array.of(0, far, far + 1));
    gl.drawElementsBaseVertex(gl.TRIANGLES, 3, gl.UNSIGNED_INT, 0, far);
    makeBuffer(gl, gl.DRAW_INDIRECT_BUFFER, Uint32Array.of(3000, 2, far, far, far));
    gl.drawElementsIndirect(gl.TRIANGLES, gl.UNSIGNED_INT, 0);
    gl.drawArraysIndirect(gl.TRIANGLES, 0);
  }
  buildProgram(gl, FULL_SCREEN_VERTEX, GREEN);
  drawFullScreen(gl);
  expectPixel(gl, 0, 0, [0, 255, 0, 255]);
});

test('a shader keeps to its range, at an offset that the driver could not bind', () => {
  const gl = openContext();
  buildCompute(
    gl,
    `
    layout(local_size_x = 8) in;
    layout(binding = 0) uniform atomic_uint hits;
    layout(std430, binding = 0) buffer Out { int lowest; int words[]; };
    void main() {
      atomicCounterIncrement(hits);
      atomicMin(lowest, 3 - int(gl_LocalInvocationIndex));
      words[gl_LocalInvocationIndex] = words.length();
    }`,
  );
  const counters = makeBuffer(gl, gl.ATOMIC_COUNTER_BUFFER, 12);
  const storage = makeBuffer(gl, gl.SHADER_STORAGE_BUFFER, 24);
  gl.bindBufferRange(gl.ATOMIC_COUNTER_BUFFER, 0, counters, 4, 4);
  gl.bindBufferRange(gl.SHADER_STORAGE_BUFFER, 0, storage, 0, 12);
  gl.dispatchCompute(1, 1, 1);
  expect(readBuffer(gl, counters, Uint32Array)).toEqual([0, 8, 0]);
  expect(readBuffer(gl, storage, Int32Array)).toEqual([-4, 2, 2, 0, 0, 0]);
});

test.each([
  ['ends', ''],
  ['is discarded', 'discard;'],
])('a shader that runs out of fuel and then %s loses its context', (_, ending) => {
  const gl = openContext({ fuel: 1000, errors: 'record' });
  const loop = `uniform float step; out vec4 colour; void main() { float x = 0.0; while (x < 1.0) x += step; ${ending} colour = vec4(x); }`;
  const program = buildProgram(gl, FULL_SCREEN_VERTEX, loop);
  const statusAfter = (step: number) => {
    gl.uniform1f(gl.getUniformLocation(program, 'step'), step);
    drawFullScreen(gl);
    gl.finish();
    return gl.getGraphicsResetStatus();
  };
  expect(statusAfter(1 / 512)).toBe(gl.NO_ERROR);
  expect(statusAfter(0)).not.toBe(gl.NO_ERROR);
});
