import type { Picture } from '../../../gl/pixels/webgl-unpack';
import { decode } from '../../encoding/decode';
import type * as svgImage from '../../svg/svg-image';
import { decodePicture } from './pictures';

/** By their natural pictures. */
export const svgImages = new WeakMap<Picture, svgImage.SVGImage>();

/** Markup, perhaps after a byte order mark. No format of pixels starts so. */
const isMarkup = (file: Uint8Array): boolean => /^\s*</.test(decode(file.subarray(0, 256)));

export function decodeFile(file: Uint8Array): Picture {
  if (!isMarkup(file)) return decodePicture(file);
  const image = (require('../../svg/svg-image') as typeof svgImage).decodeSVG(file);
  svgImages.set(image.natural, image);
  return image.natural;
}
