/** What passes between a command and the process in which it runs a script. */
import { closeSync, readSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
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
  /** Whether its picture comes with the report. If not, it is the same as in the last frame. */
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

/**
 * A report is a line in a pipe, and its pictures are in a file. A pipe holds too little of a picture: the script would
 * wait for the command dozens of times in each frame. A byte in another pipe says that the file may be written again.
 */
export const [REPORTS, RECEIPTS] = [3, 4];
const PICTURES = 5;

let isReceiptDue = false;

/** It is synchronous, so reports never pile up, and one can be sent as the process exits. */
export function sendReport(report: Report, pictures: Uint8Array[] = []): void {
  if (report.kind === 'frame') {
    if (isReceiptDue) readSync(RECEIPTS, Buffer.alloc(1));
    isReceiptDue = true;
  }
  let position = 0;
  for (const bytes of pictures) {
    for (let at = 0; at < bytes.length;) at += writeSync(PICTURES, bytes, at, bytes.length - at, position + at);
    position += bytes.length;
  }
  try {
    writeSync(REPORTS, `${JSON.stringify(report)}\n`);
  } catch {
    // The command has gone.
    process.kill(process.pid, 'SIGKILL');
  }
}

/** Gives each report with its new pictures, by panel. It closes `file` at the end. */
export async function* readReports(
  reports: Readable,
  receipts: Writable,
  file: number,
): AsyncGenerator<[Report, Map<number, Buffer>]> {
  // The script may have ended before its last receipt.
  receipts.on('error', () => {});
  for await (const line of createInterface(reports)) {
    const report = JSON.parse(line) as Report;
    const pictures = new Map<number, Buffer>();
    if (report.kind === 'frame') {
      let position = 0;
      for (const { id, width, height } of report.panels.filter(({ isNew }) => isNew)) {
        const bytes = Buffer.allocUnsafeSlow(4 * width * height);
        position += readSync(file, bytes, 0, bytes.length, position);
        pictures.set(id, bytes);
      }
      receipts.write('.');
    }
    yield [report, pictures];
  }
  closeSync(file);
}
