/** A kernel has no clock. So while the calling thread runs a job under a timeout, this one watches the time for it. */
import { sharedMilliseconds } from '../../../platform/waiting';
import { workerEnd } from '../../../platform/workers';

import { isDue, STOP, type WatchdogSetup } from './stop-word';

const TICK_MILLISECONDS = 10;
const IDLE_TICKS = 500;

const { memory, stopWord, watchedWord } = workerEnd<WatchdogSetup, never>().data;
const words = new Int32Array(memory.buffer);

do {
  for (let idleTicks = 0; idleTicks < IDLE_TICKS; idleTicks++) {
    Atomics.wait(words, watchedWord, 1, TICK_MILLISECONDS);
    const alarm = Atomics.load(words, stopWord);
    if (alarm <= 0) continue;
    if (isDue(alarm, sharedMilliseconds())) Atomics.compareExchange(words, stopWord, alarm, STOP);
    idleTicks = 0;
  }
  Atomics.store(words, watchedWord, 0);
  // A turn that began just now saw no need for another watchdog.
} while (Atomics.load(words, stopWord) > 0 && Atomics.compareExchange(words, watchedWord, 0, 1) === 0);
