// What the generator knows: the objects that exist. Everything else it asks of the two sides.
import * as GL from '../../src/constants.generated';
import { type Choices, constant, INDEXED_NAMES, TARGET_NAMES } from './choices';
import { Handle, type Pair } from './pair';

export const NONE = new Handle([0, 0]);
const MOST_OBJECTS = 6;
/** Names count down from here, since Mesa 22 generates upwards from the highest that it has seen. */
const FIRST_UNUSED_NAME = 50_000;

/** The names of one kind of object. */
export class Pool {
  handles: Handle[] = [];
  private unusedNames = FIRST_UNUSED_NAME;

  constructor(
    private readonly pair: Pair,
    private readonly choices: Choices,
    private readonly kind: 'Buffers' | 'VertexArrays',
  ) {}

  /** Mostly a generated name; else a deleted one, 0, or one that was never generated. */
  pick(): Handle {
    const live = this.handles.filter(({ deleted }) => !deleted);
    const unused = () => this.add([this.unusedNames, this.unusedNames--], true);
    if (live.length > 0 && this.choices.chance(0.96)) return this.choices.pick(live);
    return this.choices.pick([NONE, ...this.handles, null]) ?? unused();
  }

  make(): void {
    if (this.handles.filter(({ deleted }) => !deleted).length >= MOST_OBJECTS) return this.remove();
    // Either side may now reuse a deleted name. The compatibility profile may have brought one back to life.
    const gone = this.handles.filter(({ deleted }) => deleted);
    this.delete(gone);
    this.handles = this.handles.filter(({ deleted }) => !deleted);
    if (!this.pair.call(this.choices.pick(['gen', 'create']) + this.kind, this.choices.mostly(2, 0, -1))) return;
    const [ours, theirs] = this.pair.results;
    for (const [i, name] of ours.entries()) this.add([name, theirs[i]], false);
  }

  remove(): void {
    const handles = [this.pick(), this.pick()];
    this.delete(handles);
    for (const handle of handles) Object.assign(handle, { deleted: true, views: null });
  }

  private delete(handles: Handle[]): void {
    // A binding that outlived its buffer's name cannot be told from one of a new buffer with that name.
    const stale = this.pair.anygl.inspect().buffers.flatMap(({ deleted, holders }) => (deleted ? holders : []));
    for (const name of INDEXED_NAMES) if (stale.includes(name)) this.pair.call('bindBuffer', constant(name), NONE);
    this.pair.call(`delete${this.kind}`, handles);
    for (const name of INDEXED_NAMES) this.pair.askName('getParameter', constant(`${name}_BINDING`));
  }

  private add(names: number[], deleted: boolean): Handle {
    this.handles.push(Object.assign(this.pair.handle(names), { deleted }));
    return this.handles.at(-1)!;
  }
}

/** A buffer as one call refers to it: by a target, or by its name. */
export interface Subject {
  readonly named: boolean;
  readonly argument: number | Handle;
  /** Asked of Mesa, to aim the arguments. 0 if the subject is no buffer. */
  parameter(pname: number): number;
  /** The name of the bound or the named form of a call. */
  form(call: string): string;
}

export class Model {
  readonly buffers: Pool;
  /** By context. */
  private readonly arrayPools: Pool[];
  draws = 0;

  constructor(
    readonly pair: Pair,
    readonly choices: Choices,
  ) {
    this.buffers = new Pool(pair, choices, 'Buffers');
    this.arrayPools = [0, 1].map(() => new Pool(pair, choices, 'VertexArrays'));
  }

  get arrays(): Pool {
    return this.arrayPools[this.pair.current];
  }

  target(): number {
    return this.choices.enumFrom(TARGET_NAMES.map((name) => constant(name)));
  }

  subject(named = this.choices.chance(0.5)): Subject {
    let argument = named ? this.buffers.pick() : this.target();
    const parameter = (pname: number) => {
      const { mesa } = this.pair;
      const value =
        argument instanceof Handle
          ? mesa.getNamedBufferParameter(argument.names[1], pname)
          : mesa.getBufferParameter(argument, pname);
      return mesa.getError() === 0 ? Number(value) : 0;
    };
    // Most targets are empty, and calls on them would test little.
    for (let tries = 0; tries < 3 && parameter(GL.BUFFER_USAGE) === 0; tries++) {
      argument = named ? this.buffers.pick() : this.target();
    }
    const form = (call: string) =>
      named ? call.replace(/^buffer/, 'namedBuffer').replace(/(?<!^named)Buffer/, 'NamedBuffer') : call;
    return { named, argument, parameter, form };
  }
}
