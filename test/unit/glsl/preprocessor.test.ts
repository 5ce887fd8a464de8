import { describe, expect, test } from 'vitest';
import { preprocess } from '../../../src/glsl/preprocess/preprocessor';
import { Source } from '../../../src/glsl/source';
import { compile, type Options } from './front-end';

function expand(text: string, options: Options = {}): string {
  const { tokens } = preprocess(new Source(text), { stage: 'fragment', api: 'core', ...options });
  return tokens
    .map((token) => token.text)
    .join(' ')
    .trim();
}

describe('macros', () => {
  test.each([
    ['an object', '#define A 1 + 2\nA * A', '1 + 2 * 1 + 2'],
    ['parameters', '#define F(a, b) b - a\nF((1, 2), x[3])', 'x [ 3 ] - ( 1 , 2 )'],
    ['a space before the bracket', '#define A (x) x\nA', '( x ) x'],
    ['no parameters', '#define F() 1\nF() F', '1 F'],
    ['an empty argument', '#define F(a) [a]\nF()', '[ ]'],
    ['a call over several lines', '#define F(a) a\nF\n(\n1\n)', '1'],
    ['itself', '#define A A + 1\nA', 'A + 1'],
    ['each other', '#define A B\n#define B A\nA B', 'A B'],
    ['its own name in an argument', '#define F(x) x + 1\nF(F(2))', '2 + 1 + 1'],
    ['a name that stays unexpanded', '#define A A\n#define F(x) x\nF(A)', 'A'],
    ['a call that the expansion starts', '#define F(x) x\n#define G F\nG(1)', '1'],
    ['pasting', '#define J(a, b) a ## b\n#define xy 3\nJ(x, y) J(1, 2) J(, z) J(<, =)', '3 12 z <='],
    ['pasting before expansion', '#define A 1\n#define J(a) a ## 2\nJ(A)', 'A2'],
    ['an identical redefinition', '#define A 1  + 2\n#define A 1 /**/ + 2\nA', '1 + 2'],
    ['#undef', '#define A 1\n#undef A\nA', 'A'],
    ['a continued line', '#define A 1 \\\n + 2\nA __LINE__', '1 + 2 3'],
    ['the line of a call, which is its last', '#define L __LINE__\n#define F(a) a L\nF(__LINE__\n\n) L', '3 5 5'],
    ['a comment over a line end', '#define A 1 /*\n*/ 2\nA', '1 2'],
    ['names that objects inherit', 'constructor __proto__ toString', 'constructor __proto__ toString'],
    ['a sum after a hexadecimal E', '0xE+1 1e+2', '0xE + 1 1e+2'],
  ])('%s', (_, source, expected) => expect(expand(source)).toBe(expected));

  test('the predefined macros follow the version', () => {
    const probe = '__VERSION__ GL_ES GL_core_profile GL_ARB_gpu_shader5';
    expect(expand(probe)).toBe('110 GL_ES GL_core_profile 1');
    expect(expand(`#version 450\n${probe}`)).toBe('450 GL_ES 1 1');
    expect(expand(probe, { api: 'webgl2' })).toBe('100 1 GL_core_profile GL_ARB_gpu_shader5');
  });

  test('a WebGL extension is defined once it is enabled', () => {
    const webglExtensions = new Set(['WEBGL_draw_buffers']);
    expect(expand('GL_EXT_draw_buffers', { api: 'webgl1' })).toBe('GL_EXT_draw_buffers');
    expect(expand('GL_EXT_draw_buffers', { api: 'webgl1', webglExtensions })).toBe('1');
  });

  test('#line numbers the next line from GLSL 3.30, and its own before', () => {
    expect(expand('#version 330\n#line 10 2\n__LINE__ __FILE__')).toBe('10 2');
    expect(expand('#version 150\n#line 10\n__LINE__')).toBe('11');
  });
});

describe('conditions', () => {
  test.each([
    ['1 + 2 * 3 == 7', true],
    ['(1 << 4 | 1) == 0x11 && 010 == 8', true],
    ['-7 / 2 == -3 && -7 % 2 == -1 && ~0 == -1', true],
    ['defined A && defined(A) && !defined B', true],
    ['F(A) > 2', false],
    ['B', false],
    ['0 && 1 / 0', false],
  ])('%s', (condition, holds) => {
    expect(expand(`#define A 2\n#define F(x) x\n#if ${condition}\nyes\n#else\nno\n#endif`)).toBe(holds ? 'yes' : 'no');
  });

  test("a macro may give 'defined', except in WebGL", () => {
    const source = '#define HAS_FOG defined(FOG)\n#if !HAS_FOG\nclear\n#endif';
    expect(expand(source)).toBe('clear');
    expect(compile(source, { api: 'webgl1' }).log).toContain("a macro cannot give 'defined'");
  });

  test('only the first true branch runs, and the rest may hold anything', () => {
    const source =
      '#if 0\n#if @ (\n#else x\n#endif\n$ /*\n#else\n*/\n#nonsense\n#elif 1\na\n#elif 1 / 0\nb\n#else\nc\n#endif';
    expect(expand(source)).toBe('a');
  });
});

test.each([
  ['#if 1', 'has no #endif'],
  ['#endif', '#endif has no #if'],
  ['#if 1\n#else\n#elif 1\n#endif', '#elif comes after #else'],
  ['#if 1 / 0\n#endif', 'division by zero'],
  ['#if 1.5\n#endif', 'needs an integer'],
  ['#version 300 es\n#if UNKNOWN\n#endif', "'UNKNOWN' is not a macro"],
  ['#define A 1\n#define A 2', 'already defined differently'],
  ['#define GL_MINE 1', 'are reserved'],
  ['#version 100\n#undef __LINE__', 'predefined'],
  ['#define F(a, a) a', "two parameters 'a'"],
  ['#define F(a) a\nF(1, 2)', 'takes 1 arguments, not 2'],
  ['#define F(a) a\nF(1', "has no ')'"],
  ['#define J(a, b) a ## b\nJ(+, -)', 'gives no valid token'],
  ['#error not today', '#error not today'],
  ['#include "x"', "'include' is not a directive"],
  ['int a;\n#version 330', '#version must come first'],
  ['#version 320', 'GLSL 3.20 is not supported'],
  ['#version 150 compatibility', "profile: 'compatibility'"],
  ['#extension GL_NV_nothing : require', 'GL_NV_nothing is not supported'],
  ['/* open', 'no closing'],
])('%j is refused', (source, message) => {
  expect(compile(source)).toEqual({ shader: null, log: expect.stringContaining(message) });
});
