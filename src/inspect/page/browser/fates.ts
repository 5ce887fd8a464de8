/** How the page names and marks what became of a draw at a pixel. */
import type { Pixels } from '../../data/pixels';
import { type Coverage, type Fate, FATES, type TargetRecord } from '../../data/report';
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

/** About how many dots the marks have across. So they hide little of a small picture, and still show on a large one. */
const DOTS = 500;

/** Outlines the painted pixels and hatches the rejected ones, on a canvas that covers the whole target. */
export function markFates(
  canvas: HTMLCanvasElement,
  { x, y, width, height, bytes }: Pixels,
  target: TargetRecord,
): void {
  const side = Math.max(target.width, target.height);
  const [scale, thickness] = [Math.ceil(DOTS / side), Math.max(2, Math.ceil(side / DOTS))];
  const image = new ImageData(width * scale, height * scale);
  const codeAt = (column: number, row: number): number =>
    column < 0 || row < 0 || column >= image.width || row >= image.height
      ? 0
      : bytes[4 * (Math.floor(row / scale) * width + Math.floor(column / scale))];
  for (let row = 0; row < image.height; row++) {
    for (let column = 0; column < image.width; column++) {
      const code = codeAt(column, row);
      const fate = FATES[code];
      if (fate === 'none') continue;
      const isInside =
        codeAt(column - thickness, row) === code &&
        codeAt(column + thickness, row) === code &&
        codeAt(column, row - thickness) === code &&
        codeAt(column, row + thickness) === code;
      if (isInside && fate === 'kept') continue;
      const at = 4 * ((image.height - 1 - row) * image.width + column);
      image.data.set(FATE_STYLES[fate].colour, at);
      image.data[at + 3] = !isInside ? 255 : Math.floor((column + row) / thickness) % 4 === 0 ? 200 : 50;
    }
  }
  Object.assign(canvas, { width: target.width * scale, height: target.height * scale });
  canvas.getContext('2d')!.putImageData(image, x * scale, (target.height - y - height) * scale);
}
