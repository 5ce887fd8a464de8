import { OutOfMemory, type PersistentMemory } from '../resources';
import type { EglContext } from './egl';
import { deleteName, openGL } from './functions';
import { library } from './library';

/** How much deleted storage may wait for its views to be collected. */
const RETIRED_LIMIT = 2 ** 30;
const PAGE_BYTES = 4096;

let retiredBytes = 0;

const collected = new FinalizationRegistry<Mapping>((mapping) => mapping.viewCollected());

/** A buffer's persistent mapping. The buffer and its context outlast every view, so that no view can dangle. */
export class Mapping {
  private views = 0;
  private retired = false;
  private readonly cost: number;

  constructor(
    private readonly context: EglContext,
    private readonly name: number,
    private readonly address: bigint,
    private readonly bytes: number,
  ) {
    this.cost = Math.max(bytes, PAGE_BYTES);
  }

  static checkBudget(): void {
    if (retiredBytes <= RETIRED_LIMIT) return;
    throw new OutOfMemory(
      `${retiredBytes} bytes of deleted buffers wait for their persistent views to be collected, ` +
        'which needs the event loop to turn',
    );
  }

  /** Every view keeps its ArrayBuffer alive, so watching that covers any holder. */
  memory(): PersistentMemory {
    const buffer = library().view(this.address, this.bytes);
    if (this.views++ === 0) this.context.hold();
    collected.register(buffer, this);
    return { buffer, byteOffset: 0, keepWhileAlive() {} };
  }

  /** Deletes the buffer, now or when its last view has gone. */
  retire(): void {
    if (this.views === 0) return this.deleteBuffer();
    this.retired = true;
    retiredBytes += this.cost;
  }

  viewCollected(): void {
    if (--this.views > 0) return;
    if (this.retired) {
      retiredBytes -= this.cost;
      this.deleteBuffer();
    }
    this.context.release();
  }

  private deleteBuffer(): void {
    this.context.visit(() => deleteName(openGL().deleteBuffers, this.name));
  }
}
