import {
  canvasPicture,
  canvasPictureAsync,
  canvasToBlob,
  contextFor,
  handleOf,
  noticeResize,
  webglKind,
} from './backing';
import type { ContextAttributes, Inspectable } from '../index';
import { Element } from './element';
import { type EncodedImage, encodePicture, encodePictureAsync, toDataURL } from './pictures';
import { readers } from './sources';

export type ImageType = 'image/png' | 'image/jpeg';

/** Typed as a browser's canvas, so that libraries accept it. It has no 2D context, and is in no page. */
export type Canvas = CanvasAdditions & HTMLCanvasElement;

interface CanvasAdditions {
  getContext(kind: 'webgl2', attributes?: ContextAttributes): Inspectable & WebGL2RenderingContext;
  getContext(kind: 'webgl', attributes?: ContextAttributes): Inspectable & WebGLRenderingContext;
  /** The drawing buffer as a file. `quality`, from 0 to 1, is for JPEG. */
  toBuffer(type?: ImageType, quality?: number): EncodedImage;
  /** Like `toBuffer`, but leaves the event loop free while drawing ends and a PNG is compressed. */
  toBufferAsync(type?: ImageType, quality?: number): Promise<EncodedImage>;
  /** Frees the context at once and for good, as at the end of a `using` block. */
  [Symbol.dispose](): void;
}

/** The class that goes with the `EventTarget` that `Element` extends, even if a DOM replaces the global later. */
const REALM = { Event };

const DEFAULT_SIZE = { width: 300, height: 150 };

/** As for a browser's canvas, a size that is negative or too large gives the default. */
const toSize = (value: unknown, fallback: number): number =>
  ((value as number) | 0) < 0 ? fallback : (value as number) | 0;

function checkEncodable({ width, height }: CanvasElement, type: string): void {
  if (type !== 'image/png' && type !== 'image/jpeg') {
    throw new TypeError(`A canvas can be encoded as image/png or image/jpeg, not as ${type}.`);
  }
  if (width * height === 0) throw new RangeError(`A canvas of ${width}×${height} has no pixels to encode.`);
}

export class CanvasElement extends Element {
  private readonly size = { ...DEFAULT_SIZE };

  constructor() {
    super('CANVAS', DEFAULT_SIZE, ['webglcontextlost', 'webglcontextrestored']);
  }

  get [Symbol.toStringTag](): string {
    return 'HTMLCanvasElement';
  }

  get width(): number {
    return this.size.width;
  }

  set width(width: number) {
    this.size.width = toSize(width, DEFAULT_SIZE.width);
    noticeResize(this);
  }

  get height(): number {
    return this.size.height;
  }

  set height(height: number) {
    this.size.height = toSize(height, DEFAULT_SIZE.height);
    noticeResize(this);
  }

  /** With no page to lay it out, the canvas is as large as its style says in pixels, or else as its drawing buffer. */
  get clientWidth(): number {
    return this.style.width?.endsWith('px') ? parseFloat(this.style.width) : this.width;
  }

  get clientHeight(): number {
    return this.style.height?.endsWith('px') ? parseFloat(this.style.height) : this.height;
  }

  getBoundingClientRect(): Omit<DOMRect, 'toJSON'> {
    const { clientWidth: width, clientHeight: height } = this;
    return { x: 0, y: 0, left: 0, top: 0, right: width, bottom: height, width, height };
  }

  getContext(name: string, attributes?: unknown): object | null {
    const kind = webglKind(name);
    return kind && contextFor(this, kind, attributes, REALM);
  }

  toBuffer(type: string = 'image/png', quality?: number): EncodedImage {
    checkEncodable(this, type);
    return encodePicture(canvasPicture(this), type, quality);
  }

  async toBufferAsync(type: string = 'image/png', quality?: number): Promise<EncodedImage> {
    checkEncodable(this, type);
    return encodePictureAsync(await canvasPictureAsync(this), type, quality);
  }

  toDataURL(type?: string, quality?: number): string {
    return toDataURL(canvasPicture(this), type, quality);
  }

  toBlob(callback: BlobCallback, type?: string, quality?: number): void {
    canvasToBlob(this, globalThis, callback, type, quality);
  }

  [Symbol.dispose](): void {
    handleOf(this)?.destroy();
  }
}

readers.set(CanvasElement.prototype, canvasPicture);

/** A canvas whose `getContext` gives WebGL 2 and WebGL 1. */
export function createCanvas(width = DEFAULT_SIZE.width, height = DEFAULT_SIZE.height): Canvas {
  for (const size of [width, height]) {
    if (!(size >= 0 && size < 2 ** 31)) throw new RangeError(`A canvas cannot be ${width}×${height} pixels.`);
  }
  return Object.assign(new CanvasElement(), { width, height }) as unknown as Canvas;
}
