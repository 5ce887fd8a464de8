/** How the page names and marks what became of a draw at a pixel. */
import type { Pixels } from '../../data/pixels';
import { type Coverage, type Fate, FATES } from '../../data/report';
import { h } from './dom';

type Rgb = readonly [number, number, number];

export const FATE_STYLES: Record<Exclude<Fate, 'none'>, { readonly words: string; readonly colour: Rgb }> = {
  kept: { words: 'painted', colour: [255, 0, 200] },
  masked: { words: 'passed, but every write is masked off', colour: [150, 150, 150] },
  depth: { words: 'failed the depth test', colour: [255, 60, 40] },
  stencil: { words: 'failed the stencil test', colour: [0, 190, 190] },
  discarded: { words: 'discarded by the shader', colour: [255, 200, 0] },
  scissored: { words: 'outside the scissor box', colour: [60, 200, 60] },
  culled: { words: 'culled by its facing', colour: [60, 130, 255] },
  clipped: { words: 'clipped by a plane', colour: [255, 140, 0] },
};

export function swatch(colour: string): HTMLElement {
  const element = h('span', 'swatch');
  element.style.background = colour;
  return element;
}

export function legend({ counts }: Coverage): HTMLElement {
  const entries = Object.entries(FATE_STYLES).flatMap(([fate, { words, colour }]) => {
    const count = counts[fate as Fate];
    return count ? [h('li', '', swatch(`rgb(${colour})`), `${count.toLocaleString('en-US')} ${words}`)] : [];
  });
  return h('ul', 'legend', entries);
}

/** Outlines the painted pixels and hatches the rejected ones. The canvas covers the whole target. */
export function markFates(canvas: HTMLCanvasElement, { x, y, width, height, bytes }: Pixels): void {
  const image = new ImageData(width, height);
  // The marks must still show when a large picture is made to fit.
  const thickness = Math.ceil(canvas.width / 500);
  const codeAt = (column: number, row: number): number =>
    column < 0 || row < 0 || column >= width || row >= height ? 0 : bytes[4 * (row * width + column)];
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const code = codeAt(column, row);
      const fate = FATES[code];
      if (fate === 'none') continue;
      const isInside =
        codeAt(column - thickness, row) === code &&
        codeAt(column + thickness, row) === code &&
        codeAt(column, row - thickness) === code &&
        codeAt(column, row + thickness) === code;
      if (isInside && fate === 'kept') continue;
      const at = 4 * ((height - 1 - row) * width + column);
      image.data.set(FATE_STYLES[fate].colour, at);
      image.data[at + 3] = !isInside ? 255 : Math.floor((column + row) / (2 * thickness)) % 3 === 0 ? 200 : 50;
    }
  }
  canvas.getContext('2d')!.putImageData(image, x, canvas.height - y - height);
}
