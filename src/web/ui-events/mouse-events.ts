/** UI Events, 3.4, and CSSOM View, 10: where a mouse event happened. Neither DOM knows where its target is. */
import { isHappyDOM } from '../dom/libraries';
import { define, type Global, tagged, widenInstances } from '../webidl/members';

const MODIFIER_KEYS = { Alt: 'altKey', Control: 'ctrlKey', Meta: 'metaKey', Shift: 'shiftKey' } as const;

/** The corner of the target's padding box. A window or a document starts at the origin. */
function cornerOf({ target }: MouseEvent): { x: number; y: number } {
  if (!('getBoundingClientRect' in Object(target))) return { x: 0, y: 0 };
  const element = target as Element;
  const { left = 0, top = 0 } = element.getBoundingClientRect();
  return { x: left + element.clientLeft, y: top + element.clientTop };
}

/** Nothing scrolls, so the page's coordinates are the viewport's. */
const DERIVED: Record<string, (event: MouseEvent) => number> = {
  x: (event) => event.clientX,
  y: (event) => event.clientY,
  pageX: (event) => event.clientX,
  pageY: (event) => event.clientY,
  offsetX: (event) => event.clientX - cornerOf(event).x,
  offsetY: (event) => event.clientY - cornerOf(event).y,
  which: (event) => event.button + 1,
};

/** A test may still assign a value of its own. */
function derive(prototype: MouseEvent, names: string[]): void {
  for (const name of names) {
    Object.defineProperty(prototype, name, {
      get(this: MouseEvent) {
        return DERIVED[name](this);
      },
      set(this: MouseEvent, value: unknown) {
        define(this, name, value);
      },
      configurable: true,
      enumerable: true,
    });
  }
}

/** happy-dom gives each event members of its own that are 0, and they would hide the prototype's. */
function withDerivedMembers(name: string, Base: typeof MouseEvent): typeof MouseEvent {
  class Derived extends Base {
    constructor(type: string, init?: MouseEventInit) {
      super(type, init);
      for (const member of Object.keys(DERIVED)) if (!Reflect.get(this, member)) Reflect.deleteProperty(this, member);
    }

    override getModifierState(key: string): boolean {
      return Object.hasOwn(MODIFIER_KEYS, key) && this[MODIFIER_KEYS[key as keyof typeof MODIFIER_KEYS]];
    }
  }
  derive(Derived.prototype, Object.keys(DERIVED));
  widenInstances(Derived, (value) => value instanceof Base);
  return tagged(name, Derived);
}

/** UI Events, 4.4: a wheel event is a mouse event, and tells where the pointer is. happy-dom's is not. */
function deriveWheelEvent(dom: Global): void {
  if (dom.WheelEvent.prototype instanceof dom.MouseEvent) return;
  const Plain = dom.WheelEvent;
  class WheelEvent extends dom.MouseEvent {
    constructor(type: string, init?: WheelEventInit) {
      super(type, init);
      const { deltaX, deltaY, deltaZ, deltaMode } = new Plain(type, init);
      Object.assign(this, { deltaX, deltaY, deltaZ, deltaMode });
    }
  }
  define(dom, 'WheelEvent', Object.assign(tagged('WheelEvent', WheelEvent), Plain));
}

export function completeMouseEvents(dom: Global): void {
  if (!isHappyDOM(dom)) return dom.MouseEvent && derive(dom.MouseEvent.prototype, ['offsetX', 'offsetY']);
  for (const name of ['MouseEvent', 'PointerEvent'] as const) define(dom, name, withDerivedMembers(name, dom[name]));
  deriveWheelEvent(dom);
}
