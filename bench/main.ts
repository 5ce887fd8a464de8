import { readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { measureColdStart, measureFrames, type Case, type Row } from './runner/measure';
import { canRun, PEERS } from './runner/peers';
import { chart, formatRow, header, summary } from './runner/report';
import type { Scene } from './scene';

const USAGE = `npm run bench -- [part of a scene's name, or "headline"]… [options]

  --peers a,b,…   Ratios are the first one's speed against each other's (default: anygl,llvmpipe). Any of:
                  ${Object.keys(PEERS).join(', ')}
                  With ANYGL_EGL_DEVICE=gpu, the native device and the raw binding run on the GPU.
  --size S        small, large, or tenth, which the headline scenes have (default: small and large)
  --cold          Time from starting a process to its first frame
  --memory        Add each process's peak memory
  --effort N      Measure N times as long (default: 1)
  --once          One frame each: checks the results, and times nothing worth reading
  --markdown      Print a Markdown table
  --chart FILE    Write an SVG chart
  --list          Name the scenes`;

function fail(message: string): never {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean', default: false }] as const;
  const flags = { cold: flag, memory: flag, once: flag, markdown: flag, list: flag, help: flag };
  const options = {
    peers: { ...text, default: 'anygl,llvmpipe' },
    effort: { ...text, default: '1' },
    size: text,
    chart: text,
  };
  try {
    return parseArgs({ options: { ...options, ...flags }, allowPositionals: true });
  } catch (error) {
    fail((error as Error).message);
  }
}

async function findScenes(): Promise<{ scene: Scene; file: string }[]> {
  const folder = new URL('scenes/', import.meta.url);
  const urls = readdirSync(folder)
    .filter((name) => name.endsWith('.ts'))
    .map((name) => new URL(name, folder));
  const lists = await Promise.all(urls.map(async (url): Promise<Scene[]> => (await import(url.href)).default));
  const all = lists.flatMap((scenes, index) => scenes.map((scene) => ({ scene, file: fileURLToPath(urls[index]) })));
  return all.sort((a, b) => Number(b.scene.headline ?? false) - Number(a.scene.headline ?? false));
}

const { values: options, positionals: filters } = readArguments();
const scenes = await findScenes();
if (options.help || options.list) {
  console.log(options.help ? USAGE : scenes.map(({ scene }) => scene.name).join('\n'));
  process.exit();
}

const peers = options.peers.split(',').map((name) => PEERS[name] ?? fail(`There is no peer called ${name}`));
const wantedSizes = options.size ? [options.size] : options.cold ? ['small'] : ['large', 'small'];
const sizeNames = (['large', 'tenth', 'small'] as const).filter((name) => wantedSizes.includes(name));
const effort = Number(options.effort);
if (sizeNames.length === 0) fail(`--size must be small, tenth or large, and is ${options.size}`);
if (!(effort > 0)) fail(`--effort must be a positive number, and is ${options.effort}`);

const isWanted = (scene: Scene): boolean =>
  canRun(peers[0], scene) &&
  (!options.cold || scene.cold === true) &&
  (filters.length === 0 ||
    filters.some((filter) => (filter === 'headline' ? scene.headline : scene.name.includes(filter))));
const cases = sizeNames.flatMap((sizeName) =>
  scenes
    .filter(({ scene }) => isWanted(scene) && sizeName in scene.sizes)
    .map((found): Case => ({ ...found, sizeName })),
);
if (cases.length === 0) fail('No scene matches');

function effortFor({ scene, sizeName }: Case) {
  if (options.once) return { rounds: 1, warmUp: 0, round: 0 };
  const scale = sizeName === 'small' ? 0.3 : scene.headline ? 2 : 0.6;
  // Long enough for kernels to have turned hot and become machine code.
  const warmUp = sizeName === 'small' ? 800 : 1500;
  return { rounds: Math.ceil(5 * effort), warmUp: warmUp * effort, round: 80 * scale };
}

const targets = !options.cold && peers.indexOf(PEERS.llvmpipe) > 0;
const report = { peers, targets, memory: options.memory, markdown: options.markdown };
const rows: Row[] = [];
console.log(header(report));
for (const which of cases) {
  const row = await (options.cold ? measureColdStart : measureFrames)(which, peers, effortFor(which));
  rows.push(row);
  console.log(formatRow(row, report));
  for (const fault of new Set(row.faults)) console.error(`FAILED ${row.scene.name} (${row.sizeName}): ${fault}`);
}

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`;
console.log(
  ['', ...[...summary(rows, report), machine].map((line) => (options.markdown ? `- ${line}` : line))].join('\n'),
);
if (options.chart) writeFileSync(options.chart, chart(rows, report));
if (rows.some(({ faults }) => faults.length > 0)) process.exitCode = 1;
