/** SVG files as images. As in a browser, one loads nothing that it refers to, `data:` URLs apart. */
import { Picture } from '../../gl/pixels/webgl-unpack';
import { LIMITS } from '../../limits';
import { decodeBytes } from '../../platform/node-values';
import { decodeXML } from '../encoding/decode';
import { pictureOfSkia, skia, vectorImages } from '../skia/skia';
import { rootAttributes } from './markup';
import { withPlainTextPositions } from './text-positions';

export interface SVGImage {
  /** At its natural size, or else at CSS's default one. */
  readonly natural: Picture;
  readonly hasNaturalSize: boolean;
  /** Draws it at another size. */
  readonly redraw: (width: number, height: number) => Picture;
}

/** SVG 2, 8.12: a side is a length that is no percentage, or follows from the other side and the `viewBox`. */
function statesSize(root: Map<string, string>): boolean {
  const sides = ['width', 'height'].filter((side) => /^[^%]*\d[^%]*$/.test(root.get(side) ?? ''));
  return sides.length >= (root.has('viewBox') ? 1 : 2);
}

export function decodeSVG(file: Uint8Array): SVGImage {
  // The library gets UTF-8, so the declaration must not name another encoding.
  const text = decodeXML(file).replace(/^<\?xml\s[^>]*>/, '');
  if (!/<(\w+:)?svg[\s>/]/.test(text)) throw new Error('it is HTML or XML, and not SVG');
  const image = new (skia().Image)();
  image.src = decodeBytes(withPlainTextPositions(text), 'utf8');
  // The library reports a fault later, and has no size for the image meanwhile.
  image.decode().catch(() => {});
  if (!(image.width > 0 && image.height > 0)) throw new Error('the SVG file is damaged, or has no size');

  /** Draws only if the pixels are asked for, which a 2D canvas does not do. */
  function pictureAt(width: number, height: number): Picture {
    if (Math.max(width, height) > LIMITS.textureSize) {
      throw new RangeError(`it is ${width}×${height}, and the limit is ${LIMITS.textureSize} a side`);
    }
    let bytes: Uint8Array | undefined;
    const draw = (): Uint8Array => {
      const canvas = skia().createCanvas(width, height);
      canvas.getContext('2d').drawImage(image, 0, 0, width, height);
      return pictureOfSkia(canvas).bytes;
    };
    const picture = new Picture(width, height, new Uint8Array(0), true, false);
    return Object.defineProperty(picture, 'bytes', { get: () => (bytes ??= draw()) });
  }

  const natural = pictureAt(Math.ceil(image.width), Math.ceil(image.height));
  let last = natural;
  vectorImages.set(natural, image);
  const redraw = (width: number, height: number): Picture => {
    if (width * height > 0 && (width !== last.width || height !== last.height)) last = pictureAt(width, height);
    return last;
  };
  return { natural, hasNaturalSize: statesSize(rootAttributes(text)), redraw };
}
