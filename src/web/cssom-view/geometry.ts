/** CSSOM View, 6 and 7: the members that tell an element's size and place. */
import { boundingBox, boundsInDrawing, drawingOf, type Rectangle, textLength } from '../svg/bounds';
import { type Global, wrapMethod, wrapProperty } from '../webidl/members';
import { type Axis, type Box, measured } from './box';

/** Plain, since jsdom's `getBoundingClientRect` is too, and tests spread it. */
export function toRect({ x, y, width, height }: Rectangle): DOMRect {
  const members = { x, y, width, height, top: y, right: x + width, bottom: y + height, left: x };
  return { ...members, toJSON: () => members };
}

export function rectangleOf(element: Element): Rectangle {
  const drawing = drawingOf(element);
  const box = measured(drawing ?? element);
  const [x, y] = [box.start('width'), box.start('height')];
  if (!drawing) return { x, y, width: box.size('width'), height: box.size('height') };
  const inner = boundsInDrawing(element, drawing);
  return { ...inner, x: x + inner.x, y: y + inner.y };
}

function clientSize(box: Box, axis: Axis): number {
  if (box.isRoot) return box.style.window[axis === 'width' ? 'innerWidth' : 'innerHeight'];
  return box.isShown ? box.size(axis) - box.borders(axis) : 0;
}

function offset(box: Box, axis: Axis): number {
  const { anchor } = box;
  return box.start(axis) - (anchor ? anchor.start(axis) + anchor.style.border(axis === 'width' ? 'left' : 'top') : 0);
}

const MEASURES: Record<string, (box: Box) => number> = {
  clientWidth: (box) => clientSize(box, 'width'),
  clientHeight: (box) => clientSize(box, 'height'),
  clientLeft: (box) => box.style.border('left'),
  clientTop: (box) => box.style.border('top'),
  scrollWidth: (box) => clientSize(box, 'width'),
  scrollHeight: (box) => clientSize(box, 'height'),
  offsetWidth: (box) => box.size('width'),
  offsetHeight: (box) => box.size('height'),
  offsetLeft: (box) => offset(box, 'width'),
  offsetTop: (box) => offset(box, 'height'),
};

function offsetParent(element: Element): Element | null {
  const box = measured(element);
  const { body } = element.ownerDocument;
  if (!element.isConnected || !box.isShown || box.isRoot || element === body || box.position === 'fixed') return null;
  return box.anchor?.style.element ?? body;
}

const isEmpty = (rect: unknown): boolean => !rect || ['x', 'y', 'width', 'height'].every((name) => !Object(rect)[name]);

/** Both DOMs answer 0 to everything. Any other answer is a test's own, and stands. */
export function completeGeometry(dom: Global): void {
  const { prototype } = dom.Element;
  for (const [name, measure] of Object.entries(MEASURES)) {
    const get = (element: Element, old: () => unknown): unknown => old() || Math.round(measure(measured(element))) + 0;
    if (!name.startsWith('offset')) wrapProperty(prototype, name, { get });
    if (name.startsWith('offset') || Object.hasOwn(dom.HTMLElement.prototype, name))
      wrapProperty(dom.HTMLElement.prototype, name, { get });
  }
  wrapProperty(dom.HTMLElement.prototype, 'offsetParent', { get: (element, old) => old() ?? offsetParent(element) });
  wrapMethod(prototype, 'getBoundingClientRect', (element, _, old) => {
    const given = old();
    return isEmpty(given) ? toRect(rectangleOf(element)) : given;
  });
  wrapMethod(prototype, 'getClientRects', (element) => {
    const rects = element.isConnected && measured(element).isShown ? [element.getBoundingClientRect()] : [];
    return Object.assign(rects, { item: (index: number) => rects[index] ?? null });
  });

  // jsdom has no class for most of SVG's elements.
  for (const Shape of [dom.SVGElement, dom.SVGGraphicsElement, dom.SVGSVGElement, dom.SVGTextContentElement]) {
    if (!Shape) continue;
    wrapMethod(Shape.prototype, 'getBBox', (element, _, old) => {
      const given = old();
      return isEmpty(given) ? toRect(boundingBox(element)) : given;
    });
    wrapMethod(Shape.prototype, 'getComputedTextLength', (element, _, old) => old() || textLength(element));
  }
}
