import type { Picture } from '../../../gl/pixels/webgl-unpack';
import type * as svgImage from '../../svg/svg-image';
import { decodePicture } from './pictures';

/** For the picture of an SVG image, what draws it at another size. */
export const redrawers = new WeakMap<Picture, (width: number, height: number) => Picture>();

/** Markup, perhaps after a byte order mark. No format of pixels starts so. */
const isMarkup = (file: Uint8Array): boolean =>
  /^(\xef\xbb\xbf)?\s*</.test(String.fromCharCode(...file.subarray(0, 256)));

export function decodeFile(file: Uint8Array): Picture {
  if (!isMarkup(file)) return decodePicture(file);
  const { natural, redraw } = (require('../../svg/svg-image') as typeof svgImage).decodeSVG(file);
  redrawers.set(natural, redraw);
  return natural;
}
