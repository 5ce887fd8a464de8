// Asking a shader what a texture holds.
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX } from './helpers';

/** Makes a texture and binds it. */
export function bindNew(gl, target: number): number {
  const [texture] = gl.genTextures(1);
  gl.bindTexture(target, texture);
  return texture;
}

/**
 * The values of GLSL expressions of up to four components, to two decimals. They are taken at the lower left pixel of a
 * quad, where `step` is 0; it is 1 in the pixel to the right.
 */
export function evaluate(gl, declarations: string, expressions: string[], stage = 'fragment'): number[][] {
  const widened = ['float', 'vec2', 'vec3', 'vec4'].map(
    (type, index) => `vec4 widened(${type} v) { return vec4(v${', -99'.repeat(3 - index)}); }`,
  );
  const code = `${declarations} ${widened.join('\n')}
    vec4 value(int index, float step) {
      return vec4[](${expressions.map((expression) => `widened(${expression})`).join(', ')})[index];
    }`;
  const { length } = expressions;
  if (stage === 'fragment') {
    buildProgram(
      gl,
      FULL_SCREEN_VERTEX,
      `${code} out vec4 colour; void main() { colour = value(int(gl_FragCoord.y) / 2, gl_FragCoord.x - 0.5); }`,
    );
  } else {
    const fill = `for (int i = 0; i < ${length}; i++) values[i] = value(i, 0.0); uv =`;
    buildProgram(
      gl,
      `${code} flat out vec4 values[${length}]; ${FULL_SCREEN_VERTEX.replace('uv =', fill)}`,
      `flat in vec4 values[${length}]; out vec4 colour; void main() { colour = values[int(gl_FragCoord.y) / 2]; }`,
    );
  }
  const [target] = gl.createRenderbuffers(1);
  gl.namedRenderbufferStorage(target, gl.RGBA32F, 2, 2 * length);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.genFramebuffers(1)[0]);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
  gl.viewport(0, 0, 2, 2 * length);
  drawFullScreen(gl);
  const pixels = new Float32Array(8 * length);
  gl.readPixels(0, 0, 1, 2 * length, gl.RGBA, gl.FLOAT, pixels);
  gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
  return expressions.map((_, index) =>
    [...pixels.subarray(8 * index, 8 * index + 4)]
      .filter((value) => value !== -99)
      .map((value) => Math.round(100 * value) / 100 + 0),
  );
}
