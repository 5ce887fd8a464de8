import path from 'node:path';
import { createContext } from 'anygl';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../support/chromium';
import { drawRasterScene, HEIGHT, RASTER_SCENES, WIDTH } from '../support/raster-scenes';

const PAGE_SCRIPT = `
  import { createContext } from 'anygl';
  import { buildCompute } from './helpers';
  import { drawRasterScene, HEIGHT, RASTER_SCENES, WIDTH } from './raster-scenes';

  window.draw = async () => {
    const gl = createContext({ width: WIDTH, height: HEIGHT });
    const { data } = drawRasterScene(gl, RASTER_SCENES['hidden costly fragments']);
    const image = await createImageBitmap(new Blob([await gl.toPNGAsync()]));
    return { pixels: [...data], pngSize: [image.width, image.height] };
  };

  window.compute = async () => {
    const gl = createContext();
    buildCompute(gl, 'layout(local_size_x = 4) in; layout(std430, binding = 0) buffer B { uint n[]; }; void main() { n[gl_LocalInvocationIndex] *= 3u; }');
    const [buffer] = gl.createBuffers(1);
    const flags = gl.MAP_READ_BIT | gl.MAP_WRITE_BIT | gl.MAP_PERSISTENT_BIT | gl.MAP_COHERENT_BIT;
    gl.namedBufferStorage(buffer, 16, flags);
    const once = gl.mapNamedBuffer(buffer, gl.WRITE_ONLY, Uint32Array);
    once.set([1, 2, 3, 4]);
    gl.unmapNamedBuffer(buffer);
    const persistent = gl.mapNamedBufferRange(buffer, 0, 16, flags, Uint32Array);
    gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, buffer);
    gl.dispatchCompute(1, 1, 1);
    await gl.finishAsync();
    return { numbers: [...persistent], lengthAfterUnmap: once.length };
  };`;

test('a page draws the same bytes as Node does, maps buffers and computes', async () => {
  const stdin = { contents: PAGE_SCRIPT, resolveDir: path.join(import.meta.dirname, '../support') };
  const [script] = buildSync({ stdin, bundle: true, platform: 'browser', write: false }).outputFiles;
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.evaluate(script.text);

  using gl = createContext({ width: WIDTH, height: HEIGHT });
  const inNode = drawRasterScene(gl, RASTER_SCENES['hidden costly fragments']).data;
  const { pixels, pngSize } = await page.evaluate<{ pixels: number[]; pngSize: number[] }>('draw()');
  expect(Buffer.from(pixels).equals(inNode)).toBe(true);
  expect(pngSize).toEqual([WIDTH, HEIGHT]);
  expect(await page.evaluate('compute()')).toEqual({ numbers: [3, 6, 9, 12], lengthAfterUnmap: 0 });
});
