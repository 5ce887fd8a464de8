import { measured } from '../cssom-view/box';
import { toRect } from '../cssom-view/geometry';
import { Observer } from '../cssom-view/updates';
import { type Global, tagged } from '../webidl/members';

const sizes = (inlineSize: number, blockSize: number): ResizeObserverSize[] => [{ inlineSize, blockSize }];

function entryFor(target: Element, ratio: number): ResizeObserverEntry {
  const box = measured(target);
  // Resize Observer, 3.4.8: an element outside the document has no size, which is how its removal is told.
  const outer = (axis: 'width' | 'height'): number => (target.isConnected ? box.size(axis) : 0);
  const [width, height] = (['width', 'height'] as const).map((axis) => Math.max(0, outer(axis) - box.frame(axis)));
  return {
    target,
    contentRect: toRect({ x: box.padding('left'), y: box.padding('top'), width, height }),
    borderBoxSize: sizes(outer('width'), outer('height')),
    contentBoxSize: sizes(width, height),
    devicePixelContentBoxSize: sizes(Math.round(width * ratio), Math.round(height * ratio)),
  };
}

const BOXES = {
  'content-box': 'contentBoxSize',
  'border-box': 'borderBoxSize',
  'device-pixel-content-box': 'devicePixelContentBoxSize',
} as const;

export function resizeObserverClass(window: Global): Function {
  class ResizeObserver {
    readonly #observer: Observer<ResizeObserverEntry>;

    constructor(callback: ResizeObserverCallback) {
      this.#observer = new Observer(window, this, callback);
    }

    observe(target: Element, options?: ResizeObserverOptions): void {
      const member = BOXES[options?.box ?? 'content-box'];
      if (!member) throw new TypeError(`There is no box "${options!.box}" to observe.`);
      let last: ResizeObserverSize | undefined;
      this.#observer.observe(target, () => {
        const entry = entryFor(target, window.devicePixelRatio);
        const [size] = entry[member];
        if (size.inlineSize === last?.inlineSize && size.blockSize === last.blockSize) return null;
        last = size;
        return entry;
      });
    }

    unobserve(target: Element): void {
      this.#observer.unobserve(target);
    }

    disconnect(): void {
      this.#observer.disconnect();
    }
  }
  return tagged('ResizeObserver', ResizeObserver);
}
