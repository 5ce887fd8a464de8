/** Stands for HTML's "update the rendering": after anything that may change a size, each observer looks again. */
import { nextTurn } from '../../platform/waiting';
import { invoke } from '../dom/events';
import { type Global, windowOf } from '../webidl/members';

/** Gives an entry if something has changed since it was last called. */
type Check<Entry> = () => Entry | null;

/** An element keeps its observations alive, and nothing here keeps the element. */
const observations = new WeakMap<Element, Map<Observer<unknown>, Check<unknown>>>();
const targets = new Set<WeakRef<Element>>();
const watchers = new Map<Node, MutationObserver>();
let isDue = false;

function forEachTarget(visit: (target: Element) => void): void {
  for (const reference of Array.from(targets)) {
    const target = reference.deref();
    if (target && observations.get(target)!.size > 0) visit(target);
    else {
      targets.delete(reference);
      if (target) observations.delete(target);
    }
  }
}

/** Watches these documents and shadow trees, and no others: happy-dom keeps alive whatever is being watched. */
function watchOnly(roots: Map<Node, Global>): void {
  for (const [root, watcher] of watchers) {
    if (roots.has(root)) continue;
    watcher.disconnect();
    watchers.delete(root);
  }
  for (const [root, window] of roots) {
    if (watchers.has(root)) continue;
    const watcher = new window.MutationObserver(noticeChange);
    watcher.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    watchers.set(root, watcher);
  }
}

function update(): void {
  isDue = false;
  const batches = new Map<Observer<unknown>, unknown[]>();
  const roots = new Map<Node, Global>();
  forEachTarget((target) => {
    const window = windowOf(target);
    // A test runner may have taken the window away.
    if (window.document !== target.ownerDocument) return;
    roots.set(window.document, window);
    if (target.isConnected) roots.set(target.getRootNode(), window);
    for (const [observer, check] of observations.get(target)!) {
      const entry = check();
      if (entry && !batches.get(observer)?.push(entry)) batches.set(observer, [entry]);
    }
  });
  watchOnly(roots);
  for (const [observer, entries] of batches) observer.deliver(entries);
}

export function noticeChange(): void {
  if (isDue || targets.size + watchers.size === 0) return;
  isDue = true;
  void nextTurn().then(update);
}

/** What a `ResizeObserver` and an `IntersectionObserver` have in common. */
export class Observer<Entry> {
  constructor(
    private readonly window: Global,
    private readonly owner: object,
    private readonly callback: Function,
  ) {
    if (typeof callback !== 'function') throw new TypeError('An observer needs a callback.');
  }

  observe(target: Element, check: Check<Entry>): void {
    if (!target?.ownerDocument) throw new TypeError('Only an element can be observed.');
    if (!observations.has(target)) {
      observations.set(target, new Map());
      targets.add(new WeakRef(target));
    }
    observations.get(target)!.set(this, check);
    noticeChange();
  }

  unobserve(target: Element): void {
    observations.get(target)?.delete(this);
  }

  disconnect(): void {
    forEachTarget((target) => this.unobserve(target));
  }

  deliver(entries: Entry[]): void {
    // An earlier observer's callback may have disconnected this one.
    const wanted = entries.filter((entry) => observations.get((entry as { target: Element }).target)?.has(this));
    if (wanted.length > 0) invoke(this.window, () => this.callback.call(this.owner, wanted, this.owner));
  }
}
