/** Which draw each pixel of a picture shows. That tells what hides a draw, whether it came before or after. */
import type { Pixels } from '../data/pixels';
import { type Fate, FATES } from '../data/report';

export interface Owner {
  /** Such as `draw 7, Mesh "crate"`. */
  readonly title: string;
  /** Called when a later draw has painted over the last of its pixels. */
  onCovered(by: Owner): void;
}

export class Owners {
  /** For each pixel, a place in `owners`; 0 is none. */
  private readonly places: Uint16Array;
  private readonly owners: { readonly owner: Owner | null; pixels: number }[] = [{ owner: null, pixels: Infinity }];

  constructor(
    private readonly width: number,
    height: number,
  ) {
    this.places = new Uint16Array(width * height);
  }

  private forEachPixel({ x, y, width, height, bytes }: Pixels, fate: Fate, visit: (pixel: number) => void): void {
    const code = FATES.indexOf(fate);
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        if (bytes[4 * (row * width + column)] === code) visit((y + row) * this.width + x + column);
      }
    }
  }

  /** For a draw that replaces the pixels that it paints. */
  paint(fates: Pixels, owner: Owner): void {
    const entry = { owner, pixels: 0 };
    const place = this.owners.push(entry) - 1;
    this.forEachPixel(fates, 'kept', (pixel) => {
      const earlier = this.owners[this.places[pixel]];
      if (--earlier.pixels === 0) earlier.owner!.onCovered(owner);
      this.places[pixel] = place;
      entry.pixels++;
    });
  }

  /** What shows at most of the pixels where a draw failed the depth test. */
  hiderOf(fates: Pixels): Owner | null {
    const counts = this.owners.map(() => 0);
    this.forEachPixel(fates, 'depth', (pixel) => counts[this.places[pixel]]++);
    return this.owners[counts.indexOf(Math.max(...counts))].owner;
  }
}
