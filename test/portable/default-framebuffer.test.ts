import { expect, test } from 'vitest';
import { buildProgram, expectPixel, openContext, readPixel } from '../support/context';
import { bindNewVertexArray, EMPTY, feed, sketch } from '../support/drawing';

/** Draws a grey triangle at depth 0.25. The default one covers the viewport. */
function drawGrey(gl, corners = [-1, -1, 3, -1, -1, 3]) {
  const vertex = 'layout(location = 0) in vec2 at; void main() { gl_Position = vec4(at, -0.5, 1); }';
  buildProgram(gl, vertex, 'out vec4 colour; void main() { colour = vec4(0.5, 0.5, 0.5, 1); }');
  bindNewVertexArray(gl);
  feed(gl, 0, 2, corners);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}

/** Mesa's `readPixels` gives one sample of such a buffer, so a blit resolves it. */
function expectResolved(gl, row: number[][]) {
  const [[renderbuffer], [framebuffer]] = [gl.createRenderbuffers(1), gl.createFramebuffers(1)];
  gl.namedRenderbufferStorage(renderbuffer, gl.RGBA8, 4, 4);
  gl.namedFramebufferRenderbuffer(framebuffer, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, renderbuffer);
  gl.blitNamedFramebuffer(0, framebuffer, 0, 0, 4, 4, 0, 0, 4, 4, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
  for (const [x, colour] of row.entries()) expectPixel(gl, x, 1, colour);
}

test.each([0, 4])('with %i samples, FRAMEBUFFER_SRGB encodes draws and clears, and reads give the bytes', (samples) => {
  const gl = openContext({ samples });
  drawGrey(gl);
  expectPixel(gl, 3, 3, [128, 128, 128, 255]);
  gl.enable(gl.FRAMEBUFFER_SRGB);
  expectPixel(gl, 3, 3, [128, 128, 128, 255]);
  drawGrey(gl);
  expectPixel(gl, 3, 3, [188, 188, 188, 255]);
  gl.clearColor(0.25, 0, 1, 0.25);
  gl.clear(gl.COLOR_BUFFER_BIT);
  expectPixel(gl, 3, 3, [137, 0, 255, 64]);
});

test('a multisampled one smooths edges, unless MULTISAMPLE is off', () => {
  const gl = openContext({ samples: 4, width: 4, height: 4 });
  expect([gl.SAMPLES, gl.SAMPLE_BUFFERS].map((name) => gl.getParameter(name))).toEqual([4, 1]);
  const halfOfColumn2 = [0.25, -9, 0.25, 9, -9, 0];
  drawGrey(gl, halfOfColumn2);
  const grey = [128, 128, 128, 255];
  expectResolved(gl, [grey, grey, [64, 64, 64, 128], EMPTY]);
  gl.disable(gl.MULTISAMPLE);
  drawGrey(gl, [0.3, -9, 0.3, 9, -9, 0]);
  expectResolved(gl, [grey, grey, grey, EMPTY]);
});

test('the depth, stencil and colours of a multisampled one can be read and copied', () => {
  const gl = openContext({ samples: 4 });
  gl.clearStencil(7);
  gl.clear(gl.STENCIL_BUFFER_BIT);
  gl.enable(gl.DEPTH_TEST);
  drawGrey(gl);
  const [depth, stencil, texel] = [new Float32Array(1), new Uint8Array(4), new Uint8Array(4)];
  gl.readPixels(5, 5, 1, 1, gl.DEPTH_COMPONENT, gl.FLOAT, depth);
  gl.readPixels(5, 5, 1, 1, gl.STENCIL_INDEX, gl.UNSIGNED_BYTE, stencil);
  expect(depth[0]).toBeCloseTo(0.25);
  expect(stencil[0]).toBe(7);
  gl.bindTexture(gl.TEXTURE_2D, gl.genTextures(1)[0]);
  gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 5, 5, 1, 1, 0);
  gl.getTexImage(gl.TEXTURE_2D, 0, gl.RGBA, gl.UNSIGNED_BYTE, texel);
  expect([...texel]).toEqual(readPixel(gl, 5, 5));
});

test.each([0, 4])('with %i samples, a resize leaves the viewport, and later draws reach the new pixels', (samples) => {
  const gl = openContext({ samples, width: 2, height: 1 });
  drawGrey(gl);
  gl.resize(4, 2);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  expect(sketch(gl, 4, 2)).toEqual(['....', '##..']);
  gl.viewport(0, 0, 4, 2);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  expect(sketch(gl, 4, 2)).toEqual(['####', '####']);
});
