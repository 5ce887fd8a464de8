// Whatever the text, the front end answers with a shader or a message: it never throws, and its IR is well formed.
// For a longer run: FUZZ_RUNS=200000 FUZZ_SEED=7 npx vitest run --project default test/unit/glsl/fuzz.test.ts
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Body, OPERATORS, type Shader } from '../../../src/glsl/ir/ir';
import { operandsOf } from '../../../src/glsl/ir/walk';
import { keywords } from '../../../src/glsl/parse/keywords';
import { build, type Options } from './front-end';
import { SEEDS } from './fuzz-seeds';

const SETTINGS = { numRuns: Number(process.env.FUZZ_RUNS ?? 1500), seed: Number(process.env.FUZZ_SEED ?? 1) };
const NO_TIME_LIMIT = 0;

function assertWellFormed({ body, outputs }: Shader): void {
  const visible = new Set<unknown>();
  const check = (value) => {
    if (value.kind !== 'constant' && !visible.has(value))
      throw new Error(`a ${value.kind} is used where it is not visible`);
  };
  const visit = (nodes: Body, outermost = false) => {
    for (const node of nodes) {
      operandsOf(node).forEach(check);
      if (node.kind === 'operation' && node.operands.some(({ type }, i) => type !== OPERATORS[node.operator][i + 1])) {
        throw new Error(`${node.operator} has an operand of the wrong type`);
      }
      if (node.kind === 'store' && node.value.type !== node.variable.type) throw new Error('a store changes type');
      if (node.kind === 'storeElement' && node.value.type !== node.array.type) throw new Error('a store changes type');
      if (node.kind === 'if') for (const branch of [node.whenTrue, node.whenFalse]) visit(branch);
      if (node.kind === 'block' || node.kind === 'loop') visit(node.body);
      visible.add(node);
    }
    if (!outermost) for (const node of nodes) visible.delete(node);
  };
  visit(body, true);
  for (const { value } of outputs) check(value);
}

function assertAnswered(source: string, options: Options = {}): void {
  const { shader, log } = build(source, options);
  if (shader) assertWellFormed(shader);
  else if (!/\w/.test(log) || /undefined|NaN|\[object/.test(log.split('\n')[0]))
    throw new Error(`a poor message: ${log}`);
}

const split = (text: string): string[] => text.match(/#.*\n|[\w.]*\d[\w.]*|\w+|[-+*/<>=!&|^%]+|\S/g)!;

test.each(SEEDS)('a seed for $stage compiles', ({ source, ...options }) => {
  const { log, shader } = build(source, options);
  expect(log).toBe('');
  assertWellFormed(shader!);
});

test('any characters', { timeout: NO_TIME_LIMIT }, () => {
  const unit = fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.constantFrom(...'#\\\n\r/*(){};.0xe+ a'));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 60 }), (text) => assertAnswered(text)),
    SETTINGS,
  );
});

test('any directives', { timeout: NO_TIME_LIMIT }, () => {
  const words = fc.constantFrom(...'A B F G x y ( ) ( ) , ## # 1 0 - && / defined __LINE__ : all warn'.split(' '));
  const starts =
    '#define A,#define B,#define F(x),#define G(x, y),#undef,#if,#ifdef,#elif,#else,#endif,#line,#extension,#pragma,#version,#,,F(,G(';
  const line = fc.tuple(fc.constantFrom(...starts.split(/,(?! )/)), fc.array(words, { maxLength: 6 }));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 8 }), (lines) =>
      assertAnswered(lines.map((each) => each.flat().join(' ')).join('\n')),
    ),
    SETTINGS,
  );
});

test('real shaders with tokens replaced, dropped and copied', { timeout: NO_TIME_LIMIT }, () => {
  const seeds = SEEDS.map(({ source, ...options }) => ({ tokens: split(source), options }));
  const foreign = [...keywords().keys(), ...'0 -1 2147483647 1e39 0xffffffffu [] [0] [2] .x .length() ++'.split(' ')];
  const place = fc.noBias(fc.nat(2 ** 20));
  const edit = fc.tuple(fc.nat(5), place, place);
  const kindOf = (token: string) => keywords().get(token)?.kind ?? /^[a-z_]/i.test(token) + '' + /^\d/.test(token);
  const property = fc.property(
    fc.constantFrom(...seeds),
    fc.array(edit, { minLength: 1, maxLength: 3 }),
    (seed, edits) => {
      const tokens = [...seed.tokens];
      for (const [kind, where, what] of edits) {
        const [at, from] = [where % tokens.length, what % tokens.length];
        const alike = tokens.filter((token) => kindOf(token) === kindOf(tokens[at]));
        if (kind === 0) tokens.splice(at, 1 + (what % 3));
        else if (kind === 1) tokens.splice(at, 0, ...tokens.slice(from, from + (where % 7)));
        else if (kind === 2) tokens.splice(at, where % 2, foreign[what % foreign.length]);
        // A token of the same kind mostly keeps the syntax valid, and so reaches the checker and lowering.
        else tokens[at] = alike[what % alike.length];
      }
      assertAnswered(tokens.join(' '), seed.options);
    },
  );
  fc.assert(property, SETTINGS);
});
