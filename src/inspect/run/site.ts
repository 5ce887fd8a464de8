import type { Place } from '../data/report';

/** Enough to get out of a library such as three.js. */
const STACK_DEPTH = 60;
const LIBRARY = /[\\/]node_modules[\\/]/;
const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):\d+\)?$/gm;

const framesOf = ({ stack }: Error): Place[] =>
  Array.from(String(stack).matchAll(FRAME), ([, file, line]) => ({ file, line: Number(line) }));

function trace(depth: number): Error {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = depth;
  const error = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return error;
}

const folderOf = ({ file }: Place): string => file.replace(/[^\\/]*$/, '');

const ownFolders = new Set(framesOf(trace(1)).map(folderOf));

/**
 * For a function that anygl's core calls. In Node 20 a stack names code from V8's cache by the name that it had when the
 * cache was made, so only such a stack can tell that name.
 */
export function noteCoreAsCaller(): void {
  // After `trace` come this function, its caller, and the core.
  for (const place of framesOf(trace(4))) ownFolders.add(folderOf(place));
}

/** Where in the script a call was made. Taking a stack is cheap and wording it is not, so that is done on demand. */
export class Site {
  private trace: Error | null;
  private found: Place[] = [];

  /** It is where the error was made, if one is given. */
  constructor(error?: Error) {
    this.trace = error ?? trace(STACK_DEPTH);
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
      this.found = framesOf(this.trace).filter(
        (place) => !ownFolders.has(folderOf(place)) && !place.file.startsWith('node:'),
      );
      this.trace = null;
    }
    return this.found;
  }

  get key(): string {
    return `${this.place?.file}:${this.place?.line}`;
  }
}
