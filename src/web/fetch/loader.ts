/** The one place that decides what a page may load, and from where. */
import { withoutDrive, workingDirectoryURL } from '../../platform/page-files';
import { nodeGlobal } from '../../platform/node-values';
import { isOwnWindow, loadedDocument } from '../dom/own-window';
import { settings } from '../settings';
import { type Global, perWindow } from '../webidl/members';
import { type HeaderList, isRemote, type Loader, type Order, type Resource } from './resource';
import { hasFile, loadBlob, loadData, loadFile, refusal } from './schemes';

export class PageLoader implements Loader {
  constructor(private readonly window: Global) {}

  private get base(): string {
    const base = loadedDocument(this.window)?.baseURI;
    return base && !base.startsWith('about:') ? base : (settings.url ?? workingDirectoryURL());
  }

  /** A test runner's DOM has an address such as `http://localhost:3000/`, at which nothing is served. */
  private get hasMadeUpAddress(): boolean {
    return !isOwnWindow(this.window) && loadedDocument(this.window) !== undefined && isRemote(this.base);
  }

  resolve(location: string): string {
    try {
      return new URL(withoutDrive(location), this.base).href;
    } catch {
      throw refusal(location, 'it is not a valid URL');
    }
  }

  /** Like `resolve`, for an image or a font, whose relative location is a file even at a made-up address. */
  resolveAsset(location: string): string {
    const url = this.resolve(location);
    if (!this.hasMadeUpAddress || URL.canParse(location) || location.startsWith('//')) return url;
    const file = new URL(location, workingDirectoryURL()).href;
    return hasFile(file) ? file : (this.fileBehind(url) ?? file);
  }

  /** The working directory stands for a made-up address's server. An absolute path is resolved to that server too. */
  private fileBehind(url: string): string | undefined {
    if (!this.hasMadeUpAddress) return undefined;
    const { origin, pathname } = new URL(url);
    if (origin !== new URL(this.base).origin) return undefined;
    return [`.${pathname}`, pathname.replace(/^\/+/, '/')]
      .map((path) => new URL(path, workingDirectoryURL()).href)
      .find(hasFile);
  }

  isRemote(url: string): boolean {
    return isRemote(url) && !this.fileBehind(url);
  }

  /** Throws if the answer would be yes, and the network is off. */
  private needsNetwork(url: string): boolean {
    if (!this.isRemote(url)) return false;
    if (!settings.network) throw refusal(url, 'the network was turned off by configure({ network: false })');
    return true;
  }

  async load(order: Order, signal?: AbortSignal): Promise<Resource> {
    if (order.url.startsWith('blob:')) return loadBlob(order);
    if (!this.needsNetwork(order.url)) return this.loadNow(order);
    const { url, method, headers, body } = order;
    const fetch = this.window.fetch ?? nodeGlobal().fetch;
    const response = await fetch(url, { method, headers, body: body as BodyInit | undefined, signal }).catch(
      (error: Error) => Promise.reject(refusal(url, ((error.cause as Error | undefined) ?? error).message)),
    );
    const received: HeaderList = [];
    response.headers.forEach((value, name) => received.push([name.toLowerCase(), value]));
    const { status, statusText } = response;
    const bytes = new Uint8Array(await response.arrayBuffer());
    return { url: response.url || url, status, statusText, headers: received, bytes };
  }

  loadNow(order: Order): Resource {
    const { url } = order;
    if (url.startsWith('data:')) return loadData(order);
    if (url.startsWith('file:')) return loadFile(order);
    if (url.startsWith('blob:') || this.needsNetwork(url)) {
      throw refusal(url, 'outside a worker, only files and data: URLs can be loaded synchronously');
    }
    if (!isRemote(url)) throw refusal(url, 'its scheme is not file:, data:, blob:, http: or https:');
    return loadFile(order, this.fileBehind(url));
  }
}

export const pageLoaderOf = perWindow((window) => new PageLoader(window));

let workerLoader: Loader | undefined;

/** A worker asks its page for everything, so that the page's rules and blobs hold there too. */
export function useWorkerLoader(loader: Loader): void {
  workerLoader = loader;
}

export const loaderOf = (window: Global): Loader => workerLoader ?? pageLoaderOf(window);

export const assetURL = (window: Global, location: string): string =>
  workerLoader?.resolve(location) ?? pageLoaderOf(window).resolveAsset(location);
