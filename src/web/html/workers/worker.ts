/** HTML, 10.2.6.3: a dedicated worker, on one of Node's threads. It keeps Node alive only while it has work. */
import { machineThreads } from '../../../platform/machine';
import { allowListeners } from '../../../platform/node-values';
import { answer, findChunk, type Line, openLine, startThread, type Thread } from '../../../platform/page-threads';
import { testFileEndings } from '../../../platform/realm';
import { nextTurn } from '../../../platform/waiting';
import { defineHandlers, reportException } from '../../dom/events';
import { assetURL, loaderOf } from '../../fetch/loader';
import { loadBlob } from '../../fetch/schemes';
import { graphicsMakers } from '../graphics';
import { settings } from '../../settings';
import { type Global, tagged } from '../../webidl/members';
import { loadWebGL } from '../canvas/backing';
import { codecOf } from './codecs';
import { messageEvent, openParcel, sendParcel, type TransferOptions } from './parcels';
import { adoptPort, messageChannelClass, notePortsLeaving, stir, stirrers, twoTurns } from './ports';
import { outcomeOf, type Start, type ToPage, type ToWorker } from './protocol';
import { SOURCE } from './scope.thread.generated';

/** The page's side of the thread. */
class Connection {
  private readonly thread: Thread;
  private readonly line: Line;
  private readonly endings = testFileEndings();
  private sent = 0;
  private hasEnded = false;
  hearsErrors = false;

  constructor(
    private readonly window: Global,
    private readonly target: EventTarget,
    private readonly url: string,
    type: WorkerType,
    name: string,
  ) {
    const script = outcomeOf(loaderOf(window).load({ url }));
    // The budget of drawing threads is made as WebGL loads, and only threads that start later share it.
    if (!('importScripts' in window)) loadWebGL();
    const [near, line] = openLine();
    const graphics = {
      file: findChunk('./worker-graphics'),
      names: [...Object.keys(graphicsMakers(window)), 'fonts', 'Worker'],
    };
    const start: Start = { url, type, name, line, graphics, threads: machineThreads(), frameRate: settings.frameRate };
    this.line = near;
    this.thread = startThread(SOURCE, start, [line.port]);
    this.thread.on('message', (message: ToPage) => this.hasEnded || this.receive(message));
    this.thread.on('error', ({ message, stack }: Error) => this.receive({ kind: 'exception', message, stack }));
    this.thread.on('exit', this.end);
    stirrers.add(this.stir);
    this.endings?.add(this.end);
    void script.then((outcome) => this.send({ kind: 'script', outcome }));
  }

  readonly stir = (): void => this.send({ kind: 'stir' });

  readonly end = (): void => {
    this.hasEnded = true;
    stirrers.delete(this.stir);
    this.endings?.delete(this.end);
    this.line.port.close();
    void this.thread.terminate();
  };

  send(message: ToWorker, transfers?: never[]): void {
    this.thread.postMessage(message, transfers);
    this.sent++;
    if (!this.hasEnded) this.thread.ref();
  }

  private receive(message: ToPage): void {
    const { window, target } = this;
    switch (message.kind) {
      case 'message': {
        const ports = message.parcel.ports.map((port) => adoptPort(window, codecOf, port));
        return void target.dispatchEvent(
          messageEvent(window, { data: openParcel(message.parcel, codecOf, window), ports }),
        );
      }
      case 'load':
        return void outcomeOf(
          message.blob ? loadBlob(message.order, message.blob) : loaderOf(window).load(message.order),
        ).then((outcome) => {
          const transfers = 'resource' in outcome ? [outcome.resource.bytes.buffer as never] : [];
          if (message.number === undefined) answer(this.line, outcome, transfers);
          else this.send({ kind: 'loaded', number: message.number, outcome }, transfers);
        });
      case 'stir':
        stir();
        return void twoTurns();
      case 'idle':
        if (message.received === this.sent) this.thread.unref();
        return;
      case 'exception': {
        const event = new window.ErrorEvent('error', {
          message: message.message,
          filename: this.url,
          cancelable: true,
        });
        return this.announce(
          event,
          Object.assign(new Error(message.message), message.stack && { stack: message.stack }),
        );
      }
      case 'failure':
        this.end();
        return this.announce(
          Object.assign(new window.Event('error', { cancelable: true }), { message: message.message }),
          new Error(message.message),
        );
    }
  }

  /** An error that nothing listens for goes on to the page, or a program would wait for an answer in vain. */
  private announce(event: Event, error: Error): void {
    if (!this.hearsErrors) reportException(this.window, error);
    else if (this.target.dispatchEvent(event)) console.error(error);
  }
}

export const channelClass = (window: Global): Function => messageChannelClass(window, codecOf);

/** HTML, 9.3.3: a window's `postMessage`, which can reach only itself. */
export const windowPoster =
  (window: Global) =>
  (message: unknown, options?: unknown, transfer?: Transferable[]): void => {
    const members = {
      data: structuredClone(message, { transfer: transfer ?? Object(options).transfer }),
      source: window,
    };
    void nextTurn().then(() => window.dispatchEvent(messageEvent(window, members)));
  };

export function workerClass(window: Global): Function {
  class Worker extends window.EventTarget {
    readonly #connection: Connection;

    constructor(location: string | URL, options?: WorkerOptions) {
      super();
      const { type = 'classic', name = '' } = options ?? {};
      if (type !== 'classic' && type !== 'module')
        throw new TypeError(`A worker's type is "classic" or "module", not "${type}".`);
      let url: string;
      try {
        url = assetURL(window, String(location));
      } catch (error) {
        throw new window.DOMException((error as Error).message, 'SyntaxError');
      }
      this.#connection = new Connection(window, allowListeners(this), url, type, String(name));
    }

    postMessage(message: unknown, options?: TransferOptions): void {
      sendParcel(message, options, codecOf, (parcel, transfers) => {
        this.#connection.send({ kind: 'message', parcel }, transfers);
        notePortsLeaving(parcel);
      });
    }

    terminate(): void {
      this.#connection.end();
    }

    override addEventListener(type: string, listener: EventListener, options?: AddEventListenerOptions): void {
      if (type === 'error') this.#connection.hearsErrors = true;
      super.addEventListener(type, listener, options);
    }
  }
  defineHandlers(Worker.prototype, ['message', 'messageerror', 'error']);
  return tagged('Worker', Worker);
}
