import type { Results } from './run';
import { folderOf } from './suite';

class Tally {
  passed = 0;
  failed = 0;
  skipped = 0;
  readonly reasons = new Map<string, number>();

  add({ status, detail }: Results[string]): void {
    this[status]++;
    if (status === 'skipped') this.reasons.set(detail, (this.reasons.get(detail) ?? 0) + 1);
  }

  row(name: string, reasons: string[]): string {
    const run = this.passed + this.failed;
    // Rounded down, so that no failure hides behind 100%.
    const rate = run === 0 ? '' : `${(Math.floor((1000 * this.passed) / run) / 10).toFixed(1)}%`;
    const why = reasons.flatMap((reason, i) =>
      this.reasons.has(reason) ? `${letter(i)} ${this.reasons.get(reason)}` : [],
    );
    return `| ${name} | ${this.passed} | ${this.failed} | ${rate} | ${this.skipped} | ${why.join(', ')} |`;
  }
}

const letter = (index: number) => String.fromCharCode(65 + index);

/** A Markdown table by folder. Those in which fewer than `least` tests ran share one row. */
export function report(results: Results, least: number): string {
  const entries = Object.entries(results);
  const counts = new Map<string, number>();
  for (const [test, { status }] of entries) {
    if (status !== 'skipped') counts.set(folderOf(test), (counts.get(folderOf(test)) ?? 0) + 1);
  }
  const listed = [...counts.keys()].filter((folder) => counts.get(folder)! >= least).sort();
  const folders = new Map(listed.map((folder) => [folder, new Tally()]));
  const [total, others] = [new Tally(), new Tally()];
  for (const [test, outcome] of entries) {
    (folders.get(folderOf(test)) ?? others).add(outcome);
    total.add(outcome);
  }
  const reasons = [...total.reasons.keys()].sort();
  return [
    '| Folder | Passed | Failed | Rate | Skipped | By reason |',
    '|---|--:|--:|--:|--:|---|',
    ...[...folders].map(([folder, tally]) => tally.row(folder, reasons)),
    others.row('other folders', reasons),
    total.row('**all**', reasons),
    '',
    ...reasons.map((reason, i) => `- ${letter(i)}: ${reason}`),
  ].join('\n');
}
