/** The display that the script sees: it takes pictures and requests for frames, and hands out input. */
import type { Display, Input, Screen, WindowSize } from '../platform/display';
import type { Clock } from './clock';
import { type Exhibit, Gallery, type OnLoss } from './gallery';
import { dispatchInput, enqueue } from './input';
import { sendReport, type Size } from './protocol';

interface Swap {
  readonly exhibit: Exhibit;
  readonly resolve: (inputs: Input[]) => void;
}

/** The milliseconds for which this thread has not been waiting. */
const busyTime = (): number =>
  (performance as unknown as typeof import('node:perf_hooks').performance).eventLoopUtilization().active;

export class Stage implements Display {
  /** Whether a frame has been reported. */
  hasBegun = false;
  private readonly gallery: Gallery;
  private readonly frameCallbacks = new Set<() => void>();
  private swaps: Swap[] = [];
  /** Those whose pictures have been reported. */
  private shownSwaps: Swap[] = [];
  private hasRunFrame = false;
  private readonly inputs = new Map<Exhibit, Input[]>();
  private page: { window: WindowSize; given: WindowSize } | null = null;
  private busyAtLastLook = busyTime();

  constructor(
    private readonly clock: Clock,
    private viewport: Size | null,
    onLoss: OnLoss,
  ) {
    this.gallery = new Gallery(onLoss);
  }

  /** Whether the script is waiting for a frame. */
  get hasWork(): boolean {
    return this.frameCallbacks.size + this.swaps.length + this.shownSwaps.length > 0;
  }

  get hasNewSwaps(): boolean {
    return this.swaps.length > 0;
  }

  get windowSize(): WindowSize | null {
    return this.viewport && { innerWidth: this.viewport.width, innerHeight: this.viewport.height };
  }

  openWindow(window: WindowSize): void {
    const { innerWidth, innerHeight } = this.windowSize ?? window;
    this.page = { window, given: { innerWidth, innerHeight } };
  }

  open(screen: Screen): void {
    this.gallery.exhibitOf(screen);
  }

  close(owner: object): void {
    this.gallery.close(owner);
  }

  swap(screen: Screen): Promise<Input[]> {
    const exhibit = this.gallery.exhibitOf(screen);
    exhibit.read();
    if (!exhibit.hasSwapped && this.viewport) this.queue(exhibit, { type: 'resize', ...this.viewport });
    exhibit.hasSwapped = exhibit.isUsed = true;
    return new Promise((resolve) => this.swaps.push({ exhibit, resolve }));
  }

  requestFrame(callback: () => void): () => void {
    this.frameCallbacks.add(callback);
    return () => this.frameCallbacks.delete(callback);
  }

  take(panel: number, input: Input): void {
    if (input.type === 'resize') {
      this.viewport = { width: input.width, height: input.height };
      this.fitPage();
    }
    for (const exhibit of this.gallery.all) {
      // An OpenGL program collects its input by swapping.
      const listens = exhibit.screen.kind !== 'opengl' || exhibit.hasSwapped;
      if (input.type === 'resize' ? exhibit.hasSwapped : exhibit.id === panel && listens) this.queue(exhibit, input);
    }
  }

  /** Sends canvases the input that has come since the last call. */
  dispatchInputs(): void {
    for (const [exhibit, inputs] of this.inputs) {
      if (exhibit.hasSwapped) continue;
      this.inputs.delete(exhibit);
      for (const input of inputs) {
        if (input.type !== 'resize') dispatchInput(exhibit.element, input, this.page?.window ?? null);
      }
    }
  }

  beginFrame(): void {
    for (const { exhibit, resolve } of this.shownSwaps.splice(0)) {
      resolve(this.inputs.get(exhibit) ?? []);
      this.inputs.delete(exhibit);
    }
    for (const callback of Array.from(this.frameCallbacks)) {
      this.hasRunFrame = true;
      if (this.frameCallbacks.delete(callback)) callback();
    }
  }

  /** Fences and queries then have their results, however quick the machine is. */
  finishDrawing(): void {
    for (const { screen, isClosed } of this.gallery.all) if (!isClosed) screen.finish();
  }

  /**
   * Reports a frame if the script has drawn one, and says whether it did. Once there has been one, `repeats` reports a
   * frame in which nothing happened too.
   */
  present(repeats: boolean): boolean {
    const { panels, pictures, hasChanged, isUsed } = this.gallery.look();
    const cost = busyTime() - this.busyAtLastLook;
    const isAnimated = panels.length > 0 && (this.hasRunFrame || this.hasNewSwaps);
    const isFrame = isAnimated || (repeats ? this.hasBegun || isUsed : hasChanged);
    this.shownSwaps.push(...this.swaps.splice(0));
    this.hasRunFrame = false;
    if (isFrame) sendReport({ kind: 'frame', panels, time: this.clock.now(), cost }, pictures);
    else if (hasChanged) this.gallery.forget();
    this.hasBegun ||= isFrame && (isAnimated || isUsed);
    this.busyAtLastLook = busyTime();
    return isFrame;
  }

  private queue(exhibit: Exhibit, input: Input): void {
    if (!this.inputs.has(exhibit)) this.inputs.set(exhibit, []);
    enqueue(this.inputs.get(exhibit)!, input);
  }

  /** A script that has set a viewport of its own keeps it. */
  private fitPage(): void {
    if (!this.page) return;
    const { window, given } = this.page;
    if (window.innerWidth !== given.innerWidth || window.innerHeight !== given.innerHeight) return;
    Object.assign(window, (this.page.given = this.windowSize!));
  }
}
