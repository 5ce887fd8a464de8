import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';

let channel: MessageChannel | undefined;

/** Moves the memory to a new ArrayBuffer without a copy. Every view of the old one becomes empty. */
export function transferBuffer(buffer: ArrayBuffer): ArrayBuffer {
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.unref();
    channel.port2.unref();
  }
  channel.port1.postMessage(buffer, [buffer]);
  return receiveMessageOnPort(channel.port2)!.message;
}
