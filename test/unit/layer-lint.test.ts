import { describe, expect, test } from 'vitest';
import { cycleFaults } from '../../scripts/layers/cycles';
import { importsOf } from '../../scripts/layers/imports';
import { orderFaults } from '../../scripts/layers/order';

const importsIn = (files) => importsOf(new Map(Object.entries<string>(files)));
const cyclesIn = (files) => cycleFaults(importsIn(files)).map((fault) => /cycle, (.*):/.exec(fault)![1]);
const using = (...specifiers) => specifiers.map((specifier) => `import { value } from '${specifier}';`).join('\n');

describe('cycles', () => {
  test('are found at any depth, through different files, and shown by their imports', () => {
    const files = { 'p/q/a/one.ts': using('../b/deep/two'), 'p/q/b/three.ts': using('../a/four') };
    expect(cycleFaults(importsIn(files))).toEqual([
      'values are imported in a cycle, p/q/a/ → p/q/b/ → p/q/a/:\n' +
        '  p/q/a/one.ts imports p/q/b/deep/two.ts\n  p/q/b/three.ts imports p/q/a/four.ts',
    ]);
  });

  test('are found when long, and each is reported once', () => {
    const files = {
      'a/x.ts': using('../b/x', '../d/x'),
      'b/x.ts': using('../c/x'),
      'c/x.ts': using('../a/x'),
      'd/x.ts': using('../e/x'),
      'e/x.ts': using('../d/x'),
    };
    expect(cyclesIn(files)).toEqual(['a/ → b/ → c/ → a/', 'd/ → e/ → d/']);
  });

  test.each([
    "import {\n  type A,\n  value,\n} from '../a/x';",
    "import * as all from '../a/x';",
    "import first, { type A } from '../a/x';",
    "import '../a/x';",
    "export * from '../a/x';",
    "export { value } from '../a';",
    "const load = () => require('../a/x');",
    "const load = () => import('../a/x');",
  ])('are closed by %j', (text) => {
    expect(cyclesIn({ 'a/index.ts': using('../b/x'), 'b/x.ts': text })).toEqual(['a/ → b/ → a/']);
  });

  test.each([
    "import type { A } from '../a/x';",
    "import type * as all from '../a/x';",
    "import { type A, type B } from '../a/x';",
    "export type { A } from '../a/x';",
    "type A = typeof import('../a/x');",
  ])('are not closed by %j', (text) => {
    expect(cyclesIn({ 'a/x.ts': using('../b/x'), 'b/x.ts': text })).toEqual([]);
  });

  test("a folder's own file may lie above a subfolder or below it, but not both", () => {
    const files = { 'gl/context.ts': using('./draw/state'), 'gl/draw/state.ts': using('../errors') };
    expect(cyclesIn(files)).toEqual([]);
    expect(cyclesIn({ ...files, 'gl/errors.ts': using('./context') })).toEqual([
      'gl/draw/ → gl/errors.ts → gl/context.ts → gl/draw/',
    ]);
  });

  test('the files of one folder may import each other', () => {
    expect(cyclesIn({ 'parse/a.ts': using('./b'), 'parse/b.ts': using('./a') })).toEqual([]);
  });
});

test.each([
  ['gl/a.ts', using('../glsl/b', './c', 'gl-matrix'), undefined],
  ['glsl/a.ts', "import type { A } from '../gl/b';", 'glsl/a.ts (glsl/) imports gl'],
  ['gl/a.ts', using('node:fs'), 'gl/a.ts imports node:fs, which belongs in platform/'],
  ['elsewhere/a.ts', '', 'elsewhere/a.ts is in no layer'],
  ['gl/a.ts', "export type { A } from '../device/b';", undefined],
  ['gl/a.ts', "export { A } from '../device/b';", expect.stringContaining('gl/a.ts (gl) exports values of device')],
])('the order of layers: %s holds %j', (file, text, fault) => {
  expect(orderFaults([file], importsIn({ [file]: text }))).toEqual(fault ? [fault] : []);
});
