/** What the loader is asked for and what it gives, as plain data that can pass between threads. */

export type HeaderList = [name: string, value: string][];

export interface Order {
  /** Absolute. */
  readonly url: string;
  readonly method?: string;
  readonly headers?: HeaderList;
  readonly body?: Uint8Array;
}

export interface Resource {
  /** After any redirects. */
  readonly url: string;
  readonly status: number;
  readonly statusText: string;
  /** The names are in lower case. */
  readonly headers: HeaderList;
  readonly bytes: Uint8Array;
}

/** Stands behind `fetch`, `XMLHttpRequest`, images, fonts and workers. A refusal or a failure is a TypeError. */
export interface Loader {
  /** Makes a location absolute. */
  resolve(location: string): string;
  load(order: Order, signal?: AbortSignal): Promise<Resource>;
  loadNow(order: Order): Resource;
}

export const isRemote = (url: string): boolean => /^https?:/i.test(url);

export const headerOf = (headers: HeaderList | undefined, wanted: string): string | null =>
  headers?.find(([name]) => name.toLowerCase() === wanted)?.[1] ?? null;

/** For messages, which have no room for a `data:` URL's contents. */
export const shortened = (url: string): string => url.replace(/^(data:[^,]*,).*/s, '$1…');

export function successful(resource: Resource): Resource {
  const { url, status, statusText } = resource;
  if (status >= 200 && status < 300) return resource;
  const cause = isRemote(url) ? `the server answered ${status}` : status === 404 ? 'there is no such file' : statusText;
  throw new TypeError(`${shortened(url)} cannot be loaded: ${cause}.`);
}
