/** What a thread's stop word holds: 0, STOP, or an alarm, which the watchdog turns into STOP when it is due. */

export const STOP = -1;

/** Alarms are shared milliseconds, which wrap here. */
const ALARM_RANGE = 2 ** 30;

export const alarmAt = (time: number): number => ALARM_RANGE + (Math.ceil(time) % ALARM_RANGE);

export const isDue = (alarm: number, now: number): boolean => ((Math.floor(now) - alarm) & (ALARM_RANGE / 2)) === 0;

export interface WatchdogSetup {
  readonly memory: WebAssembly.Memory;
  readonly stopWord: number;
  readonly watchedWord: number;
}
