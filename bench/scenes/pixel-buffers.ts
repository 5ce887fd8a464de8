// Buffers as the source and the destination of pixels, and several colour targets at once.
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, makeBuffer, type Scene } from '../scene';
import { wavePixels } from '../shapes';
import { bindNewFramebuffer, bindNewTexture, drawSampled } from '../../test/support/images';

const common = { sizes: { small: 128, large: 1024 }, side: (side: number) => side, target: 0.5 };

const packBuffer: Scene = {
  ...common,
  name: 'pack-buffer',
  describe: (side) => `Clear ${side}×${side}, and read it as BGR into a pixel buffer`,
  prepare(gl, side) {
    const bytes = new Uint8Array(3 * side * side);
    makeBuffer(gl, gl.PIXEL_PACK_BUFFER, bytes.length, gl.STREAM_READ);
    gl.clearColor(0.2, 0.4, 0.6, 1);
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT);
        gl.readPixels(0, 0, side, side, gl.BGR, gl.UNSIGNED_BYTE, 0);
      },
      result: () => (gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, bytes), bytes),
    };
  },
};

const unpackBuffer: Scene = {
  ...common,
  name: 'unpack-buffer',
  describe: (side) => `Upload ${side}×${side} from a pixel buffer`,
  prepare(gl, side) {
    const bytes = wavePixels(side);
    bindNewTexture(gl);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, side, side);
    makeBuffer(gl, gl.PIXEL_UNPACK_BUFFER, bytes);
    return {
      frame: () => gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, 0),
      result: () => (gl.getTexImage(gl.TEXTURE_2D, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes.fill(0)), bytes),
    };
  },
};

const bufferTexture: Scene = {
  ...common,
  name: 'buffer-texture',
  describe: (side) => `${side}×${side} pixels fetched from a buffer texture`,
  prepare(gl, side) {
    bindNewTexture(gl, gl.TEXTURE_BUFFER);
    gl.texBuffer(gl.TEXTURE_BUFFER, gl.RGBA8, makeBuffer(gl, gl.TEXTURE_BUFFER, wavePixels(side)));
    drawSampled(gl, 'samplerBuffer', `texelFetch(t, int(gl_FragCoord.y) * ${side} + int(gl_FragCoord.x))`);
    return { frame: () => drawFullScreen(gl) };
  },
};

const colourTargets: Scene = {
  ...common,
  name: 'colour-targets',
  describe: (side) => `${side}×${side} pixels into three colour targets`,
  prepare(gl, side) {
    const parts = [gl.RGBA8, gl.RGBA16F, gl.RGB10_A2].map((format, index) => [gl.COLOR_ATTACHMENT0 + index, format]);
    bindNewFramebuffer(gl, side, parts);
    gl.drawBuffers(parts.map(([attachment]) => attachment));
    const outputs = 'c[0] = uv.xyxy; c[1] = 4.0 * uv.yxxy; c[2] = 1.0 - uv.xxyy;';
    buildProgram(gl, FULL_SCREEN_VERTEX, `in vec2 uv; out vec4 c[3]; void main() { ${outputs} }`);
    return {
      frame: () => drawFullScreen(gl),
      result() {
        const floats = new Float32Array(4 * side);
        gl.readBuffer(gl.COLOR_ATTACHMENT1);
        gl.readPixels(0, side / 2, side, 1, gl.RGBA, gl.FLOAT, floats);
        return floats;
      },
    };
  },
};

export default [packBuffer, unpackBuffer, bufferTexture, colourTargets] satisfies Scene[];
