/** Loading images, into our own elements and into a DOM's. */
import type { Picture } from '../../gl/pixels/webgl-unpack';
import { readSource } from '../../platform/image-files';
import { bytesOf } from '../../platform/views';
import { nextTurn } from '../../platform/waiting';
import { Element } from './element';
import { decodePicture, heldPictures } from './pictures';

/** A path, a URL, or the bytes of an image file. */
export type ImageSource = string | URL | ArrayBuffer | ArrayBufferView | Blob;

/** jsdom's blobs have no `arrayBuffer`. */
function readBlob(blob: Blob, Reader: typeof FileReader): Promise<ArrayBuffer> {
  if (blob.arrayBuffer) return blob.arrayBuffer();
  return new Promise((resolve, reject) => {
    const reader = new Reader();
    reader.addEventListener('load', () => resolve(reader.result as ArrayBuffer));
    reader.addEventListener('error', () => reject(reader.error));
    reader.readAsArrayBuffer(blob);
  });
}

export const isBlob = (source: unknown): source is Blob =>
  typeof (source as Blob | null)?.size === 'number' && typeof (source as Blob).slice === 'function';

const isLocation = (source: ImageSource): source is string | URL => typeof source === 'string' || 'href' in source;

async function readFile(source: ImageSource, Reader: typeof FileReader): Promise<Uint8Array> {
  if (isLocation(source)) return readSource(String(source));
  if (ArrayBuffer.isView(source)) return bytesOf(source);
  return new Uint8Array(isBlob(source) ? await readBlob(source, Reader) : source);
}

export async function loadPicture(source: ImageSource, Reader = globalThis.FileReader): Promise<Picture> {
  if (typeof source !== 'string' && (typeof source !== 'object' || source === null)) {
    throw new TypeError(`An image loads from a path, a URL, a Blob or bytes, not from ${String(source)}.`);
  }
  try {
    return decodePicture(await readFile(source, Reader));
  } catch (cause) {
    const name = isLocation(source) ? ` ${String(source).replace(/^(data:[^,]*,).*/s, '$1…')}` : '';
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

export const requestOf = (image: object): Request | undefined => requests.get(image);

export function forgetImage(image: object): void {
  requests.delete(image);
  heldPictures.delete(image);
}

/** `announce` is called in a later task, unless the image has been given another source by then. */
export function startLoading(image: object, source: ImageSource, announce: (error: Error | null) => void): void {
  const load = async (): Promise<void> => {
    const outcome = await loadPicture(source).catch((error: Error) => error);
    await nextTurn();
    if (requests.get(image) !== request) return;
    request.pending = false;
    if ('bytes' in outcome) heldPictures.set(image, outcome);
    else request.error = outcome;
    announce(request.error);
  };
  const request: Request = { ended: load(), pending: true, error: null };
  requests.set(image, request);
  heldPictures.set(image, null);
}

/** `decode()`. */
export async function whenLoaded(image: object): Promise<void> {
  const request = requests.get(image);
  await request?.ended;
  if (!request || request.pending) throw new Error('The image has no source, or was given another.');
  if (request.error) throw request.error;
}

export function loadEvent(Base: typeof Event, error: Error | null): Event {
  return error ? Object.assign(new Base('error'), { error, message: error.message }) : new Base('load');
}

const OwnEvent = Event;

export class ImageElement extends Element {
  crossOrigin: string | null = null;
  private source: ImageSource = '';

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
    return isLocation(this.source) ? String(this.source) : '';
  }

  set src(source: ImageSource) {
    this.source = source ?? '';
    if (this.source === '') forgetImage(this);
    else startLoading(this, source, (error) => this.dispatchEvent(loadEvent(OwnEvent, error)));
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

  decode(): Promise<void> {
    return whenLoaded(this);
  }
}

/** Typed as a browser's, so that libraries and `texImage2D` accept it. */
export const Image = ImageElement as unknown as new (width?: number, height?: number) => HTMLImageElement;

/** Loads a PNG, JPEG, WebP, AVIF or GIF, for `texImage2D` or a library's texture. */
export async function loadImage(source: ImageSource): Promise<HTMLImageElement> {
  const image = new ImageElement();
  image.src = source;
  await image.decode();
  return image as unknown as HTMLImageElement;
}
