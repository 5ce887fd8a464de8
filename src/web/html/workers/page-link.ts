/** A worker's side of its connection: it loads through its page, and tells the page when it has nothing to do. */
import { askNow } from '../../../platform/page-threads';
import { threadEnd } from '../../../platform/worker-realm';
import type { Loader, Order, Resource } from '../../fetch/resource';
import { blobAt } from '../../file-api/blob-urls';
import { twoTurns } from './ports';
import { type Outcome, resourceOf, type Start, type ToPage, type ToWorker } from './protocol';

export const { port, data: start } = threadEnd<Start>();

export const tell = (message: ToPage, transfers?: never[]): void => port.postMessage(message, transfers);

const waiting = new Map<number, (outcome: Outcome) => void>();
let lastNumber = 0;
let received = 0;

/** Node reads a blob only through an event loop, so the page reads this thread's too. */
const ownBlob = ({ url }: Order): Blob | undefined => (url.startsWith('blob:') ? blobAt(url) : undefined);

export const loader: Loader = {
  resolve: (location) => new URL(location, start.url).href,

  async load(order: Order, signal?: AbortSignal): Promise<Resource> {
    const number = ++lastNumber;
    tell({ kind: 'load', order, number, blob: ownBlob(order) });
    const outcome = await new Promise<Outcome>((resolve, reject) => {
      waiting.set(number, resolve);
      signal?.addEventListener('abort', () => reject(signal.reason), { once: true });
    });
    return resourceOf(outcome);
  },

  loadNow(order: Order): Resource {
    return resourceOf(askNow<Outcome>(start.line, () => tell({ kind: 'load', order, blob: ownBlob(order) }))!);
  },
};

/** The port holds the thread only while it is idle, so that the event loop running dry is what says so. */
export function listen(handle: (message: ToWorker) => void): void {
  port.on('message', (message: ToWorker) => {
    received++;
    port.unref();
    void twoTurns();
    if (message.kind !== 'loaded') return handle(message);
    waiting.get(message.number)!(message.outcome);
    waiting.delete(message.number);
  });
}

export function rest(): void {
  tell({ kind: 'idle', received });
  port.ref();
}
