/** The interfaces that draw, which a window and a worker both have. */
import type * as fontFace from '../css-fonts/font-face';
import { contextEventClass, loadWebGL } from './canvas/backing';
import type * as bitmapRenderer from './canvas/bitmap-renderer';
import type * as context2D from './canvas/context-2d';
import { offscreenCanvasClass } from './canvas/offscreen-canvas';
import type * as library from '../skia/skia';
import { WEBGL_NAMES } from './canvas/webgl-names.evaluated';
import { createImageBitmap, ImageBitmap } from './images/image-bitmap';
import type { Global } from '../webidl/members';

type Library = typeof library;

/** Without the library such a name is undefined, so that `typeof Path2D` tells the truth. */
const ifInstalled = (make: (skia: ReturnType<Library['skia']>) => unknown) => (): unknown => {
  const { hasSkia, skia } = require('../skia/skia') as Library;
  return hasSkia() ? make(skia()) : undefined;
};

const classOfResult = (make: (context: CanvasRenderingContext2D) => object | null): (() => unknown) =>
  ifInstalled((skia) => make(skia.createCanvas(1, 1).getContext('2d') as never)!.constructor);

const context2DClass = ifInstalled(() => (require('./canvas/context-2d') as typeof context2D).CanvasRenderingContext2D);

export const fontsOf = (window: Global): ReturnType<typeof fontFace.fontLoading> =>
  (require('../css-fonts/font-face') as typeof fontFace).fontLoading(window);

export const graphicsMakers = (window: Global): Record<string, () => unknown> => ({
  ...Object.fromEntries(WEBGL_NAMES.map((name) => [name, () => loadWebGL().webglClasses()[name]])),
  WebGLContextEvent: () => contextEventClass(window.Event ?? Event),
  ImageBitmap: () => ImageBitmap,
  createImageBitmap: () => createImageBitmap,
  OffscreenCanvas: () => offscreenCanvasClass(window),
  ImageBitmapRenderingContext: () =>
    (require('./canvas/bitmap-renderer') as typeof bitmapRenderer).ImageBitmapRenderingContext,
  CanvasRenderingContext2D: context2DClass,
  OffscreenCanvasRenderingContext2D: context2DClass,
  CanvasGradient: classOfResult((context) => context.createLinearGradient(0, 0, 0, 0)),
  CanvasPattern: classOfResult((context) => context.createPattern(context.canvas, 'repeat')),
  TextMetrics: classOfResult((context) => context.measureText('')),
  Path2D: ifInstalled((skia) => skia.Path2D),
  DOMMatrix: ifInstalled((skia) => skia.DOMMatrix),
  DOMPoint: ifInstalled((skia) => skia.DOMPoint),
  DOMRect: ifInstalled((skia) => skia.DOMRect),
  FontFace: () => fontsOf(window).FontFace,
  FontFaceSet: () => fontsOf(window).FontFaceSet,
});
