/** A shader's text, and the log whose messages point into it. */

/** The first fault ends a compilation. `at` is an offset into `Source.text`. */
export class CompileError extends Error {
  constructor(
    readonly at: number,
    message: string,
  ) {
    super(message);
  }
}

export function fail(at: number, message: string): never {
  throw new CompileError(at, message);
}

const MAX_WARNINGS = 20;
const EXCERPT_RADIUS = 80;

/** From this physical line on, `#line` has changed what is reported. */
interface Renumbering {
  readonly from: number;
  readonly shift: number;
  readonly file: number;
}

/** The index of the last of `count` ascending keys that is at most `key`. */
function lastAtMost(count: number, keyAt: (index: number) => number, key: number): number {
  let low = 0;
  let high = count - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (keyAt(middle) <= key) low = middle;
    else high = middle - 1;
  }
  return low;
}

export class Source {
  /** Without a byte-order mark, with `\n` for every line end, and with continued lines joined. */
  readonly text: string;
  private readonly joinedPieces: string[];
  private lineStarts: number[] | null = null;
  private readonly renumberings: Renumbering[] = [{ from: 0, shift: 1, file: 0 }];
  private readonly messages: string[] = [];

  constructor(original: string) {
    this.joinedPieces = original
      .replace(/^\uFEFF/, '')
      .replace(/\r\n?/g, '\n')
      .split('\\\n');
    this.text = this.joinedPieces.join('');
  }

  get log(): string {
    return this.messages.join('');
  }

  /** The line and source string number that `__LINE__`, `__FILE__` and messages give. */
  locate(at: number): { line: number; file: number } {
    const physical = this.physicalLine(at);
    const { renumberings } = this;
    const { shift, file } = renumberings[lastAtMost(renumberings.length, (i) => renumberings[i].from, physical)];
    return { line: (physical + shift) | 0, file };
  }

  /** Gives the line after the one that holds `at` this number. */
  renumber(at: number, line: number, file: number): void {
    const from = this.physicalLine(at) + 1;
    this.renumberings.push({ from, shift: line - from, file });
  }

  warn(at: number, message: string): void {
    if (this.messages.length < MAX_WARNINGS) this.report('WARNING', at, message);
  }

  /** The message starts as browsers' do, which is what three.js and other libraries parse. */
  report(severity: 'ERROR' | 'WARNING', at: number, message: string): void {
    const physical = this.physicalLine(at);
    const starts = this.starts();
    const { line, file } = this.locate(at);
    const from = Math.max(starts[physical], at - EXCERPT_RADIUS);
    const to = Math.min(starts[physical + 1] ?? this.text.length, at + EXCERPT_RADIUS);
    const indent = this.text.slice(from, at).replace(/[^\t]/gu, ' ');
    const excerpt = this.text.slice(from, to).trimEnd();
    const column = at - starts[physical] + 1;
    this.messages.push(`${severity}: ${file}:${line}:${column}: ${message}\n  ${excerpt}\n  ${indent}^\n`);
  }

  private physicalLine(at: number): number {
    const starts = this.starts();
    return lastAtMost(starts.length, (i) => starts[i], at);
  }

  private starts(): number[] {
    if (this.lineStarts) return this.lineStarts;
    const starts: number[] = [];
    let offset = 0;
    for (const piece of this.joinedPieces) {
      starts.push(offset);
      for (let i = piece.indexOf('\n'); i >= 0; i = piece.indexOf('\n', i + 1)) starts.push(offset + i + 1);
      offset += piece.length;
    }
    return (this.lineStarts = starts);
  }
}
