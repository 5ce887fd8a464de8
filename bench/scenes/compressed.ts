// Compressed textures: sampling one, and replacing its blocks before each draw.
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, randomFrom, type Scene } from '../scene';

/** The enum, the bytes in a block of 4×4, and WebGL's extension. */
const FORMATS = {
  dxt1: [0x83f0, 8, 'WEBGL_compressed_texture_s3tc'],
  bptc: [0x8e8c, 16, 'EXT_texture_compression_bptc'],
  etc2: [0x9278, 16, 'WEBGL_compressed_texture_etc'],
  astc: [0x93b0, 16, 'WEBGL_compressed_texture_astc'],
} as const;

type Name = keyof typeof FORMATS;

/** Random blocks use every mode. Those of ASTC would be illegal, so each gets 16 weights of 4 bits and RGB ends. */
function randomBlocks(name: Name, side: number): Uint8Array {
  const random = randomFrom(side);
  const blocks = Uint8Array.from({ length: (side / 4) ** 2 * FORMATS[name][1] }, () => 256 * random());
  for (let at = 0; name === 'astc' && at < blocks.length; at += 16) blocks.set([0x42, 0x02, blocks[at + 2] | 1], at);
  return blocks;
}

/** Returns what uploads the blocks again. */
function bindCompressed(gl, name: Name, side: number): () => void {
  const [format, , extension] = FORMATS[name];
  const blocks = randomBlocks(name, side);
  const isWebGL = 'canvas' in gl;
  if (isWebGL) gl.getExtension(extension);
  const data = isWebGL ? [blocks] : [blocks.length, blocks];
  gl.bindTexture(gl.TEXTURE_2D, gl.genTextures(1)[0]);
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, side, side, 0, ...data);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  return () => gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, side, side, format, ...data);
}

const TURNED = `in vec2 uv; uniform sampler2D picture; out vec4 colour;
  void main() { colour = texture(picture, mat2(0.8, 0.6, -0.6, 0.8) * uv); }`;

const scene = (name: Name, uploads: boolean): Scene => ({
  name: `compressed-${uploads ? 'upload' : 'sampling'}-${name}`,
  sizes: { small: 128, large: 1024 },
  side: (side) => side,
  webgl: true,
  tolerance: 8,
  target: uploads ? 1 : 2,
  describe: (side) =>
    `${uploads ? 'Upload and draw' : 'Draw'} ${side}×${side} bilinear texels of ${name.toUpperCase()}`,
  prepare(gl, side) {
    const upload = bindCompressed(gl, name, side);
    buildProgram(gl, FULL_SCREEN_VERTEX, TURNED);
    return {
      frame() {
        if (uploads) upload();
        drawFullScreen(gl);
      },
    };
  },
});

export default [false, true].flatMap((uploads) =>
  (Object.keys(FORMATS) as Name[]).map((name) => scene(name, uploads)),
) satisfies Scene[];
