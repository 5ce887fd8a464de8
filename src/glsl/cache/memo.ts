import { weigh } from './weigh';

interface Entry {
  readonly id: number;
  /** Null until the key has come twice. */
  result: object | null;
  bytes: number;
}

const ENTRY_BYTES = 200;
/** No one result may take more than this share, so none can push all the others out. */
const LARGEST_SHARE = 1 / 4;
/** A device keeps what it derives from a program's code for as long as the code lives. */
const WITH_DERIVED = 2;

/**
 * The results of pure functions by their keys, within a number of bytes; the least recently used go first. A result is
 * kept from the second time that it is asked for, so what is used once costs only its key, and no time to weigh.
 */
export class Memo {
  bytes = 0;
  /** The oldest comes first. */
  private readonly entries = new Map<string, Entry>();
  private ids = 0;

  constructor(private readonly mostBytes: number) {}

  /** Results with the same id came from the same key. Nothing is kept if `make` throws. */
  recall<Result extends object>(key: string, make: () => Result): { result: Result; id: number } {
    const known = this.entries.get(key);
    const result = (known?.result as Result | null | undefined) ?? make();
    const entry = known ?? { id: this.ids++, result: null, bytes: ENTRY_BYTES + 2 * key.length };
    const largest = this.mostBytes * LARGEST_SHARE;
    if (known) this.remove(key, known);
    if (known?.result === null) {
      const bytes = entry.bytes + WITH_DERIVED * weigh(result, largest / WITH_DERIVED);
      if (bytes <= largest) Object.assign(entry, { result, bytes });
    }
    if (entry.bytes <= largest) this.add(key, entry);
    return { result, id: entry.id };
  }

  private add(key: string, entry: Entry): void {
    this.entries.set(key, entry);
    this.bytes += entry.bytes;
    for (const [oldKey, old] of this.entries) {
      if (this.bytes <= this.mostBytes) break;
      this.remove(oldKey, old);
    }
  }

  private remove(key: string, { bytes }: Entry): void {
    this.entries.delete(key);
    this.bytes -= bytes;
  }
}
