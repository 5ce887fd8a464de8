import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { openContext } from '../support/context';
import { drawHeavyFrame } from '../support/workers';

test.each([1, 2])('a server on %i threads answers other requests during a heavy frame', async (threads) => {
  const server = createServer(async (request, response) => {
    if (request.url === '/ping') return response.end();
    drawHeavyFrame(gl, 3000);
    await gl.finishAsync();
    response.end(await gl.toPNGAsync());
  });
  const gl = openContext({ width: 128, height: 1000, threads });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const get = async (path: string) => {
    const response = await fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`);
    return Buffer.from(await response.arrayBuffer());
  };

  await get('/ping');
  const drawing = once(server, 'request');
  const picture = get('/picture');
  await drawing;
  const pings = get('/ping').then(() => get('/ping'));
  expect(await Promise.race([picture.then(() => 'picture'), pings.then(() => 'pings')])).toBe('pings');
  expect((await picture).toString('latin1', 1, 4)).toBe('PNG');
});

/** Megabytes by which a process grows between its 100th context and its 1,000th. Each has 2 MB of pixels. */
function growthOverContexts(afterEach: string): number {
  const script = `
    const { createContext } = require('anygl');
    (async () => {
      let before;
      for (let count = 1; count <= 1000; count++) {
        const gl = createContext({ width: 512, height: 512, threads: 1 });
        gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
        gl.finish();
        ${afterEach};
        if (count === 100) before = process.memoryUsage.rss();
      }
      console.log((process.memoryUsage.rss() - before) / 2 ** 20);
    })();`;
  return Number(execFileSync(process.execPath, ['-e', script], { encoding: 'utf8' }));
}

test('1,000 contexts created and destroyed in one loop keep memory flat', () => {
  expect(growthOverContexts('gl.destroy()')).toBeLessThan(50);
});

test('contexts that are merely dropped are reclaimed, with no call to the collector', () => {
  expect(growthOverContexts('await new Promise(setImmediate)')).toBeLessThan(400);
});

test('an idle context uses no processor time', async () => {
  const gl = openContext({ width: 64, height: 64, threads: 2 });
  drawHeavyFrame(gl);
  await gl.finishAsync();
  const rest = () => new Promise((resolve) => setTimeout(resolve, 300));
  await rest();
  const before = process.cpuUsage();
  await rest();
  const { user, system } = process.cpuUsage(before);
  // A thread that spins would use all 300 ms.
  expect((user + system) / 1000).toBeLessThan(60);
});
