// Moving pixels in and out of textures, and sampling them.
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, type Scene } from '../scene';
import { wavePixels } from '../shapes';

const common = {
  sizes: { small: 128, large: 1024 },
  side: (side: number) => side,
  webgl: true,
  target: 0.5,
  tolerance: 5,
};

function makeTexture(gl, format: number, side: number, levels = 1) {
  const [texture] = gl.genTextures(1);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, levels, format, side, side);
  return texture;
}

function waveTexture(gl, format: number, side: number, levels = 1) {
  const texture = makeTexture(gl, format, side, levels);
  const bytes = wavePixels(side);
  const [type, pixels] =
    format === gl.RGBA16F ? [gl.FLOAT, Float32Array.from(bytes, (byte) => byte / 255)] : [gl.UNSIGNED_BYTE, bytes];
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, side, side, gl.RGBA, type, pixels);
  return texture;
}

function attach(gl, target: number, texture): void {
  gl.bindFramebuffer(target, gl.genFramebuffers(1)[0]);
  gl.framebufferTexture2D(target, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
}

function readTexture(gl, texture, side: number): Uint8Array {
  const pixels = new Uint8Array(4 * side * side);
  attach(gl, gl.FRAMEBUFFER, texture);

  gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

const upload = (format: 'RGBA' | 'RGB'): Scene => ({
  ...common,
  name: `upload-${format.toLowerCase()}`,
  describe: (side) => `Upload ${side}×${side} ${format} bytes`,
  prepare(gl, side) {
    const texture = makeTexture(gl, gl[`${format}8`], side);
    const pixels = wavePixels(side);
    return {
      frame: () => gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, side, side, gl[format], gl.UNSIGNED_BYTE, pixels),
      result: () => readTexture(gl, texture, side),
    };
  },
});

const readBack: Scene = {
  ...common,
  name: 'read-back',
  describe: (side) => `Read back ${side}×${side}`,
  prepare(gl, side) {
    attach(gl, gl.READ_FRAMEBUFFER, waveTexture(gl, gl.RGBA8, side));
    const pixels = new Uint8Array(4 * side * side);
    return { frame: () => gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, pixels), result: () => pixels };
  },
};

const mipmaps = (name: string, format: string): Scene => ({
  ...common,
  name,
  describe: (side) => `Mipmaps of ${side}×${side} ${format}, and a small draw from them`,
  side: () => 16,
  prepare(gl, side) {
    waveTexture(gl, gl[format], side, Math.log2(side) + 1);
    buildProgram(gl, FULL_SCREEN_VERTEX, lookUp('sampler2D', 'textureLod(picture, uv, 3.0)'));
    return {
      frame() {
        gl.generateMipmap(gl.TEXTURE_2D);
        drawFullScreen(gl);
      },
    };
  },
});

const blit: Scene = {
  ...common,
  name: 'blit',
  describe: (side) => `Stretch ${side / 2}×${side / 2} to ${side}×${side} by a linear blit`,
  prepare(gl, side) {
    attach(gl, gl.READ_FRAMEBUFFER, waveTexture(gl, gl.RGBA8, side / 2));
    return {
      frame: () => gl.blitFramebuffer(0, 0, side / 2, side / 2, 0, 0, side, side, gl.COLOR_BUFFER_BIT, gl.LINEAR),
    };
  },
};

function lookUp(type: string, expression: string): string {
  return `in vec2 uv; uniform highp ${type} picture; out vec4 colour; void main() { colour = vec4(${expression}); }`;
}

const sampling = (name: string, what: string, fragment: string, bind: (gl) => void): Scene => ({
  ...common,
  name,
  tolerance: 8,
  describe: (side) => `${side}×${side} pixels of ${what}`,
  prepare(gl) {
    bind(gl);
    buildProgram(gl, FULL_SCREEN_VERTEX, fragment);
    return { frame: () => drawFullScreen(gl) };
  },
});

const FLOOR = lookUp('sampler2D', 'texture(picture, vec2(uv.x - 0.5, 1.0) / (1.2 - uv.y))');

const trilinear = (format: string) => (gl) => {
  waveTexture(gl, gl[format], 512, 10);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
};

const TAPS = [-2, -1, 0, 1, 2].map((step) => `texture(picture, vec3(uv + ${step}.0 * vec2(0.003, 0.002), 0.5))`);

function shadowMap(gl): void {
  makeTexture(gl, gl.DEPTH_COMPONENT24, 512);
  gl.texSubImage2D(
    gl.TEXTURE_2D,
    0,
    0,
    0,
    512,
    512,
    gl.DEPTH_COMPONENT,
    gl.UNSIGNED_INT,
    new Uint32Array(wavePixels(512).buffer).map((texel) => texel << 24),
  );
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
}

function halfFloats(gl): void {
  waveTexture(gl, gl.RGBA16F, 512);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
}

export default [
  upload('RGBA'),
  upload('RGB'),
  readBack,
  mipmaps('mipmaps', 'RGBA8'),
  mipmaps('mipmaps-srgb', 'SRGB8_ALPHA8'),
  blit,
  sampling('trilinear', 'a trilinear floor', FLOOR, trilinear('RGBA8')),
  sampling('trilinear-srgb', 'a trilinear sRGB floor', FLOOR, trilinear('SRGB8_ALPHA8')),
  sampling('half-floats', 'bilinear half floats', lookUp('sampler2D', 'texture(picture, uv)'), halfFloats),
  sampling(
    'shadow-map',
    'five filtered shadow lookups',
    lookUp('sampler2DShadow', `0.2 * (${TAPS.join(' + ')})`),
    shadowMap,
  ),
] satisfies Scene[];
