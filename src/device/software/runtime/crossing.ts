/** Where a call of a kernel that can go wide crosses from WebAssembly to machine code, on any thread. */
import { Entry, MACHINE_SLOTS } from '../../../kernel/ir';
import { type Entrance, machineFunction, sharedBytes } from '../../../platform/machine-code';
import { milliseconds } from '../../../platform/waiting';

/** In each thread's table, this slot leads to `Crossings.cross`. */
export const CROSSING_SLOT = 0;

/** What the threads share about machine code. It lies outside the heap, where no kernel can reach it. */
export interface MachineState {
  /** The address of each slot's machine code, or 0. That of the way in stands at `CROSSING_SLOT`. */
  readonly table: BigUint64Array;
  /** The microseconds that each slot may yet spend as WebAssembly. At `CROSSING_SLOT`, 1 once one has spent them all. */
  readonly patience: Int32Array;
  /** How many threads are loading koffi, plus `CLOSED` once no call may cross. */
  readonly loading: Int32Array;
  /** From where this copy of anygl finds its packages. */
  readonly origin: string | null;
}

export function createMachineState(origin: string | null): MachineState {
  const table = new BigUint64Array(sharedBytes(8 * MACHINE_SLOTS));
  const [patience, loading] = [MACHINE_SLOTS, 1].map((words) => new Int32Array(sharedBytes(4 * words)));
  return { table, patience, loading, origin };
}

const CLOSED = 2 ** 30;
const LONGEST_LOAD_MILLISECONDS = 2000;

/** No call crosses after this. It waits for the threads that are loading koffi: stopping one aborts the process. */
export function closeCrossings({ loading }: MachineState): void {
  Atomics.or(loading, 0, CLOSED);
  for (let seen = Atomics.load(loading, 0); seen !== CLOSED; seen = Atomics.load(loading, 0)) {
    if (Atomics.wait(loading, 0, seen, LONGEST_LOAD_MILLISECONDS) === 'timed-out') return;
  }
}

type Body = (a: number, b: number, c: number, d: number) => unknown;

export class Crossings {
  private readonly addressWords: Int32Array;
  /** Null if this thread cannot run machine code. */
  private entrance: Entrance | null | undefined;

  constructor(private readonly state: MachineState) {
    this.addressWords = new Int32Array(state.table.buffer);
  }

  /** Runs the slot's machine code if it has any, and otherwise times its WebAssembly. */
  cross(slot: number, body: Body, a: number, b: number, c: number, d: number): void {
    const { patience, loading } = this.state;
    if (this.hasCode(slot) && this.entrance !== null && Atomics.load(loading, 0) < CLOSED) {
      this.entrance ??= this.findEntrance();
      // The code may have been withdrawn in the meantime.
      const status = this.entrance?.(slot, a, b, c, d);
      if (status === Entry.RETURNED) return;
      if (status === Entry.TRAPPED) throw new Error('machine code trapped');
    }
    if (patience[slot] <= 0) return void body(a, b, c, d);
    const start = milliseconds();
    body(a, b, c, d);
    const spent = Math.min(Math.ceil(1000 * (milliseconds() - start)), 2 ** 20);
    if (Atomics.sub(patience, slot, spent) <= spent) Atomics.store(patience, CROSSING_SLOT, 1);
  }

  private findEntrance(): Entrance | null {
    const { loading, origin, table } = this.state;
    const entrance =
      Atomics.add(loading, 0, 1) < CLOSED ? machineFunction(origin, Atomics.load(table, CROSSING_SLOT)) : null;
    Atomics.sub(loading, 0, 1);
    Atomics.notify(loading, 0);
    return entrance;
  }

  private hasCode(slot: number): boolean {
    return (Atomics.load(this.addressWords, 2 * slot) | Atomics.load(this.addressWords, 2 * slot + 1)) !== 0;
  }
}
