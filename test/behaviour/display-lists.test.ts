// Merging primitives and compiling them into buffers must never change what is drawn.
import { expect, test } from 'vitest';
import { randomFrom } from '../../bench/scene';
import { expectGLError, makeBuffer, openContext, readPicture } from '../support/context';

type Call = [name: string, ...args: unknown[]];

function randomCalls(gl, random: () => number): Call[] {
  const below = (limit: number) => Math.floor(random() * limit);
  // Few values, so that vertices repeat.
  const coordinate = () => below(5) / 2.1 - 0.95;
  const attribute = (): Call =>
    random() < 0.7 ? ['color3f', below(2), below(2), 0.5] : ['secondaryColor3f', 0, below(2) / 4, 0.25];
  const calls: Call[] = [];
  let mode = gl.TRIANGLES;
  for (let primitive = 0; primitive < 8; primitive++) {
    if (random() < 0.3) calls.push(attribute());
    if (random() < 0.2)
      calls.push(random() < 0.5 ? ['rotatef', 10, 0, 0, 1] : ['shadeModel', random() < 0.5 ? gl.FLAT : gl.SMOOTH]);
    if (random() < 0.5) mode = below(gl.POLYGON + 1);
    calls.push(['begin', mode]);
    for (let vertex = below(9); vertex > 0; vertex--) {
      if (random() < 0.3) calls.push(attribute());
      calls.push(['vertex2f', coordinate(), coordinate()]);
    }
    calls.push(['end']);
  }
  return calls;
}

test('calls give the same result one by one, merged, and cut anywhere into two lists', () => {
  const gl = openContext({ profile: 'compatibility' });
  gl.enable(gl.COLOR_SUM);
  gl.enable(gl.BLEND);
  gl.blendColor(0, 0, 0, 0.5);
  gl.blendFunc(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA);
  const make = (calls: Call[]) => calls.forEach(([name, ...args]) => gl[name](...args));
  function resultOf(draw: () => void) {
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.loadIdentity();
    gl.pushAttrib(gl.CURRENT_BIT | gl.LIGHTING_BIT);
    gl.color3f(0.3, 0.6, 0.9);
    draw();
    const result = [
      readPicture(gl, 16, 16).data,
      gl.getParameter(gl.CURRENT_COLOR),
      gl.getParameter(gl.CURRENT_SECONDARY_COLOR),
    ].join();
    gl.popAttrib();
    return result;
  }

  const random = randomFrom(5);
  for (let round = 0; round < 150; round++) {
    const calls = randomCalls(gl, random);
    const cut = Math.floor(random() * calls.length);
    for (const [i, part] of [calls.slice(0, cut), calls.slice(cut)].entries()) {
      gl.newList(1 + i, gl.COMPILE);
      make(part);
      gl.endList();
    }
    const apart = resultOf(() => make(calls.flatMap((call) => (call[0] === 'end' ? [call, ['flush']] : [call]))));
    expect(
      resultOf(() => make(calls)),
      `merged, round ${round}`,
    ).toBe(apart);
    expect(
      resultOf(() => gl.callLists(gl.INT, [1, 2])),
      `compiled, round ${round}`,
    ).toBe(apart);
  }
});

test('deleting or replacing a list frees its buffers', () => {
  const gl = openContext({ profile: 'compatibility' });
  gl.enableClientState(gl.VERTEX_ARRAY);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.genBuffers(1)[0]);
  gl.bufferData(gl.ARRAY_BUFFER, 2 ** 20, gl.STATIC_DRAW);
  gl.vertexPointer(4, gl.FLOAT, 0, 0);
  const before = process.memoryUsage.rss();
  for (let round = 0; round < 400; round++) {
    gl.newList(1, gl.COMPILE);
    gl.drawArrays(gl.POINTS, 0, 2 ** 16);
    gl.endList();
    if (round % 2 === 0) gl.deleteLists(1, 1);
  }
  expect(process.memoryUsage.rss() - before).toBeLessThan(100 * 2 ** 20);
});

test('what a list cannot hold, or anygl leaves out, is named', () => {
  const gl = openContext({ profile: 'compatibility' });
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.pixelTransferf(gl.RED_SCALE, 2), /leaves out pixel transfer/);
  expectGLError(gl, gl.INVALID_ENUM, () => gl.enable(gl.AUTO_NORMAL), /leaves out AUTO_NORMAL/);
  gl.newList(1, gl.COMPILE);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.drawArraysInstanced(gl.POINTS, 0, 1, 2), /instanced/);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.drawArraysIndirect(gl.POINTS, 0), /indirect/);
});

test('a call that anygl leaves out says so at once, in a list and between begin and end', () => {
  const gl = openContext({ profile: 'compatibility' });
  gl.newList(1, gl.COMPILE);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.passThrough(1), /leaves out feedback mode/);
  gl.endList();
  gl.begin(gl.POINTS);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.evalCoord1f(0), /leaves out evaluators/);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.colorP4ui(gl.INT_2_10_10_10_REV, 0), /leaves out packed values/);
  gl.end();
});

test('rectfv draws what rectf does', () => {
  const gl = openContext({ width: 16, height: 16, profile: 'compatibility' });
  const blank = readPicture(gl, 16, 16);
  gl.rectf(-0.5, -1, 0, 0.5);
  const wanted = readPicture(gl, 16, 16);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.rectfv([-0.5, -1], [0, 0.5]);
  expect(readPicture(gl, 16, 16)).toEqual(wanted);
  expect(wanted).not.toEqual(blank);
});

test('arrayElement reads half floats', () => {
  const gl = openContext({ profile: 'compatibility' });
  gl.enableClientState(gl.NORMAL_ARRAY);
  gl.normalPointer(gl.HALF_FLOAT, 0, Uint16Array.of(0, 0, 0, 0x3800, 0xc000, 1));
  gl.arrayElement(1);
  expect(gl.getParameter(gl.CURRENT_NORMAL)).toEqual([0.5, -2, 2 ** -24]);
});

test('a ranged draw reports vertices past their buffer, as in the core profile', () => {
  const gl = openContext({ profile: 'compatibility' });
  makeBuffer(gl, gl.ARRAY_BUFFER, new Float32Array(4));
  gl.vertexPointer(2, gl.FLOAT, 0, 0);
  gl.enableClientState(gl.VERTEX_ARRAY);
  gl.drawRangeElements(gl.LINES, 0, 1, 2, gl.UNSIGNED_BYTE, Uint8Array.of(0, 1));
  expect(gl.getDebugMessageLog(9)).toEqual([]);
  gl.drawRangeElements(gl.LINES, 0, 2, 2, gl.UNSIGNED_BYTE, Uint8Array.of(0, 2));
  expect(gl.getDebugMessageLog(9)).toMatchObject([{ message: expect.stringContaining('needs 24 bytes') }]);
});
