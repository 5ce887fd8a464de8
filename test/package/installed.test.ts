// The packed package, unpacked outside the checkout as `npm install --ignore-scripts` would leave it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { DRAW_ON_WORKERS, DRAWN } from '../support/user-programs';

const checkout = path.resolve(import.meta.dirname, '../..');
const tool = (name: string) => path.join(checkout, 'node_modules/.bin', name);
const project = fs.mkdtempSync(path.join(os.tmpdir(), 'anygl-user-'));
let tarball: string;
let unpackedSize: number;

/** A process that does not end by itself fails by the time-out. */
function run(command: string, args: string[], cwd = project): string {
  const env = { ...process.env, NODE_OPTIONS: '', NO_COLOR: '1' };
  return execFileSync(command, args, { cwd, env, encoding: 'utf8', timeout: 100_000, stdio: 'pipe' });
}

function runScript(name: string, text: string): string {
  fs.writeFileSync(path.join(project, name), text);
  return run(process.execPath, [name]).trim();
}

const REQUIRING = `${DRAW_ON_WORKERS}\ndraw(require('anygl').createContext, process).then(console.log);`;

beforeAll(() => {
  const [packed] = JSON.parse(
    run('npm', ['pack', '--json', '--ignore-scripts', '--pack-destination', project], checkout),
  );
  tarball = path.join(project, packed.filename);
  unpackedSize = packed.unpackedSize;
  const modules = path.join(project, 'node_modules');
  fs.mkdirSync(path.join(modules, 'anygl'), { recursive: true });
  run('tar', ['-xzf', tarball, '--strip-components=1', '-C', path.join(modules, 'anygl')]);
  const manifest = JSON.parse(fs.readFileSync(path.join(modules, 'anygl/package.json'), 'utf8'));
  // koffi keeps its binaries in packages of this scope, and saxes needs the other.
  const indirect = ['@koromix', 'xmlchars'];
  for (const name of [...Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }), ...indirect]) {
    fs.cpSync(path.join(checkout, 'node_modules', name), path.join(modules, name), { recursive: true });
  }
  fs.writeFileSync(path.join(project, 'package.json'), '{}');
  return () => fs.rmSync(project, { recursive: true });
});

test('is under 6 MB, image codecs, DOM and code cache included', () => {
  expect(unpackedSize).toBeLessThan(6e6);
});

test('has the licence of each library that is inside it', () => {
  const licences = fs.readFileSync(path.join(project, 'node_modules/anygl/dist/THIRD-PARTY-LICENCES.md'), 'utf8');
  const holders = [
    'Joe Drago',
    'Alliance for Open Media',
    'Google Inc',
    'D. R. Commander',
    'Marti Maria',
    'David Ortner',
  ];
  for (const holder of holders) expect(licences).toMatch(new RegExp(`Copyright.*${holder}`));
  expect(licences).not.toContain('<year>');
});

test('draws by require, and the process ends by itself', () => {
  expect(runScript('required.cjs', REQUIRING)).toBe(DRAWN);
});

test('draws by import, from the same copy as require', () => {
  const script = `import { createContext, GLError } from 'anygl';
    import { createRequire } from 'node:module';
    ${DRAW_ON_WORKERS}
    console.log(await draw(createContext, process), createRequire(import.meta.url)('anygl').GLError === GLError);`;
  expect(runScript('imported.mjs', script)).toBe(`${DRAWN} true`);
});

test('draws inside a Worker while the main thread draws too', () => {
  const script = `const { Worker, isMainThread } = require('node:worker_threads');
    if (isMainThread) new Worker(__filename).on('online', () => draw(require('anygl').createContext, process).then(console.log));
    else draw(require('anygl').createContext, process).then(console.log);
    ${DRAW_ON_WORKERS}`;
  expect(runScript('threaded.cjs', script)).toBe(`${DRAWN}\n${DRAWN}`);
});

test("draws on worker threads under Jest's defaults", () => {
  // Jest gives tests a copy of `process`, which hears of no workers.
  const script = `${DRAW_ON_WORKERS}
    const realProcess = require('node:vm').runInThisContext('process');
    test('draws', async () => expect(await draw(require('anygl').createContext, realProcess)).toBe('${DRAWN}'), 60000);`;
  fs.writeFileSync(path.join(project, 'draw.test.js'), script);
  expect(JSON.parse(run(tool('jest'), ['--json']))).toMatchObject({ numPassedTests: 1, numFailedTests: 0 });
});

test('has types that resolve by import and by require', () => {
  const program = `import { createContext, GLError, type GLContext } from 'anygl';
    import { createCanvas } from 'anygl/webgl';
    import createGL from 'anygl/headless-gl';
    const gl: GLContext = createContext({ width: 1, height: 1 });
    const floats: Float32Array = gl.mapNamedBufferRange(1, 0, 4, gl.MAP_WRITE_BIT, Float32Array);
    const webgl: WebGL2RenderingContext | null = createCanvas(1, 1).getContext('webgl2');
    // @ts-expect-error
    gl.bindBuffer('ARRAY_BUFFER', 1);
    console.log(floats, webgl, createGL(1, 1), GLError);`;
  const files = ['typed.mts', 'typed.cts'];
  for (const file of files) fs.writeFileSync(path.join(project, file), program);
  const types = ['--types', 'node', '--typeRoots', path.join(checkout, 'node_modules/@types')];
  expect(
    run(tool('tsc'), ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'esnext', ...types, ...files]),
  ).toBe('');
});

test('satisfies publint and arethetypeswrong', () => {
  expect(run(tool('publint'), ['run', '--strict', tarball])).toMatch(/All good/);
  expect(run(tool('attw'), ['--no-definitely-typed', tarball])).toMatch(/No problems found/);
});
