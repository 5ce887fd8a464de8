/** An element's style as the DOM cascades it, with the units and shorthands that the DOM leaves unresolved. */
import { toPixels } from '../css-values/lengths';
import { type Global, windowOf } from '../webidl/members';

/** Each window's `getComputedStyle` as the DOM made it. */
export const cascades = new WeakMap<Global, (element: Element) => CSSStyleDeclaration>();

export const SIDES = ['top', 'right', 'bottom', 'left'] as const;
export type Side = (typeof SIDES)[number];

const BORDER_WIDTHS: Record<string, string> = { thin: '1px', medium: '3px', thick: '5px' };
const FONT_SIZES: Record<string, string> = {
  'xx-small': '9px',
  'x-small': '10px',
  small: '13px',
  medium: '16px',
  large: '18px',
  'x-large': '24px',
  'xx-large': '32px',
  smaller: '0.8333em',
  larger: '1.2em',
};

/** Splits at spaces that are outside brackets. */
const wordsOf = (text: string): string[] => text.match(/(?:[^\s(]|\((?:[^()]|\([^()]*\))*\))+/g) ?? [];

export const parentOf = (element: Element): Element | null =>
  element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host ?? null;

/** It lasts for one question, so it never goes stale. */
export class Style {
  readonly window: Global;
  private readonly declared: CSSStyleDeclaration | undefined;
  private size?: number;

  constructor(
    readonly element: Element,
    private readonly styleOf: (element: Element) => Style,
  ) {
    this.window = windowOf(element);
    const inline = (element as HTMLElement).style as CSSStyleDeclaration | undefined;
    this.declared = element.isConnected && inline ? (cascades.get(this.window)?.(element) ?? inline) : inline;
  }

  get parent(): Style | null {
    const parent = parentOf(this.element);
    return parent && this.styleOf(parent);
  }

  get(name: string): string {
    return this.declared?.getPropertyValue(name) ?? '';
  }

  /** Also reads SVG's presentation attributes. One DOM inherits nothing, and the other copies unresolved values. */
  private own(name: string): string {
    const value = this.get(name);
    const isCopied = value === this.parent?.get(name) && !(this.element as HTMLElement).style?.getPropertyValue(name);
    return (
      (isCopied || value === 'inherit' ? '' : value) ||
      ('ownerSVGElement' in this.element && this.element.getAttribute(name)) ||
      ''
    );
  }

  inherited(name: string): string {
    return this.own(name) || (this.parent?.inherited(name) ?? '');
  }

  get fontSize(): number {
    const outer = (): number => this.parent?.fontSize ?? 16;
    const text = this.size === undefined ? this.own('font-size') : '';
    const rem = (): number => (this.parent ? this.rootFontSize : 16);
    return (this.size ??=
      toPixels(FONT_SIZES[text] ?? text, { percent: outer, em: outer, rem, viewport: this.window }) ?? outer());
  }

  private get rootFontSize(): number {
    return this.styleOf(this.element.ownerDocument.documentElement).fontSize;
  }

  /** For a 2D context. */
  get font(): string {
    const [style, weight, family] = ['style', 'weight', 'family'].map((name) => this.inherited(`font-${name}`));
    return `${style} ${weight} ${this.fontSize}px ${family || 'serif'}`.trim();
  }

  get lineHeight(): number {
    const text = this.inherited('line-height');
    return Number(text) * this.fontSize || (this.pixels(text, () => this.fontSize) ?? Math.round(this.fontSize * 1.15));
  }

  pixels(text: string, percent: () => number): number | null {
    return text
      ? toPixels(text, { percent, em: () => this.fontSize, rem: () => this.rootFontSize, viewport: this.window })
      : null;
  }

  /** One side's value, from its longhand or from a shorthand of one to four values. */
  side(longhand: string, shorthand: string, side: Side): string {
    const [top = '', right = top, bottom = top, left = right] = wordsOf(this.get(shorthand));
    return this.get(longhand) || { top, right, bottom, left }[side];
  }

  border(side: Side): number {
    if (/^(none|hidden|initial|)$/.test(this.side(`border-${side}-style`, 'border-style', side))) return 0;
    const width = this.side(`border-${side}-width`, 'border-width', side);
    return this.pixels(BORDER_WIDTHS[width] ?? width, () => NaN) ?? 3;
  }
}

export function styleReader(): (element: Element) => Style {
  const styles = new Map<Element, Style>();
  return function styleOf(element): Style {
    if (!styles.has(element)) styles.set(element, new Style(element, styleOf));
    return styles.get(element)!;
  };
}
