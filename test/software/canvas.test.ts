import * as skia from '@napi-rs/canvas';
import createGL from 'anygl/headless-gl';
import { createCanvas, createImageBitmap, Image, ImageData, loadImage } from 'anygl/webgl';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  BLUE,
  clearTo,
  GREEN,
  HAZE,
  pixelsIn,
  QUARTERS,
  QUARTERS_PNG,
  QUARTERS_URL,
  RED,
  texelsOf,
} from '../support/canvases';

const open = () => createCanvas(2, 2).getContext('webgl2')!;
const CLEAR = [0, 0, 0, 0];

describe('a canvas', () => {
  test('goes back to its default when an attribute is removed, as an image does', async () => {
    const gl = open();
    (gl.canvas as HTMLCanvasElement).removeAttribute('width');
    expect([gl.drawingBufferWidth, gl.drawingBufferHeight]).toEqual([300, 2]);
    const image = Object.assign(await loadImage(QUARTERS_URL), { width: 9 });
    image.removeAttribute('width');
    expect(image.width).toBe(2);
    image.removeAttribute('src');
    expect([image.src, image.naturalWidth]).toEqual(['', 0]);
  });

  test('refuses toBlob at once when there is no callback', () => {
    expect(() => createCanvas(1, 1).toBlob('image/png' as never)).toThrow(/Expected a callback/);
  });

  test('has one context', () => {
    const canvas = createCanvas(4, 4);
    const gl = canvas.getContext('webgl')!;
    expect(gl.canvas).toBe(canvas);
    expect(canvas.getContext('experimental-webgl')).toBe(gl);
    expect([canvas.getContext('webgl2'), canvas.getContext('2d')]).toEqual([null, null]);
  });

  test('encodes its top row first, not premultiplied, and is cleared by resizing', async () => {
    const canvas = createCanvas(1, 2);
    expect(pixelsIn(canvas.toBuffer())).toEqual([CLEAR, CLEAR]);
    const gl = canvas.getContext('webgl2')!;
    clearTo(gl, [80, 40, 20, 102]);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(0, 1, 1, 1);
    clearTo(gl, RED);
    const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
    const files = [
      canvas.toBuffer('image/png'),
      await canvas.toBufferAsync(),
      canvas.toDataURL(),
      Buffer.from(await blob!.arrayBuffer()),
    ];
    for (const file of files) expect(pixelsIn(file)).toEqual([RED, HAZE]);
    canvas.width = 3;
    expect(gl.drawingBufferWidth).toBe(3);
    expect(pixelsIn(canvas.toBuffer())).toEqual(Array(6).fill(CLEAR));
  });

  test('encodes JPEG, and names what it cannot do', async () => {
    const canvas = createCanvas(8, 8);
    clearTo(canvas.getContext('webgl2'), [200, 100, 50, 255]);
    const other = skia.createCanvas(8, 8).getContext('2d');
    other.drawImage(await skia.loadImage(canvas.toBuffer('image/jpeg', 1)), 0, 0);
    const [red, green, blue] = other.getImageData(0, 0, 1, 1).data;
    expect(Math.hypot(red - 200, green - 100, blue - 50)).toBeLessThan(4);
    expect(() => canvas.toBuffer('image/webp' as never)).toThrow(/not as image\/webp/);
    expect(() => createCanvas(0, 4).toBuffer()).toThrow(/0×4/);
    expect(() => createCanvas(NaN, 4)).toThrow(/NaN×4/);
  });

  test('hears of the loss of its context', async () => {
    const gl = open();
    gl.getExtension('WEBGL_lose_context')!.loseContext();
    const [event] = await once(gl.canvas, 'webglcontextlost');
    expect([event.cancelable, typeof event.statusMessage]).toEqual([true, 'string']);
  });
});

describe('image files', () => {
  test('load from paths, URLs, bytes and blobs', async () => {
    const folder = mkdtempSync(path.join(tmpdir(), 'anygl-'));
    const file = path.join(folder, 'four quarters #1.png');
    writeFileSync(file, QUARTERS_PNG);
    const server = createServer((_, response) => response.end(QUARTERS_PNG)).listen(0, '127.0.0.1');
    onTestFinished(() => void (server.close(), rmSync(folder, { recursive: true })));
    await once(server, 'listening');
    const blob = new Blob([QUARTERS_PNG]);
    const padded = Buffer.concat([QUARTERS_PNG, Buffer.from('\n')]);
    const urls = [
      pathToFileURL(file),
      QUARTERS_URL,
      `data:image/png,${Buffer.from(QUARTERS_PNG).toString('hex').replace(/../g, '%$&')}`,
      URL.createObjectURL(blob),
      `http://127.0.0.1:${server.address().port}/`,
    ];
    const gl = open();
    for (const source of [file, ...urls, padded, blob, await blob.arrayBuffer()]) {
      expect(texelsOf(gl, await loadImage(source)), String(source)).toEqual(QUARTERS);
    }
  });

  test('that cannot be used name the cause', async () => {
    const huge = Buffer.from(QUARTERS_PNG);
    huge.writeUInt32BE(1e9, 16);
    await expect(loadImage('no-such-file.png')).rejects.toThrow(/no-such-file\.png.*ENOENT/);
    await expect(loadImage(Buffer.from('II*\0'))).rejects.toThrow(/it is TIFF/);
    await expect(loadImage(QUARTERS_PNG.subarray(0, 40))).rejects.toThrow(/cut short/);
    await expect(loadImage(huge)).rejects.toThrow(/1000000000×2.*limit/);
    await expect(loadImage(7 as never)).rejects.toThrow(/not from 7/);
  });

  test('announce only the last source of an Image', async () => {
    const image = new Image();
    const heard: string[] = [];
    image.onerror = () => heard.push('error');
    image.onload = () => heard.push('load');
    image.src = 'data:,nonsense';
    image.src = QUARTERS_URL;
    expect(image.complete).toBe(false);
    await image.decode();
    expect([heard, image.complete, image.naturalWidth]).toEqual([['load'], true, 2]);
  });
});

