/**
 * SVG 2, 11.2.1, and CSS Inline Layout, 4.1: where text is put. The 2D library ignores `dominant-baseline` and lengths
 * that depend on the font, and lets `text-anchor` undo a `dy`. Charts use all three for their labels, so each piece of
 * text is given its place in plain numbers.
 */
import { measureText } from '../skia/measure';
import { toPixels } from '../css-values/lengths';
import { ATTRIBUTE, attributesIn, MARKUP } from './markup';

/** What an element inherits. */
interface TextStyle {
  readonly size: number;
  readonly family: string;
  readonly baseline: string;
}

const INITIAL: TextStyle = { size: 16, family: 'serif', baseline: 'auto' };

const POSITIONS = ['x', 'y', 'dx', 'dy'] as const;

/** Each is a list, with one length a letter. A percentage stays text. */
type Positions = Record<(typeof POSITIONS)[number], (number | string)[]>;

/** How far below each baseline the alphabetic one lies, from the metrics of the letter x. */
const BASELINES = new Map<string, (metrics: TextMetrics) => number>([
  ['middle', (x) => x.actualBoundingBoxAscent / 2],
  ['central', (x) => (x.fontBoundingBoxAscent - x.fontBoundingBoxDescent) / 2],
  ['mathematical', (x) => x.fontBoundingBoxAscent / 2],
  ['hanging', (x) => 0.8 * x.fontBoundingBoxAscent],
  ['text-before-edge', (x) => x.fontBoundingBoxAscent],
  ['text-after-edge', (x) => -x.fontBoundingBoxDescent],
  ['ideographic', (x) => -x.fontBoundingBoxDescent],
]);

/** `percent` is what 100% stands for. Null if the length cannot be worked out here. */
function inPixels(length: string, em: number, percent: number): number | null {
  const viewport = { innerWidth: NaN, innerHeight: NaN };
  return toPixels(length, { em: () => em, rem: () => INITIAL.size, percent: () => percent, viewport });
}

function styleOf(attributes: Map<string, string>, outer: TextStyle): TextStyle {
  const declarations = (attributes.get('style') ?? '').replace(/&(quot|apos|#3[49]);/g, '"').split(';');
  const declared = new Map(declarations.map((each) => each.split(':').map((part) => part.trim()) as [string, string]));
  const property = (name: string): string | undefined => declared.get(name) ?? attributes.get(name);
  const [, size, family] = /(?:^|\s)([\d.]+[a-z%]+)(?:\/\S+)?\s+(.+)/.exec(declared.get('font') ?? '') ?? [];
  return {
    size:
      inPixels(declared.get('font-size') ?? size ?? property('font-size') ?? '', outer.size, outer.size) ?? outer.size,
    family: declared.get('font-family') ?? family ?? property('font-family') ?? outer.family,
    baseline: property('dominant-baseline') ?? outer.baseline,
  };
}

function positionsOf(attributes: Map<string, string>, { size }: TextStyle): Positions {
  const listOf = (name: string): (number | string)[] =>
    (attributes.get(name)?.match(/[^\s,]+/g) ?? []).map((length) => inPixels(length, size, NaN) ?? length);
  return { x: listOf('x'), y: listOf('y'), dx: listOf('dx'), dy: listOf('dy') };
}

/** Follows the spans of one `<text>`. Heights are NaN after a percentage, and what depends on them is left as it is. */
class Pen {
  private y = 0;
  /** What the outer elements said of a letter that has not come yet. An inner element overrides it. */
  private first = { x: 0, y: 0, dx: 0, dy: 0 };

  /** `sharesFirstLetter` is false if any text has come since the last element opened. */
  place(positions: Positions, { size, family, baseline }: TextStyle, sharesFirstLetter: boolean): void {
    const outer = sharesFirstLetter ? this.first : { x: NaN, y: this.y, dx: 0, dy: 0 };
    const [x, y, dx, dy] = POSITIONS.map((name) => Number(positions[name][0] ?? outer[name]));
    this.first = { x, y, dx, dy };
    this.y = positions.dy.slice(1).reduce<number>((sum, step) => sum + Number(step), y + dy);
    // A span in the middle of a line must not get a place of its own, or it would be anchored by itself.
    if (Number.isNaN(x) && positions.x.length + positions.y.length === 0) return;
    if (!Number.isNaN(x + dx)) [positions.x[0], positions.dx[0]] = [x + dx, 0];
    const drop = BASELINES.get(baseline)?.(measureText(`${size}px ${family}`, 'x')) ?? 0;
    if (!Number.isNaN(y + dy)) [positions.y[0], positions.dy[0]] = [y + dy + drop, 0];
    else if (!Number.isNaN(dy)) positions.dy[0] = dy + drop;
  }
}

export function withPlainTextPositions(svg: string): string {
  const open = [INITIAL];
  let pen = new Pen();
  let endOfOpening = 0;
  return svg.replace(MARKUP, (markup, closes: string, name: string | undefined, rest: string, at: number) => {
    if (closes && open.length > 1) open.pop();
    if (closes || !name) return markup;
    const attributes = attributesIn(rest);
    const style = styleOf(attributes, open.at(-1)!);
    if (!rest.endsWith('/')) open.push(style);
    const kind = name.replace(/.*:/, '');
    if (kind !== 'text' && kind !== 'tspan') return markup;

    if (kind === 'text') pen = new Pen();
    const positions = positionsOf(attributes, style);
    pen.place(positions, style, kind === 'text' || svg.slice(endOfOpening, at).trim() === '');
    endOfOpening = at + markup.length;
    const placed = Object.entries(positions).map(([key, list]) =>
      list.length > 0 ? ` ${key}="${list.join(' ')}"` : '',
    );
    const others = rest.replace(ATTRIBUTE, (attribute, key: string) =>
      Object.hasOwn(positions, key) ? '' : attribute,
    );
    return `<${name}${placed.join('')}${others}>`;
  });
}
