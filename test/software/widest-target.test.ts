import { expect, test } from 'vitest';
import { buildProgram, openContext } from '../support/context';

const [WIDTH, HEIGHT] = [16384, 18];
const LAYERS = 6;

// Each layer is two triangles whose shared edge is ragged along a whole row, as well as having long stretches.
const VERTEX = `#version 450
  void main() { gl_Position = vec4(2 * (gl_VertexID & 1) - 1, (gl_VertexID & 2) - 1, 0, 1); }`;

const FRAGMENT = `#version 450
  layout(location = 0) out vec4 colours[8];
  void main() {
    for (int i = 0; i < 8; i++) colours[i] = vec4(1, i, (int(gl_FragCoord.x) >> i) & 7, int(gl_FragCoord.y)) / 255.0;
    gl_FragDepth = 0.5;
    gl_SampleMask[0] = -1;
  }`;

test.each([0, 4])('eight of the widest targets, with %i samples, get each layer once in every pixel', (samples) => {
  const gl = openContext();
  const [drawn, resolved] = gl.createFramebuffers(2);
  const attach = (framebuffer: number, attachment: number, format: number, count: number) => {
    const [renderbuffer] = gl.createRenderbuffers(1);
    gl.namedRenderbufferStorageMultisample(renderbuffer, count, format, WIDTH, HEIGHT);
    gl.namedFramebufferRenderbuffer(framebuffer, attachment, gl.RENDERBUFFER, renderbuffer);
  };
  const attachments = Array.from({ length: 8 }, (_, index) => gl.COLOR_ATTACHMENT0 + index);
  for (const attachment of attachments) attach(drawn, attachment, gl.RGBA8, samples);
  attach(drawn, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24, samples);
  attach(resolved, gl.COLOR_ATTACHMENT0, gl.RGBA8, 0);

  gl.bindFramebuffer(gl.FRAMEBUFFER, drawn);
  gl.drawBuffers(attachments);
  gl.viewport(0, 0, WIDTH, HEIGHT);
  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(gl.ALWAYS);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE);
  buildProgram(gl, VERTEX, FRAGMENT);
  gl.bindVertexArray(gl.createVertexArrays(1)[0]);
  gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, LAYERS);

  gl.bindFramebuffer(gl.FRAMEBUFFER, resolved);
  const pixels = new Uint8Array(4 * WIDTH * HEIGHT);
  for (const [index, attachment] of attachments.entries()) {
    gl.namedFramebufferReadBuffer(drawn, attachment);
    gl.blitNamedFramebuffer(drawn, resolved, 0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    const firstWrong = new Uint32Array(pixels.buffer).findIndex((pixel, at) => {
      const [x, y] = [at % WIDTH, Math.floor(at / WIDTH)];
      return pixel !== LAYERS * (1 | (index << 8) | (((x >> index) & 7) << 16) | (y << 24));
    });
    expect(firstWrong, `in target ${index}`).toBe(-1);
  }
});
