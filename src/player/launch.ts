/** Starts a script in a process of its own, which can be ended whatever the script is doing. */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { type Job, readReports, REPORTS_DESCRIPTOR } from './protocol';

export interface Run {
  readonly child: ChildProcess;
  readonly reports: ReturnType<typeof readReports>;
  /** Null for a good end, or else what ended it. */
  readonly failure: Promise<string | null>;
}

/** For a live view, the child has a channel for orders, and its `stderr` is left to the caller. */
export function launch(job: Job): Run {
  const isLive = job.frames === null;
  const child = spawn(process.execPath, [...process.execArgv, job.player, JSON.stringify(job)], {
    stdio: isLive ? ['inherit', 'inherit', 'pipe', 'pipe', 'ipc'] : ['inherit', 'inherit', 'inherit', 'pipe'],
    // Node then tells the channel of each module that it loads, as it does for `node --watch`.
    env: isLive ? { ...process.env, WATCH_REPORT_DEPENDENCIES: '1' } : process.env,
  });
  const kill = (): void => void child.kill('SIGKILL');
  process.once('exit', kill);
  const failure = once(child, 'exit').then(([code, signal]) => {
    process.off('exit', kill);
    return code === 0 ? null : signal ? `was ended by ${signal}` : `exited with code ${code}`;
  });
  return { child, reports: readReports(child.stdio[REPORTS_DESCRIPTOR] as Readable), failure };
}
