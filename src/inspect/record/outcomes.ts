import { counted } from '../data/words';
import type { Draw, DrawSetup, Scope } from '../run/observed';
import type { Site } from '../run/site';
import { FEW, type Problem } from '../run/problem';

/** One draw of an object. Its problems may still change until its frame ends. */
export interface Sighting {
  readonly site: Site;
  readonly draw: number;
  readonly name: string;
  problems: Problem[];
}

const numbers = new WeakMap<object, number>();
let objectCount = 0;

function numberOf(object: object | null): number {
  if (object && !numbers.has(object)) numbers.set(object, ++objectCount);
  return object ? numbers.get(object)! : 0;
}

const isUnseen = ({ problems }: Sighting): boolean => problems.some(({ kind }) => kind === 'no-pixel');

/**
 * Follows each object from frame to frame, and lists the problems that it had every time it was drawn. Where no library
 * says what the objects are, the nth draw of a frame from one line, vertex array and program is taken to be one.
 */
export class Outcomes {
  private readonly byObject = new Map<string, Sighting>();
  /** For an object that had been sound, the draw at which it first went wrong, and whether it has stayed so. */
  private readonly lapses = new Map<string, { readonly sighting: Sighting; lasts: boolean }>();
  private readonly causes = new Set<string>();
  private frame = 0;
  private inFrame: [key: string, sighting: Sighting][] = [];
  private readonly drawsInFrame = new Map<string, number>();

  constructor(private readonly scope: Scope) {}

  private keyOf({ subject, executable, origin }: Draw<DrawSetup>): string {
    if (subject) return String(numberOf(subject.key));
    const kind = `${numberOf(this.scope.gl.vertexArrays.bound)} ${numberOf(executable)} ${origin.site.key}`;
    this.drawsInFrame.set(kind, (this.drawsInFrame.get(kind) ?? 0) + 1);
    return `${kind} ${this.drawsInFrame.get(kind)}`;
  }

  add(draw: Draw<DrawSetup>, name: string, problems: Problem[]): Sighting {
    const { journal, timeline } = this.scope;
    if (this.frame !== timeline.frame) this.endFrame();
    const sighting = { site: draw.origin.site, draw: draw.number, name, problems };
    this.inFrame.push([this.keyOf(draw), sighting]);
    for (const { cause } of problems) {
      if (!this.causes.has(cause)) journal.markNews(draw.number);
      this.causes.add(cause);
    }
    return sighting;
  }

  /** An object that is sometimes out of sight is judged by the draws in which it is seen. */
  private endFrame(): void {
    for (const [key, sighting] of this.inFrame) {
      const earlier = this.byObject.get(key);
      if (earlier) this.noteLapse(key, earlier, sighting);
      if (!earlier || (isUnseen(earlier) && !isUnseen(sighting))) this.byObject.set(key, sighting);
      else if (!isUnseen(sighting)) {
        earlier.problems = earlier.problems.filter(({ cause }) =>
          sighting.problems.some((each) => each.cause === cause),
        );
      }
    }
    this.frame = this.scope.timeline.frame;
    this.inFrame = [];
    this.drawsInFrame.clear();
  }

  private noteLapse(key: string, earlier: Sighting, sighting: Sighting): void {
    const isNew = ({ cause }: Problem): boolean => !earlier.problems.some((each) => each.cause === cause);
    const problems = sighting.problems.filter((problem) => !problem.isUsual && !problem.isNote && isNew(problem));
    const lapse = this.lapses.get(key);
    if (problems.length > 0 && !lapse?.lasts)
      this.lapses.set(key, { sighting: { ...sighting, problems }, lasts: true });
    else if (lapse && problems.length === 0) lapse.lasts = false;
  }

  end(): void {
    const { gl, journal } = this.scope;
    // A lost context drops its draws, and has said why.
    if (gl.lostReason !== null) return;
    this.endFrame();
    const lapses = [...this.lapses.values()].map(({ sighting, lasts }) => ({
      ...sighting,
      problems: sighting.problems.map((problem) => ({
        ...problem,
        isNote: !lasts,
        text: `${problem.text}. It was sound in ${lasts ? 'earlier' : 'other'} frames`,
      })),
    }));
    const sightings = [...this.byObject.values(), ...lapses];
    const groups = new Map<string, [Sighting, Problem][]>();
    for (const sighting of sightings) {
      for (const problem of sighting.problems) {
        const key = `${sighting.site.key} ${problem.kind} ${problem.cause} ${problem.isNote}`;
        if (!groups.has(key)) groups.set(key, []);
        groups.get(key)!.push([sighting, problem]);
      }
    }
    const unseen = sightings.filter(isUnseen).length;
    const isLargeScene = unseen > FEW && unseen < sightings.length;
    for (const group of groups.values()) {
      const isCrowd = group.length > FEW;
      for (const [{ site, draw, name }, problem] of isCrowd ? group.slice(0, 1) : group) {
        const others = isCrowd ? ` The like holds for ${counted(group.length - 1, 'other draw')}.` : '';
        const text = `Draw ${draw}${name && `, ${name},`} ${problem.text}.${others}`;
        const isNote = problem.isNote || (problem.isUsual && isLargeScene && (isCrowd || unseen > 4 * FEW));
        journal[isNote ? 'note' : 'find']({
          kind: problem.kind,
          site,
          draw,
          cause: `${problem.text} ${name}`,
          text,
          fix: problem.fix,
        });
      }
    }
  }
}
