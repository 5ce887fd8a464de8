import { describe, expect, test } from 'vitest';
import { build, compile, type Options } from './front-end';
import { PHYSICAL_FRAGMENT } from '../../support/three-shaders';

const VERTEX = { stage: 'vertex' } as const;
const COMPUTE = { stage: 'compute' } as const;
const main = (body: string) => `void main() { ${body} }`;
const at = (version: number | string, source: string) => `#version ${version}\n${source}`;

function expectRefused(source: string, message: string, options?: Options) {
  expect(compile(source, options)).toEqual({ shader: null, log: expect.stringContaining(message) });
}

describe('faults', () => {
  test.each<[string, string, Options?]>([
    [main('x = 1;'), "'x' is not declared"],
    [main('int a; float a;'), 'already declared'],
    [main('vec3 v = vec2(1);'), "must be 'vec3', not 'vec2'"],
    [main('vec3 v; v.xx = vec2(1);'), 'repeats a component'],
    [main('vec2 v; v.z;'), "no components 'z'"],
    [main('vec4 v; v.xg;'), "no components 'xg'"],
    [main('mat2x3(1) * vec3(1);'), "cannot be applied to 'mat2x3' and 'vec3'"],
    [main('int i; i *= 2.0;'), "would store 'float' in 'int'"],
    [main('vec3(1, 2);'), 'needs 3 components, not 2'],
    [main('vec2(1, 2, 3);'), 'too many arguments'],
    [main('float a[2]; a[2];'), "index 2 is outside 'float[2]'"],
    [main('int n = 2; float a[n];'), 'must be a constant expression'],
    [main('const int n = 1; n++;'), 'cannot assign to a constant'],
    [main('if (1) {}'), "a condition must be 'bool'"],
    [main('break;'), 'inside a loop or switch'],
    [main('switch (1) { case 1: case 1: break; }'), 'already has case 1'],
    [main('for (int i = 0; ; ) { int i; }'), 'already declared'],
    [
      main('mix(1.0, vec2(1), 2.0);'),
      'there is no function mix(float, vec2, float); there is mix(float, float, float)',
    ],
    [
      'void f(int a, float b) {} void f(float a, int b) {}' + main('f(1, 1);'),
      'could mean f(int, float) or f(float, int)',
    ],
    ['int f() {}', 'has no return statement'],
    ['void f(out float x) {}' + main('f(1.0);'), 'cannot assign to a constant'],
    ['uniform float u;' + main('u = 1.0;'), 'which is a uniform'],
    ['in int i;', 'must be flat'],
    ['out mat2 m;', "cannot be 'mat2'"],
    ['sampler2D s;', 'only for uniforms and parameters'],
    ['uniform sampler2D s; uniform ivec2 o;' + main('textureOffset(s, vec2(0), o);'), 'must be a constant expression'],
    ['uniform image2D i;', 'needs a format'],
    ['layout(r32f) readonly uniform image2D i;' + main('imageStore(i, ivec2(0), vec4(0));'), 'readonly image'],

    ['writeonly buffer B { float a; };' + main('float x = a;'), 'writeonly'],
    ['layout(std140) uniform B { vec4 a; layout(offset = 8) float b; };', 'offset 8'],
    ['uniform B { int i; } b[2];' + main('b[0];'), 'a block is not a value'],
    ['uniform atomic_uint c;', 'needs a binding'],
    [main('int i; atomicAdd(i, 1);'), 'needs a buffer or shared variable'],
    [main('discard;'), 'only for fragment shaders', VERTEX],
    [main('dFdx(1.0);'), 'exists only in fragment shaders', VERTEX],
    ['layout(local_size_x = 64, local_size_y = 64) in;', '4096 invocations', COMPUTE],
  ])('%s', (source, message, options) => expectRefused(at(450, source), message, options));
});

describe('a feature of another version says where it is found', () => {
  test.each<[string, string, Options?]>([
    [at(110, main('float f = 1;')), "must be 'float', not 'int'"],
    [at(120, main('1 << 2;')), "'<<' needs GLSL 1.30, and this shader is GLSL 1.20"],
    [at(120, main('uint u;')), "'uint' needs GLSL 1.30"],
    [at(130, 'layout(location = 0) out vec4 c;'), "'layout' needs GLSL 1.40"],
    [at(330, 'buffer B { int a; };'), "'buffer' needs GLSL 4.30 or GL_ARB_shader_storage_buffer_object"],
    [at(330, main('bitCount(1);')), 'bitCount(int) needs GLSL 4.00 or GL_ARB_gpu_shader5'],
    [at(450, main('gl_FragColor = vec4(1);')), 'no longer part of GLSL 4.50'],
    [at(120, main('gl_Position = gl_Vertex;')), "needs a context made with profile: 'compatibility'", VERTEX],
    [at(120, main('gl_Position = ftransform();')), "needs a context made with profile: 'compatibility'", VERTEX],
    [at(150, main('gl_Color;')), "needs '#version 150 compatibility'", { api: 'compatibility' }],
    [at('300 es', 'varying highp float v;'), "'in' and 'out' in place of 'varying'"],
    [at('300 es', 'out vec4 c;'), "declare 'precision highp float;'"],
  ])('%s', (source, message, options) => expectRefused(source, message, options));

  test('an extension brings it earlier', () => {
    expect(compile(at(330, `#extension GL_ARB_gpu_shader5 : require\n${main('bitCount(1);')}`)).log).toBe('');
  });
});

