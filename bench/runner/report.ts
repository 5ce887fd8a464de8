// Rows as text, Markdown and a chart. A ratio is how many times as fast the first peer is as another.
import type { Row } from './measure';
import { PEERS, type Peer } from './peers';

export interface Report {
  peers: Peer[];
  /** Whether the scenes' targets apply. */
  targets: boolean;
  memory: boolean;
  markdown: boolean;
}

const ratioOf = (row: Row, peer: number): number => row.milliseconds[peer] / row.milliseconds[0];
export const figure = (value: number, unit = ''): string =>
  Number.isNaN(value) ? '–' : Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 4 }) + unit;
const titleOf = ({ scene, sizeName }: Row): string => scene.describe(scene.sizes[sizeName]);

function line(cells: string[], { markdown }: Report): string {
  if (markdown) return `| ${cells.join(' | ')} |`;
  return cells
    .map((cell, column) => (column === 0 ? cell.padEnd(64) : cell.padStart(22)))
    .join('')
    .trimEnd();
}

export function header(report: Report): string {
  const { peers, targets, memory, markdown } = report;
  const cells = [
    'Work',
    ...peers.map(({ label }) => `${label}, ms`),
    ...peers.slice(1).map(({ label }) => `× ${label}`),
    ...(targets ? ['Target'] : []),
    ...(memory ? peers.map(({ label }) => `${label}, MB`) : []),
  ];
  return (
    line(cells, report) +
    (markdown
      ? `\n${line(
          cells.map((_, i) => (i === 0 ? '---' : '--:')),
          report,
        )}`
      : '')
  );
}

function verdict(row: Row, peers: Peer[]): string {
  const { target } = row.scene;
  if (target === undefined || row.sizeName !== 'large') return '';
  return `${target}× ${ratioOf(row, peers.indexOf(PEERS.llvmpipe)) >= target ? 'met' : 'missed'}`;
}

export function formatRow(row: Row, report: Report): string {
  const { peers, targets, memory } = report;
  const cells = [
    titleOf(row),
    ...row.milliseconds.map((value) => figure(value)),
    ...peers.slice(1).map((_, index) => figure(ratioOf(row, index + 1), '×')),
    ...(targets ? [verdict(row, peers)] : []),
    ...(memory ? row.peakBytes.map((bytes) => figure(bytes / 2 ** 20)) : []),
  ];
  return line(cells, report);
}

const headlines = (rows: Row[]): Row[] => rows.filter(({ scene, sizeName }) => scene.headline && sizeName === 'large');

export function summary(rows: Row[], { peers }: Report): string[] {
  const counted = headlines(rows);
  const means = peers.slice(1).map(({ label }, index) => {
    const logarithms = counted.map((row) => Math.log(ratioOf(row, index + 1)));
    const mean = Math.exp(logarithms.reduce((sum, value) => sum + value, 0) / counted.length);
    return `Geometric mean of ${counted.length} headline rows: ${figure(mean, '×')} ${label}`;
  });
  const renderers = peers.map(
    ({ label }, i) => `${label}: ${rows.find((row) => row.renderers[i])?.renderers[i] ?? '–'}`,
  );
  return [...(counted.length > 0 ? means : []), ...renderers];
}

const COLOURS = ['#2a78c9', '#e08a1e', '#3f9b5a'];
const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** Bars from 1× on a logarithmic scale, so that a loss shows as plainly as a win. */
export function chart(all: Row[], { peers }: Report): string {
  const rows = headlines(all).length > 0 ? headlines(all) : all;
  const others = peers.slice(1);
  const ratios = rows.flatMap((row) => others.map((_, i) => Math.log2(ratioOf(row, i + 1)))).filter(Number.isFinite);
  const low = Math.floor(Math.min(0, ...ratios) - 0.5);
  const high = Math.ceil(Math.max(0, ...ratios) + 0.5);
  const [width, left, top, bar] = [860, 360, 48, 14];
  const pitch = bar * others.length + 12;
  const bottom = top + rows.length * pitch;
  const xOf = (logarithm: number) => Math.round(left + ((logarithm - low) / (high - low)) * (width - left - 30));
  const text = (x: number, y: number, anchor: string, words: string, fill = '#222') =>
    `<text x="${x}" y="${y}" text-anchor="${anchor}" fill="${fill}">${escaped(words)}</text>`;

  const parts = [
    `<rect width="100%" height="100%" fill="#fff"/>`,
    text(left - 10, 24, 'end', `${peers[0].label}'s speed against`),
  ];
  parts.push(...others.map(({ label }, i) => text(left + 150 * i, 24, 'start', `■ ${label}`, COLOURS[i])));
  for (let tick = low; tick <= high; tick++) {
    parts.push(`<path d="M${xOf(tick)} ${top - 8}V${bottom}" stroke="${tick === 0 ? '#222' : '#ddd'}"/>`);
    parts.push(text(xOf(tick), bottom + 16, 'middle', `${2 ** tick}×`));
  }
  for (const [index, row] of rows.entries()) {
    parts.push(text(left - 10, top + index * pitch + pitch / 2 - 2, 'end', titleOf(row)));
    for (const other of others.keys()) {
      const ratio = ratioOf(row, other + 1);
      if (Number.isNaN(ratio)) continue;
      const [end, y] = [xOf(Math.log2(ratio)), top + index * pitch + other * bar];
      parts.push(`<path d="M${xOf(0)} ${y + bar / 2}H${end}" stroke="${COLOURS[other]}" stroke-width="${bar - 2}"/>`);
      parts.push(text(end + (ratio < 1 ? -4 : 4), y + bar - 3, ratio < 1 ? 'end' : 'start', figure(ratio, '×')));
    }
  }
  const size = `width="${width}" viewBox="0 0 ${width} ${bottom + 28}" font-family="sans-serif" font-size="12"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}>\n${parts.join('\n')}\n</svg>\n`;
}
