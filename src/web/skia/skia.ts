/** The library behind 2D canvases, SVG images and fonts. It is optional, and loads on first use. */
import type * as Skia from '@napi-rs/canvas';
import { Picture } from '../../gl/pixels/webgl-unpack';
import { fileOfPackage, findInstalled, loadInstalled } from '../../platform/packages';
import { oncePerThread } from '../../platform/realm';

const LIBRARY = '@napi-rs/canvas';

/** Faces with the widths of Arial, Times New Roman and Courier New, which are browsers' usual defaults. */
const DEFAULT_FONTS = {
  Arimo: ['sans-serif', 'system-ui', 'Arial', 'Helvetica'],
  Tinos: ['serif', 'Times New Roman', 'Times'],
  Cousine: ['monospace', 'Courier New', 'Courier'],
};
const FACES = {
  '400Regular': { weight: 400, style: 'normal' },
  '700Bold': { weight: 700, style: 'normal' },
  '400Regular_Italic': { weight: 400, style: 'italic' },
  '700Bold_Italic': { weight: 700, style: 'italic' },
} as const;

/** With these, text draws on a machine that has no fonts, and draws alike on those that have. */
function registerDefaultFonts({ GlobalFonts }: typeof Skia): void {
  for (const [family, names] of Object.entries(DEFAULT_FONTS)) {
    for (const [face, descriptors] of Object.entries(FACES)) {
      const file = fileOfPackage(`@expo-google-fonts/${family.toLowerCase()}`, `${face}/${family}_${face}.ttf`);
      if (file) for (const name of names) GlobalFonts.registerFromPath(file, name, descriptors);
    }
  }
}

let library: typeof Skia | undefined;

export const hasSkia = (): boolean => library !== undefined || findInstalled(LIBRARY) !== null;

export function skia(): typeof Skia {
  if (library) return library;
  const file = findInstalled(LIBRARY);
  if (!file)
    throw new Error(`2D canvases, SVG images and fonts need the optional package ${LIBRARY}: npm install ${LIBRARY}`);
  const loaded = loadInstalled(file) as typeof Skia;
  oncePerThread('default fonts', () => registerDefaultFonts(loaded));
  return (library = loaded);
}

/** As in Chromium. */
const [LONGEST_SIDE, MOST_PIXELS] = [65_535, 2 ** 28];

export function checkArea(width: number, height: number): void {
  if (width <= LONGEST_SIDE && height <= LONGEST_SIDE && width * height <= MOST_PIXELS) return;
  throw new RangeError(
    `A 2D canvas cannot be ${width}×${height}: the limits are ${LONGEST_SIDE} a side and ${MOST_PIXELS} pixels.`,
  );
}

/** Skia keeps its pixels premultiplied, as a browser's canvas does, so none is lost on the way to a texture. */
export function pictureOfSkia(canvas: Skia.Canvas): Picture {
  const { width, height } = canvas;
  checkArea(width, height);
  const bytes = canvas.data();
  if (bytes.length !== width * height * 4)
    throw new RangeError(`Memory ran out for a 2D canvas of ${width}×${height}.`);
  return new Picture(width, height, new Uint8Array(bytes), true, false);
}

export function skiaImageData(bytes: ArrayBufferView, width: number, height: number): Skia.ImageData {
  return new (skia().ImageData)(new Uint8ClampedArray(bytes.buffer, bytes.byteOffset, bytes.byteLength), width, height);
}

/** The library's own form of an SVG image, which stays sharp at any scale. */
export const vectorImages = new WeakMap<Picture, Skia.Image>();
