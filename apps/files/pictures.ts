// Images, each from a formula.
import { createCanvas } from '@napi-rs/canvas';

/** `colourAt` takes a place from 0 to 1, and gives red, green and blue from 0 to 255. */
export function paint(side: number, colourAt: (x: number, y: number) => number[]) {
  const canvas = createCanvas(side, side);
  const image = canvas.getContext('2d').createImageData(side, side);
  for (let at = 0; at < side * side; at++) {
    image.data.set([...colourAt((at % side) / side, Math.floor(at / side) / side), 255], 4 * at);
  }
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

const wave = (turns: number): number => Math.sin(2 * Math.PI * turns);

/** A soft check whose colours drift, so that a flip shows. */
export function cloth(x: number, y: number): number[] {
  const light = 0.75 + 0.25 * Math.tanh(3 * wave(6 * x) * wave(2 * y));
  return [150 + 100 * wave(x), 140 + 80 * wave(y), 150 - 100 * wave(x + 0.25)].map((channel) => light * channel);
}

/** Heights in the Terrarium encoding, where a step of red is 256 metres. */
export function hills(x: number, y: number): number[] {
  const height = 128 + 40 * wave(x) * wave(2 * y) + 12 * wave(3 * x + y);
  return [Math.floor(height), 256 * (height % 1), 0];
}

export const BADGE = `<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64" viewBox="0 0 32 32">
  <linearGradient id="metal"><stop stop-color="silver"/><stop offset="1" stop-color="steelblue"/></linearGradient>
  <path d="M4 3H28V17Q28 26 16 30Q4 26 4 17Z" fill="url(#metal)"/><circle cx="16" cy="14" r="5" fill="darkred"/>
</svg>`;

/** A Radiance file of a sky with a sun far brighter than white. A pixel is three mantissas and their exponent. */
export function sky(width: number, height: number): Buffer {
  const pixels = Array.from({ length: width * height }, (_, at) => {
    const [x, y] = [(at % width) / width, Math.floor(at / width) / height];
    const sun = 20 * Math.exp(-400 * ((x - 0.7) ** 2 + (y - 0.3) ** 2));
    const colour = [0.1 + y ** 2 + sun, 0.4 + 0.2 * wave(3 * x) + sun, 1.2 - y + sun / 2];
    const exponent = Math.floor(Math.log2(Math.max(...colour))) + 1;
    return [...colour.map((channel) => channel * 2 ** (8 - exponent)), exponent + 128];
  });
  const header = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${height} +X ${width}\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(pixels.flat())]);
}
