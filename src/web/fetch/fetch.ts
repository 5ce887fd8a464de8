/** Puts the loader behind `fetch` and `Request`, which in Node know neither files nor relative URLs. */
import { isSandboxed, nodeAbortController, NodeBlob, nodeGlobal } from '../../platform/node-values';
import { nextTurn } from '../../platform/waiting';
import { isHappyDOM, isMock } from '../dom/libraries';
import { inThisRealm } from '../webidl/graphs';
import {
  define,
  defineLazily,
  defineMissing,
  descriptorOf,
  type Global,
  tagged,
  widenInstances,
} from '../webidl/members';
import type { HeaderList, Loader, Resource } from './resource';

type Input = string | URL | Request;

const isRequest = (input: Input): input is Request => typeof input === 'object' && input !== null && 'url' in input;

/** Node takes only signals of its own, and jsdom has others. */
function withNodeSignal(init: RequestInit | undefined): RequestInit | undefined {
  const signal = init?.signal;
  if (!signal) return init;
  const controller = nodeAbortController();
  if (signal.constructor === controller.signal.constructor) return init;
  if (signal.aborted) controller.abort(signal.reason);
  else signal.addEventListener('abort', () => controller.abort(signal.reason), { once: true });
  return { ...init, signal: controller.signal };
}

function requestClass(
  Base: typeof Request,
  loader: Loader,
  adapt: (init?: RequestInit) => RequestInit | undefined,
): Function {
  class Resolving extends Base {
    constructor(input: Input, init?: RequestInit) {
      super(isRequest(input) ? input : loader.resolve(String(input)), adapt(init));
    }
  }
  widenInstances(Resolving, (value) => value instanceof Base);
  return tagged('Request', Resolving);
}

/** Fetch, 5.3: `bytes()`, by way of a body's `arrayBuffer()`. */
async function bytesOfBody(this: Body): Promise<Uint8Array> {
  return new Uint8Array(await this.arrayBuffer());
}

/** For a test runner's window, whose classes are not those of Node's results. */
function responseClass(Base: typeof Response, window: Global): Function {
  class Converting extends Base {
    override async arrayBuffer(): Promise<ArrayBuffer> {
      return inThisRealm(await super.arrayBuffer());
    }

    override async json(): Promise<unknown> {
      return inThisRealm(await super.json());
    }

    override async blob(): Promise<Blob> {
      return new window.Blob([new Uint8Array(await this.arrayBuffer())], {
        type: this.headers.get('content-type') ?? '',
      });
    }
  }
  define(Converting.prototype, 'bytes', bytesOfBody);
  widenInstances(Converting, (value) => value instanceof Base);
  return tagged('Response', Converting);
}

/** Reads the old member only when the new one is read, since Node loads its whole HTTP client then. */
function replaceLazily<Member>(window: Global, name: string, make: (old: Member) => unknown): void {
  const old = descriptorOf(window, name);
  defineLazily(window, name, () => make(old ? (old.get?.call(window) ?? old.value) : Reflect.get(nodeGlobal(), name)));
}

const NO_BODY = [101, 204, 205, 304];

function responseOf(window: Global, { url, status, statusText, headers, bytes }: Resource): Response {
  const response = new window.Response(NO_BODY.includes(status) ? null : (bytes as BodyInit), {
    status,
    statusText,
    headers,
  });
  define(response, 'url', url.replace(/#.*/s, ''));
  return response;
}

async function fetchByLoader(window: Global, loader: Loader, input: Input, init?: RequestInit): Promise<Response> {
  const request = new window.Request(input, init);
  const { url, method, signal } = request;
  if (signal.aborted) throw signal.reason;
  const headers: HeaderList = [];
  request.headers.forEach((value, name) => headers.push([name, value]));
  const body = request.body ? new Uint8Array(await request.arrayBuffer()) : undefined;
  const outcome = await loader.load({ url, method, headers, body }, signal).catch((error: Error) => error);
  await nextTurn();
  if (signal.aborted) throw signal.reason;
  if (!('bytes' in outcome)) throw outcome;
  return responseOf(window, outcome);
}

/** `isDirect` says which URLs go to the window's old `fetch`, with their streams and all their options. */
export function completeFetch(window: Global, loader: Loader, isDirect: (url: string) => boolean): void {
  const isNodes = !isHappyDOM(window);
  const adapt = (init?: RequestInit): RequestInit | undefined => (isNodes ? withNodeSignal(init) : init);
  const converts = isSandboxed() || (isNodes && window.Blob !== NodeBlob);
  if (!isNodes)
    for (const each of [window.Request, window.Response]) defineMissing(each.prototype, { bytes: () => bytesOfBody });
  replaceLazily(window, 'Request', (Base: typeof Request) => requestClass(Base, loader, adapt));
  if (converts) replaceLazily(window, 'Response', (Base: typeof Response) => responseClass(Base, window));

  const old = window.fetch ?? nodeGlobal().fetch;
  if (isMock(old)) return;
  define(window, 'fetch', async function fetch(input: Input, init?: RequestInit): Promise<Response> {
    const url = isRequest(input) ? input.url : loader.resolve(String(input));
    if (!isDirect(url)) return fetchByLoader(window, loader, input, init);
    const response = await old.call(window, isRequest(input) ? input : url, adapt(init));
    return converts ? Object.setPrototypeOf(response, window.Response.prototype) : response;
  });
}
