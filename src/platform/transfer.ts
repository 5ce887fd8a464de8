import type * as workerThreads from 'node:worker_threads';

let threads: typeof workerThreads;
let channel: workerThreads.MessageChannel | undefined;

/** Moves the memory to a new ArrayBuffer without a copy. Every view of the old one becomes empty. */
export function transferBuffer(buffer: ArrayBuffer): ArrayBuffer {
  if (!channel) {
    threads = require('node:worker_threads');
    channel = new threads.MessageChannel();
    channel.port1.unref();
    channel.port2.unref();
  }
  channel.port1.postMessage(buffer, [buffer]);
  return threads.receiveMessageOnPort(channel.port2)!.message;
}
