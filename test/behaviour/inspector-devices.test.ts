import { spawnSync } from 'node:child_process';
import { PNG } from 'pngjs';
import { expect, test, vi } from 'vitest';
import { checkout, inspect } from '../support/inspector';

vi.stubEnv('ANYGL_DEVICE', process.env.ANYGL_TEST_TARGET);

test('the inspector changes no pixel, query, store or capture', () => {
  const script = 'test/support/inspected/everything.mjs';
  const alone = spawnSync(process.execPath, [script], { cwd: checkout, encoding: 'utf8' });
  const { stdout, report } = inspect(script);
  expect([alone.status, stdout]).toEqual([0, alone.stdout]);
  // Only the draw whose vertex shader stores cannot be repeated.
  expect(report.draws.flatMap(({ number, coverage }) => (coverage ? [] : [number]))).toEqual([4]);
});

test('it tells at which stage each draw is lost', () => {
  const { draws } = inspect('test/support/inspected/opengl.mjs', ['pixel']).report;
  const fates = ['kept', 'depth', 'culled', 'scissored', 'discarded', 'stencil', 'clipped'];
  expect(draws.map(({ coverage }) => coverage.counts)).toEqual(fates.map((fate) => ({ [fate]: 338 })));
  expect(draws[0].positions[2]).toEqual([0, 0.8, 0.5, 1]);
});

test('it follows three.js into a multisampled canvas', () => {
  const { findings, draws, patches } = inspect('test/support/inspected/three.mjs', ['invisible']).report;
  expect(findings.map(({ text }) => /"(\w+)"/.exec(text)![1]).sort()).toEqual(['distant', 'early', 'flat', 'late']);
  expect(draws[0].target.attachments.map(({ patch }) => patches[patch].encoding)).toEqual(['bytes', 'depth']);
});

test('it shows a compressed cube map array, and a view whose texels change', () => {
  const { draws, patches, pictures } = inspect('test/support/inspected/opengl.mjs', ['textureKinds']).report;
  const firstRed = ({ previews }) =>
    PNG.sync.read(Buffer.from(pictures[patches[previews[0]].picture], 'base64')).data[0];
  expect(draws.map(({ samplers }) => samplers.map(firstRed))).toEqual([
    [200, 10],
    [200, 20],
  ]);
  expect(draws[0].samplers[0].settings).toMatchObject({ size: '4×4×6', format: 'COMPRESSED_RED_RGTC1' });
});
