/** XMLHttpRequest, 3.5 and 3.6: one request, from `open` to its end, through the loader. */
import { encodeBytes, textOf } from '../../platform/node-values';
import { nextTurn } from '../../platform/waiting';
import { fireProgress } from '../dom/events';
import { decode, decodeXML } from '../encoding/decode';
import { type HeaderList, headerOf, type Loader, type Order, type Resource } from '../fetch/resource';
import { inThisRealm, wholeBuffer } from '../webidl/graphs';
import type { Global } from '../webidl/members';

export const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };

/** From `overrideMimeType`, which may come before `open`. */
export const forcedTypes = new WeakMap<XMLHttpRequest, string>();

/** Its public members are those of the `XMLHttpRequest` that it stands behind. */
export class Exchange {
  readyState = STATES.OPENED;
  private readonly headers: HeaderList = [];
  private resource: Resource | null = null;
  private converted?: { value: unknown };
  /** Set from `send` until the end. */
  private sending: AbortController | null = null;

  constructor(
    private readonly window: Global,
    private readonly loader: Loader,
    private readonly request: XMLHttpRequest,
    private readonly order: Order,
    private readonly isAsync: boolean,
  ) {}

  get status(): number {
    return this.resource?.status ?? 0;
  }

  get statusText(): string {
    return this.resource?.statusText ?? '';
  }

  get responseURL(): string {
    return this.resource?.url.replace(/#.*/s, '') ?? '';
  }

  get responseText(): string {
    this.checkType('text', 'responseText');
    return this.response as string;
  }

  get responseXML(): Document | null {
    this.checkType('document', 'responseXML');
    return this.readyState === STATES.DONE && this.resource ? this.asDocument(this.resource.bytes) : null;
  }

  get response(): unknown {
    const type = this.request.responseType || 'text';
    if (!this.resource || this.readyState < (type === 'text' ? STATES.LOADING : STATES.DONE))
      return type === 'text' ? '' : null;
    return (this.converted ??= { value: this.convert(type, this.resource.bytes) }).value;
  }

  setRequestHeader(name: string, value: string): void {
    this.checkUnsent();
    this.headers.push([String(name), String(value)]);
  }

  getResponseHeader(name: string): string | null {
    return headerOf(this.resource?.headers, String(name).toLowerCase());
  }

  getAllResponseHeaders(): string {
    return (this.resource?.headers ?? []).map(([name, value]) => `${name}: ${value}\r\n`).join('');
  }

  send(body?: XMLHttpRequestBodyInit | null): void {
    this.checkUnsent();
    const content = /^(GET|HEAD)$/.test(this.order.method!) ? null : (body ?? null);
    if (!this.isAsync) return this.sendNow(content);
    const sending = (this.sending = new this.window.AbortController());
    const { timeout } = this.request;
    const timer =
      timeout > 0 ? this.window.setTimeout(() => this.sending === sending && this.fail('timeout'), timeout) : 0;
    const loading = this.load(content, sending.signal).catch((error: Error) => error);
    fireProgress(this.window, this.request, 'loadstart');
    void Promise.all([loading, nextTurn()]).then(([outcome]) => {
      if (timer) this.window.clearTimeout(timer);
      if (this.sending !== sending) return;
      if ('bytes' in outcome) return this.receive(outcome, sending);
      // The event has no room for the cause, so a browser logs it.
      console.error(outcome.message);
      this.fail('error');
    });
  }

  abort(): void {
    if (this.sending) this.fail('abort');
    if (this.readyState === STATES.DONE) Object.assign(this, { readyState: STATES.UNSENT, resource: null });
  }

  /** For when the request is opened again. */
  cancel(): void {
    this.sending?.abort();
    this.sending = null;
  }

  private sendNow(content: XMLHttpRequestBodyInit | null): void {
    if (content !== null)
      throw new this.window.DOMException('A synchronous request cannot have a body.', 'NotSupportedError');
    try {
      this.resource = this.loader.loadNow({ ...this.order, headers: this.headers });
    } catch (error) {
      this.readyState = STATES.DONE;
      throw new this.window.DOMException((error as Error).message, 'NetworkError');
    }
    this.end('load');
  }

  private async load(content: XMLHttpRequestBodyInit | null, signal: AbortSignal): Promise<Resource> {
    const { headers } = this;
    if (content === null) return this.loader.load({ ...this.order, headers }, signal);
    const encoded = new this.window.Response(content);
    const type = encoded.headers.get('content-type');
    if (type && !headerOf(headers, 'content-type')) headers.push(['content-type', type]);
    return this.loader.load({ ...this.order, headers, body: new Uint8Array(await encoded.arrayBuffer()) }, signal);
  }

  /** Any listener may abort the request, or open it again. */
  private receive(resource: Resource, sending: AbortController): void {
    this.resource = resource;
    const steps = [
      () => this.enter(STATES.HEADERS_RECEIVED),
      () => this.enter(STATES.LOADING),
      () => fireProgress(this.window, this.request, 'progress', resource.bytes.length),
      () => this.end('load'),
    ];
    for (const step of steps) if (this.sending === sending) step();
  }

  private fail(type: string): void {
    this.cancel();
    this.resource = null;
    this.end(type);
  }

  private end(type: string): void {
    const size = this.resource?.bytes.length;
    this.sending = null;
    this.enter(STATES.DONE);
    for (const each of [type, 'loadend']) fireProgress(this.window, this.request, each, size);
  }

  enter(state: number): void {
    this.readyState = state;
    this.request.dispatchEvent(new this.window.Event('readystatechange'));
  }

  private get mimeType(): string {
    return forcedTypes.get(this.request) ?? this.getResponseHeader('content-type') ?? '';
  }

  private convert(type: string, bytes: Uint8Array): unknown {
    if (type === 'arraybuffer') return inThisRealm(wholeBuffer(bytes));
    if (type === 'blob') return new this.window.Blob([bytes as BlobPart], { type: this.mimeType });
    if (type === 'document') return this.asDocument(bytes);
    if (type === 'text') return this.asText(bytes);
    try {
      return JSON.parse(textOf(bytes));
    } catch {
      return null;
    }
  }

  private asText(bytes: Uint8Array): string {
    const charset = /charset="?([\w-]+)/i.exec(this.mimeType)?.[1];
    // Older loaders read binary files in this encoding, which Node lacks. They keep each character's low byte.
    if (charset === 'x-user-defined') return encodeBytes(bytes, 'latin1');
    return this.request.responseType === 'text' ? decode(bytes, charset) : decodeXML(bytes, charset);
  }

  private asDocument(bytes: Uint8Array): Document | null {
    const type = /html/.test(this.mimeType) ? 'text/html' : /xml|^$/.test(this.mimeType) ? 'application/xml' : null;
    if (!type || !this.window.DOMParser) return null;
    const document = new this.window.DOMParser().parseFromString(this.asText(bytes), type);
    return document.documentElement?.localName === 'parsererror' ? null : document;
  }

  private checkType(type: string, member: string): void {
    if (['', type].includes(this.request.responseType)) return;
    throw new this.window.DOMException(`${member} needs a responseType of "" or "${type}".`, 'InvalidStateError');
  }

  private checkUnsent(): void {
    if (this.readyState === STATES.OPENED && !this.sending) return;
    throw new this.window.DOMException('The request must be opened, and not yet sent.', 'InvalidStateError');
  }
}
