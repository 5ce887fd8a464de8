import type { DrawRecord, Finding, FindingKind, LoggedEvent, ProgramRecord, Report } from './report';
import type { Site } from './site';

/** These keep the page of any run small enough to open at once. */
const FIRST_DRAWS = 200;
const MOST_DRAWS = 300;
const MOST_FINDINGS = 200;
const MOST_EVENTS = 500;
const MOST_BUFFERS = 200;
const MOST_MEMORY_SAMPLES = 512;

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;

/** Entries that differ only in their numbers, from one line, are one entry with a count. */
class Tally<Entry extends { count: number }> {
  readonly entries = new Map<string, Entry>();
  dropped = 0;

  constructor(private readonly room: number) {}

  /** Says whether the entry is new. */
  add(key: string, entry: Entry): boolean {
    const known = this.entries.get(key);
    if (known) known.count += entry.count;
    else if (this.entries.size >= this.room) this.dropped++;
    else return Boolean(this.entries.set(key, entry));
    return false;
  }
}

/** Gathers what all the contexts of a run did. */
export class Journal {
  contexts = 0;
  calls = 0;
  drawCount = 0;
  bufferBytes = 0;
  readonly draws: DrawRecord[] = [];
  readonly programs: ProgramRecord[] = [];
  readonly buffers: Report['buffers'] = [];
  readonly leftOut = new Set<string>();
  private readonly pictures = new Map<string, number>();
  private readonly findings = new Tally<Finding>(MOST_FINDINGS);
  private readonly events = new Tally<LoggedEvent>(MOST_EVENTS);
  private memory: Report['memory'] = [{ call: 0, bytes: 0 }];
  private drawOfLastFinding = 0;

  /** The first draws are shown, and later ones that are the first to show a finding. */
  get showsThisDraw(): boolean {
    return this.drawCount <= FIRST_DRAWS || (this.drawOfLastFinding === this.drawCount && this.hasRoomForDraw);
  }

  get hasRoomForDraw(): boolean {
    return this.draws.length < MOST_DRAWS;
  }

  find(kind: FindingKind, site: Site, draw: number | null, text: string, fix: string): void {
    const isNew = this.findings.add(`${kind} ${site.key}`, { kind, text, fix, place: site.place, draw, count: 1 });
    if (isNew && draw !== null) this.drawOfLastFinding = draw;
  }

  log(kind: LoggedEvent['kind'], site: Site, text: string): void {
    const event = { kind, text, place: site.place, afterDraw: this.drawCount, count: 1 };
    this.events.add(`${site.key} ${text.replaceAll(/\d+/g, '')}`, event);
  }

  addPicture(png: string): number {
    if (!this.pictures.has(png)) this.pictures.set(png, this.pictures.size);
    return this.pictures.get(png)!;
  }

  changeMemory(bytes: number): void {
    if (bytes === 0) return;
    this.bufferBytes += bytes;
    if (this.memory.length >= MOST_MEMORY_SAMPLES) {
      // Of each two samples the higher stays, so that no peak is lost.
      this.memory = this.memory.flatMap((sample, i, all) => {
        if (i % 2 === 0) return [];
        return all[i - 1].bytes > sample.bytes ? all[i - 1] : sample;
      });
    }
    this.memory.push({ call: this.calls, bytes: this.bufferBytes });
  }

  report(script: string): Report {
    const unshown = [
      [
        this.drawCount - this.draws.length,
        'draw',
        `: the first ${FIRST_DRAWS} are shown, and later ones with a new finding`,
      ],
      [this.findings.dropped, 'finding', ''],
      [this.events.dropped, 'event', ''],
      [this.buffers.length - MOST_BUFFERS, 'buffer', `: the largest ${MOST_BUFFERS} are listed`],
    ] as const;
    return {
      script,
      contexts: this.contexts,
      drawCount: this.drawCount,
      findings: [...this.findings.entries.values()],
      events: [...this.events.entries.values()],
      draws: this.draws,
      programs: this.programs,
      pictures: [...this.pictures.keys()],
      memory: [...this.memory, { call: this.calls, bytes: this.bufferBytes }],
      buffers: this.buffers.toSorted((a, b) => b.size - a.size).slice(0, MOST_BUFFERS),
      leftOut: [
        ...unshown.flatMap(([count, noun, why]) => (count > 0 ? [`${counted(count, noun)} left out${why}.`] : [])),
        ...this.leftOut,
      ],
    };
  }
}
