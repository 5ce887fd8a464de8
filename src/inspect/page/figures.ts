/** The drawings of the page. An attribute has one colour, class `a0` to `a7`, in all of them. */
import type { DrawnAttribute, DrawnBuffer, DrawRecord, Report } from '../report';
import { bytesText, type Html, markup } from './html';

const ROW = 52;
const BOX_HEIGHT = 44;
/** The left edge and the width of the three columns. */
const ARRAY = [1, 190] as const;
const ATTRIBUTE = [230, 280] as const;
const BUFFER = [550, 190] as const;
const CHARACTER_WIDTH = 7;

export const colourOf = ({ index }: DrawnAttribute): string => `a${index % 8}`;
export const nameOf = ({ index, input }: DrawnAttribute): string => `${index}: ${input ?? 'not read'}`;

type Column = readonly [left: number, width: number];

function box([x, width]: Column, row: number, kind: string, title: string, detail: string): Html {
  const room = Math.floor((width - 16) / CHARACTER_WIDTH);
  const fitted = title.length > room ? `${title.slice(0, room - 1)}…` : title;
  return markup`<g class="box ${kind}" transform="translate(${x} ${row * ROW + 1})"><title>${title}</title>
    <rect width="${width}" height="${BOX_HEIGHT}" rx="5"/><text x="8" y="18">${fitted}</text>
    <text class="detail" x="8" y="35">${detail}</text></g>`;
}

function link([fromLeft, fromWidth]: Column, fromRow: number, [x]: Column, toRow: number, kind: string): Html {
  const [start, end] = [fromRow, toRow].map((row) => row * ROW + BOX_HEIGHT / 2);
  const from = fromLeft + fromWidth;
  return markup`<path class="link ${kind}" d="M${from} ${start}C${from + 24} ${start} ${from + 12} ${end} ${from + 36} ${end}H${x}"/>`;
}

function layoutOf({ enabled, size, type, normalized, offset, stride, divisor }: DrawnAttribute): string {
  if (!enabled) return 'disabled: takes its constant';
  return `${size} ${type}${normalized ? ' norm.' : ''}, offset ${offset}, stride ${stride}${divisor ? `, ÷${divisor}` : ''}`;
}

/** From the vertex array to its attributes, and on to their buffers. */
export function diagram({ vertexArray, attributes, buffers, elementBuffer }: DrawRecord): Html {
  const rows = Math.max(1, attributes.length + Number(elementBuffer !== null));
  const middle = (rows - 1) / 2;
  const rowOf = (source: number): number => attributes.findIndex((attribute) => attribute.source === source);
  const bufferBox = ({ description, size }: DrawnBuffer, row: number): Html =>
    box(BUFFER, row, '', description, bytesText(size));
  return markup`<svg class="diagram" viewBox="0 0 742 ${rows * ROW - 4}" role="img" aria-label="The vertex array, its attributes and their buffers">
    ${attributes.map((attribute, row) => [
      link(ARRAY, middle, ATTRIBUTE, row, colourOf(attribute)),
      attribute.source >= 0 && link(ATTRIBUTE, row, BUFFER, rowOf(attribute.source), colourOf(attribute)),
      box(
        ATTRIBUTE,
        row,
        `${colourOf(attribute)}${attribute.enabled ? '' : ' off'}`,
        nameOf(attribute),
        layoutOf(attribute),
      ),
    ])}
    ${buffers.map((buffer, source) => bufferBox(buffer, rowOf(source)))}
    ${elementBuffer && [link(ARRAY, middle, BUFFER, rows - 1, ''), bufferBox(elementBuffer, rows - 1)]}
    ${elementBuffer && markup`<text class="detail" x="${ATTRIBUTE[0] + 8}" y="${(rows - 1) * ROW + 16}">element buffer</text>`}
    ${box(ARRAY, middle, '', vertexArray, `${attributes.filter(({ enabled }) => enabled).length} enabled`)}</svg>`;
}

/** Hexadecimal bytes, in runs that one attribute reads. A row is one vertex where that fits. */
export function byteDump({ start, bytes }: DrawnBuffer, readers: DrawnAttribute[]): Html {
  const stride = readers[0]?.stride ?? 0;
  const perRow = stride >= 8 && stride <= 48 ? stride * Math.max(1, Math.floor(32 / stride)) : 32;
  const readerAt = (at: number): DrawnAttribute | undefined =>
    readers.find((reader) => at >= reader.offset && (at - reader.offset) % (reader.stride || Infinity) < reader.bytes);
  const rows: Html[] = [];
  for (let row = 0; row < bytes.length; row += perRow) {
    const runs: { reader: DrawnAttribute | undefined; digits: string[] }[] = [];
    for (const [i, byte] of bytes.slice(row, row + perRow).entries()) {
      const reader = readerAt(start + row + i);
      if (runs.length === 0 || runs.at(-1)!.reader !== reader) runs.push({ reader, digits: [] });
      runs.at(-1)!.digits.push(byte.toString(16).padStart(2, '0'));
    }
    const spans = runs.map(({ reader, digits }) =>
      reader
        ? markup` <mark class="${colourOf(reader)}" title="${nameOf(reader)}">${digits.join(' ')}</mark>`
        : ` ${digits.join(' ')}`,
    );
    rows.push(markup`<span class="detail">${String(start + row).padStart(6)}</span>${spans}\n`);
  }
  return markup`<pre class="bytes">${rows}</pre>`;
}

export function memoryChart(samples: Report['memory']): Html {
  const [width, height] = [700, 120];
  const calls = Math.max(1, samples.at(-1)!.call);
  const peak = Math.max(...samples.map(({ bytes }) => bytes));
  const steps = samples.map(
    ({ call, bytes }) =>
      `H${Math.round((call / calls) * width)}V${Math.round(height - (bytes / (peak || 1)) * height)}`,
  );
  return markup`<svg class="chart" viewBox="0 -20 ${width} ${height + 40}" role="img" aria-label="Buffer memory over time, at most ${bytesText(peak)}">
    <path d="M0 ${height}${steps}V${height}Z"/><text class="detail" y="-6">peak ${bytesText(peak)}</text>
    <text class="detail" y="${height + 15}">call 0</text>
    <text class="detail" x="${width}" y="${height + 15}" text-anchor="end">call ${calls.toLocaleString('en-US')}</text></svg>`;
}
