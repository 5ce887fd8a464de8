import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { createCanvas } from 'anygl/webgl';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { target } from '../support/context';
import { BLUE, clearTo, GREEN, RED } from '../support/images';

let logged: string[];
beforeEach(() => {
  logged = [];
  const spy = vi.spyOn(console, 'warn').mockImplementation((text) => logged.push(text));
  return () => spy.mockRestore();
});

function open(kind = 'webgl2', attributes = {}) {
  const gl = createCanvas(8, 8).getContext(kind, { antialias: false, device: target, ...attributes });
  onTestFinished(() => gl.getExtension('WEBGL_lose_context')?.loseContext());
  return gl;
}

function pixel(gl, x = 1, y = 1): number[] {
  const bytes = new Uint8Array(4);
  gl.readPixels(x, y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  return [...bytes];
}

function fill(gl, kind: number, data: ArrayBufferView) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(kind, buffer);
  gl.bufferData(kind, data, gl.STATIC_DRAW);
  return buffer;
}

/** Leaves the lower left half of the viewport in attribute 0. */
function prepare(gl, fragment = 'out vec4 c; void main() { c = vec4(1); }') {
  const program = gl.createProgram();
  const vertex = 'layout(location = 0) in vec4 p; void main() { gl_Position = p; }';
  for (const [type, body] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${body}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  expect(gl.getProgramInfoLog(program)).toBe('');
  gl.useProgram(program);
  fill(gl, gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 1, -1, -1, 1));
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  return program;
}

function attachTexture(gl, point: number, format: number = gl.RGBA8) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, 8, 8);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, point, gl.TEXTURE_2D, texture, 0);
  return texture;
}

describe('faults that users met elsewhere', () => {
  test('indices past a replaced element buffer are refused, and the log names it', () => {
    const gl = open();
    gl.bindVertexArray(gl.createVertexArray());
    prepare(gl);
    fill(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(0, 1, 2));
    fill(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(0));
    gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 0);
    expect(gl.getError()).toBe(gl.INVALID_OPERATION);
    expect(logged.join()).toMatch(/drawElements.*element buffer/);
  });

  test('six vertices from a buffer of three are no error, and the log names the attribute and the buffer', () => {
    const gl = open();
    prepare(gl);
    gl.drawArrays(gl.TRIANGLES, 0, 6);
    expect(gl.getError()).toBe(gl.NO_ERROR);
    expect([pixel(gl), pixel(gl, 7, 7)]).toEqual([
      [255, 255, 255, 255],
      [0, 0, 0, 0],
    ]);
    expect(logged.join()).toMatch(/attribute 0.*buffer 1/i);
  });

  test('a uniform buffer gives its colour', () => {
    const gl = open();
    prepare(gl, 'uniform Block { vec4 colour; }; out vec4 c; void main() { c = colour; }');
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, fill(gl, gl.UNIFORM_BUFFER, Float32Array.of(0, 1, 0, 1)));
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    expect(pixel(gl)).toEqual(GREEN);
  });

  test('attachment 1 holds the second output', () => {
    const gl = open();
    prepare(gl, 'out vec4 c[2]; void main() { c[0] = vec4(1, 0, 0, 1); c[1] = vec4(0, 0, 1, 1); }');
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    const points = [gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1];
    for (const point of points) attachTexture(gl, point);
    gl.drawBuffers(points);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.readBuffer(gl.COLOR_ATTACHMENT1);
    expect(pixel(gl)).toEqual(BLUE);
  });

  test('antialias covers the pixels of a slanted edge in part', () => {
    const gl = open('webgl2', { antialias: true });
    prepare(gl);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    expect(pixel(gl, 3, 4)[0]).toBeCloseTo(128, -1);
  });

  test('contexts work in the main thread and in a Worker', async () => {
    const gl = open();
    clearTo(gl, 1, 0, 0, 1);
    const source = `
      const gl = require('anygl/webgl').createCanvas(1, 1).getContext('webgl', { device: '${target}' });
      const bytes = new Uint8Array(4);
      gl.clearColor(0, 1, 0, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      require('node:worker_threads').parentPort.postMessage([...bytes]);`;
    const worker = new Worker(source, { eval: true });
    const [[fromWorker]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')]);
    expect([fromWorker, pixel(gl)]).toEqual([GREEN, RED]);
  });

  test('RGBA read into an array sized for RGB is refused, and nothing is written', () => {
    const gl = open('webgl');
    const bytes = new Uint8Array(8 * 8 * 3).fill(7);
    gl.readPixels(0, 0, 8, 8, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    expect(gl.getError()).toBe(gl.INVALID_OPERATION);
    expect(new Set(bytes)).toEqual(new Set([7]));
  });

  test('a context that cannot be made says why', () => {
    expect(() => open('webgl2', { threads: 0 })).toThrow(/threads must be/);
  });
});

