import { readFileSync } from 'node:fs';
import { createContext } from 'anygl';
import { expect, onTestFinished, test } from 'vitest';
import { createMesaContext } from '../support/mesa';
import { ARRAYS, raw } from '../support/mesa/commands';
import { commands } from '../support/mesa/registry';

function commandsOf(profile: string): Set<string> {
  const registry = readFileSync(process.env.ANYGL_GL_XML ?? '/usr/share/khronos-api/gl.xml', 'utf8');
  const names = new Set<string>();
  for (const [feature] of registry.matchAll(/<feature api="gl" [^]*?<\/feature>/g)) {
    for (const [block, change] of feature.matchAll(/<(require|remove)(?![^>]*\/>)[^]*?<\/\1>/g)) {
      if (change === 'remove' && profile === 'compatibility') continue;
      if (profile === 'core' && /^<[^>]*compatibility/.test(block)) continue;
      for (const [, first, rest] of block.matchAll(/<command name="gl(\w)(\w+)"/g))
        names[change === 'require' ? 'add' : 'delete'](first.toLowerCase() + rest);
    }
  }
  return names;
}

test.each(['core', 'compatibility'] as const)('a context has every command of the OpenGL 4.6 %s profile', (profile) => {
  using gl = createContext({ profile });
  const names = [...commandsOf(profile)];
  expect(names.length).toBeGreaterThan(600);
  expect(names.filter((name) => !(name in gl))).toEqual([]);
});

const inRegistry = (name: string) => name[0].toUpperCase() + name.slice(1);

test("every command takes C's arguments, with its pointers in the same places, or shows what to write", () => {
  using gl = createContext({ profile: 'compatibility' });
  const messageOf = (name: string, args: unknown[]) => {
    try {
      gl[name](...args);
      return '';
    } catch (error) {
      return error.rule;
    }
  };
  const refused = [];
  for (const name of commandsOf('compatibility')) {
    const { parameters } = commands[inRegistry(name)];
    const message = messageOf(name, Array(20).fill(0));
    if (/leaves out|not supported|no program binary/.test(message)) continue;
    const [, own, inC] = /Write \w+\((.*?)\)(?:, or as in C, \w+\((.*)\))?$/.exec(message);
    const written = (inC ?? own).split(', ').filter((each) => each !== '' && each !== 'View');
    if (written.length !== parameters.length) {
      refused.push(name);
      expect(
        messageOf(
          name,
          parameters.map(() => 0),
        ),
      ).toMatch(/Write /);
    } else if (inC !== undefined) {
      // A count of 0 needs nothing from any pointer, so a complaint means that an argument was taken for another.
      const pointer = ({ type, stars, constant }) =>
        type === 'GLchar' && constant && stars === 1
          ? ''
          : /void|GLchar/.test(type) && stars === 1
            ? new Uint8Array(4)
            : [];
      const args = parameters.map((each) => (each.stars === 0 || each.name === 'ptr' ? 0 : pointer(each)));
      expect(messageOf(name, args), name).not.toMatch(/Write /);
    }
  }
  expect(refused.toSorted()).toEqual([
    'getBufferPointerv',
    'getDebugMessageLog',
    'getNamedBufferPointerv',
    'getPointerv',
  ]);
});

test('typed getters convert as Mesa does', () => {
  using gl = createContext({ profile: 'compatibility', width: 8, height: 4 });
  const mesa = createMesaContext({ profile: 'compatibility', width: 8, height: 4 });
  onTestFinished(() => mesa.destroy());
  for (const each of [gl, mesa]) {
    each.clearColor(1, 0.5, 0, 0.25);
    each.lineWidth(2.6);
    each.polygonOffset(-1.5, 0);
    each.colorMask(true, false, true, false);
    each.depthRange(0.25, 1);
    each.enable(each.BLEND);
  }
  const names =
    'COLOR_CLEAR_VALUE LINE_WIDTH POLYGON_OFFSET_FACTOR COLOR_WRITEMASK DEPTH_RANGE BLEND VIEWPORT DEPTH_FUNC CURRENT_COLOR';
  for (const getter of ['getBooleanv', 'getIntegerv', 'getInteger64v', 'getFloatv', 'getDoublev']) {
    const View = ARRAYS[commands[inRegistry(getter)].parameters[1].type];
    for (const name of names.split(' ')) {
      const [ours, theirs] = [new View(4), new View(4)];
      gl[getter](gl[name], ours);
      raw(inRegistry(getter))(gl[name], theirs);
      // Mesa truncates a scaled colour, where the specification rounds it.
      const slack = (at: number) => Number(Number(theirs[at]) > 2 ** 20);
      const near = Array.from(ours, (value, at) =>
        Math.abs(Number(value) - Number(theirs[at])) <= slack(at) ? theirs[at] : value,
      );
      expect(near, `${getter}(${name})`).toEqual([...theirs]);
    }
  }
});

test('a context has every command and constant of each extension that it advertises', () => {
  using gl = createContext();
  const registry = readFileSync(process.env.ANYGL_GL_XML ?? '/usr/share/khronos-api/gl.xml', 'utf8');
  const advertised = Array.from({ length: gl.getParameter(gl.NUM_EXTENSIONS) }, (_, at) =>
    gl.getStringi(gl.EXTENSIONS, at),
  );
  const names = [...registry.matchAll(/<extension name="(\w+)"[^>]*[^/]>([^]*?)<\/extension>/g)]
    .flatMap(([, name, body]) =>
      advertised.includes(name) ? body.split('<require').filter((block) => !/^ api="gles/.test(block)) : [],
    )
    .flatMap((block) => [...block.matchAll(/<(enum|command) name="(?:GL_|gl)(\w)(\w+)"/g)])
    .map(([, kind, first, rest]) => (kind === 'enum' ? first : first.toLowerCase()) + rest);
  expect(names).toContain('genBuffersARB');
  expect(
    names.filter((name) => gl[name] === undefined),
    'run scripts/generate-suffixed-names.ts',
  ).toEqual([]);
});
