import { expect, test } from 'vitest';
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, openContext, readPixel } from '../support/context';

/** Draws into a 4× target, and gives the red of one pixel's samples, sorted, and what `textureSamples` says. */
function drawSamples(body: string, prepare: (gl) => void) {
  const gl = openContext();
  const [texture] = gl.createTextures(gl.TEXTURE_2D_MULTISAMPLE, 1);
  gl.textureStorage2DMultisample(texture, 4, gl.RGBA8, 16, 16, true);
  const [framebuffer] = gl.createFramebuffers(1);
  gl.namedFramebufferTexture(framebuffer, gl.COLOR_ATTACHMENT0, texture, 0);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.clear(gl.COLOR_BUFFER_BIT);
  buildProgram(gl, FULL_SCREEN_VERTEX, `in vec2 uv; out vec4 colour; void main() { ${body} }`);
  prepare(gl);
  drawFullScreen(gl);

  gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
  gl.bindTextureUnit(0, texture);
  const fetch = 'texelFetch(image, ivec2(0), int(gl_FragCoord.x) & 3).r';
  const show = `colour = vec4(${fetch}, float(textureSamples(image)) / 255.0, 0, 1);`;
  buildProgram(gl, FULL_SCREEN_VERTEX, `uniform sampler2DMS image; out vec4 colour; void main() { ${show} }`);
  drawFullScreen(gl);
  return { reds: [0, 1, 2, 3].map((x) => readPixel(gl, x, 0)[0]).sort((a, b) => a - b), count: readPixel(gl)[1] };
}

const ACROSS_PIXEL = 'colour = vec4(uv.x * 16.0 * 248.0 / 255.0, 0, 0, 1);';

test('a pixel is shaded once, at its centre, for all four of its samples', () => {
  expect(drawSamples(ACROSS_PIXEL, () => {})).toEqual({ reds: [124, 124, 124, 124], count: 4 });
});

test('sample shading runs at each sample', () => {
  const { reds } = drawSamples(ACROSS_PIXEL, (gl) => {
    gl.enable(gl.SAMPLE_SHADING);
    gl.minSampleShading(1);
  });
  expect(reds).toEqual([31, 93, 155, 217]);
});

test.each([0, 0.5, 1])('an alpha of %d covers that share of the samples', (alpha) => {
  const { reds } = drawSamples(`colour = vec4(1, 0, 0, ${alpha});`, (gl) => gl.enable(gl.SAMPLE_ALPHA_TO_COVERAGE));
  expect(reds.filter((red) => red === 255)).toHaveLength(4 * alpha);
});
