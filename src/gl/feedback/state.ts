import type { DeviceFeedback } from '../../device/resources';
import { LIMITS } from '../../limits';
import type { BufferObject } from '../buffers/buffer-object';
import { createBindings } from '../buffers/indexed-binding';
import { type Labelled, Names } from '../names';
import type { ProgramObject } from '../programs/objects';

/** From `beginTransformFeedback` to its end. */
export interface Capture {
  /** It and the buffers are retained, so that they outlive the capture even if they are deleted. */
  readonly program: ProgramObject;
  readonly buffers: readonly BufferObject[];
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
    const { program, buffers } = this.capture!;
    for (const held of [program, ...buffers]) held.release();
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
