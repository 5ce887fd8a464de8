/** `anygl record`: takes a script's frames as they come, and writes them to a movie. */
import { renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { launch } from '../player/launch';
import type { Job } from '../player/protocol';
import { openAPNG } from './apng';
import { openFFmpeg } from './ffmpeg';
import { Framing } from './framing';
import type { MovieWriter } from './writer';

export interface Recording extends Job {
  readonly frames: number;
  readonly out: string;
  readonly canvas: number | null;
  /** The real seconds that one frame may take. */
  readonly timeout: number;
}

const CLEAR_LINE = '\r\x1b[K';
/** A log gets a line now and then, where a terminal has one that changes. */
const LOG_EVERY_MILLISECONDS = 5000;
const INTERRUPTED = 'the recording was interrupted';

export const isPNG = (file: string): boolean => /\.a?png$/i.test(file);

const say = (text: string): void => console.error(`${process.stderr.isTTY ? CLEAR_LINE : ''}anygl: ${text}`);
const framesIn = (count: number): string => `${count} frame${count === 1 ? '' : 's'}`;

function progressOf(frames: number): (done: number) => void {
  let [firstAt, loggedAt] = [0, performance.now()];
  return (done) => {
    const now = performance.now();
    // The first frame bears the script's start, which says nothing of the rest.
    if (done === 1) firstAt = now;
    const secondsLeft = Math.ceil((((now - firstAt) / (done - 1)) * (frames - done)) / 1000);
    const text = `frame ${done} of ${frames}${done > 1 ? `, ${secondsLeft} s left` : ''}`;
    if (process.stderr.isTTY) process.stderr.write(`${CLEAR_LINE}anygl: ${text}\r`);
    else if (now - loggedAt > LOG_EVERY_MILLISECONDS) {
      loggedAt = now;
      say(text);
    }
  };
}

/** Writes frames to `file` until they end. Gives their number, and why they ended if it was too soon. */
async function capture(recording: Recording, file: string): Promise<{ count: number; fault: string | null }> {
  const { child, reports, failure } = launch(recording);
  const framing = new Framing(recording.canvas, say);
  const showProgress = progressOf(recording.frames);
  let writer: MovieWriter | undefined;
  let count = 0;
  let fault: string | null = null;
  let pulse = { at: -Infinity, holders: [] as string[] };

  function stop(reason: string): void {
    fault ??= reason;
    child.kill('SIGKILL');
  }
  function giveUp(): void {
    const isWaiting = performance.now() - pulse.at < 1000 && pulse.holders.length > 0;
    const cause = isWaiting
      ? `the script is still waiting for ${pulse.holders.join(', ')}`
      : 'the script is still busy';
    stop(`frame ${count + 1} has not come in ${recording.timeout} s: ${cause}; --timeout allows longer`);
  }
  const watchdog = setTimeout(giveUp, 1000 * recording.timeout);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop(INTERRUPTED));

  try {
    for await (const [report, pictures] of reports) {
      if (report.kind === 'pulse') pulse = { at: performance.now(), holders: report.holders };
      if (report.kind !== 'frame' || count === recording.frames) continue;
      const frame = framing.frameOf(report.panels, pictures);
      writer ??= (isPNG(file) ? openAPNG : openFFmpeg)(file, framing.size!, recording.fps);
      await writer.add(frame);
      watchdog.refresh();
      showProgress(++count);
    }
    const ending = await failure;
    if (ending) fault ??= child.signalCode === 'SIGINT' ? INTERRUPTED : `the script ${ending}`;
    await writer?.end();
    return { count, fault };
  } finally {
    clearTimeout(watchdog);
  }
}

/** Gives the exit code. A file that is there already is replaced only by a whole recording. */
export async function record(recording: Recording): Promise<number> {
  const { out, frames } = recording;
  const { dir, name, ext } = path.parse(out);
  const partial = path.join(dir, `${name}.partial${ext}`);
  try {
    const { count, fault } = await capture(recording, partial);
    if (fault) {
      say(count > 0 ? `${fault}. ${partial} holds ${framesIn(count)}` : fault);
      return fault === INTERRUPTED ? 130 : 1;
    }
    if (count === 0) throw new Error('the script drew nothing on a canvas or an OpenGL context of its main thread');
    renameSync(partial, out);
    const ended = count < frames ? '; the script ended there' : '';
    say(`wrote ${out} (${framesIn(count)}, ${Math.ceil(statSync(out).size / 1000)} kB${ended})`);
    return 0;
  } catch (error) {
    rmSync(partial, { force: true });
    say((error as Error).message);
    return 1;
  }
}
