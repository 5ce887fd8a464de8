// A canvas gives the picture that a browser would show, or an error.
import { once } from 'node:events';
import createGL from 'anygl/headless-gl';
import { createCanvas, createImageBitmap, install } from 'anygl/webgl';
import { Window } from 'happy-dom';
import { JSDOM } from 'jsdom';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { BLUE, clearTo, GREEN, pixelsIn, QUARTERS, RED, texelsOf } from '../support/canvases';

const CLEAR = [0, 0, 0, 0];

beforeEach(() => {
  const spy = vi.spyOn(console, 'warn').mockImplementation(() => {});
  return () => spy.mockRestore();
});

function open(width = 2, height = 1, attributes = {}) {
  const canvas = createCanvas(width, height);
  onTestFinished(() => canvas[Symbol.dispose]());
  return { canvas, gl: canvas.getContext('webgl2', attributes) };
}

function useShaders(gl, vertex: string, fragment: string) {
  const program = gl.createProgram();
  for (const [type, body] of [
    [gl.VERTEX_SHADER, `attribute vec4 p; void main() { gl_Position = p; ${vertex} }`],
    [gl.FRAGMENT_SHADER, `precision highp float; uniform vec4 c; void main() { ${fragment} }`],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, gl.texStorage2D ? `#version 300 es\n${inVersion3(body)}` : body);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  return gl.getUniformLocation(program, 'c');
}

const inVersion3 = (body: string) =>
  body.replace('attribute', 'in').replace('uniform', 'out vec4 o; uniform').replace('gl_FragColor', 'o');

/** Gives a function that draws the left or the right pixel of a canvas of 2×1. */
function painter(gl) {
  const colour = useShaders(gl, 'gl_PointSize = 1.;', 'gl_FragColor = c;');
  return (x: number, rgba: number[], depth = 0) => {
    gl.vertexAttrib4f(0, x - 0.5, 0, depth, 1);
    gl.uniform4fv(
      colour,
      rgba.map((value) => value / 255),
    );
    gl.drawArrays(gl.POINTS, 0, 1);
  };
}

async function expectNoPicture(canvas, cause: RegExp) {
  expect(() => canvas.toBuffer()).toThrow(cause);
  expect(() => canvas.toBuffer('image/jpeg')).toThrow(cause);
  expect(() => canvas.toDataURL()).toThrow(cause);
  expect(() => canvas.toBlob(() => {})).toThrow(cause);
  expect(() => texelsOf(open().gl, canvas)).toThrow(cause);
  await expect(canvas.toBufferAsync()).rejects.toThrow(cause);
  await expect(createImageBitmap(canvas)).rejects.toThrow(cause);
}

describe('the size of a picture', () => {
  test('past the limit is an error, until the canvas is smaller', async () => {
    const { canvas, gl } = open(20000, 2);
    expect(gl.drawingBufferWidth).toBe(16384);
    await expectNoPicture(canvas, /20000×2.*at most 16384/);
    const pixels = new Uint8Array(20000 * 4);
    expect(() => gl.readPixels(0, 0, 20000, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels)).toThrow(/at most 16384/);
    canvas.width = 16384;
    expect(pixelsIn(canvas.toBuffer())).toHaveLength(16384 * 2);
  });

  test('past the memory is an error', async () => {
    expect(() => open(16384, 16384)).toThrow(/16384×16384 cannot be had: no room/);
    const { canvas } = open(16384, 1, { depth: false });
    canvas.height = 16384;
    await expectNoPicture(canvas, /16384×16384.*memory ran out/);
    canvas.width = 1;
    expect(pixelsIn(canvas.toBuffer())).toHaveLength(16384);
  });
});

describe('a lost context gives no picture', () => {
  test('after a runaway shader, however often it is asked', async () => {
    const { canvas, gl } = open(2, 1, { fuel: 100 });
    useShaders(gl, 'gl_PointSize = 4.;', 'float x = 0.; while (x >= c.x) x += 1.; gl_FragColor = vec4(x);');
    gl.drawArrays(gl.POINTS, 0, 1);
    gl.finish();
    await expectNoPicture(canvas, /lost.*100 loop iterations/);
  });

  test('once disposed of', async () => {
    const { canvas, gl } = open();
    canvas[Symbol.dispose]();
    expect(gl.isContextLost()).toBe(true);
    await expectNoPicture(canvas, /destroyed/);
  });

  test('to a texture, which is an error of WebGL only if the program asked for the loss', () => {
    const [lost, disposed, { gl }] = [open(), open(), open()];
    lost.gl.getExtension('WEBGL_lose_context').loseContext();
    disposed.canvas[Symbol.dispose]();
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    const upload = ({ canvas }) => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, canvas);
    upload(lost);
    expect(gl.getError()).toBe(gl.INVALID_OPERATION);
    expect(() => upload(disposed)).toThrow(/no picture.*destroyed/);
  });

  test('once restored, until something is drawn', async () => {
    const { canvas, gl } = open();
    const extension = gl.getExtension('WEBGL_lose_context');
    canvas.addEventListener('webglcontextlost', (event) => {
      event.preventDefault();
      setTimeout(() => extension.restoreContext());
    });
    extension.loseContext();
    await once(canvas, 'webglcontextrestored');
    await expectNoPicture(canvas, /nothing was drawn.*loseContext/);
    clearTo(gl, RED);
    expect(pixelsIn(canvas.toBuffer())).toEqual([RED, RED]);
  });
});

