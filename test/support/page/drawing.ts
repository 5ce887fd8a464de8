import fs from 'node:fs';
import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import { BLUE, clearTo, GREEN, pixelsIn, QUARTERS_URL, RED, texelsOf } from '../canvases';
import { canvasOf, imageAt, next, write } from './site';

const CLEAR = [0, 0, 0, 0];
const COUSINE = createRequire(import.meta.url).resolve('@expo-google-fonts/cousine/400Regular/Cousine_400Regular.ttf');
const open2D = (width: number, height: number) => canvasOf(width, height).getContext('2d')!;

export function describeDrawing(): void {
  describe('a 2D canvas', () => {
    test('draws paths and images, and starts again when it is resized', async () => {
      const context = open2D(2, 1);
      expect([context instanceof CanvasRenderingContext2D, context.canvas.getContext('webgl')]).toEqual([true, null]);
      context.drawImage(await imageAt(QUARTERS_URL), 0, 0);
      context.fillStyle = 'blue';
      context.fill(new Path2D('M0 0h1v1h-1z'));
      expect(pixelsIn(context.canvas.toDataURL())).toEqual([BLUE, GREEN]);
      const data = context.getImageData(0, 0, 1, 1);
      expect(data).toBeInstanceOf(ImageData);
      context.canvas.width = 2;
      context.putImageData(data, 1, 0);
      expect([context.fillStyle, pixelsIn(context.canvas.toDataURL())]).toEqual(['#000000', [CLEAR, BLUE]]);
    });

    test('passes every premultiplied value to and from WebGL unchanged', () => {
      const bytes = new Uint8Array(256 * 256 * 4).map((_, at) =>
        Math.min(at >> 10, at % 4 === 3 ? 255 : (at >> 2) & 255),
      );
      const gl = canvasOf(256, 256).getContext('webgl2', { antialias: false })!;
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 256, 256, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.createFramebuffer());
      gl.framebufferTexture2D(
        gl.READ_FRAMEBUFFER,
        gl.COLOR_ATTACHMENT0,
        gl.TEXTURE_2D,
        gl.getParameter(gl.TEXTURE_BINDING_2D),
        0,
      );
      gl.blitFramebuffer(0, 0, 256, 256, 0, 256, 256, 0, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      const context = open2D(256, 256);
      context.drawImage(gl.canvas, 0, 0);
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
      expect(
        texelsOf(gl, context.canvas)
          .flat()
          .findIndex((value, at) => value !== bytes[at]),
      ).toBe(-1);
    });

    test('has fonts of its own, and takes others', async () => {
      const context = open2D(1, 1);
      const widthIn = (family: string) =>
        Math.round(Object.assign(context, { font: `100px ${family}` }).measureText('i').width);
      expect(['sans-serif', 'Arial', 'serif', 'monospace', 'Mine, serif'].map(widthIn)).toEqual([22, 22, 28, 60, 28]);
      const face = new FontFace('Mine', `url(${write('mine.ttf', fs.readFileSync(COUSINE))}) format("truetype")`);
      document.fonts.add(face);
      expect(await document.fonts.load('bold 10px "Mine"')).toHaveLength(1);
      expect([face.status, widthIn('Mine, serif')]).toEqual(['loaded', 60]);
      document.fonts.delete(face);
      document.body.innerHTML = '<style>@font-face { font-family: "Ruled"; src: url(mine.ttf) }</style>';
      await document.fonts.load('10px Ruled');
      expect(widthIn('Ruled, serif')).toBe(60);
      await expect(new FontFace('Bad', new Uint8Array(9)).loaded).rejects.toMatchObject({ name: 'SyntaxError' });
    });

    test("places an SVG image's text in em", async () => {
      const drawn = async (dy: string) => {
        const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="20" height="40" font-size="5"><g font-size="9"/>
          <text style="fill: red; font-size: 200%"><tspan y="30" dy="${dy}">é</tspan></text></svg>`;
        return texelsOf(canvasOf(1, 1).getContext('webgl'), await imageAt(write('text.svg', svg)));
      };
      expect(await drawn('-1.5em')).toEqual(await drawn('-15'));
      expect(await drawn('-1.5em')).not.toEqual(await drawn('0'));
    });

    test('gives no texture or bitmap of an SVG image that has no size, until it is given one', async () => {
      const svg = `<!-- <svg width="1"> --><svg xmlns="http://www.w3.org/2000/svg" width="100%" viewBox="0 0 2 1">
        <rect width="1" height="1" fill="red"/></svg>`;
      const image = await imageAt(`data:image/svg+xml,${encodeURIComponent(svg)}`);
      const gl = canvasOf(1, 1).getContext('webgl')!;
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
      expect(gl.getError()).toBe(gl.INVALID_VALUE);
      await expect(createImageBitmap(image)).rejects.toMatchObject({ name: 'InvalidStateError' });
      expect(texelsOf(gl, await createImageBitmap(image, { resizeWidth: 2, resizeHeight: 1 }))).toEqual([RED, CLEAR]);
      expect(texelsOf(gl, Object.assign(image, { width: 2, height: 1 }))).toEqual([RED, CLEAR]);
    });

    test('draws SVG images sharply at any size, as a texture does', async () => {
      const svg =
        '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"><rect width=".5" height="1" fill="red"/></svg>';
      const image = await imageAt(`data:image/svg+xml,${encodeURIComponent(svg)}`);
      const context = open2D(2, 2);
      context.drawImage(image, 0, 0, 2, 2);
      expect(pixelsIn(context.canvas.toDataURL())).toEqual([RED, CLEAR, RED, CLEAR]);
      Object.assign(image, { width: 2, height: 2 });
      expect(texelsOf(canvasOf(1, 1).getContext('webgl'), image)).toEqual([RED, CLEAR, RED, CLEAR]);
      expect((await imageAt(write('wide.svg', Buffer.from(`\ufeff${svg}`, 'utf16le')))).width).toBe(1);
      await expect(imageAt('data:,<svg><rect')).rejects.toMatchObject({ name: 'EncodingError' });
    });
  });

  test('an image announces itself later, to a handler whose `this` it is', async () => {
    const image = new Image();
    image.src = QUARTERS_URL;
    let width;
    image.onload = function () {
      width = (this as HTMLImageElement).width;
    };
    expect(await next(image, 'load')).toBeInstanceOf(Event);
    expect([width, Object.prototype.toString.call(image)]).toEqual([2, '[object HTMLImageElement]']);
  });

  test.each(['2d', 'webgl2'])('an OffscreenCanvas of %s gives its picture away', async (kind) => {
    const offscreen = new OffscreenCanvas(1, 1);
    const context = offscreen.getContext(kind as '2d')!;
    if (kind === '2d') Object.assign(context, { fillStyle: 'red' }).fillRect(0, 0, 1, 1);
    else clearTo(context, RED);
    const read = async () => pixelsIn(Buffer.from(await (await offscreen.convertToBlob()).arrayBuffer()));
    expect(await read()).toEqual([RED]);
    const [shown, bitmap] = [canvasOf(1, 1), offscreen.transferToImageBitmap()];
    shown.getContext('bitmaprenderer')!.transferFromImageBitmap(bitmap);
    expect([pixelsIn(shown.toDataURL()), await read(), bitmap.width]).toEqual([[RED], [CLEAR], 0]);
  });
}
