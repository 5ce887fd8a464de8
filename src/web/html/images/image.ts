/** Loading images, into our own elements and into a DOM's. */
import type { Picture } from '../../../gl/pixels/webgl-unpack';
import { nextTurn } from '../../../platform/waiting';
import { Element, elementMaker } from '../../dom/element';
import { shortened } from '../../fetch/resource';
import type { Global } from '../../webidl/members';
import { decodeFile } from './decoding';
import { heldPictures } from './pictures';
import type * as reading from './reading';

/** A path, a URL, or the bytes of an image file. */
export type ImageSource = string | URL | ArrayBuffer | ArrayBufferView | Blob;

export const isLocation = (source: ImageSource): source is string | URL =>
  typeof source === 'string' || 'href' in source;

/** `window` is the page whose rules hold, or null for the program itself, which may read anything. */
export async function loadPicture(source: ImageSource, window: Global | null): Promise<Picture> {
  if (typeof source !== 'string' && (typeof source !== 'object' || source === null)) {
    throw new TypeError(`An image loads from a path, a URL, a Blob or bytes, not from ${String(source)}.`);
  }
  const file = await (require('./reading') as typeof reading).readImage(source, window);
  try {
    return decodeFile(file);
  } catch (cause) {
    const name = isLocation(source) ? ` ${shortened(String(source))}` : '';
    throw new Error(`The image${name} cannot be loaded: ${(cause as Error).message}`, { cause });
  }
}

interface Request {
  /** Settles, and never rejects, when the loading has ended. */
  readonly ended: Promise<void>;
  pending: boolean;
  error: Error | null;
}

const requests = new WeakMap<object, Request>();

/** The `src` of an image that has no such attribute. */
export const givenSources = new WeakMap<object, string>();

export const requestOf = (image: object): Request | undefined => requests.get(image);

export function forgetImage(image: object): void {
  requests.delete(image);
  givenSources.delete(image);
  heldPictures.delete(image);
}

export function settle(image: object, outcome: Picture | Error): void {
  const request = requests.get(image)!;
  request.pending = false;
  if ('bytes' in outcome) heldPictures.set(image, outcome);
  else request.error = outcome;
}

/** `announce` is called in a later task, unless the image has been given another source by then. */
export function startLoading(image: object, loading: Promise<Picture>, announce: (error: Error | null) => void): void {
  const load = async (): Promise<void> => {
    const outcome = await loading.catch((error: Error) => error);
    await nextTurn();
    if (requests.get(image) !== request) return;
    settle(image, outcome);
    announce(request.error);
  };
  const request: Request = { ended: load(), pending: true, error: null };
  requests.set(image, request);
  heldPictures.set(image, null);
}

const undecodable = (message: string): DOMException => new DOMException(message, 'EncodingError');

/** `decode()`. */
export async function whenLoaded(image: object): Promise<void> {
  const request = requests.get(image);
  await request?.ended;
  if (!request || request.pending) throw undecodable('The image has no source, or was given another.');
  if (request.error) throw undecodable(request.error.message);
}

export function loadEvent(Base: typeof Event, error: Error | null): Event {
  return error ? Object.assign(new Base('error'), { error, message: error.message }) : new Base('load');
}

const OwnEvent = Event;

export class ImageElement extends Element {
  crossOrigin: string | null = null;

  constructor(
    private shownWidth?: number,
    private shownHeight?: number,
  ) {
    super('IMG', { src: '', width: undefined, height: undefined }, ['load', 'error']);
  }

  get [Symbol.toStringTag](): string {
    return 'HTMLImageElement';
  }

  get src(): string {
    return givenSources.get(this) ?? '';
  }

  set src(source: ImageSource) {
    forgetImage(this);
    if ((source ?? '') === '') return;
    givenSources.set(this, typeof source === 'object' && !isLocation(source) ? '' : String(source));
    startLoading(this, loadPicture(source, globalThis), (error) => this.dispatchEvent(loadEvent(OwnEvent, error)));
  }

  get complete(): boolean {
    return !requests.get(this)?.pending;
  }

  get naturalWidth(): number {
    return heldPictures.get(this)?.width ?? 0;
  }

  get naturalHeight(): number {
    return heldPictures.get(this)?.height ?? 0;
  }

  get width(): number {
    return this.shownWidth ?? this.naturalWidth;
  }

  set width(width: number | undefined) {
    this.shownWidth = width === undefined ? undefined : width >>> 0;
  }

  get height(): number {
    return this.shownHeight ?? this.naturalHeight;
  }

  set height(height: number | undefined) {
    this.shownHeight = height === undefined ? undefined : height >>> 0;
  }

  override hasAttribute(name: string): boolean {
    if (name === 'width') return this.shownWidth !== undefined;
    return name === 'height' ? this.shownHeight !== undefined : super.hasAttribute(name);
  }

  decode(): Promise<void> {
    return whenLoaded(this);
  }
}

/** Typed as a browser's, so that libraries and `texImage2D` accept it. */
export const Image = ImageElement as unknown as new (width?: number, height?: number) => HTMLImageElement;

/** Loads a PNG, JPEG, WebP, AVIF or GIF, for `texImage2D` or a library's texture. */
export async function loadImage(source: ImageSource): Promise<HTMLImageElement> {
  const picture = await loadPicture(source, null);
  const image = (elementMaker.make?.('img') ?? new ImageElement()) as HTMLImageElement;
  requests.set(image, { ended: Promise.resolve(), pending: false, error: null });
  heldPictures.set(image, picture);
  givenSources.set(image, isLocation(source) ? String(source) : '');
  return image;
}
