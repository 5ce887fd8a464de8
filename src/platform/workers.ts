import {
  getEnvironmentData,
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  setEnvironmentData,
  Worker,
  workerData,
} from 'node:worker_threads';

/** By default each worker reserves 512 MB of address space for compiled JavaScript, of which ours has next to none. */
const resourceLimits = { codeRangeSizeMb: 16 };

/** Words that this thread shares with the thread that started it, if that had them, and with those that it starts. */
export function wordsOfProcess(name: string, count: number): Int32Array {
  const words =
    (getEnvironmentData(name) as Int32Array | undefined) ?? new Int32Array(new SharedArrayBuffer(4 * count));
  setEnvironmentData(name, words);
  return words;
}

export interface WorkerHandle<Message> {
  send(message: Message): void;
}

/** Starts a thread that does not keep the process alive. Gives null where threads are forbidden or have run out. */
export function startWorker<Message>(
  source: string,
  data: unknown,
  firstMessage: Message,
  onExit: () => void,
): WorkerHandle<Message> | null {
  const { port1, port2 } = new MessageChannel();
  try {
    port1.postMessage(firstMessage);
    const options = { eval: true, execArgv: [], env: {}, workerData: { data, port: port2 }, transferList: [port2] };
    const worker = new Worker(source, { ...options, resourceLimits });
    // An error is followed by an exit, and would be thrown in this thread if nothing listened.
    worker.on('error', () => {}).on('exit', onExit);
    worker.unref();
    return { send: (message) => port1.postMessage(message) };
  } catch {
    port1.close();
    return null;
  }
}

/** The worker's side: what it was started with, and its next message, taken without an event loop. */
export function workerEnd<Data, Message>(): { data: Data; receive(): Message | undefined } {
  const { data, port } = workerData as { data: Data; port: MessagePort };
  return { data, receive: () => receiveMessageOnPort(port)?.message };
}
