/** Starts a script in a process of its own, which can be ended whatever the script is doing. */
import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { openSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { type Job, readReports, RECEIPTS, REPORTS } from './protocol';

export interface Run {
  readonly child: ChildProcess;
  readonly reports: ReturnType<typeof readReports>;
  /** Null for a good end, or else what ended it. */
  readonly failure: Promise<string | null>;
}

/** It has no name, so it is gone however the processes end. */
function openScratchFile(): number {
  const name = path.join(tmpdir(), `anygl-${randomUUID()}`);
  const descriptor = openSync(name, 'wx+', 0o600);
  unlinkSync(name);
  return descriptor;
}

/** For a live view, the child has a channel for orders, and its `stderr` is left to the caller. */
export function launch(job: Job): Run {
  const isLive = job.frames === null;
  const file = openScratchFile();
  const child = spawn(process.execPath, [...process.execArgv, job.player, JSON.stringify(job)], {
    stdio: ['inherit', 'inherit', isLive ? 'pipe' : 'inherit', 'pipe', 'pipe', file, isLive ? 'ipc' : 'ignore'],
    // Node then tells the channel of each module that it loads, as it does for `node --watch`.
    env: isLive ? { ...process.env, WATCH_REPORT_DEPENDENCIES: '1' } : process.env,
  });
  const kill = (): void => void child.kill('SIGKILL');
  process.once('exit', kill);
  const failure = once(child, 'exit').then(([code, signal]) => {
    process.off('exit', kill);
    return code === 0 ? null : signal ? `was ended by ${signal}` : `exited with code ${code}`;
  });
  const reports = readReports(child.stdio[REPORTS] as Readable, child.stdio[RECEIPTS] as Writable, file);
  return { child, reports, failure };
}
