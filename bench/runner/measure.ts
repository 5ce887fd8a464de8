import { comparePictures, type Scene } from '../scene';
import { bundleFor, canRun, start, type Peer, type Running } from './peers';
import { sideOf, type Outcome } from './session';

export interface Case {
  scene: Scene;
  file: string;
  sizeName: keyof Scene['sizes'];
}

/** Each list is by peer, with NaN for one that cannot run the scene. */
export interface Row extends Case {
  milliseconds: number[];
  peakBytes: number[];
  renderers: string[];
  faults: string[];
}

export interface Effort {
  rounds: number;
  /** Milliseconds for each peer. */
  warmUp: number;
  round: number;
}

/** Implementations may settle a pixel that lies on an edge either way, and fine meshes are mostly edges. */
const WRONG_PIXEL_SHARE = 0.002;
const EDGE_PIXEL_SHARE = 0.1;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Null when the two agree. */
export function disagreement(a: Outcome, b: Outcome, side: number, tolerance = 3): string | null {
  if (a.bytes.length !== b.bytes.length) return 'the results differ in length';
  if (a.kind === 'bytes') return Buffer.compare(a.bytes, b.bytes) === 0 ? null : 'the bytes differ';
  if (a.kind === 'floats') {
    const [x, y] = [a, b].map(({ bytes }) => new Float32Array(bytes.slice().buffer));
    const at = x.findIndex((value, i) => !(Math.abs(value - y[i]) <= 1e-3 * Math.max(1, Math.abs(value))));
    return at === -1 ? null : `float ${at} is ${x[at]} against ${y[at]}`;
  }
  if (a.bytes.every((value, i) => value === a.bytes[i % 4])) return 'the picture is blank';
  const [first, second] = [a, b].map(({ bytes }) => ({ width: side, height: side, data: bytes }));
  const { wrong, edges } = comparePictures(first, second, tolerance);
  const same = wrong <= WRONG_PIXEL_SHARE * side ** 2 && edges <= EDGE_PIXEL_SHARE * side ** 2;
  return same ? null : `${wrong} pixels differ, and ${edges} more on edges`;
}

function emptyRow(which: Case, peers: Peer[]): Row {
  return { ...which, milliseconds: peers.map(() => NaN), peakBytes: peers.map(() => NaN), renderers: [], faults: [] };
}

/** Starts each peer that can run the scene, hands it to `use`, and notes a failure in the row. */
async function forEachPeer(row: Row, peers: Peer[], use: (peer: Peer, index: number, bundle: string) => Promise<void>) {
  for (const [index, peer] of peers.entries()) {
    if (!canRun(peer, row.scene)) continue;
    try {
      await use(peer, index, await bundleFor(peer, row.file));
    } catch (error) {
      row.faults.push(`${peer.label}: ${(error as Error).message}`);
    }
  }
}

/** The median frame. Peers take turns, so that a slow spell of the machine falls on all of them. */
export async function measureFrames(which: Case, peers: Peer[], effort: Effort): Promise<Row> {
  const { scene } = which;
  const size = scene.sizes[which.sizeName];
  const row = emptyRow(which, peers);
  const running = new Map<Peer, Running>();
  const frames = peers.map((): number[] => []);
  let reference: Outcome | undefined;
  await forEachPeer(row, peers, async (peer, index, bundle) => {
    running.set(peer, await start(peer, bundle, { scene: scene.name, size }));
    const outcome = await running.get(peer)!.outcome();
    row.renderers[index] = outcome.renderer;
    const fault = disagreement((reference ??= outcome), outcome, sideOf(scene, size), scene.tolerance);
    if (fault) row.faults.push(`${peer.label}: ${fault}`);
    if (effort.warmUp > 0) await running.get(peer)!.time(effort.warmUp);
  });
  for (let round = 0; round < effort.rounds && running.size > 0; round++) {
    await forEachPeer(row, peers, async (peer, index) => {
      if (!row.renderers[index]) return;
      frames[index] = frames[index].concat(await running.get(peer)!.time(effort.round));
      row.peakBytes[index] = await running.get(peer)!.peakBytes();
    });
  }
  for (const each of running.values()) await each.stop();
  return { ...row, milliseconds: frames.map(median) };
}

/** From starting the process to the end of its first frame, with no shader cache. */
export async function measureColdStart(which: Case, peers: Peer[], { rounds }: Effort): Promise<Row> {
  const job = { scene: which.scene.name, size: which.scene.sizes[which.sizeName] };
  const row = emptyRow(which, peers);
  const times = peers.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    await forEachPeer(row, peers, async (peer, index, bundle) => {
      const before = performance.now();
      const running = await start(peer, bundle, job, { MESA_SHADER_CACHE_DISABLE: 'true' });
      times[index].push(performance.now() - before);
      row.peakBytes[index] = await running.peakBytes();
      row.renderers[index] = (await running.outcome()).renderer;
      await running.stop();
    });
  }
  return { ...row, milliseconds: times.map(median) };
}