describe('the interface', () => {
  test('arguments convert as WebIDL says, and wrong types throw', () => {
    const gl = open();
    gl.viewport('1', 2.9, true, { valueOf: () => 4 });
    expect(gl.getParameter(gl.VIEWPORT)).toEqual(Int32Array.of(1, 2, 1, 4));
    expect(() => gl.viewport(1, 2, 3)).toThrow(TypeError);
    expect(() => gl.bindBuffer(gl.ARRAY_BUFFER, gl.createTexture())).toThrow(/WebGLBuffer/);
    expect(() => new (gl.createBuffer().constructor)()).toThrow('Illegal constructor');
  });

  test("objects that are deleted, or another context's, are refused, even once their names are reused", () => {
    const gl = open();
    const old = fill(gl, gl.ARRAY_BUFFER, new Uint8Array(4));
    gl.deleteBuffer(old);
    const kept = fill(gl, gl.ARRAY_BUFFER, new Uint8Array(4));
    for (const buffer of [old, open().createBuffer()]) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      expect(gl.getError()).toBe(gl.INVALID_OPERATION);
    }
    expect(gl.getParameter(gl.ARRAY_BUFFER_BINDING)).toBe(kept);
  });

  test('only the first few errors are logged', () => {
    const gl = open();
    for (let i = 0; i < 100; i++) gl.enable(gl.TEXTURE_2D);
    expect(logged[0]).toMatch(/INVALID_ENUM: enable: TEXTURE_2D/);
    expect(logged.length).toBeLessThan(20);
  });

  test('the attributes shape the drawing buffer, and resizing clears it', () => {
    const gl = open('webgl', { alpha: false, depth: false, stencil: true });
    expect([gl.ALPHA_BITS, gl.DEPTH_BITS, gl.STENCIL_BITS].map((name) => gl.getParameter(name))).toEqual([0, 0, 8]);
    clearTo(gl, 1, 0, 0, 0);
    expect(pixel(gl)).toEqual(RED);
    gl.canvas.width = 20;
    expect([gl.drawingBufferWidth, pixel(gl, 19, 0)]).toEqual([20, [0, 0, 0, 255]]);
  });

  test('a lost context comes back empty if a listener asks', async () => {
    const gl = open();
    const texture = gl.createTexture();
    const extension = gl.getExtension('webgl_lose_context');
    gl.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
    extension.loseContext();
    expect([gl.getError(), gl.getError(), gl.getParameter(gl.VIEWPORT)]).toEqual([gl.CONTEXT_LOST_WEBGL, 0, null]);
    await new Promise((resolve) => setTimeout(resolve, 5));
    extension.restoreContext();
    await new Promise((resolve) => gl.canvas.addEventListener('webglcontextrestored', resolve));
    gl.bindTexture(gl.TEXTURE_2D, texture);
    expect(gl.getError()).toBe(gl.INVALID_OPERATION);
    clearTo(gl, 0, 1, 0, 1);
    expect(pixel(gl)).toEqual(GREEN);
  });

  test('an extension takes effect when it is asked for', () => {
    const gl = open();
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    attachTexture(gl, gl.COLOR_ATTACHMENT0, gl.RGBA32F);
    expect(gl.checkFramebufferStatus(gl.FRAMEBUFFER)).toBe(gl.FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    gl.getExtension('EXT_color_buffer_float');
    expect(gl.checkFramebufferStatus(gl.FRAMEBUFFER)).toBe(gl.FRAMEBUFFER_COMPLETE);
  });

  test('sampling the texture that is being drawn to is refused', () => {
    const gl = open();
    prepare(gl, 'uniform sampler2D t; out vec4 c; void main() { c = texture(t, vec2(0)); }');
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    attachTexture(gl, gl.COLOR_ATTACHMENT0);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    expect(gl.getError()).toBe(gl.INVALID_OPERATION);
    expect(logged.join()).toMatch(/feedback loop/);
  });

  test('arrays are flipped and premultiplied on request', () => {
    const gl = open();
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    attachTexture(gl, gl.COLOR_ATTACHMENT0);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 2, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(...RED, 255, 100, 0, 51));
    expect([pixel(gl, 0, 0), pixel(gl, 0, 1)]).toEqual([[51, 20, 0, 51], RED]);
  });
});

describe('queries at the edges', () => {
  test('a viewport far out of sight is reported as it was set, and shows nothing', () => {
    const gl = open();
    prepare(gl);
    gl.viewport(-2e9, 50000, 8, 8);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    expect([...gl.getParameter(gl.VIEWPORT)]).toEqual([-2e9, 50000, 8, 8]);
    expect(pixel(gl)).toEqual([0, 0, 0, 0]);
  });

  test('an attachment with no storage has the linear encoding', () => {
    const gl = open();
    const renderbuffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, renderbuffer);
    const get = (name) => gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, name);
    expect(get(gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING)).toBe(gl.LINEAR);
    expect(get(gl.FRAMEBUFFER_ATTACHMENT_RED_SIZE)).toBe(0);
  });

  test('the unsized colour formats have no sample counts, and asking is no error', () => {
    const gl = open();
    for (const format of [gl.RGB, gl.RGBA]) {
      expect(gl.getInternalformatParameter(gl.RENDERBUFFER, format, gl.SAMPLES)).toEqual(new Int32Array(0));
    }
    expect(gl.getError()).toBe(gl.NO_ERROR);
  });
});
