/** A kernel has no clock. So while the calling thread runs a job under a timeout, this one counts its stop word down. */
import { workerEnd } from '../../../platform/workers';

import { STOP, TICK_MILLISECONDS, type WatchdogSetup } from './protocol';

const IDLE_TICKS = 500;

const { memory, stopWord, watchedWord } = workerEnd<WatchdogSetup, never>().data;
const words = new Int32Array(memory.buffer);

do {
  for (let idleTicks = 0; idleTicks < IDLE_TICKS; idleTicks++) {
    Atomics.wait(words, watchedWord, 1, TICK_MILLISECONDS);
    const left = Atomics.load(words, stopWord);
    if (left <= 0) continue;
    Atomics.compareExchange(words, stopWord, left, left > TICK_MILLISECONDS ? left - TICK_MILLISECONDS : STOP);
    idleTicks = 0;
  }
  Atomics.store(words, watchedWord, 0);
  // A turn that began just now saw no need for another watchdog.
} while (Atomics.load(words, stopWord) > 0 && Atomics.compareExchange(words, watchedWord, 0, 1) === 0);
