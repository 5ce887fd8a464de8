import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';

export const checkout = path.resolve(import.meta.dirname, '../..');

export function temporaryFolder(): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'anygl-inspect-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function runCommand(args: string[], nodeOptions: string[] = []) {
  return spawnSync(process.execPath, [...nodeOptions, 'dist/cli.js', ...args], { cwd: checkout, encoding: 'utf8' });
}

/** Runs the inspector on a script of the checkout. `out` ends in .json or .html. */
export function inspect(script: string, args: string[] = [], out = 'report.json', options: string[] = []) {
  const file = path.join(temporaryFolder(), out);
  const run = runCommand(
    ['inspect', script, '--out', file, ...options, '--', ...args],
    script.endsWith('.ts') ? ['--import', 'tsx'] : [],
  );
  if (!existsSync(file)) throw new Error(run.stderr);
  return { ...run, file, report: out.endsWith('.json') ? JSON.parse(readFileSync(file, 'utf8')) : null };
}

/** Runs it on statements that have `gl`, a 64×64 context with a program in use that draws `position` and `tint`. */
export function inspectStatements(statements: string, out?: string, comment = '') {
  const script = path.join(temporaryFolder(), 'script.mjs');
  const source = `import { createContext } from '${pathToFileURL(path.join(checkout, 'dist/index.mjs'))}';
    const gl = createContext({ width: 64, height: 64 });
    const program = gl.createProgram();
    for (const [type, source] of [
      [gl.VERTEX_SHADER, 'layout(location = 0) in vec2 position; layout(location = 1) in vec4 tint; out vec4 v; void main() { v = tint; gl_Position = vec4(position, 0, 1); }'],
      [gl.FRAGMENT_SHADER, 'in vec4 v; out vec4 colour; void main() { colour = v; } // ' + ${JSON.stringify(comment)}],
    ]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, '#version 460\\n' + source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.bindVertexArray(gl.createVertexArrays(1)[0]);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffers(1)[0]);
    // Two half floats and four normalised bytes.
    gl.bufferData(gl.ARRAY_BUFFER, Uint16Array.of(0xbc00, 0xbc00, 0xff, 0xff00, 0x3c00, 0xbc00, 0xff00, 0xff00, 0, 0x3800, 0, 0xffff), gl.DYNAMIC_DRAW);
    gl.vertexAttribPointer(0, 2, gl.HALF_FLOAT, false, 8, 0);
    gl.vertexAttribPointer(1, 4, gl.UNSIGNED_BYTE, true, 8, 4);
    for (const index of [0, 1]) gl.enableVertexAttribArray(index);
    ${statements}`;
  writeFileSync(script, source);
  return inspect(script, [], out);
}
