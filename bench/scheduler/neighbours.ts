// What contexts do to one another, on two threads. npx tsx bench/scheduler/neighbours.ts
import { createContext } from 'anygl';
import { createCanvas } from 'anygl/webgl';
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOSTILE_LOADS, HOSTILE_SIDE } from '../../test/support/hostile-loads';
import { median } from '../runner/measure';
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX } from '../scene';
import { shadowedKnot } from '../three-stage';

const threads = 2;
const PROCESSES = 5;
const SETTLE_MILLISECONDS = 500;
const [CONTEXTS, SECONDS] = [8, 3];

async function timed(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

const PLAIN = 'colour = vec4(uv, 0, 1);';
/** The calling thread leaves a shader with loops to a worker, which may have to be started. */
const LOOPING = `${PLAIN} for (float x = uv.x; x < 1.0; x += 0.1) colour.b += 0.1;`;

async function smallPicture(take: 'toPNG' | 'toPNGAsync', body: string): Promise<void> {
  using gl = createContext({ width: 128, height: 128, threads });
  buildProgram(gl, FULL_SCREEN_VERTEX, `in vec2 uv; out vec4 colour; void main() { ${body} }`);
  drawFullScreen(gl);
  await gl[take]();
}

async function beside(load: (gl) => void): Promise<number[]> {
  const gl = createContext({ width: HOSTILE_SIDE, height: HOSTILE_SIDE, threads });
  const call = await timed(() => load(gl));
  const waiting = gl.finishAsync();
  await sleep(SETTLE_MILLISECONDS);
  const pictures = [
    await timed(() => smallPicture('toPNGAsync', PLAIN)),
    await timed(() => smallPicture('toPNGAsync', LOOPING)),
    await timed(() => smallPicture('toPNG', PLAIN)),
  ];
  return [call, ...pictures, await timed(() => (gl.destroy(), waiting))];
}

/** Pictures a second, and the cores in use. */
async function serve(contexts: number): Promise<[number, number]> {
  const canvases = Array.from({ length: contexts }, () => createCanvas(256, 256));
  const stages = canvases.map((canvas) => shadowedKnot(canvas.getContext('webgl2', { threads })));
  let pictures = 0;
  const drawFor = (seconds: number) => {
    const end = performance.now() + 1000 * seconds;
    const draw = async (canvas, index: number) => {
      for (; performance.now() < end; pictures++) await (stages[index].frame(), canvas.toBufferAsync());
    };
    return Promise.all(canvases.map(draw));
  };
  await drawFor(SECONDS);
  pictures = 0;
  const before = process.cpuUsage();
  const elapsed = await timed(() => drawFor(SECONDS));
  const { user, system } = process.cpuUsage(before);
  for (const canvas of canvases) canvas[Symbol.dispose]();
  return [(1000 * pictures) / elapsed, (user + system) / 1000 / elapsed];
}

const [, script, name] = process.argv;
if (name) console.log(JSON.stringify(await beside(HOSTILE_LOADS[name])));
else {
  console.log(`Milliseconds: the median and the worst of ${PROCESSES} new processes\n`);
  console.log('| Load | Its calls | `toPNGAsync` | The same, with a loop | `toPNG` | `destroy` |');
  console.log(`| --- |${' --: |'.repeat(5)}`);
  for (const load of Object.keys(HOSTILE_LOADS)) {
    const run = (): number[] => JSON.parse(String(execFileSync(process.execPath, [...process.execArgv, script, load])));
    const runs = Array.from({ length: PROCESSES }, run);
    const columns = runs[0].map((_, column) => runs.map((times) => times[column]));
    const cells = columns.map((times) => `${median(times).toFixed(0)}, ${Math.max(...times).toFixed(0)}`);
    console.log(`| ${load} | ${cells.join(' | ')} |`);
  }
  for (const contexts of [1, CONTEXTS]) {
    const [rate, cores] = await serve(contexts);
    console.log(
      `\n${contexts} of three.js at 256×256: ${rate.toFixed(0)} pictures a second, on ${cores.toFixed(2)} cores`,
    );
  }
}
