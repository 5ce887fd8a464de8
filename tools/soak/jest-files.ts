// Compares the peak memory and threads of Jest files that each draw with those of the same files drawing nothing.
// Linux only: node --import tsx tools/soak/jest-files.ts [files] [node|jsdom]
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const [files = '60', environment = 'node'] = process.argv.slice(2);
const MOST_EXTRA_MEGABYTES = 500;
const checkout = path.resolve(import.meta.dirname, '../..');

const DRAW = `
  const gl = require('anygl/webgl').createCanvas(1024, 1024).getContext('webgl2');
  const program = gl.createProgram();
  for (const [stage, body] of [
    [gl.VERTEX_SHADER, 'void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }'],
    [gl.FRAGMENT_SHADER, 'out highp vec4 c; void main() { c = vec4(0, 1, 0, 1); }'],
  ]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, '#version 300 es\\n' + body);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixel = new Uint8Array(4);
  gl.readPixels(1000, 1000, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  expect([...pixel]).toEqual([0, 255, 0, 255]);`;

const REPORT = `afterAll(() => require('node:fs').appendFileSync('status', require('node:fs').readFileSync('/proc/self/status')));`;

function measure(body: string): { megabytes: number; threads: number } {
  const project = fs.mkdtempSync(path.join(os.tmpdir(), 'anygl-jest-'));
  try {
    for (const name of ['dist', 'package.json']) {
      fs.cpSync(path.join(checkout, name), path.join(project, 'node_modules/anygl', name), { recursive: true });
    }
    fs.symlinkSync(path.join(checkout, 'node_modules/koffi'), path.join(project, 'node_modules/koffi'));
    fs.writeFileSync(path.join(project, 'package.json'), '{}');
    for (let file = 0; file < Number(files); file++) {
      fs.writeFileSync(path.join(project, `${file}.test.js`), `${REPORT}\ntest('it', () => { ${body} }, 60000);`);
    }
    const jest = [path.join(checkout, 'node_modules/.bin/jest'), '--runInBand', `--env=${environment}`];
    execFileSync(process.execPath, jest, { cwd: project, stdio: 'pipe' });
    const status = fs.readFileSync(path.join(project, 'status'), 'utf8');
    const most = (field: RegExp) => Math.max(...Array.from(status.matchAll(field), ([, value]) => Number(value)));
    return { megabytes: Math.round(most(/^VmHWM:\s+(\d+)/gm) / 1024), threads: most(/^Threads:\s+(\d+)/gm) };
  } finally {
    fs.rmSync(project, { recursive: true });
  }
}

const [idle, drawing] = [measure(''), measure(DRAW)];
console.table({ 'without drawing': idle, drawing });
process.exitCode = drawing.megabytes - idle.megabytes <= MOST_EXTRA_MEGABYTES ? 0 : 1;
