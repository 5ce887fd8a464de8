import type { Stage } from '../../glsl/ir/ir';
import { Names, type Labelled } from '../names';
import type { ProgramObject } from './objects';

export { ProgramObject, ShaderObject } from './objects';

/** Holds a reference to a program, which keeps it alive after `deleteProgram`. */
export function replaceProgram(previous: ProgramObject | null, next: ProgramObject | null): ProgramObject | null {
  next?.retain();
  previous?.release();
  return next;
}

export class PipelineObject implements Labelled {
  label = '';
  infoLog = '';
  validateStatus = false;
  readonly stages: Record<Stage, ProgramObject | null> = { vertex: null, fragment: null, compute: null };
  /** What `uniform…` calls set. */
  active: ProgramObject | null = null;

  constructor(readonly name: number) {}

  release(): void {
    for (const program of [...Object.values(this.stages), this.active]) program?.release();
  }
}

export class ProgramBindings {
  current: ProgramObject | null = null;
  /** Used while there is no current program. */
  pipeline: PipelineObject | null = null;
  readonly pipelines = new Names<PipelineObject>();
  /** What the last validation found wrong with a block's buffer, until it has been reported. */
  shortBlock: string | null = null;

  /** The program that supplies a stage, if any does. */
  programOf(stage: Stage): ProgramObject | null {
    const program = this.current ?? this.pipeline?.stages[stage];
    return program?.linkage?.linked.stages[stage] ? program : null;
  }

  release(): void {
    this.current = replaceProgram(this.current, null);
    for (const pipeline of this.pipelines.values()) pipeline.release();
  }
}
