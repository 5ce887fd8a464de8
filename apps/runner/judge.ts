// Whether anygl and Chromium drew the same picture. Two rasterisers of fonts never agree, so text is judged apart.
import type { PNG } from 'pngjs';
import { differences, keepPicture, pictureIn } from '../../test/support/libraries/likeness';

type Box = [left: number, top: number, width: number, height: number];

/** Where each scene has text, on a plain ground. */
const TEXT: Record<string, Box[]> = {
  chart: [[0, 0, 512, 54]],
  deck: [[64, 4, 128, 36]],
  phaser: [[0, 0, 256, 64]],
  pixi: [[0, 0, 256, 72]],
  'plotly-points': [
    [0, 0, 39, 216],
    [0, 218, 256, 38],
  ],
  'three-canvas-text': [[24, 24, 208, 88]],
};

/** Shares of the amount of ink, and pixels. They leave room for another sans-serif font, where a scene names none. */
const INK_TOLERANCE = 0.35;
const PLACE_TOLERANCE = 3;

/** Clears a box. Tells how much of it differed from its first pixel, and where the middle of that was. */
function liftInk({ data, width: stride }: PNG, [left, top, width, height]: Box) {
  const pixelAt = (x: number, y: number) => data.subarray(4 * (y * stride + x), 4 * (y * stride + x + 1));
  const ground = Uint8Array.from(pixelAt(left, top));
  let [amount, sumX, sumY] = [0, 0, 0];
  for (let y = top; y < top + height; y++) {
    for (let x = left; x < left + width; x++) {
      const ink = Math.max(...ground.map((value, channel) => Math.abs(value - pixelAt(x, y)[channel]))) / 255;
      [amount, sumX, sumY] = [amount + ink, sumX + ink * x, sumY + ink * y];
      pixelAt(x, y).fill(0);
    }
  }
  return { amount, x: sumX / amount, y: sumY / amount };
}

/** Takes two `data:` URLs. Empty when they agree. */
export function judge(scene: string, fromAnygl: string, fromChromium: string): string[] {
  const [ours, theirs] = [fromAnygl, fromChromium].map(pictureIn);
  keepPicture(`${scene}-anygl`, ours);
  keepPicture(`${scene}-chromium`, theirs);
  const inText = (TEXT[scene] ?? []).flatMap((box) => {
    const [a, b] = [liftInk(ours, box), liftInk(theirs, box)];
    const agrees =
      Math.abs(a.amount / b.amount - 1) <= INK_TOLERANCE && Math.hypot(a.x - b.x, a.y - b.y) <= PLACE_TOLERANCE;
    return agrees ? [] : [`the text in ${box} is ${JSON.stringify(a)}, against ${JSON.stringify(b)}`];
  });
  return [...inText, ...differences(scene, ours, theirs)];
}
