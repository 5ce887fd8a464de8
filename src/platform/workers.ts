import { availableParallelism } from 'node:os';
import type * as workerThreads from 'node:worker_threads';

/** It loads Node's streams, which a process that draws little has no need of. */
const threads = (): typeof workerThreads => require('node:worker_threads');

export const machineThreads = (): number => availableParallelism();

export interface WorkerHandle<Message> {
  send(message: Message): void;
  stop(): void;
}

/** Starts a thread that does not keep the process alive. Gives null where threads are forbidden or have run out. */
export function startWorker<Message>(
  source: string,
  data: unknown,
  firstMessage: Message,
  onExit: () => void,
): WorkerHandle<Message> | null {
  const { MessageChannel, Worker } = threads();
  const { port1, port2 } = new MessageChannel();
  try {
    port1.postMessage(firstMessage);
    const options = { eval: true, execArgv: [], env: {}, workerData: { data, port: port2 }, transferList: [port2] };
    const worker = new Worker(source, options);
    // An error is followed by an exit, and would be thrown in this thread if nothing listened.
    worker.on('error', () => {}).on('exit', onExit);
    worker.unref();
    return { send: (message) => port1.postMessage(message), stop: () => void worker.terminate() };
  } catch {
    port1.close();
    return null;
  }
}

/** The worker's side: what it was started with, and its next message, taken without an event loop. */
export function workerEnd<Data, Message>(): { data: Data; receive(): Message | undefined } {
  const { receiveMessageOnPort, workerData } = threads();
  const { data, port } = workerData as { data: Data; port: workerThreads.MessagePort };
  return { data, receive: () => receiveMessageOnPort(port)?.message };
}
