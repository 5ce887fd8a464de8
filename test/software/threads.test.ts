import { createContext } from 'anygl';
import { beforeAll, describe, expect, test } from 'vitest';
import { makeBuffer, openContext, readPicture } from '../support/context';
import { drawRasterScene, HEIGHT, RASTER_SCENES, WIDTH } from '../support/raster-scenes';
import { drawHeavyFrame, startedWorkers, warmWorkers } from '../support/workers';

test('one thread starts no worker, however much it draws', () => {
  const gl = openContext({ width: 256, height: 256, threads: 1 });
  drawHeavyFrame(gl);
  gl.finish();
  expect(startedWorkers).toEqual([]);
});

test('finishAsync lets timers run while one thread draws', async () => {
  const gl = openContext({ width: 256, height: 256, threads: 1 });
  let ticks = 0;
  const timer = setInterval(() => ticks++, 0);
  drawHeavyFrame(gl, 4000);
  await gl.finishAsync();
  clearInterval(timer);
  expect(ticks).toBeGreaterThan(3);
});

describe('with workers running', () => {
  beforeAll(async () => {
    const gl = createContext({ width: 256, height: 256, threads: 4 });
    await warmWorkers(gl, 3);
    return () => gl.destroy();
  });

  test.each(Object.entries(RASTER_SCENES))('%s give the same bytes on 1, 2 and 4 threads', (_, scene) => {
    const [one, ...more] = [1, 2, 4].map((threads) =>
      Buffer.from(drawRasterScene(openContext({ width: WIDTH, height: HEIGHT, threads }), scene).data),
    );
    expect(more.map((bytes) => bytes.equals(one))).toEqual([true, true]);
  });

  test.each(['blit', 'copy'])('a %s within one image gives the same bytes on 1 and 4 threads', (way) => {
    const size = 1024;
    const shift = (threads: number) => {
      const gl = openContext({ threads });
      const [texture] = gl.createTextures(gl.TEXTURE_2D, 1);
      const [framebuffer] = gl.createFramebuffers(1);
      const texels = new Uint32Array(size * size).map((_, index) => index);
      gl.textureStorage2D(texture, 1, gl.RGBA8, size, size);
      gl.textureSubImage2D(texture, 0, 0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(texels.buffer));
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.namedFramebufferTexture(framebuffer, gl.COLOR_ATTACHMENT0, texture, 0);
      const image = [texture, gl.TEXTURE_2D, 0, 0];
      for (let round = 0; round < 40; round++) {
        if (way === 'blit') gl.blitFramebuffer(0, 1, size, size, 0, 0, size, size - 1, gl.COLOR_BUFFER_BIT, gl.NEAREST);
        else gl.copyImageSubData(...image, 1, 0, ...image, 0, 0, size, size - 1, 1);
      }
      return Buffer.from(readPicture(gl, size, size).data);
    };
    expect(shift(4).equals(shift(1))).toBe(true);
  });

  test('rows that are packed over one another into a buffer land in order', () => {
    const size = 1024;
    const gl = openContext({ width: size, height: size, threads: 4 });
    drawHeavyFrame(gl, 10);
    gl.pixelStorei(gl.PACK_ROW_LENGTH, 1);
    const expected = new Float32Array(8 * size);
    gl.readPixels(0, 0, size, size, gl.RGBA, gl.FLOAT, expected);
    makeBuffer(gl, gl.PIXEL_PACK_BUFFER, expected.byteLength);
    const packed = new Float32Array(expected.length);
    for (let round = 0; round < 10; round++) {
      gl.readPixels(0, 0, size, size, gl.RGBA, gl.FLOAT, 0);
      gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, packed);
      expect(packed).toEqual(expected);
    }
  });

  test('workers reach memory that was added after they started, above 2 GB too', () => {
    const draw = (threads: number) => {
      const gl = openContext({ width: WIDTH, height: HEIGHT, threads });
      const scenes = ['clipped triangles', 'restarted strips', 'multisampling', 'points', 'wide clipped lines'];
      return Buffer.concat(scenes.map((name) => drawRasterScene(gl, RASTER_SCENES[name]).data));
    };
    const low = draw(1);
    const hog = openContext();
    // Halving sizes also fill the gaps that earlier contexts left.
    for (const size of [
      2 ** 30,
      2 ** 30,
      ...Array.from({ length: 2000 }, (_, index) => 2 ** (22 - Math.min(14, index >> 5))),
    ]) {
      hog.namedBufferData(hog.createBuffers(1)[0], size, hog.STATIC_DRAW);
    }
    expect(draw(4).equals(low)).toBe(true);
  });

  test('a worker that dies costs at most the context that it was drawing for', async () => {
    const [victim, bystander] = [0, 1].map(() => openContext({ width: 256, height: 256, threads: 4 }));
    drawHeavyFrame(bystander, 100);
    const expected = Buffer.from(readPicture(bystander, 256, 256).data);

    drawHeavyFrame(victim, 100_000);
    const outcome = victim.finishAsync().catch((error) => error);
    await new Promise((resolve) => setTimeout(resolve, 100));
    await Promise.all(startedWorkers.map((worker) => worker.terminate()));
    expect((await outcome).message).toMatch(/CONTEXT_LOST.*worker thread died/);

    bystander.clear(bystander.COLOR_BUFFER_BIT);
    drawHeavyFrame(bystander, 100);
    expect(expected.equals(readPicture(bystander, 256, 256).data)).toBe(true);
  });
});
