// What became of each page. Kept in a file, a line for each, so that a long run can be resumed.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';

export interface Outcome {
  passed: number;
  failed: number;
  /** The first few failures. */
  messages: string[];
  /** It found the extension that it tests absent, which is legal. */
  lacksExtension?: boolean;
  /** It threw, hung or ended its process. */
  aborted?: boolean;
  /** Processor time. */
  seconds: number;
}

export class Results extends Map<string, Outcome> {
  constructor(private readonly file?: string) {
    super();
    const lines = file && existsSync(file) ? readFileSync(file, 'utf8').match(/.+/g) : null;
    for (const { page, ...outcome } of (lines ?? []).map((line) => JSON.parse(line))) this.set(page, outcome);
  }

  record(page: string, outcome: Outcome): void {
    this.set(page, outcome);
    if (this.file) appendFileSync(this.file, `${JSON.stringify({ page, ...outcome })}\n`);
  }
}

export function verdict(outcome: Outcome | undefined): string {
  if (!outcome) return 'not reached';
  if (outcome.failed > 0) return 'failed';
  if (outcome.lacksExtension) return 'skipped itself: the extension is not offered';
  return outcome.passed > 0 ? 'passed' : 'skipped itself: it checked nothing';
}
