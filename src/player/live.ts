/** Runs a script's frames in real time, for the viewer. */
import { inBackground, milliseconds, nextTurn, pause } from '../platform/waiting';
import type { Clock } from './clock';
import type { Order } from './protocol';
import { reportShaderFiles } from './shader-files';
import type { Stage } from './stage';
import type { TimerQueue } from './timers';

/** Any callback may draw, so pictures are compared. That is done less often once nothing has changed for a while. */
const LIVELY_MILLISECONDS = 1000;
const IDLE_LOOK_MILLISECONDS = 200;

export async function playLive(stage: Stage, clock: Clock, timers: TimerQueue, period: number): Promise<never> {
  let isHeld = false;
  let steps = 0;
  let livelyAt = milliseconds();
  let lookedAt = livelyAt;
  let ringing = Promise.resolve();
  let cancelAlarm = (): void => {};

  function setAlarm(): void {
    cancelAlarm();
    if (!clock.isFlowing || timers.nextDue === Infinity) return;
    cancelAlarm = inBackground(Math.max(timers.nextDue - clock.now(), 1), () => {
      ringing = timers.runUntil(clock.now()).then(setAlarm);
    });
  }

  /** A script that starts paused runs as far as its first picture. */
  function followHold(): void {
    const flows = !(isHeld && stage.hasBegun);
    if (flows === clock.isFlowing) return;
    clock.setFlowing(flows);
    setAlarm();
  }

  function present(): void {
    lookedAt = milliseconds();
    if (stage.present(false)) livelyAt = lookedAt;
  }

  reportShaderFiles();
  timers.onEarlier = setAlarm;
  followHold();
  process.on('disconnect', () => process.exit());
  process.on('message', (order: Order) => {
    if (order.kind === 'hold') isHeld = order.isHeld;
    else if (order.kind === 'step') steps++;
    else stage.take(order.panel, order.input);
    livelyAt = milliseconds();
  });

  for (let due = milliseconds(); ; due = Math.max(due + period, milliseconds())) {
    await (due - milliseconds() >= 1 ? pause(due - milliseconds()) : nextTurn());
    // A program that awaited something in mid-frame has swapped since the last look.
    if (stage.hasNewSwaps) present();
    await ringing;
    followHold();
    stage.dispatchInputs();
    const isStep = steps > 0 && !clock.isFlowing;
    steps = isStep ? steps - 1 : 0;
    if (isStep) await timers.runUntil(clock.now() + period);
    const isAnimating = (isStep || clock.isFlowing) && stage.hasWork;
    if (isAnimating) stage.beginFrame();
    await nextTurn();
    const now = milliseconds();
    if (isAnimating || now - livelyAt < LIVELY_MILLISECONDS || now - lookedAt > IDLE_LOOK_MILLISECONDS) present();
  }
}
