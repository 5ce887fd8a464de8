import type { DeviceFeedback } from '../../device/resources';
import { LIMITS } from '../../limits';
import { createBindings } from '../buffers/indexed-binding';
import { type Labelled, Names } from '../names';
import type { ProgramObject } from '../programs/objects';

/** From `beginTransformFeedback` to its end. */
export interface Capture {
  /** Retained, so that it outlives the capture. */
  readonly program: ProgramObject;
  /** POINTS, LINES or TRIANGLES. */
  readonly primitive: number;
  /** Vertices that still fit. Only OpenGL ES, which rejects a draw that would overflow, keeps count. */
  room: number;
}

export class FeedbackObject implements Labelled {
  label = '';
  readonly bindings = createBindings(LIMITS.feedbackBuffers);
  capture: Capture | null = null;
  paused = false;
  /** Made by the first capture. */
  recorder: DeviceFeedback | null = null;
  hasEnded = false;

  constructor(readonly name: number) {}

  get active(): boolean {
    return this.capture !== null;
  }

  get program(): ProgramObject | null {
    return this.capture?.program ?? null;
  }

  end(): void {
    this.recorder!.end();
    this.capture!.program.release();
    this.capture = null;
    this.paused = false;
    this.hasEnded = true;
  }

  destroy(): void {
    if (this.active) this.end();
    this.recorder?.destroy();
    for (const binding of this.bindings) binding.clear();
  }
}

export class FeedbackState {
  readonly names = new Names<FeedbackObject>();
  readonly initial = new FeedbackObject(0);
  bound = this.initial;

  /** Whether any object, bound or not, is capturing from the program. */
  usesProgram(program: ProgramObject): boolean {
    return [this.initial, ...this.names.values()].some((object) => object.program === program);
  }

  release(): void {
    for (const object of [this.initial, ...this.names.values()]) object.destroy();
  }
}
