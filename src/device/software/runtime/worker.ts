/** A worker thread's whole program. The build bundles it into a string. */
import { milliseconds } from '../../../platform/waiting';
import { workerEnd } from '../../../platform/workers';
import { JobRunner } from '../schedule/job-runner';
import { Control, Thread, threadRecord } from '../schedule/protocol';
import { ANY_QUEUE } from '../schedule/scheduler';
import { KernelTable } from './kernel-table';
import type { KernelUpdate, WorkerSetup } from './protocol';
import { ThreadBudget } from './thread-budget';

/** An idle worker leaves after the first of these, or after the second if another thread's pool wants its place. */
const IDLE_MILLISECONDS = 5000;
const NAP_MILLISECONDS = 500;

const { data: setup, receive } = workerEnd<WorkerSetup, KernelUpdate[]>();
const { control, thread, lease } = setup;
const table = new KernelTable(setup.memory, setup.machine);
let epoch = -1;

function catchUp(): void {
  const latest = Atomics.load(scheduler.words, control + Control.KERNEL_EPOCH);
  if (latest === epoch) return;
  epoch = latest;
  for (let updates = receive(); updates; updates = receive()) {
    for (const [slot, module] of updates) table.set(slot, module);
  }
}

const runner = new JobRunner(setup, (slot) => {
  catchUp();
  return table.get(slot);
});
const { scheduler, turn } = runner;

catchUp();
const budget = new ThreadBudget(setup.budget);
// Many turns take little longer than a look at the clock, so each starts from the time at which the last one ended.
for (let now = milliseconds(), workedAt = now, renewedAt = now, hasSlept = false; ;) {
  if (lease !== null && now - renewedAt > NAP_MILLISECONDS) {
    budget.renew(lease);
    renewedAt = now;
  }
  if (scheduler.nextTurn(turn, ANY_QUEUE, hasSlept)) {
    workedAt = now = runner.runTurn(now);
    hasSlept = false;
    continue;
  }
  if (now - workedAt > (budget.isWanted ? NAP_MILLISECONDS : IDLE_MILLISECONDS)) break;
  hasSlept = scheduler.idle.wait(thread, NAP_MILLISECONDS);
  now = milliseconds();
}
scheduler.leave(turn);
Atomics.store(scheduler.words, threadRecord(control, thread) + Thread.SERVING, 0);
if (lease !== null) budget.giveBack(lease);
