/**
 * The size and place of an element, by a small part of CSS 2, 10: enough for a canvas and what holds it. Text is one
 * line, and an element's place does not depend on its siblings.
 */
import type * as measure from '../skia/measure';
import { parentOf, type Side, type Style, styleReader } from '../css-cascade/styles';

export type Axis = 'width' | 'height';

const ENDS: Record<Axis, [Side, Side]> = { width: ['left', 'right'], height: ['top', 'bottom'] };
const OTHER = { width: 'height', height: 'width' } as const;
const NEVER_SHOWN = /^(head|script|style|template|title|meta|link|noscript)$/;
const INLINE =
  /^(a|b|i|u|em|strong|span|small|sub|sup|code|label|button|input|select|textarea|canvas|img|svg|video|iframe)$/;
const REPLACED = /^(canvas|img|svg|video|iframe)$/;

const total = (numbers: number[]): number => numbers.reduce((sum, number) => sum + number, 0);
const largest = (numbers: number[]): number => numbers.reduce((most, number) => Math.max(most, number), 0);

export class Box {
  private readonly known = new Map<string, number | null>();

  constructor(
    readonly style: Style,
    private readonly boxOf: (element: Element) => Box,
  ) {}

  /** A size that depends on itself, as a percentage of a box that fits its contents does, is unknown meanwhile. */
  private once(name: string, find: () => number | null): number | null {
    if (!this.known.has(name)) this.known.set(name, null).set(name, find());
    return this.known.get(name)!;
  }

  get parent(): Box | null {
    const parent = parentOf(this.style.element);
    return parent && this.boxOf(parent);
  }

  get isRoot(): boolean {
    return this.style.element === this.style.element.ownerDocument.documentElement;
  }

  private get isBody(): boolean {
    return this.style.element === this.style.element.ownerDocument.body;
  }

  private get isReplaced(): boolean {
    return REPLACED.test(this.style.element.localName);
  }

  get display(): string {
    const { element } = this.style;
    if (NEVER_SHOWN.test(element.localName) || element.hasAttribute('hidden')) return 'none';
    return this.style.get('display') || (INLINE.test(element.localName) ? 'inline' : 'block');
  }

  get isShown(): boolean {
    return this.display !== 'none' && (this.parent?.isShown ?? true);
  }

  get position(): string {
    return this.style.get('position') || 'static';
  }

  private get isOutOfFlow(): boolean {
    return this.position === 'absolute' || this.position === 'fixed';
  }

  /** The nearest ancestor that is positioned. */
  get anchor(): Box | null {
    const { parent } = this;
    return parent?.position === 'static' ? parent.anchor : parent;
  }

  /** The main axis, if this is a flex container. */
  private get flexAxis(): Axis | null {
    if (!this.display.endsWith('flex')) return null;
    return (this.style.get('flex-direction') || this.style.get('flex-flow')).includes('column') ? 'height' : 'width';
  }

  private get children(): Box[] {
    const { element } = this.style;
    const all = this.isReplaced ? [] : Array.from((element.shadowRoot ?? element).children, this.boxOf);
    return all.filter((child) => child.display !== 'none' && !child.isOutOfFlow);
  }

  private viewport(axis: Axis): number {
    const { element, window } = this.style;
    return element.isConnected ? (axis === 'width' ? window.innerWidth : window.innerHeight) : NaN;
  }

  /** What percentages are of. As in a page with no doctype, a height passes over ancestors that have none. */
  private containing(axis: Axis): number {
    if (this.isOutOfFlow) {
      const anchor = this.position === 'fixed' ? null : this.anchor;
      return anchor ? anchor.size(axis) - anchor.borders(axis) : this.viewport(axis);
    }
    const { parent } = this;
    if (!parent) return this.viewport(axis);
    const size = parent.imposed(axis);
    return size === null ? parent.containing(axis) : size - parent.frame(axis);
  }

  private spacing(name: 'margin' | 'padding', side: Side): number {
    if (name === 'margin' && this.isBody) return 0;
    return this.style.pixels(this.style.side(`${name}-${side}`, name, side), () => this.containing('width')) ?? 0;
  }

  padding(side: Side): number {
    return this.spacing('padding', side);
  }

  borders(axis: Axis): number {
    return total(ENDS[axis].map((side) => this.style.border(side)));
  }

  /** The borders and the padding. */
  frame(axis: Axis): number {
    return this.borders(axis) + total(ENDS[axis].map((side) => this.padding(side)));
  }

  private margins(axis: Axis): number {
    return total(ENDS[axis].map((side) => this.spacing('margin', side)));
  }

  private insets(axis: Axis): (number | null)[] {
    return ENDS[axis].map((side) =>
      this.style.pixels(this.style.side(side, 'inset', side), () => this.containing(axis)),
    );
  }

  /** A property such as `max-width`, as the size of the border box. */
  private declared(axis: Axis, prefix = ''): number | null {
    const { style } = this;
    const isAttribute = !prefix && this.isReplaced && style.element.localName !== 'canvas';
    const text = style.get(prefix + axis) || (isAttribute && style.element.getAttribute(axis)) || '';
    const size = style.pixels(text, () => this.containing(axis));
    if (size === null) return null;
    return style.get('box-sizing') === 'border-box' ? Math.max(size, this.frame(axis)) : size + this.frame(axis);
  }

  private limited(axis: Axis, size: number): number {
    return Math.max(
      Math.min(size, this.declared(axis, 'max-') ?? size),
      this.declared(axis, 'min-') ?? 0,
      this.frame(axis),
    );
  }

