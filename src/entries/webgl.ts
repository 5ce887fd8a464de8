/// <reference lib="dom" preserve="true" />
export { type Canvas, createCanvas, type ImageType } from '../web/html/canvas/canvas';
export { Image, type ImageSource, loadImage } from '../web/html/images/image';
export { createImageBitmap } from '../web/html/images/image-bitmap';
export { ImageData } from '../web/html/images/image-data';
export type { ContextAttributes, Inspectable } from '../webgl/index';
export { configure, install, type PageOptions } from '../web/index';