test.each([
  ['double d;', '64-bit types'],
  ['float f = 1.0lf;', '64-bit types'],
  ['subroutine void f();', 'subroutines'],
  ['patch in float p;', 'tessellation shaders'],
  ['#extension GL_ARB_geometry_shader4 : require', 'geometry shaders'],
])('%s names what is left out', (source, feature) => expectRefused(at(460, source), `anygl leaves out ${feature}`));

describe("WebGL's own rules", () => {
  const nested = 'struct A { int i; }; struct B { A a; }; struct C { B b; }; struct D { C c; }; struct E { D d; };';
  test.each([
    [main('while (true) {}'), "be a 'for' loop"],
    ['uniform int n;' + main('for (int i = 0; i < n; i++) {}'), 'compare its index with a constant'],
    [main('for (int i = 0; i < 4; i++) i = 2;'), 'the index of a loop'],
    ['uniform int n;' + main('int a[2]; a[n];'), 'only of constants and loop indices'],
    ['int a__b;' + main(''), 'WebGL reserves'],
    ['int webgl_x;' + main(''), 'WebGL reserves'],
    [nested + main(''), "WebGL's limit of 4"],
    ['struct S { int i; };' + main('true ? S(1) : S(2);'), "WebGL does not allow '?:'"],
  ])('%s', (source, message) => {
    expectRefused(source, message, { api: 'webgl1' });
    expect(compile(at(100, source)).log).toBe('');
  });

  test('a vertex shader may index a uniform array freely', () => {
    const source = 'uniform vec4 u[4]; attribute float i;' + main('gl_Position = u[int(i)];');
    expect(compile(source, { ...VERTEX, api: 'webgl1' }).log).toBe('');
  });
});

describe('what the linker is told', () => {
  const globalsOf = (sources: string | string[], options?: Options) =>
    Object.fromEntries(build(sources, options).stage!.globals.map((global) => [global.name, global]));

  test('static use, writes and reachability', () => {
    const { stage } = build(at(330, 'uniform float a, b, c; out float o; void f() { b; }' + main('if (false) o = a;')));
    const names = (keep) => stage!.globals.filter(keep).map(({ name }) => name);
    expect(names(({ used }) => used)).toEqual(['a', 'b', 'o']);
    expect(names(({ written }) => written)).toEqual(['o']);
    expect(names((global) => stage!.reachable.has(global))).toEqual(['a', 'o']);
  });

  test('defaults reach blocks, members and counters', () => {
    const { B, second } = globalsOf(
      at(
        450,
        `layout(std430, row_major) buffer; readonly buffer B { mat2 m; layout(column_major) mat2 n; };
        layout(binding = 1, offset = 8) uniform atomic_uint first[2]; layout(binding = 1) uniform atomic_uint second; ${main('')}`,
      ),
    );
    expect(B.qualifiers.layout.packing).toBe('std430');
    expect(B.type.members.map(({ qualifiers }) => qualifiers.layout.rowMajor)).toEqual([true, false]);
    expect(second.qualifiers.layout.offset).toBe(16);
  });

  test('an initial value is evaluated', () => {
    const { u } = globalsOf(
      at(330, 'const int n = 3; uniform ivec2 u[] = ivec2[](ivec2(n), ivec2(max(n, 4), -n));' + main('')),
    );
    expect([u.type.name, ...u.initialValue!]).toEqual(['ivec2[2]', 3, 3, 4, -3]);
  });

  test('an array takes its size from the highest index in any unit', () => {
    const units = [
      at(120, 'uniform float a[]; void f();' + main('a[1]; f();')),
      at(120, 'uniform float a[]; void f() { a[4]; }'),
    ];
    expect(globalsOf(units).a.type.name).toBe('float[5]');
  });
});

test.each([
  [['void f() {}'], 'has no main()'],
  [['void f();' + main('f();')], 'f() is called, but never defined'],
  [['void f(); void g() { f(); } void f() { g(); }' + main('')], 'no recursion'],
  [
    ['#extension GL_ARB_shader_storage_buffer_object : require\nbuffer B { float a[], b; };' + main('')],
    'not the last member',
  ],
  [[main(''), main('')], 'defined in two fragment shaders'],
  [['int g;' + main(''), 'float g;'], 'different types'],
  [['int g = 1;' + main(''), 'int g = 2;'], 'different initial values'],
  [['float a[2];' + main(''), 'float a[]; void f() { a[2]; }'], 'uses index 2'],
])('%j do not make a stage', (units, message) => {
  expect(build(units.map((unit) => at(330, unit))).log).toContain(message);
});

test("three.js's physical material lowers", () => {
  const { log, shader } = build(PHYSICAL_FRAGMENT, { api: 'webgl2' });
  expect(log).toBe('');
  expect(shader!.outputs).toHaveLength(4);
});
