import type { Place } from './report';

/** Enough to get out of a library such as three.js. */
const STACK_DEPTH = 60;
const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):\d+\)?$/gm;

/** Where in the script a call was made. Taking a stack is cheap and wording it is not, so that is done on demand. */
export class Site {
  private readonly trace: Error;
  private found: Place | null | undefined;

  constructor() {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = STACK_DEPTH;
    this.trace = new Error();
    Error.stackTraceLimit = stackTraceLimit;
  }

  /** The innermost line outside anygl and, if there is one, outside all libraries. */
  get place(): Place | null {
    if (this.found !== undefined) return this.found;
    const [own, ...frames] = Array.from(String(this.trace.stack).matchAll(FRAME), ([, file, line]) => ({
      file,
      line: Number(line),
    }));
    const outside = frames.filter(({ file }) => file !== own.file && !file.startsWith('node:'));
    return (this.found = outside.find(({ file }) => !/[\\/]node_modules[\\/]/.test(file)) ?? outside[0] ?? null);
  }

  get key(): string {
    return `${this.place?.file}:${this.place?.line}`;
  }
}
