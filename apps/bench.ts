// Times a thumbnail, a map and a chart on anygl and in Chromium, and prints a Markdown table.
import 'playwright-core';
import { parseArgs } from 'node:util';
import { median } from '../bench/runner/measure';
import { figure } from '../bench/runner/report';
import { judge } from './runner/judge';
import { bundleForBrowser, type Peer, startAnygl, startChromium } from './runner/peers';
import { TOWN_COUNT } from './scenes/parts/towns.js';

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '3' } },
  allowPositionals: true,
});
const scenes = positionals.length > 0 ? positionals : ['thumbnail', 'map', 'chart'];

/** No town is drawn twice, so the map finds nothing in its cache. */
const PICTURES = TOWN_COUNT;
const WARM_UP = 6;

/** Starts a peer and has it draw every picture. Watching memory takes time, so such a run is not used for timing. */
async function run(start: Peer, scene: string, watchesMemory: boolean) {
  let before = performance.now();
  const running = await start(scene);
  try {
    const peakBytes = watchesMemory ? await running.watchMemory() : () => NaN;
    const pictures: string[] = [];
    const times: number[] = [];
    const peaks: number[] = [];
    for (let turn = 0; turn < PICTURES; turn++) {
      pictures.push(await running.draw(turn));
      times.push(performance.now() - before);
      if (turn === 0 || turn === PICTURES - 1) peaks.push(peakBytes() / 2 ** 20);
      before = performance.now();
    }
    return { pictures, cold: times[0], warm: median(times.slice(WARM_UP)), peaks };
  } finally {
    await running.stop();
  }
}

function printRow(scene: string, measure: string, [ours, theirs]: number[], target: number): void {
  const verdict = `${target}× ${theirs / ours >= target ? 'met' : 'missed'}`;
  console.log(`| ${[scene, measure, figure(ours), figure(theirs), figure(theirs / ours, '×'), verdict].join(' | ')} |`);
}

console.log('| Picture | Measure | anygl | Chromium | Ratio | Target |\n| --- | --- | --: | --: | --: | --- |');
for (const scene of scenes) {
  await bundleForBrowser(scene);
  const rounds: Awaited<ReturnType<typeof run>>[][] = [];
  // The first round measures memory, and brings both peers' files into the disk cache.
  for (let round = 0; round <= Number(values.rounds); round++) {
    const ours = await run(startAnygl, scene, round === 0);
    const theirs = await run(startChromium, scene, round === 0);
    const faults = ours.pictures.flatMap((picture, turn) => judge(scene, picture, theirs.pictures[turn]));
    if (faults.length > 0) throw new Error(`The two drew ${scene} differently: ${faults.join('; ')}`);
    rounds.push([ours, theirs]);
  }
  const [watched, ...timed] = rounds;
  const medians = (measure: 'cold' | 'warm') =>
    watched.map((_, peer) => median(timed.map((each) => each[peer][measure])));
  printRow(scene, 'New process to the PNG, ms', medians('cold'), 2);
  printRow(scene, 'A warm picture, ms', medians('warm'), 3);
  printRow(
    scene,
    'Peak memory at one picture, MB',
    watched.map(({ peaks }) => peaks[0]),
    2,
  );
  printRow(
    scene,
    `Peak memory at ${PICTURES} pictures, MB`,
    watched.map(({ peaks }) => peaks[1]),
    2,
  );
}
