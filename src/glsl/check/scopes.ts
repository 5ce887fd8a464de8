import type { Precision } from '../qualifiers';
import type { Variable } from '../tree';
import type { StructType } from '../types';

export type Meaning =
  | { readonly kind: 'variable'; readonly variable: Variable }
  /** A member of a block that has no instance name. */
  | { readonly kind: 'member'; readonly variable: Variable; readonly member: number }
  | { readonly kind: 'structure'; readonly type: StructType }
  | { readonly kind: 'function' }
  /** A default precision, kept under a key that no name can spell. */
  | { readonly kind: 'precision'; readonly precision: Precision };

interface Entry {
  readonly meaning: Meaning;
  readonly depth: number;
  readonly hidden: Entry | undefined;
}

/** One table for all open scopes, so that a look-up costs the same at any depth. */
export class Scopes {
  private readonly entries = new Map<string, Entry | undefined>();
  private readonly names: string[] = [];
  private readonly starts: number[] = [];

  get atGlobalScope(): boolean {
    return this.starts.length === 0;
  }

  open(): void {
    this.starts.push(this.names.length);
  }

  close(): void {
    const start = this.starts.pop()!;
    while (this.names.length > start) {
      const name = this.names.pop()!;
      this.entries.set(name, this.entries.get(name)!.hidden);
    }
  }

  find(name: string): Meaning | undefined {
    return this.entries.get(name)?.meaning;
  }

  findInInnermost(name: string): Meaning | undefined {
    const entry = this.entries.get(name);
    return entry?.depth === this.starts.length ? entry.meaning : undefined;
  }

  set(name: string, meaning: Meaning): void {
    this.entries.set(name, { meaning, depth: this.starts.length, hidden: this.entries.get(name) });
    this.names.push(name);
  }
}
