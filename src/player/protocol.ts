/** What passes between a command and the process in which it runs a script. */
import { writeSync } from 'node:fs';
import type { Readable } from 'node:stream';
import type { Input } from '../platform/display';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Job {
  /** The program that the script's process starts with. */
  readonly player: string;
  readonly script: string;
  readonly rest: string[];
  readonly fps: number;
  /** The room for the picture, if it is known. */
  readonly viewport: Size | null;
  /** How many frames to draw on a virtual clock; null is for a live view. */
  readonly frames: number | null;
}

/** A canvas or an OpenGL context that is on show. */
export interface Panel extends Size {
  readonly id: number;
  /** The size in CSS pixels, in which input is measured. */
  readonly box: Size;
  /** Whether its picture follows the report. If not, it is the same as in the last frame. */
  readonly isNew: boolean;
}

export interface FrameReport {
  readonly kind: 'frame';
  readonly panels: Panel[];
  /** The script's clock, and how long the frame took to draw, in milliseconds. */
  readonly time: number;
  readonly cost: number;
}

export type Report =
  | FrameReport
  /** The event loop is turning. `holders` are the kinds of thing that keep it alive. */
  | { readonly kind: 'pulse'; readonly holders: string[] }
  /** In a line, an exception that nothing caught. */
  | { readonly kind: 'exception'; readonly text: string };

export type Order =
  /** `panel` is the one that it happened to; a resize is for all. */
  | { readonly kind: 'input'; readonly panel: number; readonly input: Input }
  | { readonly kind: 'hold'; readonly isHeld: boolean }
  | { readonly kind: 'step' };

/** Reports have a pipe of their own: Node's channel would copy each picture several times. */
export const REPORTS_DESCRIPTOR = 3;
const LENGTH_BYTES = 4;

/** It blocks until the command has taken it all, so reports never pile up, and one can be sent as the process exits. */
export function sendReport(report: Report, pictures: Uint8Array[] = []): void {
  const text = Buffer.from(JSON.stringify(report));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32LE(text.length);
  try {
    for (const bytes of [Buffer.concat([length, text]), ...pictures]) {
      for (let at = 0; at < bytes.length;) at += writeSync(REPORTS_DESCRIPTOR, bytes, at);
    }
  } catch {
    // The command has gone.
    process.kill(process.pid, 'SIGKILL');
  }
}

/** Gives a function that takes so many bytes, or null at the end. Iterating the stream would stop it at every chunk. */
function takerFrom(pipe: Readable): (length: number) => Promise<Buffer | null> {
  const chunks: Buffer[] = [];
  let wake = (): void => {};
  pipe.on('data', (chunk: Buffer) => (chunks.push(chunk), wake()));
  // A script that is killed may reset the pipe, which then closes.
  pipe.on('error', () => {}).on('close', () => wake());
  return async (length) => {
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let at = 0; at < length;) {
      if (chunks.length === 0) {
        if (pipe.closed) return null;
        pipe.resume();
        await new Promise<void>((resolve) => (wake = resolve));
        continue;
      }
      const copied = chunks[0].copy(bytes, at);
      at += copied;
      if (copied === chunks[0].length) chunks.shift();
      else chunks[0] = chunks[0].subarray(copied);
    }
    pipe.pause();
    return bytes;
  };
}

/** Gives each report with its new pictures, by panel. One that was cut short is dropped. */
export async function* readReports(pipe: Readable): AsyncGenerator<[Report, Map<number, Buffer>]> {
  const take = takerFrom(pipe);
  for (;;) {
    const length = await take(LENGTH_BYTES);
    const text = length && (await take(length.readUInt32LE()));
    if (!text) return;
    const report = JSON.parse(text.toString()) as Report;
    const pictures = new Map<number, Buffer>();
    for (const { id, width, height, isNew } of report.kind === 'frame' ? report.panels : []) {
      const picture = isNew ? await take(4 * width * height) : undefined;
      if (picture === null) return;
      if (picture) pictures.set(id, picture);
    }
    yield [report, pictures];
  }
}
