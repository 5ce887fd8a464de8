import type { Place } from '../data/report';

/** Enough to get out of a library such as three.js. */
const STACK_DEPTH = 60;
const LIBRARY = /[\\/]node_modules[\\/]/;
const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):\d+\)?$/gm;

const framesOf = ({ stack }: Error): Place[] =>
  Array.from(String(stack).matchAll(FRAME), ([, file, line]) => ({ file, line: Number(line) }));

let ownFolder: string | undefined;

/** Where in the script a call was made. Taking a stack is cheap and wording it is not, so that is done on demand. */
export class Site {
  private trace: Error | null;
  private found: Place[] = [];

  /** It is where the error was made, if one is given. */
  constructor(error?: Error) {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = STACK_DEPTH;
    ownFolder ??= framesOf(new Error())[0].file.replace(/[^\\/]*$/, '');
    this.trace = error ?? new Error();
    Error.stackTraceLimit = stackTraceLimit;
  }

  /** The innermost line outside anygl and, if there is one, outside all libraries. */
  get place(): Place | null {
    return this.scriptLines[0] ?? this.callers[0] ?? null;
  }

  /** The lines outside all libraries, innermost first. */
  get scriptLines(): Place[] {
    return this.callers.filter(({ file }) => !LIBRARY.test(file));
  }

  /** A library made the call, and not the script itself. */
  get isInLibrary(): boolean {
    return this.place !== this.callers[0];
  }

  private get callers(): Place[] {
    if (this.trace) {
      this.found = framesOf(this.trace).filter(({ file }) => !file.startsWith(ownFolder!) && !file.startsWith('node:'));
      this.trace = null;
    }
    return this.found;
  }

  get key(): string {
    return `${this.place?.file}:${this.place?.line}`;
  }
}
