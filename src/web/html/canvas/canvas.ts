import type { WaitOptions } from '../../../platform/abort';
import { ADDITIONS, canvasPicture, canvasToBlob, contextFor, DEFAULT_SIZE, noticeResize, toSize } from './backing';
import type { ContextAttributes, Inspectable } from '../../../webgl/index';
import { Element, elementMaker } from '../../dom/element';
import { type EncodedImage, toDataURL } from '../images/pictures';
import { readers } from '../images/sources';

export type ImageType = 'image/png' | 'image/jpeg';

/** Typed as a browser's canvas, so that libraries accept it. */
export type Canvas = CanvasAdditions & HTMLCanvasElement;

interface CanvasAdditions {
  getContext(kind: 'webgl2', attributes?: ContextAttributes): Inspectable & WebGL2RenderingContext;
  getContext(kind: 'webgl', attributes?: ContextAttributes): Inspectable & WebGLRenderingContext;
  /** The drawing buffer as a file. `quality`, from 0 to 1, is for JPEG. */
  toBuffer(type?: ImageType, quality?: number): EncodedImage;
  /** Like `toBuffer`, but leaves the event loop free while drawing ends and a PNG is compressed. */
  toBufferAsync(type?: ImageType, quality?: number, options?: WaitOptions): Promise<EncodedImage>;
  toBufferAsync(...args: [WaitOptions] | [ImageType, WaitOptions]): Promise<EncodedImage>;
  /** Frees the context at once and for good, as at the end of a `using` block. */
  [Symbol.dispose](): void;
}

/** The class that goes with the `EventTarget` that `Element` extends, even if a DOM replaces the global later. */
const REALM = { Event };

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
    return contextFor(this, name, attributes, REALM);
  }

  toDataURL(type?: string, quality?: number): string {
    return toDataURL(canvasPicture(this), type, quality);
  }

  toBlob(callback: BlobCallback, type?: string, quality?: number): void {
    canvasToBlob(this, globalThis, callback, type, quality);
  }
}

Object.assign(CanvasElement.prototype, ADDITIONS);
readers.set(CanvasElement.prototype, canvasPicture);

/** A canvas whose `getContext` gives WebGL 2, WebGL 1 and 2D. */
export function createCanvas(width = DEFAULT_SIZE.width, height = DEFAULT_SIZE.height): Canvas {
  for (const size of [width, height]) {
    if (!(size >= 0 && size < 2 ** 31)) throw new RangeError(`A canvas cannot be ${width}×${height} pixels.`);
  }
  return Object.assign(elementMaker.make?.('canvas') ?? new CanvasElement(), { width, height }) as unknown as Canvas;
}
