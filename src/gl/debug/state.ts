import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import type { Context } from '../context';
import { MessageFilter } from './filter';

export interface DebugMessage {
  readonly source: number;
  readonly type: number;
  readonly id: number;
  readonly severity: number;
  readonly message: string;
}

export type DebugCallback<User = unknown> = (
  source: number,
  type: number,
  id: number,
  severity: number,
  message: string,
  userParam: User,
) => void;

export interface DebugGroup {
  readonly source: number;
  readonly id: number;
  readonly message: string;
  /** The outer group's own, until this one changes it. */
  filter: MessageFilter;
}

let watcher: ((gl: Context) => void) | null = null;

/** For tools: calls back as each context is made, before it has any state. */
export function watchContexts(callback: typeof watcher): void {
  watcher = callback;
}

export class DebugState {
  callback: DebugCallback | null = null;
  userParam: unknown = undefined;
  /** Holds messages while there is no callback. */
  readonly log: DebugMessage[] = [];
  /** Innermost last. The first is never popped. */
  readonly groups: DebugGroup[] = [{ source: 0, id: 0, message: '', filter: new MessageFilter() }];
  /** Hears every message, whatever the program has turned off. For tools. */
  observer: ((message: DebugMessage) => void) | null = null;
  private isCallingBack = false;

  constructor(private readonly gl: Context) {
    watcher?.(gl);
  }

  /** Whether a message could reach anyone. Ask before doing work to find or to word one. */
  get listening(): boolean {
    return this.observer !== null || this.canDeliver;
  }

  private get canDeliver(): boolean {
    return this.gl.state.debugOutput && (this.callback !== null || this.log.length < LIMITS.debugLoggedMessages);
  }

  /** A callback may do anything, so report only when the command has finished its work. */
  report(type: number, id: number, severity: number, text: string, source: number = GL.DEBUG_SOURCE_API): void {
    if (!this.listening) return;
    const message = text.slice(0, LIMITS.debugMessageLength - 1);
    this.observer?.({ source, type, id, severity, message });
    if (!this.canDeliver || !this.groups.at(-1)!.filter.passes(source, type, id, severity)) return;
    if (!this.callback) return void this.log.push({ source, type, id, severity, message });
    // A callback that makes a faulty call would otherwise never return.
    if (this.isCallingBack) return;
    const { callback } = this;
    this.isCallingBack = true;
    try {
      callback(source, type, id, severity, message, this.userParam);
    } finally {
      this.isCallingBack = false;
    }
  }
}