describe('image sources', () => {
  const quarters = () => new ImageData(Uint8ClampedArray.from(QUARTERS.flat()), 2);

  test('are flipped and premultiplied on request', () => {
    const gl = open();
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    expect(texelsOf(gl, quarters())).toEqual([BLUE, [80, 40, 20, 102], RED, GREEN]);
  });

  test('include our canvases, and the canvases and images of @napi-rs/canvas', async () => {
    const gl = open();
    const ours = createCanvas(1, 1);
    clearTo(ours.getContext('webgl'), GREEN);
    expect(texelsOf(gl, ours)).toEqual([GREEN]);
    const theirs = skia.createCanvas(2, 1);
    Object.assign(theirs.getContext('2d'), { fillStyle: 'blue' }).fillRect(1, 0, 1, 1);
    expect(texelsOf(gl, theirs)).toEqual([CLEAR, BLUE]);
    expect(texelsOf(gl, await skia.loadImage(QUARTERS_PNG))).toEqual(QUARTERS);
    expect(() => texelsOf(gl, { width: 1, height: 1 })).toThrow(/not an ImageData/);
    expect(() => new ImageData(new Uint8ClampedArray(12), 2, 2)).toThrow(/needs 16 bytes/);
  });

  test('do not include a loaded image that has forgotten its file', () => {
    const image = { width: 2, height: 2, naturalWidth: 2, src: '', complete: true };
    expect(() => texelsOf(open(), image)).toThrow(/out of reach/);
  });

  test('become bitmaps that are cropped, resized, flipped and premultiplied once', async () => {
    const gl = open();
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    const texels = async (...operands) => texelsOf(gl, await (createImageBitmap as Function)(...operands));
    expect(await texels(new Blob([QUARTERS_PNG]), { premultiplyAlpha: 'none' })).toEqual(QUARTERS);
    expect(await texels(quarters(), { imageOrientation: 'flipY' })).toEqual([BLUE, [80, 40, 20, 102], RED, GREEN]);
    expect(await texels(quarters(), 1, -1, 2, 2)).toEqual([CLEAR, CLEAR, GREEN, CLEAR]);
    expect(await texels(quarters(), 0, 0, 2, 1, { resizeWidth: 1 })).toEqual([[128, 128, 0, 255]]);
    const pixelated = { resizeWidth: 4, resizeHeight: 1, resizeQuality: 'pixelated' };
    expect(await texels(quarters(), 0, 0, 2, 1, pixelated)).toEqual([RED, RED, GREEN, GREEN]);
  });
});

describe('anygl/headless-gl', () => {
  test('takes the arguments of the gl package', () => {
    const gl = createGL(3, 2, { stencil: true, preserveDrawingBuffer: true });
    expect(gl).toBeInstanceOf((createGL as never as typeof globalThis).WebGLRenderingContext);
    expect([gl.drawingBufferWidth, gl.drawingBufferHeight]).toEqual([3, 2]);
    expect(gl.getContextAttributes()).toMatchObject({ antialias: false, depth: true, stencil: true });
    expect(createGL(1, 1, { createWebGL2Context: true }).getParameter(gl.VERSION)).toMatch(/^WebGL 2/);
    expect(() => createGL(0, 5)).toThrow(/0×5/);
  });

  test('resizes and destroys through the STACKGL extensions', () => {
    const gl = createGL(1, 1);
    expect(gl.getSupportedExtensions()).toContain('STACKGL_resize_drawingbuffer');
    gl.getExtension('STACKGL_resize_drawingbuffer').resize(5, 7);
    clearTo(gl, BLUE);
    const pixel = new Uint8Array(4);
    gl.readPixels(4, 6, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    expect([...pixel]).toEqual(BLUE);
    gl.getExtension('STACKGL_destroy_context').destroy();
    expect(gl.isContextLost()).toBe(true);
  });
});
