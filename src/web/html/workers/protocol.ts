/** What a page and its worker's thread say to each other. */
import type { Line } from '../../../platform/page-threads';
import type { Order, Resource } from '../../fetch/resource';
import type { Parcel } from './parcels';

export interface Start {
  readonly url: string;
  readonly type: WorkerType;
  readonly name: string;
  readonly threads: number;
  readonly frameRate: number;
  /** For loads that block, such as `importScripts`. */
  readonly line: Line;
  /** The file with WebGL and canvases, which loads on first use, and the globals that it has. */
  readonly graphics: { readonly file: string | null; readonly names: string[] };
}

export type Outcome = { resource: Resource } | { fault: string };

export type ToWorker =
  | { kind: 'script'; outcome: Outcome }
  | { kind: 'message'; parcel: Parcel }
  | { kind: 'loaded'; number: number; outcome: Outcome }
  /** A message may be waiting at one of the worker's ports. */
  | { kind: 'stir' };

export type ToPage =
  | { kind: 'message'; parcel: Parcel }
  /** With no number, the answer goes on the line. The blob is the worker's own, which the URL names. */
  | { kind: 'load'; order: Order; number?: number; blob?: Blob }
  | { kind: 'stir' }
  /** It has nothing to do, having had so many messages. */
  | { kind: 'idle'; received: number }
  | { kind: 'exception'; message: string; stack?: string }
  /** The script could not be loaded or parsed. */
  | { kind: 'failure'; message: string };

export const outcomeOf = (loading: Promise<Resource>): Promise<Outcome> =>
  loading.then(
    (resource) => ({ resource }),
    ({ message }: Error) => ({ fault: message }),
  );

export function resourceOf(outcome: Outcome): Resource {
  if ('fault' in outcome) throw new TypeError(outcome.fault);
  return outcome.resource;
}
