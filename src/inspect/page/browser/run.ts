/** The report, with what the page looks up in it. */
import type { DrawRecord, OperationRecord, Report } from '../../data/report';
import { capitalised } from '../../data/words';

export type Step = DrawRecord | OperationRecord;

export const isDraw = (step: Step): step is DrawRecord => 'number' in step;

export const hashOf = (step: Step): string => (isDraw(step) ? `draw-${step.number}` : `step-${step.step}`);

export const titleOf = (step: Step): string =>
  isDraw(step) ? `Draw ${step.number}: ${step.name || step.call}` : capitalised(step.kind);

export const madeNoPixel = (step: Step): boolean =>
  isDraw(step) && (step.coverage ? !step.coverage.counts.kept : !step.wasMade);

export class Run {
  readonly steps: Step[];
  private readonly byHash: Map<string, Step>;
  private readonly positions: Map<Step, number>;

  constructor(readonly report: Report) {
    this.steps = [...report.draws, ...report.operations].sort((a, b) => a.step - b.step);
    this.byHash = new Map(this.steps.map((step) => [hashOf(step), step]));
    this.positions = new Map(this.steps.map((step, position) => [step, position]));
  }

  stepAt(hash: string): Step | undefined {
    return this.byHash.get(hash);
  }

  draw(number: number | null): DrawRecord | undefined {
    return this.byHash.get(`draw-${number}`) as DrawRecord | undefined;
  }

  positionOf(step: Step): number {
    return this.positions.get(step)!;
  }
}
