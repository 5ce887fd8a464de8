/** One namespace of objects. A name can be reserved, by `gen…`, without being an object yet. */
export class Names<Item> {
  /** `null` is reserved; `undefined` is free. */
  private readonly items: (Item | null | undefined)[] = [undefined];
  private freed: number[] = [];
  /** Names that a compatibility program chose itself, too far out for the array. */
  private readonly chosen = new Map<number, Item>();

  reserve(): number {
    let name = this.freed.pop() ?? this.items.length;
    while (this.isInUse(name)) name = this.freed.pop() ?? Math.max(name + 1, this.items.length);
    this.items[name] = null;
    return name;
  }

  isInUse(name: number): boolean {
    return (typeof name === 'number' && this.items[name] !== undefined) || this.chosen.has(name);
  }

  get(name: number): Item | undefined {
    return (typeof name === 'number' ? this.items[name] : undefined) ?? this.chosen.get(name);
  }

  set(name: number, item: Item): Item {
    if (name <= this.items.length) this.items[name] = item;
    else this.chosen.set(name, item);
    return item;
  }

  release(name: number): void {
    if (this.chosen.delete(name) || !this.isInUse(name)) return;
    this.items[name] = undefined;
    this.freed.push(name);
    // A compatibility program can take a name back without `reserve`, and then free it again.
    if (this.freed.length > 2 * this.items.length) this.freed = [...new Set(this.freed)];
  }

  *values(): IterableIterator<Item> {
    for (const item of this.items) if (item) yield item;
    yield* this.chosen.values();
  }
}

/** What `objectLabel` can name. */
export interface Labelled {
  readonly name: number;
  label: string;
}

/** For messages: `buffer 3 ("terrain")`. */
export function describeObject(kind: string, { name, label }: Labelled): string {
  return label === '' ? `${kind} ${name}` : `${kind} ${name} (${JSON.stringify(label)})`;
}
