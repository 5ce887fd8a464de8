/** SVG 2, 8.10: bounding boxes, by which charts lay out their labels. */
import type * as measure from '../skia/measure';
import type { Style } from '../css-cascade/styles';
import { styleReader } from '../css-cascade/styles';

type Point = [x: number, y: number];
type Matrix = number[];

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

const measuring = (): typeof measure => require('../skia/measure');
const numbersIn = (text: string | null): number[] => (text?.match(/[+-]?\d*\.?\d+(e[+-]?\d+)?/gi) ?? []).map(Number);

const corners = (left: number, top: number, right: number, bottom: number): Point[] => [
  [left, top],
  [right, top],
  [left, bottom],
  [right, bottom],
];

function rotation(degrees: number, x = 0, y = 0): Matrix {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [cos, sin, -sin, cos, x - cos * x + sin * y, y - sin * x - cos * y];
}

const TRANSFORMS: Record<string, (...operands: number[]) => Matrix> = {
  matrix: (...matrix) => matrix,
  translate: (x, y = 0) => [1, 0, 0, 1, x, y],
  scale: (x, y = x) => [x, 0, 0, y, 0, 0],
  rotate: rotation,
};

/** Into the parent's coordinates. */
function transformed(element: Element, points: Point[]): Point[] {
  const steps = [
    ...(element.getAttribute('transform') ?? '').matchAll(/(matrix|translate|scale|rotate)\s*\(([^)]*)\)/g),
  ];
  return steps.reduceRight((moved, [, name, operands]) => {
    const [a, b, c, d, e, f] = TRANSFORMS[name](...numbersIn(operands));
    return moved.map(([x, y]): Point => [a * x + c * y + e, b * x + d * y + f]);
  }, points);
}

const lengthOf = (style: Style, name: string): number | null =>
  style.pixels(style.element.getAttribute(name) ?? '', () => NaN);

/** Text from one absolute position on, which `text-anchor` moves as a whole. */
interface Chunk {
  x: number;
  width: number;
  top: number;
  bottom: number;
}

function chunksOf(text: Style, styleOf: (element: Element) => Style): Chunk[] {
  const chunks: Chunk[] = [];
  let y = 0;
  function visit(style: Style): void {
    const x = lengthOf(style, 'x');
    if (x !== null || chunks.length === 0) chunks.push({ x: x ?? 0, width: 0, top: Infinity, bottom: -Infinity });
    y = (lengthOf(style, 'y') ?? y) + (lengthOf(style, 'dy') ?? 0);
    for (const node of Array.from(style.element.childNodes)) {
      if (node.nodeType === node.ELEMENT_NODE && (node as Element).localName !== 'title')
        visit(styleOf(node as Element));
      if (node.nodeType !== node.TEXT_NODE || !node.nodeValue) continue;
      const metrics = measuring().measureText(style.font, node.nodeValue);
      const chunk = chunks.at(-1)!;
      chunk.width += metrics.width;
      chunk.top = Math.min(chunk.top, y - metrics.fontBoundingBoxAscent);
      chunk.bottom = Math.max(chunk.bottom, y + metrics.fontBoundingBoxDescent);
    }
  }
  visit(text);
  return chunks.filter(({ width }) => width > 0);
}

/** Points whose bounds are the element's, in its own coordinates. */
function outline(element: Element, styleOf: (element: Element) => Style): Point[] {
  const style = styleOf(element);
  if (style.get('display') === 'none') return [];
  const lengths = (...names: string[]): number[] => names.map((name) => lengthOf(style, name) ?? 0);
  switch (element.localName) {
    case 'g':
    case 'a':
    case 'svg':
      return Array.from(element.children).flatMap((child) => transformed(child, outline(child, styleOf)));
    case 'rect':
    case 'image':
    case 'foreignObject': {
      const [x, y, width, height] = lengths('x', 'y', 'width', 'height');
      return corners(x, y, x + width, y + height);
    }
    case 'circle':
    case 'ellipse': {
      const [x, y, r, rx, ry] = lengths('cx', 'cy', 'r', 'rx', 'ry');
      return corners(x - r - rx, y - r - ry, x + r + rx, y + r + ry);
    }
    case 'line': {
      const [x1, y1, x2, y2] = lengths('x1', 'y1', 'x2', 'y2');
      return [
        [x1, y1],
        [x2, y2],
      ];
    }
    case 'polygon':
    case 'polyline':
      return numbersIn(element.getAttribute('points')).flatMap((y, at, all): Point[] =>
        at % 2 ? [[all[at - 1], y]] : [],
      );
    case 'path': {
      const data = element.getAttribute('d');
      return data ? corners(...(measuring().measurePath(data) as Parameters<typeof corners>)) : [];
    }
    case 'text':
    case 'tspan': {
      const share = { middle: 0.5, end: 1 }[style.inherited('text-anchor')] ?? 0;
      return chunksOf(style, styleOf).flatMap(({ x, width, top, bottom }) =>
        corners(x - share * width, top, x + (1 - share) * width, bottom),
      );
    }
    default:
      return [];
  }
}

function boundsOf(points: Point[]): Rectangle {
  if (points.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  const extreme = (pick: typeof Math.min, axis: number): number =>
    points.reduce((best, point) => pick(best, point[axis]), points[0][axis]);
  const [x, y] = [extreme(Math.min, 0), extreme(Math.min, 1)];
  return { x, y, width: extreme(Math.max, 0) - x, height: extreme(Math.max, 1) - y };
}

export const boundingBox = (element: Element): Rectangle => boundsOf(outline(element, styleReader()));

export function textLength(element: Element): number {
  const styleOf = styleReader();
  return chunksOf(styleOf(element), styleOf).reduce((sum, { width }) => sum + width, 0);
}

/** The outermost `<svg>` round a shape, or null for any other element. */
export function drawingOf(element: Element): Element | null {
  const parent = element.parentElement;
  if (!parent?.namespaceURI?.endsWith('/svg') || parent.localName === 'foreignObject') return null;
  return drawingOf(parent) ?? parent;
}

/** The bounds in the coordinates of that `<svg>`. */
export function boundsInDrawing(element: Element, drawing: Element): Rectangle {
  let points = outline(element, styleReader());
  for (let each = element; each !== drawing; each = each.parentElement!) points = transformed(each, points);
  return boundsOf(points);
}
