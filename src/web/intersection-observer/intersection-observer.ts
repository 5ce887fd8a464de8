import { toPixels } from '../css-values/lengths';
import { measured } from '../cssom-view/box';
import { rectangleOf, toRect } from '../cssom-view/geometry';
import { Observer } from '../cssom-view/updates';
import { type Global, tagged } from '../webidl/members';

function rootBoundsOf(window: Global, root: Element | Document | null, margin: string): DOMRect {
  const { x, y, width, height } = root?.ownerDocument
    ? rectangleOf(root)
    : { x: 0, y: 0, width: window.innerWidth, height: window.innerHeight };
  const [top, right, bottom, left] = margin.split(' ').map((text, side) => {
    const percent = (): number => (side % 2 ? width : height);
    return toPixels(text, { percent, em: () => NaN, rem: () => NaN, viewport: window }) ?? 0;
  });
  return toRect({ x: x - left, y: y - top, width: width + left + right, height: height + top + bottom });
}

/** Intersection Observer, 3.2.10. Ancestors clip nothing. */
function entryFor(window: Global, target: Element, rootBounds: DOMRect): IntersectionObserverEntry {
  const bounds = toRect(rectangleOf(target));
  const [x, y] = [Math.max(bounds.x, rootBounds.x), Math.max(bounds.y, rootBounds.y)];
  const [width, height] = [
    Math.min(bounds.right, rootBounds.right) - x,
    Math.min(bounds.bottom, rootBounds.bottom) - y,
  ];
  const isIntersecting = target.isConnected && measured(target).isShown && width >= 0 && height >= 0;
  const area = bounds.width * bounds.height;
  return {
    target,
    time: window.performance.now(),
    rootBounds,
    boundingClientRect: bounds,
    intersectionRect: toRect(isIntersecting ? { x, y, width, height } : { x: 0, y: 0, width: 0, height: 0 }),
    intersectionRatio: isIntersecting ? (area > 0 ? (width * height) / area : 1) : 0,
    isIntersecting,
  };
}

export function intersectionObserverClass(window: Global): Function {
  class IntersectionObserver {
    readonly root: Element | Document | null;
    readonly rootMargin: string;
    readonly thresholds: number[];
    readonly #observer: Observer<IntersectionObserverEntry>;

    constructor(callback: IntersectionObserverCallback, options?: IntersectionObserverInit) {
      this.#observer = new Observer(window, this, callback);
      this.root = options?.root ?? null;
      const [top, right = top, bottom = top, left = right] = (options?.rootMargin?.trim() || '0px').split(/\s+/);
      this.rootMargin = [top, right, bottom, left].join(' ');
      this.thresholds = [options?.threshold ?? 0].flat().toSorted((a, b) => a - b);
      if (!this.thresholds.every((each) => each >= 0 && each <= 1))
        throw new RangeError('A threshold must be from 0 to 1.');
    }

    observe(target: Element): void {
      let last: number | undefined;
      this.#observer.observe(target, () => {
        const entry = entryFor(window, target, rootBoundsOf(window, this.root, this.rootMargin));
        const passed = entry.isIntersecting
          ? this.thresholds.filter((each) => each <= entry.intersectionRatio).length
          : -1;
        if (passed === last) return null;
        last = passed;
        return entry;
      });
    }

    unobserve(target: Element): void {
      this.#observer.unobserve(target);
    }

    disconnect(): void {
      this.#observer.disconnect();
    }

    /** Entries are delivered as soon as they are made, so none is ever waiting. */
    takeRecords(): IntersectionObserverEntry[] {
      return [];
    }
  }
  return tagged('IntersectionObserver', IntersectionObserver);
}
