/** A worker thread's whole program. The build bundles it into a string. */
import { workerEnd } from '../../../platform/workers';
import { JobRunner } from './job-runner';
import { KernelTable } from './kernel-table';
import { KERNEL_EPOCH, type KernelUpdate, MEMORY_PAGES, type ThreadSetup } from './protocol';

const { data: setup, receive } = workerEnd<ThreadSetup, KernelUpdate[]>();
const table = new KernelTable(setup.memory);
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
for (;;) {
  const seen = runner.signal;
  if (!runner.runOne()) runner.awaitSignal(seen, Infinity);
}
