// Programs that need a process of their own, because they measure it or start it in a special way.
import { spawnSync } from 'node:child_process';

const PRELUDE = `
  const { createContext } = require('anygl');
  const { createCanvas, loadImage } = require('anygl/webgl');
  const megabytes = () => process.memoryUsage.rss() / 2 ** 20;
  const sleep = (duration) => new Promise((resolve) => setTimeout(resolve, duration));
  const messageOf = (action) => { try { action(); } catch (error) { return error.message; } };
  function paint(size, attributes) {
    const gl = createCanvas(size, size).getContext('webgl2', attributes);
    gl.clearColor(1, 0, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.finish();
    return gl;
  }
  function drawHeavily(gl, iterations) {
    const program = gl.createProgram();
    for (const [stage, body] of [
      [gl.VERTEX_SHADER, 'void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }'],
      [gl.FRAGMENT_SHADER, 'out vec4 c; void main() { c = gl_FragCoord; for (int i = 0; i < ' + iterations + '; i++) c = fract(c.yzwx * 1.1); }'],
    ]) {
      const shader = gl.createShader(stage);
      gl.shaderSource(shader, '#version 330\\n' + body);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.bindVertexArray(gl.genVertexArrays(1)[0]);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.finish();
  }
  let workers = 0;
  process.on('worker', () => workers++);`;

interface Start {
  env?: Record<string, string>;
  flags?: string[];
  /** Code that runs before anygl is loaded. */
  before?: string;
  /** For `ulimit -v`. */
  addressKilobytes?: number;
}

/** Runs the body of an asynchronous function, and gives what that returns. */
export function resultOf(body: string, { env, flags = [], before = '', addressKilobytes }: Start = {}) {
  const source = `${before}; const PRELUDE = ${JSON.stringify(PRELUDE)}; ${PRELUDE}
    (async () => { ${body} })().then((result) => console.log(JSON.stringify(result)));`;
  const limit = addressKilobytes ? ['sh', '-c', `ulimit -v ${addressKilobytes} && exec "$0" "$@"`] : [];
  const [command, ...operands] = [...limit, process.execPath, ...flags, '-e', source];
  const { stdout, stderr, status } = spawnSync(command, operands, {
    encoding: 'utf8',
    env: { ...process.env, ANYGL_THREADS: '', ...env },
    timeout: 100_000,
  });
  if (status !== 0 || stdout === '') throw new Error(`The program gave no result (status ${status}): ${stderr}`);
  return JSON.parse(stdout);
}
