import { expect, test } from 'vitest';
import { dump } from '../../../src/glsl/ir/dump';
import { build, compile } from './front-end';

const GOOD = `#version 300 es
precision highp float;
#define HALF(x) \\
  (0.5 * x)
in float v; // a note
out float o;
void main() { o = HALF(v) + float(__LINE__); }
`;
const BAD = GOOD.replace('o = HALF(v)', '\tp = HALF(v)');

test('an error gives its line, its column and the source line', () => {
  expect(compile(BAD).log).toBe(
    [
      "ERROR: 0:7:16: 'p' is not declared",
      '  void main() { \tp = HALF(v) + float(__LINE__); }',
      '                \t^',
      '',
    ].join('\n'),
  );
});

test('a fault inside a macro is shown at its call, and one in an argument at that argument', () => {
  expect(compile('#define F(x) x + y\nfloat a = F(1.0);').log).toMatch(/^ERROR: 0:2:11: 'y'/);
  expect(compile('#define F(x) x\nfloat a = F(\n  z);').log).toMatch(/^ERROR: 0:3:3: 'z'/);
});

test('a missing semicolon is shown where it belongs', () => {
  expect(compile('void main() {\n  int a = 1\n  a++;\n}').log).toMatch(/^ERROR: 0:2:12: expected ';', found 'a'/);
});

test('#line renumbers messages', () => {
  expect(compile('#version 330\n#line 40 3\nint a = b;').log).toMatch(/^ERROR: 3:40:9: .*\n {2}int a = b;/);
});

test('only a part of a very long line is shown', () => {
  expect(compile(`${'int a;'.padStart(100_000)} $`).log.length).toBeLessThan(400);
});

test('a warning does not stop compilation', () => {
  const { shader, log } = compile('#extension GL_NV_nothing : enable\nvoid main() {}');
  expect(shader).not.toBeNull();
  expect(log).toMatch(/^WARNING: 0:1:12: GL_NV_nothing is not supported/);
});

const SAVED_FORMS: [string, (text: string) => string][] = [
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['a byte-order mark', (text) => `\uFEFF${text}`],
  ['no last newline', (text) => text.trimEnd()],
  ['comments in any script', (text) => text.replace('a note', 'größe 頂点 вершина 🙂 "$@\' \u2028 \uD800')],
  ['blanks at the ends of lines', (text) => text.replace(/(?<!\\)\n/g, ' \t\n')],
];

test.each(SAVED_FORMS)('a file with %s behaves like a clean one', (_, save) => {
  const options = { api: 'webgl2' } as const;
  expect(dump(build(save(GOOD), options).shader!)).toBe(dump(build(GOOD, options).shader!));
  expect(compile(save(BAD), options).log).toBe(compile(BAD, options).log);
});

test.each([
  ['a blank line before #version in WebGL', `\n${GOOD}`, '#version must be on the first line'],
  ['a no-break space', GOOD.replace('in float', 'in\u00a0float'), 'U+00A0 is allowed only in comments'],
  ['a letter outside ASCII', GOOD.replace('float v', 'float é'), 'U+00E9 is allowed only in comments'],
  ['a blank after a backslash', GOOD.replace('\\\n', '\\ \n'), "'\\' joins two lines only if nothing follows it"],
  ['UTF-16 read as UTF-8', Buffer.from(`\uFEFF${GOOD}`, 'utf16le').toString(), 'UTF-16'],
])('%s is named', (_, source, message) => expect(compile(source, { api: 'webgl2' }).log).toContain(message));