  private natural(axis: Axis): number {
    const { element } = this.style;
    if (element.localName === 'canvas') return (element as HTMLCanvasElement)[axis];
    if (element.localName === 'img')
      return (element as HTMLImageElement)[axis === 'width' ? 'naturalWidth' : 'naturalHeight'];
    return axis === 'width' ? 300 : 150;
  }

  /** From the other side and `aspect-ratio`, or a canvas's or an image's own ratio. */
  private proportional(axis: Axis): number | null {
    const [width, height = 1] = this.style.get('aspect-ratio').split('/').map(Number);
    const isPicture = /^(canvas|img)$/.test(this.style.element.localName);
    const ratio = width / height || (isPicture ? this.natural('width') / this.natural('height') : NaN);
    if (!(ratio > 0 && ratio < Infinity)) return null;
    const other = axis === 'width' ? this.declared('height') : this.size('width');
    if (other === null) return null;
    const inner = other - this.frame(OTHER[axis]);
    return (axis === 'width' ? inner * ratio : inner / ratio) + this.frame(axis);
  }

  private get growth(): number {
    const flex = this.style.get('flex');
    return parseFloat(this.style.get('flex-grow') || flex) || (flex === 'auto' ? 1 : 0);
  }

  /** Items that grow share what the others leave. */
  private flexed(axis: Axis, container: Box): number | null {
    const room = container.imposed(axis);
    if (room === null) return null;
    const items = container.children;
    const gaps = (container.style.pixels(container.style.get('gap'), () => room) ?? 0) * (items.length - 1);
    const taken = total(items.map((item) => item.margins(axis) + (item.growth > 0 ? 0 : item.size(axis))));
    return ((room - container.frame(axis) - gaps - taken) * this.growth) / total(items.map((item) => item.growth));
  }

  private stretched(axis: Axis): number | null {
    const { parent } = this;
    let room = NaN;
    if (this.isOutOfFlow) {
      const [start, end] = this.insets(axis);
      if (start !== null && end !== null && !this.isReplaced) room = this.containing(axis) - start - end;
    } else if (parent?.flexAxis) {
      const stretches = /^(|normal|stretch)$/.test(parent.style.get('align-items'));
      if (parent.flexAxis !== axis && stretches) room = (parent.imposed(axis) ?? NaN) - parent.frame(axis);
    } else if (axis === 'width' && !this.isReplaced && !this.display.startsWith('inline')) room = this.containing(axis);
    return Number.isNaN(room) ? null : room - this.margins(axis);
  }

  /** The size, unless it comes from the contents. */
  private imposed(axis: Axis): number | null {
    return this.once(`imposed ${axis}`, () => {
      const { parent } = this;
      const grows = parent?.flexAxis === axis && !this.isOutOfFlow && this.growth > 0;
      const size =
        (grows ? this.flexed(axis, parent) : null) ??
        this.declared(axis) ??
        this.proportional(axis) ??
        this.stretched(axis);
      return size === null ? null : this.limited(axis, size);
    });
  }

  private contents(axis: Axis): number {
    if (this.isReplaced) return this.natural(axis);
    const nodes = Array.from(this.style.element.childNodes);
    const text = nodes
      .map((node) => (node.nodeType === node.TEXT_NODE ? node.nodeValue : ''))
      .join('')
      .trim();
    const outer = (child: Box): number => child.size(axis) + child.margins(axis);
    const { children, flexAxis } = this;
    const isInLine = (child: Box): boolean => (flexAxis ? flexAxis === 'width' : child.display.startsWith('inline'));
    const line = children.filter(isInLine).map(outer);
    const blocks = children.filter((child) => !isInLine(child)).map(outer);
    if (axis === 'height') return total(blocks) + largest([...line, text ? this.style.lineHeight : 0]);
    const textWidth = text && (require('../skia/measure') as typeof measure).measureText(this.style.font, text).width;
    return largest([...blocks, total(line) + (textWidth || 0)]);
  }

  /** Of the border box. */
  size(axis: Axis): number {
    const find = (): number => {
      const imposed = this.imposed(axis);
      if (imposed !== null) return imposed;
      const size = this.limited(axis, this.contents(axis) + this.frame(axis));
      return this.isRoot || this.isBody ? Math.max(size, this.viewport(axis)) : size;
    };
    return this.once(axis, () => (this.isShown ? find() : 0)) ?? 0;
  }

  /** Where the border box starts in the viewport. */
  start(axis: Axis): number {
    const { parent, position } = this;
    if (!parent || !this.isShown) return 0;
    const [near, far] = ENDS[axis];
    const [fromNear, fromFar] = position === 'static' ? [null, null] : this.insets(axis);
    if (!this.isOutOfFlow || (fromNear === null && fromFar === null)) {
      const shift = fromNear ?? -(fromFar ?? 0);
      return (
        parent.start(axis) + parent.style.border(near) + parent.padding(near) + this.spacing('margin', near) + shift
      );
    }
    const anchor = position === 'fixed' ? null : this.anchor;
    const origin = anchor ? anchor.start(axis) + anchor.style.border(near) : 0;
    if (fromNear !== null) return origin + fromNear + this.spacing('margin', near);
    return origin + this.containing(axis) - fromFar! - this.spacing('margin', far) - this.size(axis);
  }
}

/** The boxes last for one question, so they never go stale. */
export function measured(element: Element): Box {
  const styleOf = styleReader();
  const boxes = new Map<Element, Box>();
  const boxOf = (each: Element): Box => {
    if (!boxes.has(each)) boxes.set(each, new Box(styleOf(each), boxOf));
    return boxes.get(each)!;
  };
  return boxOf(element);
}
