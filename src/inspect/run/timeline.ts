import type { BufferObject } from '../../gl/buffers/buffer-object';
import type { Site } from './site';

export interface Lifetime {
  /** Where it was made, or first given storage. */
  readonly site: Site;
  readonly madeIn: number;
  usedIn: number;
}

export interface BufferNotes extends Lifetime {
  /** The size that the memory chart has counted. */
  size: number;
  /** The last work that read and wrote its present storage. */
  readAt: number;
  writtenAt: number;
  /** Whether any draw has read it. */
  wasDrawn: boolean;
  waits: number;
  /** The class of the typed array that it was made from, such as `Float32Array`; or empty. */
  madeFrom: string;
}

/**
 * One share group's progress as the program knows it. Work is pending until the program has waited for it, however soon
 * it really ends. So findings depend on no timing, hold for a GPU, and are not hidden by the inspector's own waits.
 */
export class Timeline {
  /** Those that have not ended. */
  contexts = 0;
  issued = 0;
  completed = 0;
  frame = 1;
  private frameHasWork = false;
  private frameHasScreenDraw = false;
  /** Steps into other targets since the last one on the screen. If the screen is cleared next, they were for that frame. */
  private preparations: { frame: number }[] = [];
  readonly buffers = new Map<BufferObject, BufferNotes>();
  /** The work that each fence follows, by the number or the WebGL object that the program holds. */
  readonly fences = new Map<unknown, number>();
  /** Called just before work up to a serial counts as ended. */
  readonly completionListeners: ((serial: number) => void)[] = [];

  complete(serial = this.issued): void {
    if (serial <= this.completed) return;
    for (const listener of this.completionListeners) listener(serial);
    this.completed = serial;
  }

  /** How many frames have had a draw or a dispatch. */
  get frameCount(): number {
    return this.frame - Number(!this.frameHasWork);
  }

  /** The latest frame that a step which is made now may turn out to belong to. */
  latestFrameOf(isOnScreen: boolean): number {
    return this.frame + Number(this.frameHasScreenDraw && !isOnScreen);
  }

  noteWork(isOnScreen: boolean): void {
    this.frameHasWork = true;
    if (!isOnScreen) return;
    this.frameHasScreenDraw = true;
    this.preparations = [];
  }

  notePreparation(step: { frame: number }): void {
    this.preparations.push(step);
  }

  /** At a swap, a read-back or a turn of the event loop. */
  endFrame(): void {
    if (!this.frameHasWork) return;
    this.frame++;
    this.frameHasWork = this.frameHasScreenDraw = false;
    this.preparations = [];
  }

  clearScreen(): void {
    if (!this.frameHasScreenDraw) return;
    const { preparations } = this;
    this.endFrame();
    for (const step of preparations) step.frame = this.frame;
  }

  begin(site: Site): Lifetime {
    return { site, madeIn: this.frame, usedIn: this.frame };
  }

  /** Undefined for a buffer that has never had storage. */
  use(buffer: BufferObject | null): BufferNotes | undefined {
    const notes = buffer ? this.buffers.get(buffer) : undefined;
    if (notes) notes.usedIn = this.frame;
    return notes;
  }
}
