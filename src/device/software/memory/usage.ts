/** As many as a mask has bits. A task starts only when those that are further back have ended. */
const REACH = 32;

const movedBack = (mask: number, tasks: number): number => (tasks < REACH ? mask << tasks : 0);

/**
 * Which tasks use one block of storage, by their serials. Its methods note a use, and give the tasks that must end
 * first, as a mask in which bit n stands for the task n before the user.
 */
export class Usage {
  readAt = 0;
  writtenAt = 0;
  /** The tasks that have read it since it was written, counted back from `readAt`. */
  readers = 0;
  /** The last task that may show what it holds to something else. */
  seenAt = 0;
  isDiscarded = false;

  read(serial: number): number {
    this.readers = movedBack(this.readers, serial - this.readAt) | 1;
    this.readAt = this.seenAt = serial;
    return this.writer(serial);
  }

  write(serial: number): number {
    this.seenAt = serial;
    return this.drawTo(serial);
  }

  /** A write by a batch, which learns only later whether it has other effects. */
  drawTo(serial: number): number {
    const needs = this.writer(serial) | movedBack(this.readers, serial - this.readAt);
    this.readers = 0;
    this.writtenAt = serial;
    return needs;
  }

  /** For storage that passes to another queue. */
  forget(): void {
    this.readAt = this.writtenAt = this.seenAt = this.readers = 0;
  }

  private writer(serial: number): number {
    return movedBack(1, serial - this.writtenAt);
  }
}
