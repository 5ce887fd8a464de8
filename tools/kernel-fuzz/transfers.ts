// Uploads, conversions, mipmaps, copies and blits of rows of odd widths.
import type { Choices } from '../buffer-model/choices';
import { bitsOf, COLOURS, floats, noise, readTexture, type Results, words } from './resources';

const LAYOUTS = words(`RGBA:UNSIGNED_BYTE RGB:UNSIGNED_BYTE BGRA:UNSIGNED_BYTE RED:UNSIGNED_BYTE RG:BYTE RGB:SHORT
  RGBA:UNSIGNED_SHORT RED:UNSIGNED_INT RGBA:INT RGB:UNSIGNED_SHORT_5_6_5 RGBA:UNSIGNED_SHORT_4_4_4_4
  RGBA:UNSIGNED_INT_2_10_10_10_REV RGB:UNSIGNED_INT_5_9_9_9_REV RGB:FLOAT RGBA:FLOAT`);

export function transferCase(gl, choices: Choices, results: Results): void {
  const layout = (): string[] => choices.pick(LAYOUTS).split(':');
  const make = () => {
    const [[texture], [framebuffer]] = [gl.createTextures(gl.TEXTURE_2D, 1), gl.createFramebuffers(1)];
    const [width, height] = [1 + choices.below(choices.pick([5, 40, 150])), 1 + choices.below(9)];
    const [format, levels] = [choices.pick(COLOURS), 1 + Math.floor(Math.log2(Math.max(width, height)))];
    gl.textureStorage2D(texture, levels, gl[format], width, height);
    const [[order, type], count] = [layout(), 4 * (width + 1) * height];
    const data = type === 'FLOAT' ? floats(count, noise(choices)) : choices.bytes(4 * count);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, choices.pick([1, 4, 8]));
    gl.textureSubImage2D(texture, 0, 0, 0, width, height, gl[order], gl[type], data);
    gl.namedFramebufferTexture(framebuffer, gl.COLOR_ATTACHMENT0, texture, 0);
    return { texture, framebuffer, width, height, levels, name: `${format} from ${order} ${type}` };
  };
  const [from, to] = [make(), choices.chance(0.1) ? null : make()];
  const target = to ?? from;
  const corner = ({ width, height }) => [choices.below(width + 5) - 2, choices.below(height + 3) - 1];
  const box = (of) => (choices.chance(0.4) ? [0, 0, of.width, of.height] : [...corner(of), ...corner(of)]);
  if (choices.chance(0.5)) gl.enable(gl.FRAMEBUFFER_SRGB);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, from.framebuffer);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, target.framebuffer);
  if (choices.chance(0.3)) gl.copyTextureSubImage2D(target.texture, 0, 0, 0, ...corner(from), target.width, 1);
  else gl.blitFramebuffer(...box(from), ...box(target), gl.COLOR_BUFFER_BIT, gl[choices.pick(['NEAREST', 'LINEAR'])]);
  gl.generateTextureMipmap(target.texture);
  for (let level = 0; level < target.levels; level++) {
    results.set(
      `level ${level} of ${target.name}, after ${from.name}`,
      readTexture(gl, target.texture, gl.RGBA, level),
    );
  }

  const [[order, type], pixels] = [layout(), new Float32Array(4 * (from.width + 1) * from.height)];
  gl.readPixels(...corner(from), from.width, from.height, gl[order], gl[type], pixels);
  results.set(`${from.name} as ${order} ${type}`, type === 'FLOAT' ? bitsOf(pixels) : new Uint32Array(pixels.buffer));
}
