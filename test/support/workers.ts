import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX } from './helpers';

export const startedWorkers: Worker[] = [];
const online: Promise<unknown>[] = [];
process.on('worker', (worker) => {
  startedWorkers.push(worker);
  online.push(once(worker, 'online'));
});

/** Records a frame that takes a thread some tens of milliseconds. */
export function drawHeavyFrame(gl, iterations = 2000): void {
  buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    `in vec2 uv; out vec4 colour; uniform int iterations;
     void main() { vec2 z = uv; for (int i = 0; i < iterations; i++) z = fract(z.yx * 1.01 + uv); colour = vec4(z, 0, 1); }`,
  );
  gl.uniform1i(gl.getUniformLocation(gl.getParameter(gl.CURRENT_PROGRAM), 'iterations'), iterations);
  drawFullScreen(gl);
}

/** Draws until `count` workers are running, and then once more so that they are taking jobs. */
export async function warmWorkers(gl, count: number): Promise<void> {
  for (let running = false; ;) {
    drawHeavyFrame(gl);
    await gl.finishAsync();
    if (running) return;
    running = (await Promise.all(online)).length >= count;
  }
}
