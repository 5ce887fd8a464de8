import { describe, expect, test, vi } from 'vitest';
import { GREEN, pixelsIn, QUARTERS, QUARTERS_PNG, texelsOf } from '../canvases';
import { answerOf, canvasOf, next, startWorker, write } from './site';

export function describeWorkers(): void {
  describe('a worker', () => {
    test('that is classic imports scripts, and does not see Node', async () => {
      write('lib/helper.js', 'var helper = 7;');
      const script = `importScripts('helper.js', URL.createObjectURL(new Blob(['helper++'])));
        function onmessage({ data }) {
          postMessage([helper + data, typeof process, typeof require, typeof module, typeof window, name, self instanceof WorkerGlobalScope]);
        }`;
      const worker = new Worker(write('lib/classic.js', script), { name: 'mine' });
      expect(await answerOf(worker, 1)).toEqual([9, ...Array(4).fill('undefined'), 'mine', true]);
      worker.terminate();
    });

    test('that is a module imports others, whatever package.json says', async () => {
      write('lib/package.json', '{ "type": "commonjs" }');
      write('lib/a.js', 'export const a = 1;');
      write('lib/b.js', 'import { a } from "./a.js"; export default a + 1;');
      const script = `import { a } from './a.js';
        addEventListener('message', async () => postMessage([a, (await import('./b.js')).default, import.meta.url.split('/').pop()]));`;
      const worker = new Worker(write('lib/module.js', script), { type: 'module' });
      expect(await answerOf(worker)).toEqual([1, 2, 'module.js']);
      worker.terminate();
    });

    test('passes buffers, bitmaps and image data both ways', async () => {
      const worker = startWorker(`onmessage = ({ data: { bytes, nested, pixels } }) => {
        const kinds = [nested.get('bitmap') instanceof ImageBitmap, pixels instanceof ImageData];
        postMessage({ bytes, bitmap: nested.get('bitmap'), pixels, kinds }, { transfer: [bytes.buffer, nested.get('bitmap')] });
      }`);
      const bytes = Uint8Array.of(1, 2);
      const bitmap = await createImageBitmap(new Blob([QUARTERS_PNG]), { premultiplyAlpha: 'none' });
      const message = { bytes, nested: new Map([['bitmap', bitmap]]), pixels: new ImageData(3, 1) };
      const back = await answerOf(worker, message, [bytes.buffer, bitmap]);
      expect([bytes.length, bitmap.width, [...back.bytes], back.kinds]).toEqual([0, 0, [1, 2], [true, true]]);
      expect([back.bytes instanceof Uint8Array, back.pixels instanceof ImageData, back.pixels.width]).toEqual([
        true,
        true,
        3,
      ]);
      expect(texelsOf(canvasOf(1, 1).getContext('webgl2'), back.bitmap)).toEqual(QUARTERS);
      expect(() => worker.postMessage(bitmap)).toThrow(expect.objectContaining({ name: 'DataCloneError' }));
    });

    test("draws on a page's canvas", async () => {
      const worker = startWorker(`onmessage = ({ data }) => requestAnimationFrame(() => {
        const gl = data.getContext('webgl2');
        gl.clearColor(0, 1, 0, 1);
        gl.clear(gl.COLOR_BUFFER_BIT);
        postMessage(gl.canvas instanceof OffscreenCanvas);
      })`);
      const canvas = canvasOf(1, 1);
      const offscreen = canvas.transferControlToOffscreen();
      expect(await answerOf(worker, offscreen, [offscreen])).toBe(true);
      expect(pixelsIn(canvas.toDataURL())).toEqual([GREEN]);
      expect(() => canvas.getContext('2d')).toThrow(expect.objectContaining({ name: 'InvalidStateError' }));
    });

    test('reports an exception, and goes on', async () => {
      const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
      const worker = startWorker('onmessage = ({ data }) => postMessage(data.length)');
      worker.postMessage(null);
      const event = await next(worker, 'error');
      expect([event instanceof ErrorEvent, event.message]).toEqual([true, expect.stringMatching(/TypeError.*length/)]);
      expect(await answerOf(worker, 'abc')).toBe(3);
      logged.mockRestore();
    });

    test('starts workers of its own', async () => {
      const worker = startWorker(`const inner = new Worker(URL.createObjectURL(new Blob(['postMessage(5)'])));
        inner.onmessage = ({ data }) => postMessage(data + 1);`);
      expect(await answerOf(worker)).toBe(6);
    });
  });
}
