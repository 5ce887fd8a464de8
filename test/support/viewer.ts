// Runs `anygl view` and `anygl record` on scripts in a folder of their own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const CHECKOUT = path.resolve(import.meta.dirname, '../..');

/** A project with anygl, and those of the checkout's packages that are named. */
export function makeProject(files: Record<string, string>, packages: string[] = []) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'anygl-viewer-')));
  const at = (name: string) => path.join(folder, name);
  fs.mkdirSync(at('node_modules'));
  fs.symlinkSync(CHECKOUT, at('node_modules/anygl'));
  for (const name of packages) fs.symlinkSync(path.join(CHECKOUT, 'node_modules', name), at(`node_modules/${name}`));
  const write = (name: string, text: string) => fs.writeFileSync(at(name), text);
  for (const [name, text] of Object.entries(files)) write(name, text);
  return { folder, at, write, remove: () => fs.rmSync(folder, { recursive: true }) };
}

export function startCommand(folder: string, args: string[], env = {}) {
  const child = spawn(process.execPath, [path.join(CHECKOUT, 'dist/cli.js'), ...args], {
    cwd: folder,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (text) => (output.stdout += text));
  child.stderr.on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
  return { child, output, ended };
}

export async function startViewer(folder: string, args: string[]) {
  const command = startCommand(folder, ['view', ...args]);
  await Promise.race([once(command.child.stderr, 'data'), command.ended]);
  const address = /http:\S+/.exec(command.output.stderr)?.[0];
  if (!address) throw new Error(`The viewer did not start: ${command.output.stderr}`);
  return {
    ...command,
    address,
    stop() {
      command.child.kill('SIGINT');
      return command.ended;
    },
  };
}

/** For scripts: `paint(gl, red)` fills the picture with a red from 0 to 255. */
export const PAINT = `
  const paint = (gl, red) => { gl.clearColor(red / 255, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT); };`;
export const WITH_OPENGL = `import { createContext } from 'anygl'; ${PAINT}
  const gl = createContext({ width: 8, height: 6 });`;
export const WITH_PAGE = `import 'anygl/register'; ${PAINT}
  const makeCanvas = (width, height) => Object.assign(document.createElement('canvas'), { width, height });
  const canvas = document.body.appendChild(makeCanvas(8, 6));
  const gl = canvas.getContext('webgl2');`;
