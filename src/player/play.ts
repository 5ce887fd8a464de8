/** The side of `anygl view` and `anygl record` that is in the script's process. */
import type { DisplayHolder } from '../platform/display';
import { inBackground } from '../platform/waiting';
import { Clock, installClock } from './clock';
import { playLive } from './live';
import { type Job, sendReport } from './protocol';
import { abandon, playRecorded } from './recorded';
import { Stage } from './stage';
import { installTimers, TimerQueue } from './timers';

const PULSE_MILLISECONDS = 500;
/** The date on which every recording starts. */
const RECORDED_EPOCH = Date.UTC(2025, 0, 1);

const warn = (text: string): void => console.error(`anygl: ${text}`);

function pulse(): void {
  sendReport({ kind: 'pulse', holders: [...new Set(process.getActiveResourcesInfo())] });
  inBackground(PULSE_MILLISECONDS, pulse);
}

/** Gives the process its display and its clock. The script must be started next, before anything is awaited. */
export function play({ fps, frames, viewport }: Job): void {
  const clock = new Clock();
  const timers = new TimerQueue(clock);
  const stage = new Stage(clock, viewport, ({ message }) => (frames === null ? warn : abandon)(message));
  installClock(clock, frames === null ? Date.now() : RECORDED_EPOCH);
  installTimers(timers);
  Object.defineProperty(globalThis, '__anyglDisplay' satisfies keyof DisplayHolder, { value: stage });

  process.on('uncaughtExceptionMonitor', (error) =>
    sendReport({ kind: 'exception', text: String(error).split('\n')[0] }),
  );
  // A script may draw and exit at once. Half a frame helps whoever is looking for a fault, but would spoil a recording.
  process.once('exit', (code) => {
    if (frames === null || code === 0) stage.present(false);
  });
  pulse();

  if (frames === null) void playLive(stage, clock, timers, 1000 / fps);
  else void playRecorded(stage, timers, 1000 / fps, frames).then(() => process.exit());
}
