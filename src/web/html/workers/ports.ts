/** HTML, 9.4. In Node a port that has a listener keeps its thread alive for ever; here only a message on its way does. */
import { type MessagePort as NodePort, openChannel } from '../../../platform/page-threads';
import { nextTurn } from '../../../platform/waiting';
import { define, type Global, tagged, wrapMethod } from '../../webidl/members';
import { type Codecs, openParcel, type Parcel, sendParcel, type TransferOptions } from './parcels';

/** Called when a message is posted to another thread's port. That thread may have said that it is idle. */
export const stirrers = new Set<() => void>();

export const stir = (): void => stirrers.forEach((each) => each());

/** Long enough for the event loop to look at its ports again. */
export const twoTurns = (): Promise<void> => nextTurn().then(nextTurn);

/** The other end of each port that was made in this thread, while both are here. */
const twins = new WeakMap<object, object>();

export function notePortsLeaving({ ports }: Parcel): void {
  for (const port of ports) twins.delete(twins.get(port) ?? port);
}

/** A message is wrapped only if it must be, since the other end may be in a thread that is not a page's. */
const PARCEL = 'anygl parcel';

export function adoptPort(window: Global, codecs: Codecs, port: MessagePort): MessagePort {
  (port as unknown as NodePort).unref();
  define(port, 'ref', () => {});
  const post = port.postMessage.bind(port);
  define(port, 'postMessage', (message: unknown, options: TransferOptions) => {
    sendParcel(message, options, codecs, (parcel, transfers) => {
      post(parcel.states.length > 0 ? { [PARCEL]: parcel } : message, transfers);
      notePortsLeaving(parcel);
    });
    if (!twins.has(port)) stir();
    void twoTurns();
  });
  // Node starts a port when it gets its first listener, so ours is added only just before that one.
  const unwrap = (event: Event): void => {
    const { data, ports } = event as MessageEvent;
    for (const each of ports) adoptPort(window, codecs, each);
    if (data?.[PARCEL]) define(event, 'data', openParcel(data[PARCEL], codecs, window));
  };
  const listen = port.addEventListener.bind(port);
  wrapMethod(port, 'addEventListener', (_, [type], old) => {
    if (type === 'message') listen(type, unwrap);
    return old();
  });
  return port;
}

export function messageChannelClass(window: Global, codecs: Codecs): Function {
  class MessageChannel {
    readonly port1: MessagePort;
    readonly port2: MessagePort;

    constructor() {
      const { port1, port2 } = openChannel();
      [this.port1, this.port2] = [port1, port2].map((port) => adoptPort(window, codecs, port as never));
      twins.set(port1, port2).set(port2, port1);
    }
  }
  return tagged('MessageChannel', MessageChannel);
}
