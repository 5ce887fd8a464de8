/** Hands out ranges of a line of units. It touches no memory, so no stray store can corrupt it. */

/** Each doubling of size is split into 2³ classes. */
const CLASS_BITS = 3;
const CLASS_WORDS = 8;

/** Classes are exact below 16 units, and 12.5% wide above. */
export function classOf(units: number): number {
  const shift = Math.max(0, 31 - Math.clz32(units) - CLASS_BITS);
  return (shift << CLASS_BITS) + (units >>> shift);
}

export function smallestOfClass(sizeClass: number): number {
  const shift = Math.max(0, (sizeClass >>> CLASS_BITS) - 1);
  return (sizeClass - (shift << CLASS_BITS)) << shift;
}

/** The first class whose every member has at least `units`. */
export function classHolding(units: number): number {
  return classOf(units - 1) + 1;
}

class Span {
  isFree = false;
  previousFree: Span | null = null;
  nextFree: Span | null = null;

  constructor(
    readonly start: number,
    public units: number,
    public before: Span | null,
    public after: Span | null,
  ) {}
}

/** Segregated fit with immediate coalescing: both operations take constant time. */
export class Allocator {
  /** Nothing from here on is in use. */
  top: number;
  usedUnits = 0;
  private last: Span | null = null;
  private readonly used = new Map<number, Span>();
  private readonly freeLists: (Span | null)[] = Array.from({ length: CLASS_WORDS * 32 }, () => null);
  /** One bit for each free list that is not empty. */
  private readonly occupied = new Int32Array(CLASS_WORDS);

  constructor(first: number) {
    this.top = first;
  }

  /** Gives the start of a range that ends at or before `limit`, or -1. */
  allocate(units: number, limit: number): number {
    const span = this.takeFree(units, limit) ?? this.takeTop(units, limit);
    if (!span) return -1;
    this.used.set(span.start, span);
    this.usedUnits += units;
    return span.start;
  }

  free(start: number): void {
    let span = this.used.get(start);
    if (!span) throw new Error(`Nothing is allocated at unit ${start}`);
    this.used.delete(start);
    this.usedUnits -= span.units;
    if (span.after?.isFree) this.absorb(span, this.unlist(span.after));
    if (span.before?.isFree) span = this.absorb(this.unlist(span.before), span);
    if (span.after) return this.list(span);
    this.top = span.start;
    this.last = span.before;
    if (this.last) this.last.after = null;
  }

  /** The free ranges below `top` that have at least this many units, which must be a power of two. */
  *gapsOf(units: number): Generator<{ readonly start: number; readonly units: number }> {
    for (const first of this.freeLists.slice(classOf(units)))
      for (let span = first; span; span = span.nextFree) yield span;
  }

  private takeFree(units: number, limit: number): Span | null {
    // A span of the request's own class may be too small. Look past the first only when the top has no room.
    let span = this.freeLists[classOf(units)];
    if (!span || span.units < units) {
      const larger = this.firstFrom(classHolding(units));
      if (larger || this.top + units <= limit) span = larger;
      while (span && span.units < units) span = span.nextFree;
    }
    if (!span) return null;
    this.unlist(span);
    if (span.units > units) {
      const rest = new Span(span.start + units, span.units - units, span, span.after);
      span.after!.before = rest;
      span.after = rest;
      span.units = units;
      this.list(rest);
    }
    return span;
  }

  private takeTop(units: number, limit: number): Span | null {
    if (this.top + units > limit) return null;
    const span = new Span(this.top, units, this.last, null);
    if (this.last) this.last.after = span;
    this.last = span;
    this.top += units;
    return span;
  }

  private firstFrom(sizeClass: number): Span | null {
    let mask = -1 << (sizeClass & 31);
    for (let word = sizeClass >>> 5; word < CLASS_WORDS; word++, mask = -1) {
      const bits = this.occupied[word] & mask;
      if (bits !== 0) return this.freeLists[word * 32 + 31 - Math.clz32(bits & -bits)];
    }
    return null;
  }

  private absorb(span: Span, next: Span): Span {
    span.units += next.units;
    span.after = next.after;
    if (next.after) next.after.before = span;
    return span;
  }

  private list(span: Span): void {
    const sizeClass = classOf(span.units);
    const head = this.freeLists[sizeClass];
    span.isFree = true;
    span.previousFree = null;
    span.nextFree = head;
    if (head) head.previousFree = span;
    this.freeLists[sizeClass] = span;
    this.occupied[sizeClass >>> 5] |= 1 << (sizeClass & 31);
  }

  private unlist(span: Span): Span {
    const { previousFree, nextFree } = span;
    const sizeClass = classOf(span.units);
    span.isFree = false;
    span.previousFree = span.nextFree = null;
    if (nextFree) nextFree.previousFree = previousFree;
    if (previousFree) previousFree.nextFree = nextFree;
    else this.freeLists[sizeClass] = nextFree;
    if (!this.freeLists[sizeClass]) this.occupied[sizeClass >>> 5] &= ~(1 << (sizeClass & 31));
    return span;
  }
}
