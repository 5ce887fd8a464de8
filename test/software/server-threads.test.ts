import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BUDGET_WORDS, ThreadBudget } from '../../src/device/software/runtime/thread-budget';
import { cpuQuota } from '../../src/platform/machine';
import { resultOf } from '../support/processes';

const V1 = 'sys/fs/cgroup/cpu/cpu.cfs_';

test.each([
  ['version 2', '0::/', { 'sys/fs/cgroup/cpu.max': '150000 100000\n' }, 1.5],
  ['version 2 with none', '0::/', { 'sys/fs/cgroup/cpu.max': 'max 100000\n' }, Infinity],
  ['a parent', '0::/a/b', { 'sys/fs/cgroup/a/cpu.max': '200000 100000', 'sys/fs/cgroup/a/b/cpu.max': 'max 100000' }, 2],
  [
    'version 1',
    '3:cpuset:/\n2:cpu,cpuacct:/docker/1',
    { [`${V1}quota_us`]: '300000\n', [`${V1}period_us`]: '100000\n' },
    3,
  ],
  ['version 1 with none', '2:cpu:/', { [`${V1}quota_us`]: '-1\n', [`${V1}period_us`]: '100000\n' }, Infinity],
])('the CPU quota is read from cgroups: %s', (_, groups, files, cores) => {
  const root = mkdtempSync(path.join(tmpdir(), 'anygl-cgroups-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries({ 'proc/self/cgroup': `${groups}\n`, ...files })) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), text);
  }
  expect(cpuQuota(root)).toBe(cores);
});

test('ANYGL_THREADS sets the default, and the limit is one that can be reached', () => {
  const body = `const threadsOf = (gl) => /(\\d+) thread/.exec(gl.getParameter(gl.RENDERER))[1];
    const counts = [createContext(), paint(1), createContext({ threads: 256 })].map(threadsOf);
    process.env.ANYGL_THREADS = 'many';
    return [...counts, messageOf(createContext), messageOf(() => createContext({ threads: 257 }))];`;
  expect(resultOf(body, { env: { ANYGL_THREADS: '3' } })).toEqual([
    '3',
    '3',
    '256',
    expect.stringMatching(/ANYGL_THREADS must be .* "many"/),
    expect.stringMatching(/from 1 to 256/),
  ]);
});

test('on 64 cores, a small picture starts no more workers than it has bands', () => {
  const body = `const gl = createContext({ width: 64, height: 64 });
    drawHeavily(gl, 100);
    await gl.toPNGAsync();
    return workers;`;
  expect(resultOf(body, { env: { ANYGL_THREADS: '64' } })).toBeLessThanOrEqual(5);
});

test("Node's worker threads share the main thread's budget", () => {
  const body = `const { Worker } = require('node:worker_threads');
    const draw = 'drawHeavily(createContext({ width: 256, height: 256 }), 2000);';
    const report = "setImmediate(() => require('node:worker_threads').parentPort.postMessage(workers)); setTimeout(() => {}, 1e5);";
    const threads = [0, 1, 2].map(() => new Worker(PRELUDE + draw + report, { eval: true }));
    const counts = await Promise.all(threads.map((thread) => new Promise((resolve) => thread.on('message', resolve))));
    await Promise.all(threads.map((thread) => thread.terminate()));
    return counts.reduce((sum, count) => sum + count);`;
  expect(resultOf(body, { env: { ANYGL_THREADS: '3' } })).toBe(2);
});

test('a lease goes to one worker at a time, and runs out if that never gives it back', () => {
  const budget = new ThreadBudget(new Int32Array(BUDGET_WORDS));
  expect([budget.take(3), budget.take(3), budget.isWanted]).toEqual([1, 2, false]);
  expect([budget.take(3), budget.isWanted]).toEqual([null, true]);
  budget.giveBack(2);
  budget.words[1] -= 60;
  expect([budget.take(3), budget.take(3), budget.take(3)]).toEqual([1, 2, null]);
});

test("an idle worker gives its place to another thread's pool, and the first pool draws on without it", () => {
  const body = `const { Worker } = require('node:worker_threads');
    const gl = createContext({ width: 256, height: 256 });
    drawHeavily(gl, 1000);
    const first = gl.toPNG();
    const other = \`const gl = createContext({ width: 256, height: 256 });
      (async () => { while (workers === 0) { drawHeavily(gl, 200); await sleep(50); } })();\`;
    await new Promise((resolve) => new Worker(PRELUDE + other, { eval: true }).on('exit', resolve));
    drawHeavily(gl, 1000);
    await gl.finishAsync();
    return first.equals(gl.toPNG());`;
  expect(resultOf(body, { env: { ANYGL_THREADS: '2' } })).toBe(true);
});
