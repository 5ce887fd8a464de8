// The two ways to run a scene: in a Node process of its own with anygl, and in a Chromium of its own.
import { build } from 'esbuild';
import { lookup } from 'mrmime';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { launchChromium } from '../../test/support/chromium';
import { peakResidentBytes, watchProportionalBytes } from './memory';

const APPS = path.join(import.meta.dirname, '..');

export interface Running {
  /** A PNG, as a `data:` URL. An error that the scene does not catch is a failure too. */
  draw(turn: number): Promise<string>;
  /** Gives a function that tells the peak so far, in bytes. */
  watchMemory(): Promise<() => number>;
  stop(): Promise<unknown>;
}

export type Peer = (scene: string) => Promise<Running>;

export const startAnygl: Peer = async (scene) => {
  // Reading extra certificates would slow Node's start, and has nothing to do with drawing.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
  const options = { cwd: path.join(APPS, '..'), execArgv: [], env, silent: true };
  const child = fork(path.join(APPS, 'runner/child.js'), [scene], options);
  let output = '';
  for (const stream of [child.stdout!, child.stderr!]) stream.on('data', (text) => (output += text));
  const ended = once(child, 'close');
  return {
    async draw(turn) {
      child.send(turn);
      const failure = ended.then(() => Promise.reject(new Error(`${scene} ended on anygl:\n${output.slice(-4000)}`)));
      return (await Promise.race([once(child, 'message'), failure]))[0];
    },
    watchMemory: async () => () => peakResidentBytes(child.pid!),
    stop: () => (child.kill(), ended),
  };
};

const pageFor = (scene: string): string =>
  `<!doctype html><body style="margin: 0"><script type="module" src="/apps/made/${scene}.bundle.js"></script>`;

/** A browser needs a scene and its library as one file. */
export async function bundleForBrowser(scene: string): Promise<void> {
  await build({
    stdin: { contents: `import { draw } from './scenes/${scene}.js'; window.drawScene = draw;`, resolveDir: APPS },
    outfile: path.join(APPS, `made/${scene}.bundle.js`),
    bundle: true,
    format: 'esm',
    // Some libraries name Node's modules in branches that a browser never takes.
    external: ['node:*'],
    logLevel: 'error',
  });
}

const server = createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url!, 'http://127.0.0.1');
  if (pathname === '/') return response.setHeader('content-type', 'text/html').end(pageFor(searchParams.get('scene')!));
  const file = path.join(APPS, '..', decodeURIComponent(pathname));
  const bytes = file.startsWith(APPS + path.sep) && (await readFile(file).catch(() => null));
  if (bytes) response.setHeader('content-type', lookup(file) ?? 'application/octet-stream').end(bytes);
  else response.writeHead(404).end();
});
await once(server.listen(0, '127.0.0.1').unref(), 'listening');

export const startChromium: Peer = async (scene) => {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1024, height: 768 } });
  const failure = new Promise<never>((_, reject) => page.on('pageerror', reject));
  const opened = page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/?scene=${scene}`, {
    timeout: 0,
  });
  return {
    draw: (turn) => Promise.race([opened.then(() => page.evaluate<string>(`drawScene(${turn})`)), failure]),
    async watchMemory() {
      const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
      return watchProportionalBytes(processInfo.find(({ type }) => type === 'browser')!.id);
    },
    stop: () => browser.close(),
  };
};