describe.each([
  ['a bare window', () => ({ setTimeout, clearTimeout })],
  ['jsdom', () => new JSDOM('', { pretendToBeVisual: true }).window],
  ['happy-dom', () => new Window()],
])('animation frames in %s', (_, makeWindow) => {
  /** Runs the callbacks in one frame, and waits until that has ended. */
  function frameRunner() {
    const window = makeWindow();
    install(window);
    return async (...callbacks) => {
      window.cancelAnimationFrame(window.requestAnimationFrame(() => {}));
      await Promise.all(callbacks.map((each) => new Promise((done) => window.requestAnimationFrame(done)).then(each)));
      await new Promise((done) => setImmediate(done));
    };
  }

  test('start from clear colour and depth, whatever the masks, and leave the picture to be read', async () => {
    const [frame, { canvas, gl }] = [frameRunner(), open()];
    const paint = painter(gl);
    gl.enable(gl.DEPTH_TEST);
    await frame(
      () => paint(0, RED),
      () => paint(1, GREEN),
    );
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    paint(0, BLUE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    expect(pixelsIn(canvas.toBuffer())).toEqual([RED, GREEN]);
    gl.depthMask(false);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(1, 0, 1, 1);
    await frame(() => paint(1, BLUE, 0.5));
    expect(pixelsIn(canvas.toBuffer())).toEqual([CLEAR, BLUE]);
  });

  test('keep a preserved buffer, and that of anygl/headless-gl', async () => {
    const frame = frameRunner();
    for (const gl of [open(2, 1, { preserveDrawingBuffer: true }).gl, createGL(2, 1)]) {
      const paint = painter(gl);
      await frame(() => paint(0, RED));
      await frame(() => paint(1, GREEN));
      expect(pixelsIn(gl.canvas.toBuffer())).toEqual([RED, GREEN]);
    }
  });
});

test('the frames of fake timers clear the buffer too', () => {
  install();
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { canvas, gl } = open();
  const paint = painter(gl);
  requestAnimationFrame(() => {
    paint(0, RED);
    requestAnimationFrame(() => paint(1, GREEN));
  });
  vi.advanceTimersByTime(40);
  expect(pixelsIn(canvas.toBuffer())).toEqual([CLEAR, GREEN]);
});

test.each([
  ['anygl/webgl', () => open(1, 16, { antialias: false }).gl, 1, 1],
  ['anygl/headless-gl', () => createGL(1, 16), 8, 255],
])('in %s, lineWidth(8) draws what its model does', (_, make, drawn, widest) => {
  const gl = make();
  gl.uniform4f(useShaders(gl, '', 'gl_FragColor = c;'), 1, 1, 1, 1);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, 0.05, 1, 0.05), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  gl.lineWidth(8);
  gl.drawArrays(gl.LINES, 0, 2);
  expect(pixelsIn(gl.canvas.toBuffer()).filter(([red]) => red > 0)).toHaveLength(drawn);
  expect([gl.getParameter(gl.LINE_WIDTH), ...gl.getParameter(gl.ALIASED_LINE_WIDTH_RANGE)]).toEqual([8, 1, widest]);
});

describe('anygl/headless-gl', () => {
  test('has bound methods, and properties that can be assigned', () => {
    const gl = createGL(1, 1);
    const { clearColor, clear, canvas, resize } = gl;
    Object.assign(gl, { canvas: 'mine', drawingBufferWidth: 7, DEPTH_STENCIL: 1 });
    expect([gl.canvas, gl.drawingBufferWidth, gl.DEPTH_STENCIL]).toEqual(['mine', 7, 1]);
    resize(2, 1);
    clearColor(1, 0, 0, 1);
    clear(gl.COLOR_BUFFER_BIT);
    expect([gl.drawingBufferWidth, ...pixelsIn(canvas.toBuffer())]).toEqual([2, RED, RED]);
  });

  test('takes an image whose data is a plain array', () => {
    expect(texelsOf(createGL(1, 1), { width: 2, height: 2, data: QUARTERS.flat() })).toEqual(QUARTERS);
  });

  test('throws in place of giving a smaller or a blank picture', () => {
    expect(() => createGL(20000, 1)).toThrow(/at most 16384/);
    const gl = createGL(1, 1);
    expect(() => gl.resize(1, 20000)).toThrow(/at most 16384/);
    gl.destroy();
    expect(() => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))).toThrow(/destroyed/);
  });
});

test('a picture that does not compress comes whole from the asynchronous calls too', async () => {
  const { canvas, gl } = open(256, 256, { antialias: false });
  useShaders(
    gl,
    'gl_PointSize = 256.;',
    'gl_FragColor = vec4(fract(sin(gl_FragCoord.xyx * gl_FragCoord.yyx) * 1e4), 1);',
  );
  gl.drawArrays(gl.POINTS, 0, 1);
  const file = await canvas.toBufferAsync();
  expect(file.length).toBeGreaterThan(100_000);
  expect(file.equals(canvas.toBuffer())).toBe(true);
});
