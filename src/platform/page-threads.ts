/** The threads behind a page's workers, seen from both sides. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { fileOfPackage } from './packages';

export type { MessagePort, Worker as Thread };

export const openChannel = (): MessageChannel => new MessageChannel();

/** Modules are loaded by `vm.SourceTextModule`, which needs the flag, and would warn of it. */
const FLAGS = ['--experimental-vm-modules', '--no-warnings'];

/** The source gets `require` and `process` as arguments, since the globals of those names are taken away. */
export function startThread(source: string, workerData: unknown, transferList: MessagePort[]): Worker {
  const program = `((require, process) => {${source}\n})(require, process)`;
  return new Worker(program, { eval: true, execArgv: FLAGS, workerData, transferList });
}

/** One of anygl's own files, which is not on the disk if a bundler took anygl in and it is not installed beside. */
export function findChunk(name: string): string | null {
  const beside = typeof __dirname === 'string' && path.join(__dirname, `../chunks/${name}.js`);
  return beside && existsSync(beside) ? beside : fileOfPackage('anygl', `dist/chunks/${name}.js`);
}

/** One end of a line on which a thread can wait for an answer without its event loop. */
export interface Line {
  readonly port: MessagePort;
  /** Counts the answers. */
  readonly bell: Int32Array;
}

export function openLine(): [Line, Line] {
  const { port1, port2 } = new MessageChannel();
  const bell = new Int32Array(new SharedArrayBuffer(4));
  return [
    { port: port1, bell },
    { port: port2, bell },
  ];
}

export function answer({ port, bell }: Line, message: unknown, transfers: ArrayBuffer[] = []): void {
  port.postMessage(message, transfers);
  Atomics.add(bell, 0, 1);
  Atomics.notify(bell, 0);
}

/** Undefined if the time runs out. An answer that came too late for an earlier question is dropped. */
export function askNow<Answer>({ port, bell }: Line, ask: () => void, milliseconds = Infinity): Answer | undefined {
  while (receiveMessageOnPort(port));
  const rung = Atomics.load(bell, 0);
  ask();
  Atomics.wait(bell, 0, rung, milliseconds);
  return receiveMessageOnPort(port)?.message;
}
