/** A worker thread's whole program. The build bundles it into a string. */
import { milliseconds } from '../../../platform/waiting';
import { workerEnd } from '../../../platform/workers';
import { JobRunner } from './job-runner';
import { KernelTable } from './kernel-table';
import { KERNEL_EPOCH, type KernelUpdate, MEMORY_PAGES, SERVING, type WorkerSetup } from './protocol';
import { ThreadBudget } from './thread-budget';

/** An idle worker leaves after the first of these, or after the second if another thread's pool wants its place. */
const IDLE_MILLISECONDS = 5000;
const NAP_MILLISECONDS = 500;

const { data: setup, receive } = workerEnd<WorkerSetup, KernelUpdate[]>();
const table = new KernelTable(setup.memory, setup.machine);
let epoch = -1;
let knownPages = 0;

function catchUp(): void {
  const latest = Atomics.load(runner.control, KERNEL_EPOCH);
  if (latest === epoch) return;
  epoch = latest;
  for (let updates = receive(); updates; updates = receive()) {
    for (const [slot, module] of updates) table.set(slot, module);
  }
}

const runner: JobRunner = new JobRunner(setup, (slot) => {
  catchUp();
  // Bulk memory instructions check against this thread's idea of the size, which lags when another thread grows it.
  const pages = Atomics.load(runner.control, MEMORY_PAGES);
  if (pages > knownPages) knownPages = setup.memory.grow(0);
  return table.get(slot);
});

catchUp();
const budget = new ThreadBudget(setup.budget);
for (let workedAt = milliseconds(); ;) {
  const seen = runner.signal;
  budget.renew(setup.lease);
  if (runner.runOne()) workedAt = milliseconds();
  else if (milliseconds() - workedAt > (budget.isWanted ? NAP_MILLISECONDS : IDLE_MILLISECONDS)) break;
  else runner.awaitSignal(seen, NAP_MILLISECONDS);
}
Atomics.store(runner.control, SERVING + 16 * setup.thread, 0);
budget.giveBack(setup.lease);
