import type { DrawRecord, Failure, Finding, FindingKind, LoggedEvent, OperationRecord, Report } from '../data/report';
import type { Encoding, Patch, ProgramRecord } from '../data/report';
import type { Site } from './site';
import { excerptsOf, type SourceReader } from './sources';
import { counted } from '../data/words';

/** These bound the inspector's memory, and keep the page of any run small enough to open at once. */
const MOST_STEPS = 5000;
const MOST_STEP_BYTES = 24 * 2 ** 20;
const MOST_PICTURE_BYTES = 24 * 2 ** 20;
/** Draws past those limits, or outside the chosen range, that are recorded because they show something new. */
const MOST_LATE_DRAWS = 100;
const MOST_FINDINGS = 200;
const MOST_FAILURES = 50;
const MOST_EVENTS = 500;
const MOST_BUFFERS = 200;
const MOST_MEMORY_SAMPLES = 512;

/** Both ends count from 1, and belong to it. */
export type Range = readonly [first: number, last: number];

/** Which steps to record. One that is left out allows all. */
export interface Choice {
  readonly frames?: Range;
  readonly draws?: Range;
}

export interface Observation {
  readonly kind: FindingKind;
  readonly site: Site;
  readonly draw?: number | null;
  /** Findings from one line stay apart if this differs. */
  readonly cause?: string;
  readonly text: string;
  readonly fix: string;
  readonly count?: number;
}

const holds = (range: Range | undefined, number: number): boolean =>
  !range || (number >= range[0] && number <= range[1]);

/** Entries with one key are one entry with a count. */
class Tally<Entry extends { count: number }> {
  private readonly byKey = new Map<string, Entry>();
  dropped = 0;

  constructor(private readonly room: number) {}

  get entries(): Entry[] {
    return [...this.byKey.values()];
  }

  /** Says whether the entry is new. */
  add(key: string, entry: Entry): boolean {
    const known = this.byKey.get(key);
    if (known) known.count += entry.count;
    else if (this.byKey.size >= this.room) this.dropped++;
    else return Boolean(this.byKey.set(key, entry));
    return false;
  }
}

function tallyFinding(
  tally: Tally<Finding>,
  { kind, site, draw = null, cause, text, fix, count = 1 }: Observation,
): boolean {
  return tally.add(`${kind} ${site.key} ${cause}`, { kind, text, fix, place: site.place, draw, count });
}

/** Gathers what all the contexts of a run did. */
export class Journal {
  contexts = 0;
  calls = 0;
  drawCount = 0;
  frameCount = 0;
  bufferBytes = 0;
  readonly buffers: Report['buffers'] = [];
  readonly leftOut = new Set<string>();
  private readonly draws: DrawRecord[] = [];
  private readonly operations: OperationRecord[] = [];
  private readonly programs = new Map<ProgramRecord, number>();
  private readonly patches: Patch[] = [];
  private readonly pictures = new Map<string, number>();
  private readonly failures = new Tally<Failure>(MOST_FAILURES);
  private exception: Failure | null = null;
  private readonly findings = new Tally<Finding>(MOST_FINDINGS);
  private readonly notes = new Tally<Finding>(MOST_FINDINGS);
  private readonly events = new Tally<LoggedEvent>(MOST_EVENTS);
  private memory: Report['memory'] = [{ call: 0, bytes: 0 }];
  private stepBytes = 0;
  private pictureBytes = 0;
  private readonly lateDraws = new Set<DrawRecord>();
  private drawWithNews = 0;

  constructor(private readonly choice: Choice) {}

  get nextStep(): number {
    return this.draws.length + this.operations.length + 1;
  }

  private get isFull(): boolean {
    return this.nextStep - this.lateDraws.size > MOST_STEPS || this.stepBytes > MOST_STEP_BYTES;
  }

  get hasRoomForPictures(): boolean {
    return this.pictureBytes < MOST_PICTURE_BYTES;
  }

  /** Whether to record a step of this frame. A clear counts with the draw that follows it. */
  wants(frame: number, draw: number): boolean {
    return !this.isFull && holds(this.choice.frames, frame) && holds(this.choice.draws, draw);
  }

  /** Whether to record a draw that is not wanted for its own sake. */
  wantsLate(draw: number): boolean {
    return this.drawWithNews === draw && this.lateDraws.size < MOST_LATE_DRAWS;
  }

  /** The draw shows something for the first time. */
  markNews(draw: number | null | undefined): void {
    if (draw) this.drawWithNews = draw;
  }

  addDraw(draw: DrawRecord, isLate: boolean): void {
    this.draws.push(draw);
    if (isLate) this.lateDraws.add(draw);
    this.weigh(draw);
  }

  addOperation(operation: OperationRecord): void {
    this.operations.push(operation);
    this.weigh(operation);
  }

  addProgram(program: ProgramRecord): number {
    if (!this.programs.has(program)) {
      this.programs.set(program, this.programs.size);
      this.weigh(program);
    }
    return this.programs.get(program)!;
  }

  private weigh(record: object): void {
    this.stepBytes += JSON.stringify(record).length;
  }

