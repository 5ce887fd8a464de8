import { test } from 'vitest';
import {
  buildProgram,
  drawFullScreen,
  expectPixel,
  FULL_SCREEN_VERTEX,
  makeBuffer,
  openContext,
} from '../support/context';

test('a buffer texture of three floats has texels 12 bytes apart', () => {
  const gl = openContext();
  const buffer = makeBuffer(gl, gl.TEXTURE_BUFFER, Float32Array.of(0, 0, 0, 0.2, 0.4, 0.6));
  const [texture] = gl.createTextures(gl.TEXTURE_BUFFER, 1);
  gl.textureBuffer(texture, gl.RGB32F, buffer);
  gl.bindTextureUnit(0, texture);
  buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    'uniform samplerBuffer texels; out vec4 c; void main() { c = texelFetch(texels, 1); }',
  );
  drawFullScreen(gl);
  expectPixel(gl, 0, 0, [51, 102, 153, 255]);
});
