import { expect, test } from 'vitest';
import { buildProgram, buildShader } from '../../src/glsl/cache/build';
import { Memo } from '../../src/glsl/cache/memo';
import { weigh } from '../../src/glsl/cache/weigh';

function counted(mostBytes: number) {
  const memo = new Memo(mostBytes);
  const made: string[] = [];
  const ask = (key: string, bytes = 1000) => memo.recall(key, () => (made.push(key), new Uint8Array(bytes)));
  return { memo, made, ask };
}

test('a result is kept from its second use, and the least recently used goes when room is short', () => {
  const { memo, made, ask } = counted(20_000);
  for (let round = 0; round < 50; round++) {
    for (const key of ['favourite', `other ${round}`, `other ${round}`]) ask(key);
    expect(memo.bytes).toBeLessThanOrEqual(20_000);
  }
  expect(made.filter((key) => key === 'favourite')).toHaveLength(2);
  ask('other 49');
  ask('other 0');
  expect(made.slice(102)).toEqual(['other 0']);
});

test('a huge result or key is not kept, and pushes nothing out', () => {
  const { made, ask } = counted(20_000);
  const long = 'x'.repeat(20_000);
  for (let round = 0; round < 3; round++) {
    for (const key of ['small', 'huge', long]) ask(key, key === 'huge' ? 20_000 : 1000);
  }
  expect(made.slice(6)).toEqual(['huge', long]);
});

test('weighing follows cycles, maps and arrays, and counts what is shared once', () => {
  const bytes = new Uint8Array(100_000);
  const root: unknown[] = [new Map([['key', { bytes }]]), new Set([bytes])];
  root.push(root);
  expect(Math.floor(weigh(root, Infinity) / 10_000)).toBe(10);
});

test('equal requests share their code, and a change to any field of one gives other code', () => {
  const source = '#version 330\nin vec4 a; out vec4 v; void main() { gl_Position = v = a; }';
  const unit = (text: string) => buildShader(text, { stage: 'vertex', api: 'core' }).shader!;
  const request = () => ({
    units: [unit(source)],
    webgl: false,
    separable: false,
    attributeBindings: new Map(),
    colourBindings: new Map(),
    feedbackVaryings: [],
    separateFeedback: false,
  });
  const [, kept, again] = [1, 2, 3].map(() => buildProgram(request()).generated);
  expect(again).toBe(kept);
  const changes = {
    units: [unit(`${source} `)],
    webgl: true,
    separable: true,
    attributeBindings: new Map([['a', 1]]),
    colourBindings: new Map([['c', { location: 1, index: 0 }]]),
    feedbackVaryings: ['v'],
    separateFeedback: true,
  };
  for (const [field, value] of Object.entries(changes))
    expect(buildProgram({ ...request(), [field]: value }).generated, field).not.toBe(kept);
});
