/** Runs a script's frames on a virtual clock, so that they are the same every time. */
import { Server } from 'node:net';
import { nextTurn } from '../platform/waiting';
import type { Stage } from './stage';
import type { TimerQueue } from './timers';

/** How long a script may go without a first picture, on its own clock. */
const LONGEST_PRELUDE_SECONDS = 10;

export function abandon(reason: string): never {
  console.error(`anygl: ${reason}`);
  process.exit(1);
}

/** A Weyl sequence through MurmurHash3's mixer. */
function seedRandom(): void {
  let state = 0;
  Math.random = () => {
    let bits = (state = (state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** A server that the script starts for its own files is not something to wait for. */
function ignoreServers(): void {
  const { listen } = Server.prototype;
  Server.prototype.listen = function (this: Server, ...operands: unknown[]) {
    return Reflect.apply(listen, this.unref(), operands) as Server;
  };
}

/** The script's timers and frames hold nothing open, so the event loop runs dry just when all real work has ended. */
async function runDry(): Promise<void> {
  await new Promise((resolve) => process.once('beforeExit', resolve));
  await nextTurn();
}

export async function playRecorded(stage: Stage, timers: TimerQueue, period: number, frames: number): Promise<void> {
  seedRandom();
  ignoreServers();
  const settle = async (): Promise<void> => {
    await runDry();
    stage.finishDrawing();
  };
  await settle();
  // In a browser some time has passed by the first animation frame, and libraries skip one at 0. A swap is a frame already.
  const start = stage.hasNewSwaps ? 0 : 1;
  for (let tick = 0, recorded = 0; recorded < frames; tick++) {
    await timers.runUntil(start + tick * period, settle);
    stage.beginFrame();
    await settle();
    const hasEnded = !stage.hasWork && !timers.hasWork;
    if (stage.present(!hasEnded)) recorded++;
    if (hasEnded) return;
    if (!stage.hasBegun && tick * period > 1000 * LONGEST_PRELUDE_SECONDS) {
      abandon(`nothing has been drawn after ${LONGEST_PRELUDE_SECONDS} seconds on the script's clock`);
    }
  }
}
