/** What a worker is told. */
import type { ThreadSetup } from '../schedule/job-runner';
import type { MachineState } from './crossing';

export interface WorkerSetup extends ThreadSetup {
  /** The words of the process's `ThreadBudget`, and this worker's lease in it, which only ordinary workers need. */
  readonly budget: Int32Array;
  readonly lease: number | null;
  readonly machine: MachineState;
}

/** Fills or empties a slot of a worker's table. */
export type KernelUpdate = readonly [slot: number, module: WebAssembly.Module | null];
