// Random blocks of every compressed format, decoded by anygl and by Mesa.
import { createContext } from 'anygl';
import { afterAll, expect, test } from 'vitest';
import * as GL from '../../src/constants.generated';
import { compressedFormats } from '../../src/formats';
import { randomNumbers } from '../support/lookups';
import { createMesaContext } from '../support/mesa';

const contexts = [createContext, createMesaContext].map((create) => create({ width: 1, height: 1 }));
afterAll(() => contexts.forEach((gl) => gl.destroy()));

const formats = Object.entries(GL).flatMap(([name, value]) => {
  const format = name.startsWith('COMPRESSED_') && compressedFormats().get(value as number);
  return format ? [{ ...format, name }] : [];
});

function texelsOf(gl, name: number, width: number, height: number, blocks: Uint8Array): Float32Array {
  const [texture] = gl.createTextures(gl.TEXTURE_2D, 1);
  gl.textureStorage2D(texture, 1, name, width, height);
  gl.compressedTextureSubImage2D(texture, 0, 0, 0, width, height, name, blocks.length, blocks);
  const texels = new Float32Array(4 * width * height);
  gl.getTextureImage(texture, 0, gl.RGBA, gl.FLOAT, texels);
  gl.deleteTextures([texture]);
  expect(gl.getError()).toBe(0);
  return texels;
}

test.each(formats)('$name', ({ internalFormat, family, coding, bytes, ...block }) => {
  // Few random ASTC blocks are legal.
  const side = family === 'astc' ? 96 : 48;
  const random = randomNumbers(internalFormat);
  const blocks = Uint8Array.from({ length: side * side * bytes }, () => 256 * random());
  for (let at = 0; family === 'astc' && at < blocks.length; at += 16) {
    // The first have one colour, with and without an extent. Mesa does not check such a block's reserved bits.
    if (at < 1024) blocks.set([0xfc, 0xfd, ...(at % 32 ? Array(6).fill(255) : [])], at);
    if (blocks[at] === 0xfc) blocks[at + 1] |= 0x0c;
  }
  const [width, height] = [side * block.width - 1, side * block.height - 2];
  const [ours, theirs] = contexts.map((gl) => texelsOf(gl, internalFormat, width, height, blocks));
  // Mesa truncates S3TC's and RGTC's weights and mixtures, which anygl rounds.
  const step = /s3tc/.test(family) ? 2 / 255 : family === 'rgtc' ? 2 / 127 : 0;
  const tolerance = step + (coding === 'bptc-float' ? 0 : 1e-6);
  const wrong = ours.findIndex((value, at) => !(Math.abs(value - theirs[at]) <= tolerance));
  expect(wrong, `${ours[wrong]} against ${theirs[wrong]}`).toBe(-1);
  expect(new Set(ours).size).toBeGreaterThan(200);
});
