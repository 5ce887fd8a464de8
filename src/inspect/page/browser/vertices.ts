/** A draw's vertex array, its first vertices and their bytes. An attribute has one colour in all of them. */
import type { DrawnAttribute, DrawnBuffer, DrawRecord, Value } from '../../data/report';
import { bytesText, counted, valueText } from '../../data/words';
import { type Content, detail, h, part, table } from './dom';

const colourOf = ({ index }: DrawnAttribute): string => `a${index % 8}`;
const nameOf = ({ index, input }: DrawnAttribute): string => `${index}: ${input ?? 'not read'}`;
const valuesText = (values: Value[]): string => values.map(valueText).join(', ');
const hex = (bytes: number[]): string => bytes.map((byte) => byte.toString(16).padStart(2, '0')).join(' ');

function layoutOf({ enabled, size, type, normalized, offset, stride, divisor }: DrawnAttribute): string {
  if (!enabled) return 'disabled: takes its constant';
  return `${size} × ${type}${normalized ? ', normalised' : ''}, offset ${offset}, stride ${stride}${divisor ? `, divisor ${divisor}` : ''}`;
}

/** Each buffer, beside the attributes that read it. */
function diagram({ attributes, buffers, elementBuffer }: DrawRecord): HTMLElement {
  const box = (className: string, title: string, facts: string): HTMLElement =>
    h('div', `box ${className}`, h('b', '', title), detail(facts));
  const boxesOf = (source: number): HTMLElement[] =>
    attributes.flatMap((each) =>
      each.source === source ? [box(each.enabled ? colourOf(each) : 'off', nameOf(each), layoutOf(each))] : [],
    );
  const row = (readers: Content, buffer: DrawnBuffer | null): HTMLElement =>
    h('div', 'feed', h('div', 'readers', readers), buffer && box('buffer', buffer.description, bytesText(buffer.size)));
  return h(
    'div',
    'diagram',
    buffers.map((buffer, source) => row(boxesOf(source), buffer)),
    boxesOf(-1).length > 0 && row(boxesOf(-1), null),
    elementBuffer && row(box('', 'indices', 'the element buffer'), elementBuffer),
  );
}

export function vertexTable({ attributes, vertices, positions }: DrawRecord): Content {
  const headings = attributes.map((attribute) => h('mark', colourOf(attribute), nameOf(attribute)));
  const rows = vertices.map((vertex, row) => [
    vertex,
    ...attributes.map(({ values }) => (values[row] ? valuesText(values[row]) : h('b', 'alert', 'outside the buffer'))),
    ...(positions.length > 0 ? [valuesText(positions[row] ?? [])] : []),
  ]);
  return (
    rows.length > 0 && table(['Vertex', ...headings, ...(positions.length > 0 ? ['gl_Position'] : [])], rows, 'numbers')
  );
}

/** One attribute of one vertex. */
interface Reading {
  readonly attribute: DrawnAttribute;
  readonly vertex: number;
}

function readingsAt(at: number, readers: DrawnAttribute[]): Reading[] {
  return readers.flatMap((attribute) => {
    const { offset, stride, bytes, readEnd } = attribute;
    if (readEnd !== null && at >= readEnd) return [];
    const last = stride === 0 ? 0 : Math.floor((at - offset) / stride);
    const readings: Reading[] = [];
    for (let vertex = last; at >= offset && vertex >= 0 && at < offset + vertex * stride + bytes; vertex--)
      readings.unshift({ attribute, vertex });
    return readings;
  });
}

/** Bytes that the same attributes of the same vertices read. */
function cell(bytes: number[], at: number, readings: Reading[], buffer: DrawnBuffer): HTMLElement {
  const labels = readings.map(({ attribute, vertex }) => {
    const value = buffer.values[attribute.index]?.[vertex];
    const isFirstByte = at === attribute.offset + vertex * attribute.stride;
    return h(
      'mark',
      colourOf(attribute),
      `${attribute.input}[${vertex}]`,
      isFirstByte && value ? ` = ${valuesText(value)}` : '',
    );
  });
  const kind = readings.length === 0 ? 'unread' : readings.length > 1 ? 'overlap' : colourOf(readings[0].attribute);
  return h(
    'div',
    `cell ${kind}`,
    h('code', '', hex(bytes)),
    labels,
    kind === 'unread' && detail('unread'),
    kind === 'overlap' && h('b', 'alert', 'overlap'),
  );
}

/** A row for each vertex of the attribute that comes first. */
function byteDump(buffer: DrawnBuffer, readers: DrawnAttribute[]): HTMLElement {
  const { start, bytes, size } = buffer;
  const readEnd = Math.max(0, ...readers.map((reader) => reader.readEnd ?? Infinity));
  const perRow = Math.max(...readers.map(({ stride }) => stride), 0) || 16;
  const rows: HTMLElement[] = [];
  for (let row = 0; row < bytes.length; row += perRow) {
    const runs: { key: string; at: number; readings: Reading[]; bytes: number[] }[] = [];
    for (const [i, byte] of bytes.slice(row, row + perRow).entries()) {
      const readings = readingsAt(start + row + i, readers);
      const key = readings.map(({ attribute, vertex }) => `${attribute.index} ${vertex}`).join();
      if (runs.at(-1)?.key !== key) runs.push({ key, at: start + row + i, readings, bytes: [] });
      runs.at(-1)!.bytes.push(byte);
    }
    rows.push(
      h(
        'div',
        'row',
        h('span', 'number', start + row),
        h(
          'div',
          'cells',
          runs.map((run) => cell(run.bytes, run.at, run.readings, buffer)),
        ),
      ),
    );
  }
  const tail =
    readEnd < size &&
    `The draw reads nothing from byte ${readEnd} on, which leaves ${counted(size - readEnd, 'byte')}.`;
  return h('div', 'bytes', rows, h('p', 'detail', tail));
}

export function bytesOfBuffers({ buffers, attributes }: DrawRecord): Content {
  return buffers.map((buffer, source) => [
    h('h4', '', buffer.description),
    byteDump(
      buffer,
      attributes.filter((attribute) => attribute.source === source && attribute.input !== null),
    ),
  ]);
}

export function vertexParts(draw: DrawRecord): Content {
  const { elementBuffer } = draw;
  const indices = elementBuffer && [
    h('h4', '', `${elementBuffer.description}, the indices from byte ${elementBuffer.start}`),
    h('code', '', hex(elementBuffer.bytes)),
  ];
  return [
    part('Vertices', h('p', 'detail', `From ${draw.vertexArray}.`), diagram(draw), vertexTable(draw)),
    part('Bytes', bytesOfBuffers(draw), indices),
  ];
}
