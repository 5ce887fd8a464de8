import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { configure } from 'anygl/register';
import { Image as PlainImage, loadImage } from 'anygl/webgl';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { QUARTERS, QUARTERS_PNG, texelsOf } from '../canvases';
import { answerOf, canvasOf, imageAt, next, outer, project, serve, startWorker, write } from './site';

const textAt = async (url: string, init?: RequestInit) => (await fetch(url, init)).text();

async function requested(url: string, members = {}): Promise<XMLHttpRequest> {
  const request = new XMLHttpRequest();
  request.open('GET', url);
  Object.assign(request, members).send();
  await next(request, 'loadend');
  return request;
}

export function describeLoading(): void {
  describe('the loader', () => {
    test('resolves URLs as a browser does', async () => {
      write('a b.png', QUARTERS_PNG);
      const gl = canvasOf(1, 1).getContext('webgl2');
      const file = path.join(project, 'a b.png');
      for (const url of ['a%20b.png', './x/../a b.png?v=2#top', file, pathToFileURL(file).href]) {
        const response = await fetch(new Request(url));
        expect([response.status, response.headers.get('content-type')], url).toEqual([200, 'image/png']);
        expect(await response.arrayBuffer(), url).toBeInstanceOf(ArrayBuffer);
        expect(texelsOf(gl, await imageAt(url)), url).toEqual(QUARTERS);
      }
    });

    test('serves ranges, blobs and data, and a 404 for a missing file', async () => {
      const url = write('digits.txt', '0123456789');
      const parts = ['2-4', '7-', '-2'].map((range) => textAt(url, { headers: { range: `bytes=${range}` } }));
      expect(await Promise.all(parts)).toEqual(['234', '789', '89']);
      expect(await textAt(URL.createObjectURL(new Blob(['blob'])))).toBe('blob');
      expect(await textAt('data:,é%20')).toBe('é ');
      expect((await fetch(pathToFileURL('missing.pbf').href)).status).toBe(404);
      await expect(fetch(url, { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: 'AbortError' });
    });

    test('is behind XMLHttpRequest', async () => {
      const url = write('value.json', '\ufeff{"a":1}');
      const request = new XMLHttpRequest();
      const heard: unknown[] = [];
      request.onreadystatechange = () => heard.push(request.readyState);
      request.onload = (event) => heard.push(event instanceof ProgressEvent);
      request.open('GET', url);
      request.responseType = 'json';
      request.send();
      await next(request, 'loadend');
      expect([heard, request.status, request.response]).toEqual([[1, 2, 3, 4, true], 200, { a: 1 }]);
      expect((await requested(url, { responseType: 'arraybuffer' })).response.byteLength).toBe(10);
      const blocking = new XMLHttpRequest();
      blocking.open('GET', url, false);
      blocking.send();
      expect(blocking.responseText).toBe('{"a":1}');
    });

    test('reads text in the encoding that it was saved in', async () => {
      const declared = (name: string) => `<?xml version="1.0" encoding="${name}"?><a>é</a>`;
      const files = [
        write('wide.xml', Buffer.from(`\ufeff${declared('UTF-16')}`, 'utf16le')),
        write('western.xml', Buffer.from(declared('ISO-8859-1'), 'latin1')),
        'data:text/xml;charset=binary,<a>%C3%A9</a>',
      ];
      for (const url of files) expect((await requested(url)).responseXML!.documentElement.textContent).toBe('é');
    });

    test('uses the network until it is turned off', async () => {
      let requests = 0;
      const origin = await serve((request, response) => {
        if (request.method === 'GET') requests++;
        response.end(request.url === '/image' ? QUARTERS_PNG : 'served');
      });
      const worker = startWorker(
        'onmessage = ({ data }) => fetch(data).then((r) => r.text(), String).then(postMessage)',
      );
      expect([await textAt(origin), (await requested(origin)).responseText, await answerOf(worker, origin)]).toEqual(
        Array(3).fill('served'),
      );
      expect((await imageAt(`${origin}/image`)).width).toBe(2);
      configure({ network: false });
      const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
      await expect(fetch(origin)).rejects.toThrow(/network: false/);
      await expect(imageAt(`${origin}/image`)).rejects.toThrow(/network: false/);
      expect(await answerOf(worker, origin)).toMatch(/network: false/);
      expect([(await requested(origin)).status, requests]).toEqual([0, 4]);
      expect(logged).toHaveBeenCalledWith(expect.stringMatching(/network: false/));
      logged.mockRestore();
    });

    test('refuses options that it does not know', () => {
      expect(() => configure({ root: ['a'] } as never)).toThrow(/no option "root".*roots/);
      expect(() => configure({ roots: 'a' } as never)).toThrow(/must be an array/);
    });
  });

  describe('outside the roots', () => {
    const SECRETS = { 'secret.js': 'postMessage("leaked")', 'secret.png': QUARTERS_PNG };
    const outside = pathToFileURL(outer).href;
    beforeAll(() => {
      for (const folder of ['..', '.hidden', '../project-other']) {
        for (const [name, contents] of Object.entries(SECRETS)) write(`${folder}/${name}`, contents);
      }
      write('node_modules/package/index.js', '');
      for (const link of ['link', 'node_modules/package/link']) fs.symlinkSync(outer, path.join(project, link));
    });
    const here = pathToFileURL(project).href;
    const folders = [
      `${here}/..`,
      `${here}/%2e%2E`,
      `${here}/x\\..\\..`,
      `${here}/link`,
      `${here}/node_modules/package/link`,
      `${here}/node_modules/../..`,
      `${here}/.hidden`,
      `${here}/%2Ehidden`,
      `${here}-other`,
      outside,
      outside.replace('file://', 'FILE://localhost'),
    ];
    const REFUSED = /configure\(\{ roots/;

    test.each(folders.map((folder) => [folder.replace(outer, ''), folder]))(
      'nothing is read from %s',
      async (_, folder) => {
        const [script, image] = [`${folder}/secret.js`, `${folder}/secret.png`];
        for (const url of [script, `${folder}/missing`]) await expect(fetch(url)).rejects.toThrow(REFUSED);
        await expect(imageAt(image)).rejects.toThrow(REFUSED);
        await expect(Object.assign(new PlainImage(), { src: image }).decode()).rejects.toThrow(REFUSED);
        await expect(new FontFace('Secret', `url("${script}")`).load()).rejects.toThrow(REFUSED);
        const blocking = new XMLHttpRequest();
        blocking.open('GET', script, false);
        expect(() => blocking.send()).toThrow(REFUSED);
        const holder = Object.assign(document.createElement('div'), { innerHTML: `<img src="${image}">` });
        expect(() =>
          canvasOf(1, 1)
            .getContext('2d')!
            .drawImage(holder.firstChild as never, 0, 0),
        ).toThrow(REFUSED);
      },
    );

    test('a glTF reads nothing', async () => {
      const withBuffer = (uri: string) =>
        JSON.stringify({ asset: { version: '2.0' }, buffers: [{ uri, byteLength: 4 }] });
      const bufferOf = async (uri: string) =>
        (await new GLTFLoader().parseAsync(withBuffer(uri), `${here}/`)).parser.getDependency('buffer', 0);
      expect((await bufferOf(write('inside.bin', 'four'))).byteLength).toBe(4);
      for (const uri of ['../secret.js', 'link/secret.js', '%2e%2e/secret.js', '..%2fsecret.js', 'inside.bin%00']) {
        await expect(bufferOf(uri), uri).rejects.toThrow(/Failed to load buffer/);
      }
    });

    test("a map's style reads nothing, by the requests that maps make for files", async () => {
      const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
      const sources = [`${here}/${write('inside.json', '{}')}`, ...folders.map((folder) => `${folder}/secret.js`)];
      const style = await requested(write('style.json', JSON.stringify({ sources })), { responseType: 'json' });
      const requests = await Promise.all(style.response.sources.map((url: string) => requested(url)));
      expect(requests.map(({ responseText }) => responseText)).toEqual(['{}', ...folders.map(() => '')]);
      expect(logged.mock.calls).toEqual(folders.map(() => [expect.stringMatching(REFUSED)]));
      logged.mockRestore();
    });

    test('a worker reads nothing', async () => {
      const WAYS = `async (url) => [
        () => importScripts(url),
        () => import(url),
        () => eval('import(url)'),
        () => fetch(url),
        () => new FontFace('Secret', 'url("' + url + '")').load(),
        () => { const request = new XMLHttpRequest(); request.open('GET', url, false); request.send(); },
      ].map(async (way) => way())`;
      const worker = startWorker(`onmessage = async ({ data }) =>
        postMessage((await Promise.allSettled(await (${WAYS})(data))).map(({ reason }) => reason?.message))`);
      for (const folder of folders) {
        expect(await answerOf(worker, `${folder}/secret.js`)).toEqual(Array(6).fill(expect.stringMatching(REFUSED)));
      }
      expect(await answerOf(worker, 'node:fs')).toEqual(Array(6).fill(expect.stringMatching(/scheme/)));
      await expect(answerOf(new Worker(`${outside}/secret.js`))).rejects.toThrow(REFUSED);
      await expect(answerOf(new Worker(write('up.mjs', 'import "../secret.js"'), { type: 'module' }))).rejects.toThrow(
        REFUSED,
      );
    });

    test('a redirect reads nothing', async () => {
      const origin = await serve((_, response) => response.writeHead(302, { location: `${outside}/secret.png` }).end());
      await expect(fetch(origin)).rejects.toThrow(/fetch/i);
      await expect(imageAt(origin)).rejects.toThrow(/cannot be loaded/);
    });

    test('an SVG image reads nothing', async () => {
      write(
        '../red.svg',
        '<svg xmlns="http://www.w3.org/2000/svg"><rect id="r" width="9" height="9" fill="red"/></svg>',
      );
      const drawn = async (place: string) => {
        const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="2" height="2">
          <image width="2" height="2" href="${place}/secret.png"/><use href="${place}/red.svg#r"/></svg>`;
        return texelsOf(canvasOf(1, 1).getContext('webgl2'), await imageAt(write('drawing.svg', svg)));
      };
      for (const place of ['..', outer, outside]) expect(await drawn(place)).toEqual(await drawn(`${place}/nowhere`));
    });

    test('the program itself reads, and so does a page that is given the root', async () => {
      expect((await loadImage('../secret.png')).width).toBe(2);
      write('../node_modules/.pnpm/a/file.txt', 'packaged');
      expect(await textAt(`${outside}/node_modules/.pnpm/a/file.txt`)).toBe('packaged');
      configure({ roots: ['../project-other'] });
      expect((await imageAt(`${here}-other/secret.png`)).width).toBe(2);
      await expect(imageAt(`${outside}/secret.png`)).rejects.toThrow(REFUSED);
    });
  });
}