  addPatch(
    { x, y, width, height }: Omit<Patch, 'over' | 'encoding' | 'picture'>,
    encoding: Encoding,
    over: number,
    png: string,
  ): number {
    if (!this.pictures.has(png)) {
      this.pictures.set(png, this.pictures.size);
      this.pictureBytes += png.length;
      if (!this.hasRoomForPictures) {
        this.leftOut.add(
          `There was no room for pictures after draw ${this.drawCount}. --frames or --draws chooses others.`,
        );
      }
    }
    return this.patches.push({ x, y, width, height, over, encoding, picture: this.pictures.get(png)! }) - 1;
  }

  find(observation: Observation): void {
    if (tallyFinding(this.findings, observation)) this.markNews(observation.draw);
  }

  note(observation: Observation): void {
    tallyFinding(this.notes, observation);
  }

  /** Rejections that differ only in their numbers are one. */
  fail(failure: Pick<Failure, 'kind' | 'text' | 'place'> & Partial<Failure>): void {
    const { kind, text, place, draw } = failure;
    const key = `${place?.file}:${place?.line} ${kind === 'rejected' ? text.replaceAll(/\d+/g, '') : text}`;
    if (this.failures.add(key, { draw: null, shader: null, endedRun: false, count: 1, ...failure }))
      this.markNews(draw);
  }

  /** The exception may be a rejection that is known already. */
  endWith(text: string, place: Failure['place']): void {
    const rejection = this.failures.entries.find((known) => known.kind === 'rejected' && text.endsWith(known.text));
    const draw = this.draws.at(-1)?.number ?? null;
    if (rejection) rejection.endedRun = true;
    else this.exception ??= { kind: 'exception', text, place, draw, shader: null, endedRun: true, count: 1 };
  }

  /** Events from one line that differ only in their numbers are one, unless they are about different `subject`s. */
  log(kind: LoggedEvent['kind'], site: Site, text: string, subject = ''): void {
    const event = { kind, text, place: site.place, afterDraw: this.drawCount, count: 1 };
    this.events.add(`${site.key} ${text.replaceAll(/\d+/g, '')} ${subject}`, event);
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

  private whyDrawsAreLeftOut(): string {
    const { frames, draws } = this.choice;
    const last = this.draws.findLast((draw) => !this.lateDraws.has(draw));
    if (this.isFull && last) {
      const next = `--frames ${last.frame + 1} or --draws ${last.number + 1}-${last.number + 1000}`;
      const option = last.frame < this.frameCount ? next : next.split(' or ')[1];
      return `: the page is full at draw ${last.number}, in frame ${last.frame}. Choose others with an option such as ${option}`;
    }
    return `, as ${frames ? '--frames' : draws ? '--draws' : 'the run'} chose. The run has ${counted(this.frameCount, 'frame')}`;
  }

  private finalStep(steps: (DrawRecord | OperationRecord)[]): number | null {
    const pictured = steps
      .filter(
        (step) => !this.lateDraws.has(step as DrawRecord) && step.target?.attachments.some(({ patch }) => patch >= 0),
      )
      .sort((a, b) => a.step - b.step);
    const onScreen = pictured.filter(({ target }) => target!.isScreen && target!.attachments[0].slot === 'colour');
    const hasScreenDraw = onScreen.some((step) => 'number' in step || step.kind === 'blit');
    const candidates = hasScreenDraw ? onScreen : pictured;
    const last = candidates.at(-1);
    // The frame in which the room ran out is not whole.
    const isCut = this.isFull || !this.hasRoomForPictures;
    return ((isCut && candidates.findLast(({ frame }) => frame < last!.frame)) || last)?.step ?? null;
  }

  report(script: string, read: SourceReader): Report {
    // A step is recorded before it is certain which frame it belongs to.
    const isChosen = (step: DrawRecord | OperationRecord): boolean =>
      holds(this.choice.frames, step.frame) || this.lateDraws.has(step as DrawRecord);
    const draws = this.draws.filter(isChosen);
    const unshown = [
      [this.drawCount - draws.length, 'draw', this.whyDrawsAreLeftOut()],
      [this.failures.dropped, 'failure', ''],
      [this.findings.dropped + this.notes.dropped, 'finding', ''],
      [this.events.dropped, 'event', ''],
      [this.buffers.length - MOST_BUFFERS, 'buffer', `: the largest ${MOST_BUFFERS} are listed`],
    ] as const;
    const placed = {
      failures: [...this.failures.entries, ...(this.exception ? [this.exception] : [])],
      findings: this.findings.entries,
      notes: this.notes.entries,
      events: this.events.entries,
      draws,
      operations: this.operations.filter(isChosen),
    };
    const places = Object.values(placed).flatMap((list) => list.flatMap(({ place }) => place ?? []));
    return {
      script,
      contexts: this.contexts,
      drawCount: this.drawCount,
      frameCount: this.frameCount,
      ...placed,
      finalStep: this.finalStep([...draws, ...placed.operations]),
      programs: [...this.programs.keys()],
      patches: this.patches,
      pictures: [...this.pictures.keys()],
      memory: [...this.memory, { call: this.calls, bytes: this.bufferBytes }],
      buffers: this.buffers.toSorted((a, b) => b.size - a.size).slice(0, MOST_BUFFERS),
      sources: excerptsOf([...places, ...draws.flatMap(({ callers }) => callers)], read),
      leftOut: [
        ...unshown.flatMap(([count, noun, why]) => (count > 0 ? [`${counted(count, noun)} left out${why}.`] : [])),
        ...this.leftOut,
      ],
    };
  }
}
