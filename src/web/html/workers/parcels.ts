/**
 * HTML, 2.7: a structured clone that also carries bitmaps, image data and offscreen canvases. Node clones each of those
 * as a plain object; its state travels beside it, and the receiver makes that same object an instance again.
 */
import { NodeBlob } from '../../../platform/node-values';
import { forEachObject, inThisRealm } from '../../webidl/graphs';
import { type Global, tagOf } from '../../webidl/members';

export interface Parcel {
  readonly message: unknown;
  readonly states: [object: object, tag: string, state: unknown][];
  readonly ports: MessagePort[];
}

export interface Packing {
  readonly isTransferred: boolean;
  /** What Node is to transfer. */
  readonly transfers: unknown[];
  /** What is to be done once the message has gone. */
  readonly afterwards: (() => void)[];
}

export interface Codec {
  save(object: never, packing: Packing): unknown;
  revive(object: object, state: never, window: Global): void;
}

/** The codec of `ImageBitmap` or `OffscreenCanvas`, which a worker loads only if it meets one. */
export type Codecs = (tag: string) => Codec;

export const cannotClone = (message: string): DOMException => new DOMException(message, 'DataCloneError');

const IMAGE_DATA: Codec = {
  save: ({ data, width, height }: ImageData) => ({ data, width, height }),
  revive: (object, state: object, window) =>
    void Object.setPrototypeOf(Object.assign(object, state), window.ImageData.prototype),
};

const isOurs = (tag: unknown): tag is string =>
  tag === 'ImageBitmap' || tag === 'OffscreenCanvas' || tag === 'ImageData';

export type TransferOptions = Iterable<unknown> | { transfer?: Iterable<unknown> } | undefined;

export function sendParcel(
  message: unknown,
  options: TransferOptions,
  codecs: Codecs,
  send: (parcel: Parcel, transfers: never[]) => void,
): void {
  const listed = Array.from((Symbol.iterator in Object(options) ? options : Object(options).transfer) ?? []);
  const transfers = listed.filter((each) => !isOurs(tagOf(each)));
  const ports = transfers.filter((each) => 'postMessage' in Object(each)) as MessagePort[];
  const parcel: Parcel = { message, states: [], ports };
  const afterwards: (() => void)[] = [];
  forEachObject([message, listed], (object) => {
    const tag: unknown = Reflect.get(object, Symbol.toStringTag);
    if ((tag === 'Blob' || tag === 'File') && !(object instanceof NodeBlob))
      throw cannotClone("A DOM's own Blob cannot be sent: send its bytes.");
    if (!isOurs(tag)) return;
    const packing = { isTransferred: listed.includes(object), transfers, afterwards };
    parcel.states.push([object, tag, (tag === 'ImageData' ? IMAGE_DATA : codecs(tag)).save(object as never, packing)]);
  });
  send(parcel, transfers as never[]);
  for (const action of afterwards) action();
}

export function openParcel(parcel: Parcel, codecs: Codecs, window: Global): unknown {
  for (const [object, tag, state] of inThisRealm(parcel).states) {
    (tag === 'ImageData' ? IMAGE_DATA : codecs(tag)).revive(object, state as never, window);
  }
  return parcel.message;
}

/** The members are defined afterwards, since each kind of `MessageEvent` checks them against classes of its own. */
export function messageEvent(window: Global, members: object): Event {
  return Object.defineProperties(new window.MessageEvent('message'), Object.getOwnPropertyDescriptors(members));
}
