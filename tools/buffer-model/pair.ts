// One sequence of calls, made on anygl and on Mesa at once.
import { buildProgram } from '../../test/support/helpers';
import { type Difference, explain } from './differences';

/** An object, by its name on each side. */
export class Handle {
  /** Its persistent mapping on each side. */
  views: Uint8Array[] | null = null;
  deleted = false;

  constructor(public names: number[]) {}
}

export class Mismatch extends Error {}

export type Open = (options: Record<string, unknown>) => unknown;

export interface Tally {
  calls: number;
  rejected: number;
  bytes: number;
  /** How often each known difference was seen. */
  known: Record<string, number>;
}

export const SIDE = 16;

const VERTEX = `
layout(location = 0) in vec4 bytes;
layout(location = 0) uniform vec2 place;
flat out vec4 tint;
void main() { tint = bytes; gl_Position = vec4(place, 0.0, 1.0); }`;
const FRAGMENT = 'flat in vec4 tint; out vec4 colour; void main() { colour = tint; }';

const isView = (value: unknown): value is Uint8Array => ArrayBuffer.isView(value);

function show(value: unknown): string {
  if (value instanceof Handle) return `#${value.names.join('/')}`;
  if (isView(value)) return `<${value.byteLength} bytes>`;
  if (Array.isArray(value)) return `[${value.map(show).join(', ')}]`;
  return typeof value === 'number' && value >= 0x1400 && value < 0xa000 ? `0x${value.toString(16)}` : String(value);
}

/** Each side has two contexts that share their buffers. */
export class Pair {
  readonly sides;
  /** Which of the two contexts takes the calls. */
  current = 0;
  /** The results of the last call. */
  results;
  /** The buffers of the last call that was no query, if that was a delete. */
  justDeleted: Handle[] = [];
  private readonly history: [string, unknown[]][] = [];
  /** Every pair of names that has meant one object. */
  private readonly samePairs = new Set(['0/0']);

  constructor(
    opens: Open[],
    readonly profile: string,
    private readonly tally: Tally,
  ) {
    this.sides = opens.map((open) => {
      const options = { width: SIDE, height: SIDE, errors: 'record', profile, threads: 1 };
      const first = open(options);
      const program = buildProgram(first, VERTEX, FRAGMENT);
      const contexts = [first, open({ ...options, share: first })];
      for (const gl of contexts) {
        gl.useProgram(program);
        gl.disable(gl.DEBUG_OUTPUT);
        gl.clear(gl.COLOR_BUFFER_BIT);
      }
      return contexts;
    });
  }

  get anygl() {
    return this.sides[0][this.current];
  }

  get mesa() {
    return this.sides[1][this.current];
  }

  handle(names: number[]): Handle {
    this.samePairs.add(names.join('/'));
    return new Handle(names);
  }

  /** Makes a call on both sides, compares the errors, and says whether both accepted it. */
  call(name: string, ...args: unknown[]): boolean {
    this.tally.calls++;
    if (!name.startsWith('get')) this.justDeleted = name === 'deleteBuffers' ? (args[0] as Handle[]) : [];
    this.history.push([name, args]);
    const errors: number[] = [];
    this.results = this.sides.map((contexts, side) => {
      const gl = contexts[this.current];
      const own = (value) =>
        value instanceof Handle ? value.names[side] : Array.isArray(value) ? value.map(own) : value;
      const result = gl[name](...args.map((arg) => (typeof arg === 'function' ? arg(side) : own(arg))));
      errors.push(gl.getError());
      return result;
    });
    if (errors[0] !== 0) this.tally.rejected++;
    if (errors[0] !== errors[1]) this.differ({ kind: 'error', call: name, args, values: errors });
    return errors[0] === 0 && errors[1] === 0;
  }

  /** A getter whose answers must be equal. Gives anygl's. */
  ask(name: string, ...args: unknown[]) {
    if (!this.call(name, ...args)) return null;
    const values = this.results;
    if (String(values[0]) !== String(values[1])) this.differ({ kind: 'value', call: name, args, values });
    return values[0];
  }

  /** A getter whose answers must name the same object. */
  askName(name: string, ...args: unknown[]): Handle | null {
    if (!this.call(name, ...args)) return null;
    const values = this.results;
    if (!this.samePairs.has(values.join('/'))) this.differ({ kind: 'value', call: name, args, values });
    return new Handle(values);
  }

  compareBytes(what: string, [ours, theirs]: Uint8Array[]): void {
    this.tally.bytes += ours.length;
    if (ours.length !== theirs.length) this.fail(`${what}: ${ours.length} bytes against Mesa's ${theirs.length}`);
    // A persistent view has to be copied before Node may look at it.
    if (Buffer.compare(ours.slice(), theirs) === 0) return;
    const at = ours.findIndex((byte, i) => byte !== theirs[i]);
    this.fail(`${what}: byte ${at} is ${ours[at]} against Mesa's ${theirs[at]}`);
  }

  finish(): void {
    for (const contexts of this.sides) for (const gl of contexts) gl.finish();
  }

  destroy(): void {
    for (const contexts of this.sides) for (const gl of contexts.toReversed()) gl.destroy();
  }

  private differ(difference: Difference): void {
    const known = explain(difference, this);
    if (!known)
      this.fail(`${difference.kind} ${show(difference.values[0])} against Mesa's ${show(difference.values[1])}`);
    this.tally.known[known] = (this.tally.known[known] ?? 0) + 1;
  }

  private fail(what: string): never {
    const calls = this.history.map(([name, args]) => `${name}(${args.map(show).join(', ')})`);
    throw Object.assign(new Mismatch(`${calls.at(-1)}: ${what} (${this.profile} profile)`), { calls });
  }
}
