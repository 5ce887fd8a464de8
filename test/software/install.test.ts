import { install } from 'anygl/webgl';
import { Window } from 'happy-dom';
import { JSDOM } from 'jsdom';
import { describe, expect, test, vi } from 'vitest';
import { clearTo, GREEN, pixelsIn, QUARTERS, QUARTERS_PNG, QUARTERS_URL, RED, texelsOf } from '../support/canvases';

const next = (target, type: string) => new Promise<Event>((resolve) => target.addEventListener(type, resolve));

describe.each([
  ['jsdom', () => new JSDOM('', { url: 'http://localhost/' }).window],
  ['happy-dom', () => new Window({ url: 'http://localhost/' })],
])('in %s', (_, makeWindow) => {
  function open() {
    const window = makeWindow();
    install(window);
    install(window);
    const canvas = window.document.createElement('canvas');
    return { window, canvas, gl: canvas.getContext('webgl2') };
  }

  test('a canvas gives a context that follows its size', () => {
    const { window, canvas, gl } = open();
    expect(gl).toBeInstanceOf(window.WebGL2RenderingContext);
    expect(gl).not.toBeInstanceOf(window.WebGLRenderingContext);
    expect(gl.canvas).toBe(canvas);
    expect(canvas.getContext('2d')).toBe(null);
    canvas.width = 2;
    canvas.setAttribute('height', '1');
    expect([gl.drawingBufferWidth, gl.drawingBufferHeight]).toEqual([2, 1]);
    clearTo(gl, RED);
    expect(pixelsIn(canvas.toDataURL())).toEqual([RED, RED]);
    expect(texelsOf(open().gl, canvas)).toEqual([RED, RED]);
  });

  test("a lost context sends the window's own kind of event", async () => {
    const { window, canvas, gl } = open();
    gl.getExtension('WEBGL_lose_context').loseContext();
    expect(await next(canvas, 'webglcontextlost')).toBeInstanceOf(window.Event);
  });

  test('images and bitmaps have pixels', async () => {
    const { window, gl } = open();
    for (const source of [QUARTERS_URL, URL.createObjectURL(new Blob([QUARTERS_PNG]))]) {
      const image = new window.Image();
      let loads = 0;
      image.addEventListener('load', () => loads++);
      image.src = source;
      await image.decode();
      expect([loads, image.naturalWidth, image.complete]).toEqual([1, 2, true]);
      expect(texelsOf(gl, image)).toEqual(QUARTERS);
    }
    const bitmap = await window.createImageBitmap(new window.Blob([QUARTERS_PNG]), { premultiplyAlpha: 'none' });
    expect(bitmap).toBeInstanceOf(window.ImageBitmap);
    expect(texelsOf(gl, bitmap)).toEqual(QUARTERS);
  });

  test('a missing file is an error only for an image outside the page', async () => {
    const { window } = open();
    const [inPage, loose] = [window.document.body.appendChild(new window.Image()), new window.Image()];
    const failed: object[] = [];
    for (const image of [inPage, loose]) {
      image.addEventListener('error', () => failed.push(image));
      image.src = 'no-such-file.png';
      await expect(image.decode()).rejects.toThrow(/no-such-file/);
    }
    expect(failed.map((image) => image === loose)).toEqual([true]);
  });
});

test('a 2D context and other globals that work are kept', () => {
  const { window } = new JSDOM();
  const context = { getImageData: () => ({ width: 1, height: 1, data: Uint8ClampedArray.from(GREEN) }) };
  window.HTMLCanvasElement.prototype.getContext = (kind) => (kind === '2d' ? context : null);
  const own = {
    ImageData: class {},
    createImageBitmap() {},
    requestAnimationFrame: vi.fn<() => void>(),
    Image: window.Image,
  };
  install(Object.assign(window, own));
  for (const [name, value] of Object.entries(own)) expect(window[name], name).toBe(value);
  const flat = Object.assign(window.document.createElement('canvas'), { width: 1, height: 1 });
  expect(flat.getContext('2d')).toBe(context);
  expect(flat.getContext('webgl')).toBe(null);
  expect(texelsOf(window.document.createElement('canvas').getContext('webgl'), flat)).toEqual([GREEN]);
});

describe('a mock of 2D that is assigned later', () => {
  function mocked(getContext) {
    const { window } = new JSDOM();
    install(window);
    const { prototype } = window.HTMLCanvasElement;
    Object.assign(prototype, {
      getContext: getContext(prototype.getContext),
      toDataURL: vi.fn<() => string>(() => 'mocked'),
    });
    return () => Object.assign(window.document.createElement('canvas'), { width: 1, height: 1 });
  }

  test.each([
    ['null', (kind) => (kind === '2d' ? { isMock: true } : null)],
    ['itself', () => ({ isMock: true })],
  ])('and gives %s for WebGL leaves real WebGL', (_, mock) => {
    const makeCanvas = mocked(() => vi.fn<typeof mock>(mock));
    const [flat, deep] = [makeCanvas(), makeCanvas()];
    expect([flat.getContext('2d'), flat.toDataURL()]).toEqual([{ isMock: true }, 'mocked']);
    expect(flat.getContext).toHaveBeenCalledWith('2d');
    clearTo(deep.getContext('webgl2'), RED);
    expect(pixelsIn(deep.toDataURL())).toEqual([RED]);
  });

  test('is not a wrapper that refuses WebGL 2 on purpose', () => {
    const makeCanvas = mocked(
      (old) =>
        function (kind) {
          return kind === 'webgl2' ? null : old.call(this, kind, { stencil: true });
        },
    );
    expect(makeCanvas().getContext('webgl2')).toBe(null);
    expect(makeCanvas().getContext('webgl').getContextAttributes().stencil).toBe(true);
  });
});
