import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { checkout, inspect, inspectStatements, runCommand, temporaryFolder } from '../support/inspector';

const MISTAKES = 'test/support/inspected/mistakes.mjs';

describe('findings', () => {
  test('each faulty program raises its own, at its line, and no other', () => {
    const expected = readFileSync(path.join(checkout, MISTAKES), 'utf8')
      .split('\n')
      .flatMap((text, i) =>
        [...text.matchAll(/; \/\/ finds (\S+): (.*)/g)].map(([, kind, words]) => [
          i + 1,
          kind,
          expect.stringContaining(words),
        ]),
      );
    expect(new Set(expected.map(([, kind]) => kind)).size).toBe(18);
    const found = inspect(MISTAKES).report.findings.map(({ place, kind, text }) => [place.line, kind, text]);
    expect(found.sort((a, b) => a[0] - b[0])).toEqual(expected);
  });

  test('the corrected programs raise none, and no error', () => {
    const { findings, events, drawCount } = inspect(MISTAKES, ['corrected']).report;
    expect([...findings, ...events.filter(({ kind }) => kind !== 'wait')]).toEqual([]);
    expect(drawCount).toBeGreaterThan(30);
  });

  test.each([
    ['streaming', '200'],
    ['frame-capture'],
    ['particles', '500'],
    ['compute-culling', '500'],
    ['four-ways', '200'],
    ['three-scene'],
    ['render-model'],
  ])('the example %s raises none', (name, ...args) => {
    const { report, status } = inspect(`examples/${name}.ts`, [
      ...(name === 'render-model' ? ['--out'] : []),
      path.join(temporaryFolder(), 'out.png'),
      ...args,
    ]);
    expect([status, report.failures, report.findings]).toEqual([0, [], []]);
    expect(report.draws[0].place.file).toContain('examples');
    expect(report.pictures.length).toBeGreaterThan(0);
  });
});

describe('the report', () => {
  test('holds the picture so far, the decoded vertices and the bytes of each draw', () => {
    const { report } = inspectStatements(`
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffers(1)[0]);
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(9, 2, 0, 1), gl.STATIC_DRAW);
      gl.pushDebugGroup(gl.DEBUG_SOURCE_APPLICATION, 0, 'scene');
      gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.deleteBuffers([1]);`);
    expect(report.draws).toMatchObject([
      {
        call: 'drawElements',
        groups: ['scene'],
        vertices: [2, 0, 1],
        attributes: [
          {
            input: 'position',
            type: 'HALF_FLOAT',
            values: [
              [0, 0.5],
              [-1, -1],
              [1, -1],
            ],
          },
          {
            input: 'tint',
            offset: 4,
            values: [
              [0, 0, 1, 1],
              [1, 0, 0, 1],
              [0, 1, 0, 1],
            ],
          },
        ],
        buffers: [{ size: 24, start: 0 }],
        elementBuffer: { start: 1, bytes: [2, 0, 1] },
      },
    ]);
    const { data } = PNG.sync.read(
      Buffer.from(report.pictures[report.patches[report.draws[0].target.attachments[0].patch].picture], 'base64'),
    );
    expect(data[4 * (63 * 64 + 1)], 'the red corner is at the bottom left').toBeGreaterThan(240);
    expect(report.memory.map(({ bytes }) => bytes)).toEqual([0, 24, 28, 4, 4]);
  });

  test('is written when the script throws, with the error and the wait before it', () => {
    const { report, status } = inspectStatements(`
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.bindBuffer(gl.PIXEL_PACK_BUFFER, 1);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 0);
      gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, new Uint8Array(4));
      gl.bufferSubData(gl.ARRAY_BUFFER, 99, new Uint8Array(4));`);
    expect(status).toBe(1);
    expect(report.events.map(({ kind, afterDraw }) => [kind, afterDraw])).toEqual([
      ['wait', 1],
      ['error', 1],
    ]);
    expect(report.events[1].place.line).toBe(report.draws[0].place.line + 4);
  });

  test('inspecting changes no pixel and no query', () => {
    const { stdout } = inspectStatements(`
      gl.enable(gl.DEPTH_TEST);
      gl.depthFunc(gl.NEVER);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.depthFunc(gl.ALWAYS);
      const pixels = new Uint8Array(64 * 64 * 4);
      gl.readPixels(0, 0, 64, 64, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      const [query] = gl.genQueries(1);
      gl.beginQuery(gl.SAMPLES_PASSED, query);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.endQuery(gl.SAMPLES_PASSED);
      console.log(JSON.stringify([pixels.some(Boolean), gl.getQueryParameter(query, gl.QUERY_RESULT), gl.inspect().totals.waits]));`);
    expect(JSON.parse(stdout)).toEqual([false, (64 * 48) / 2, 0]);
  });
});

test.each([
  [[], /no command/],
  [['inspect'], /no script/],
  [['inspect', 'absent.mjs'], /no file absent.mjs/],
  [['inspect', MISTAKES, '--frames', '0'], /--frames must be a number from 1/],
  [['inspect', MISTAKES, '--draws', '8-5'], /--draws must be/],
  [['inspect', MISTAKES, '--out', MISTAKES], /\.html or \.json/],
  [['inspect', MISTAKES, '--out', 'absent/report.html'], /absent/],
])('the command refuses %j', (args, reason) => {
  const { status, stderr } = runCommand(args);
  expect([status, stderr]).toEqual([2, expect.stringMatching(reason)]);
});

test("an installed copy, which lies elsewhere than it was built, gives the script's lines", () => {
  const folder = temporaryFolder();
  for (const part of ['dist', 'package.json'])
    cpSync(path.join(checkout, part), path.join(folder, 'node_modules/anygl', part), { recursive: true });
  writeFileSync(path.join(folder, 'script.cjs'), "const gl = require('anygl').createContext();\ngl.useProgram(7);");
  const { stderr } = spawnSync(process.execPath, ['node_modules/anygl/dist/cli.js', 'inspect', 'script.cjs'], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect(stderr).toContain('script.cjs:2: useProgram: INVALID_VALUE');
});

describe('Ctrl-C', () => {
  test('ends an animation, with its report', () => {
    const { status, report } = inspectStatements(`
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      setInterval(() => process.kill(process.pid, 'SIGINT'), 50);`);
    expect([status, report.drawCount]).toEqual([130, 1]);
  });

  test('stops a loop that never lets the event loop turn', () => {
    const script = path.join(temporaryFolder(), 'loop.cjs');
    writeFileSync(
      script,
      `const gl = require(${JSON.stringify(checkout)}).createContext();
      for (const end = Date.now() + 20_000; Date.now() < end; process.kill(process.pid, 'SIGINT')) {
        gl.flush();
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
      }`,
    );
    expect(runCommand(['inspect', script, '--out', `${script}.json`]).signal).toBe('SIGINT');
  });
});
