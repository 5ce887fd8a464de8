// Predicts how frames scale to many threads, and checks the prediction for two against this machine.
// npx tsx bench/scheduler/scaling.ts [part of a scene's name]
import { createContext } from 'anygl';
import { createCanvas } from 'anygl/webgl';
import { median } from '../runner/measure';
import { WEBGL_ATTRIBUTES } from '../runner/session';
import type { Scene } from '../scene';
import headline from '../scenes/headline';
import three from '../scenes/three';
import features from '../scenes/three-features';
import { replay } from './replay';
import { traceFrame } from './trace';

const MODELLED = [16, 64];
const WARM_UP_MILLISECONDS = 1200;
const FRAMES = 7;

async function open(scene: Scene, threads: number) {
  const canvas = scene.webgl === 'only' ? createCanvas(1920, 1080) : null;
  const gl =
    canvas?.getContext('webgl2', { ...WEBGL_ATTRIBUTES, threads }) ??
    createContext({ width: 1024, height: 1024, threads });
  const workload = await scene.prepare(gl, scene.sizes.large, 1024);
  const frame = () => (workload.frame(), gl.finish());
  frame();
  return { frame, [Symbol.dispose]: () => (canvas ?? gl)[Symbol.dispose]() };
}

function repeatFor(milliseconds: number, action: () => void): void {
  for (const end = performance.now() + milliseconds; performance.now() < end;) action();
}

async function traceOn(scene: Scene, threads: number) {
  using context = await open(scene, threads);
  repeatFor(WARM_UP_MILLISECONDS, () => traceFrame(context.frame, 1));
  return traceFrame(context.frame, FRAMES);
}

async function realSpeedUp(scene: Scene): Promise<number> {
  using one = await open(scene, 1);
  using two = await open(scene, 2);
  const time = ({ frame }) => -performance.now() + (frame(), performance.now());
  for (const { frame } of [one, two]) repeatFor(WARM_UP_MILLISECONDS, frame);
  return median(Array.from({ length: FRAMES }, () => time(one) / time(two)));
}

const scenes = [...headline.filter(({ name }) => name === 'mesh'), ...three, ...features];
const times = (ratio: number) => `${ratio.toPrecision(3)}×`;
console.log(`| Scene | 1 thread, ms | 2, measured | 2, model | ${MODELLED.map((n) => `${n}, model`).join(' | ')} |`);
console.log(`| --- |${' --: |'.repeat(3 + MODELLED.length)}`);
for (const scene of scenes.filter(({ name }) => name.includes(process.argv[2] ?? ''))) {
  const single = await traceOn(scene, 1);
  const speedUp = async (threads: number, withCalls: boolean) =>
    replay(single, 1, withCalls) / replay(await traceOn(scene, threads), threads, withCalls);
  const withCalls = scene.webgl !== 'only';
  const ratios = [await realSpeedUp(scene), await speedUp(2, true)];
  for (const threads of MODELLED) ratios.push(await speedUp(threads, withCalls));
  const name = scene.describe(scene.sizes.large).replace(/^three\.js: | in \d+×\d+$/g, '');
  console.log(`| ${name} | ${replay(single, 1, withCalls).toPrecision(3)} | ${ratios.map(times).join(' | ')} |`);
}
