import { createCanvas, loadImage } from 'anygl/webgl';
import { expect, test } from 'vitest';

async function pixelsOf(body: string): Promise<Buffer> {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100" font-family="Arial">${body}</svg>`;
  const context = createCanvas(100, 100).getContext('2d')!;
  context.drawImage(await loadImage(Buffer.from(svg)), 0, 0);
  return Buffer.from(context.getImageData(0, 0, 100, 100).data);
}

const at = (x: number, y: number, more = '') => `<text x="${x}" y="${y}" font-size="20" ${more}>Hé</text>`;
const MIDDLE = 'text-anchor="middle"';

test.each([
  ['lengths in em', at(10, 30, 'dx=".5em" dy="1em"'), at(20, 50)],
  ['an inherited size', `<g style="font-size: 10px"><text x="1em" y="2em" font-size="2em">Hé</text></g>`, at(20, 40)],
  ['a size that has ended', `<g font-size="5"><!-- <g> --><rect/></g>${at(10, 30, 'dy="1em"')}`, at(10, 50)],
  ['a shift of anchored text', at(50, 30, `dy="20" ${MIDDLE}`), at(50, 50, MIDDLE)],
  [
    'lines as spans',
    `<text y="20" dy="9" font-size="20" ${MIDDLE}><tspan x="50" dy="1em">Hé</tspan><tspan x="50" dy="1.5em">Hé</tspan></text>`,
    at(50, 40, MIDDLE) + at(50, 70, MIDDLE),
  ],
  // Arial's ascent is 0.905 of its size, and its descent 0.212.
  ['the central baseline', at(10, 30, 'dominant-baseline="central"'), at(10, 37)],
  ['an inherited baseline', `<g dominant-baseline="text-before-edge">${at(10, 30)}</g>`, at(10, 48)],
])('an SVG image places text by %s', async (_, given, plain) => {
  const expected = await pixelsOf(plain);
  expect(expected.some((byte) => byte > 0)).toBe(true);
  expect((await pixelsOf(given)).equals(expected)).toBe(true);
});
