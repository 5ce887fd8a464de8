import type { Place } from './report';

/** Enough to get out of a library such as three.js. */
const STACK_DEPTH = 60;
const LIBRARY = /[\\/]node_modules[\\/]/;
const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):\d+\)?$/gm;

/** Where in the script a call was made. Taking a stack is cheap and wording it is not, so that is done on demand. */
export class Site {
  private readonly trace: Error;
  private found: Place[] | null = null;

  constructor() {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = STACK_DEPTH;
    this.trace = new Error();
    Error.stackTraceLimit = stackTraceLimit;
  }

  /** The innermost line outside anygl and, if there is one, outside all libraries. */
  get place(): Place | null {
    return this.callers.find(({ file }) => !LIBRARY.test(file)) ?? this.callers[0] ?? null;
  }

  /** A library made the call, and not the script itself. */
  get isInLibrary(): boolean {
    return this.place !== this.callers[0];
  }

  private get callers(): Place[] {
    if (this.found) return this.found;
    const [own, ...frames] = Array.from(String(this.trace.stack).matchAll(FRAME), ([, file, line]) => ({
      file,
      line: Number(line),
    }));
    const ownFolder = own.file.replace(/[^\\/]*$/, '');
    return (this.found = frames.filter(({ file }) => !file.startsWith(ownFolder) && !file.startsWith('node:')));
  }

  get key(): string {
    return `${this.place?.file}:${this.place?.line}`;
  }
}
