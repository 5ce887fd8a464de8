/** What passes between the viewer's page and its server. */
import type { Input } from '../platform/display';
import type { Panel } from '../player/protocol';

/** `busy` is a script whose event loop has stopped turning. */
export type Status = 'starting' | 'running' | 'busy' | 'ended' | 'failed';

export interface State {
  readonly script: string;
  readonly status: Status;
  readonly isPaused: boolean;
  /** In a line, why the script failed. */
  readonly problem: string;
  /** The end of what it has written to `stderr`. */
  readonly log: string;
  /** How many frames it has drawn; the time on its clock, and what the last one cost, in milliseconds. */
  readonly frames: number;
  readonly time: number;
  readonly cost: number;
  /** In an update, a binary message follows for each that is new to the tab. */
  readonly panels: Panel[];
}

export type Request =
  /** The last update has been drawn, and the tab can take another. */
  | { readonly kind: 'ready' }
  | { readonly kind: 'visibility'; readonly isVisible: boolean }
  | { readonly kind: 'input'; readonly panel: number; readonly input: Input }
  | { readonly kind: 'pause'; readonly isPaused: boolean }
  | { readonly kind: 'step' }
  | { readonly kind: 'restart' };
