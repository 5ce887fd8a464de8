/** CSSOM, 9: `getComputedStyle` gives lengths in pixels, and an initial value where nothing is declared. */
import { define, type Global } from '../webidl/members';
import { type Axis, type Box, measured } from './box';
import { cascades, type Side, SIDES } from '../css-cascade/styles';

function usedSize(box: Box, axis: Axis): number | null {
  if (!box.isShown || !box.style.element.isConnected) return null;
  return box.size(axis) - (box.style.get('box-sizing') === 'border-box' ? 0 : box.frame(axis));
}

const bySide = (name: (side: Side) => string, find: (box: Box, side: Side) => number | null): object =>
  Object.fromEntries(SIDES.map((side) => [name(side), (box: Box) => find(box, side)]));

const LENGTHS: Record<string, (box: Box) => number | null> = {
  width: (box) => usedSize(box, 'width'),
  height: (box) => usedSize(box, 'height'),
  'font-size': (box) => box.style.fontSize,
  ...bySide(
    (side) => `padding-${side}`,
    (box, side) => box.padding(side),
  ),
  ...bySide(
    (side) => `border-${side}-width`,
    (box, side) => box.style.border(side),
  ),
  ...bySide(
    (side) => `margin-${side}`,
    (box, side) => (box.style.get(`margin-${side}`) ? null : 0),
  ),
};

const INITIAL: Record<string, string> = {
  position: 'static',
  'box-sizing': 'content-box',
  transform: 'none',
  visibility: 'visible',
  opacity: '1',
  'max-width': 'none',
  'max-height': 'none',
  direction: 'ltr',
};

const dashed = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** With `keepsDeclared`, a value that the DOM gives stands, since tests compare it with what they wrote. */
export function completeComputedStyle(window: Global, dom: Global, keepsDeclared: boolean): void {
  const cascade = dom.getComputedStyle.bind(dom);
  cascades.set(window, cascade);

  function resolved(element: Element, name: string, given: string): string {
    if (given && keepsDeclared && !(name === 'font-size' && /(ex|ch)$/.test(given))) return given;
    const length = Object.hasOwn(LENGTHS, name) ? LENGTHS[name](measured(element)) : null;
    return length === null ? given || (Object.hasOwn(INITIAL, name) ? INITIAL[name] : '') : `${length}px`;
  }

  define(window, 'getComputedStyle', function getComputedStyle(element: Element, pseudoElement?: string) {
    if (pseudoElement) return cascade(element, pseudoElement);
    return new Proxy(cascade(element), {
      get(style, key) {
        if (key === 'getPropertyValue') return (name: string) => resolved(element, name, style.getPropertyValue(name));
        const value = Reflect.get(style, key) as unknown;
        if (typeof value === 'function') return key === 'constructor' ? value : value.bind(style);
        return typeof key === 'string' && typeof value === 'string' ? resolved(element, dashed(key), value) : value;
      },
    });
  });
}
