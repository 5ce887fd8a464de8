/// <reference lib="dom" preserve="true" />
export { type Canvas, createCanvas, type ImageType } from '../webgl/dom/canvas';
export { Image, type ImageSource, loadImage } from '../webgl/dom/image';
export { createImageBitmap } from '../webgl/dom/image-bitmap';
export { ImageData } from '../webgl/dom/image-data';
export type { ContextAttributes, Inspectable } from '../webgl/index';
export { install } from '../webgl/dom/install';
