// The renderers that can be timed, each started afresh for every scene.
import { build } from 'esbuild';
import { fork } from 'node:child_process';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { launchChromium } from '../../test/support/chromium';
import type { Scene } from '../scene';
import type { ContextChoice } from './child';
import type { Job, Outcome } from './session';

/** A scene whose first frame has been drawn. */
export interface Running {
  outcome(): Promise<Outcome>;
  time(milliseconds: number): Promise<number[]>;
  peakBytes(): Promise<number>;
  stop(): Promise<void>;
}

export interface Peer {
  label: string;
  /** Null is Chromium. */
  context: ContextChoice | null;
}

const rawDriver = process.env.ANYGL_EGL_DEVICE === 'gpu' ? 'gpu' : 'llvmpipe';

export const PEERS: Record<string, Peer> = {
  anygl: { label: 'anygl', context: { api: 'opengl', options: {} } },
  'one-thread': { label: 'anygl, 1 thread', context: { api: 'opengl', options: { threads: 1 } } },
  webgl: { label: 'anygl WebGL', context: { api: 'webgl', options: {} } },
  llvmpipe: { label: 'llvmpipe', context: { api: 'raw', options: {} } },
  chromium: { label: 'SwiftShader', context: null },
  native: { label: 'native device', context: { api: 'opengl', options: { device: 'native' } } },
  'native-webgl': { label: 'WebGL on the driver', context: { api: 'webgl', options: { device: 'native' } } },
  raw: { label: 'raw binding', context: { api: 'raw', options: { driver: rawDriver } } },
};

export function canRun({ context }: Peer, scene: Scene): boolean {
  return context === null || context.api === 'webgl' ? Boolean(scene.webgl) : scene.webgl !== 'only';
}

const here = path.dirname(fileURLToPath(import.meta.url));
/** Inside the package, so that bundles find anygl by its name. */
const buildFolder = path.join(here, '../.build', String(process.pid));
process.on('exit', () => rmSync(buildFolder, { recursive: true, force: true }));
const bundles = new Map<string, Promise<string>>();

/** Peers run plain JavaScript, so that no loader's work is timed. */
export function bundleFor({ context }: Peer, sceneFile: string): Promise<string> {
  const host = context ? 'child' : 'page';
  const outdir = path.join(buildFolder, `${path.basename(sceneFile, '.ts')}-${host}`);
  const contents = `import scenes from ${JSON.stringify(sceneFile)}; import { serve } from './${host}'; serve(scenes);`;
  const forNode = { platform: 'node', format: 'esm', packages: 'external', splitting: true } as const;
  if (!bundles.has(outdir)) {
    const built = build({ stdin: { contents, resolveDir: here }, bundle: true, outdir, ...(context && forNode) });
    bundles.set(
      outdir,
      built.then(() => path.join(outdir, 'stdin.js')),
    );
  }
  return bundles.get(outdir)!;
}

async function startChild(bundle: string, job: Job & ContextChoice, env: Record<string, string>): Promise<Running> {
  const child = fork(bundle, [JSON.stringify(job)], {
    execArgv: [],
    serialization: 'advanced',
    env: {
      ...process.env,
      // The native device and the raw binding must meet the same driver.
      ANYGL_EGL_DEVICE: rawDriver === 'gpu' ? 'gpu' : 'software',
      // Node reads these at start, which can take longer than all else that it does.
      NODE_EXTRA_CA_CERTS: undefined,
      ...env,
    },
  });
  const exited = new Promise((resolve) => child.once('exit', (code, signal) => resolve(signal ?? `code ${code}`)));
  const reply = <Answer>() =>
    new Promise<Answer>((resolve, reject) => {
      child.once('message', resolve);
      exited.then((cause) => reject(new Error(`its process ended with ${cause}`)));
    });
  const ask = <Answer>(...request: unknown[]) => {
    child.send(request);
    return reply<Answer>();
  };
  await reply();
  return {
    outcome: () => ask('outcome'),
    time: (milliseconds) => ask('time', milliseconds),
    peakBytes: () => ask('peakBytes'),
    async stop() {
      child.kill();
      await exited;
    },
  };
}

async function startChromium(bundle: string, job: Job): Promise<Running> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ path: bundle });
    await page.evaluate(`start(${JSON.stringify(job)})`);
    return {
      outcome: () => page.evaluate('session.outcome()'),
      time: (milliseconds) => page.evaluate(`session.time(${milliseconds})`),
      // Its memory is spread over several processes, and is not measured.
      peakBytes: async () => NaN,
      stop: () => browser.close(),
    };
  } catch (error) {
    await browser.close();
    throw error;
  }
}

export function start({ context }: Peer, bundle: string, job: Job, env: Record<string, string> = {}): Promise<Running> {
  return context ? startChild(bundle, { ...job, ...context }, env) : startChromium(bundle, job);
}
