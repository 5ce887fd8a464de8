/** Makes frames of one size from the panels that a script shows. */
import type { Panel, Size } from '../player/protocol';

/** Crops or pads it about its middle. */
function fitted(picture: Buffer, from: Size, to: Size): Buffer {
  const frame = Buffer.alloc(4 * to.width * to.height);
  const [width, height] = [Math.min(from.width, to.width), Math.min(from.height, to.height)];
  const startOf = (size: Size, row: number): number =>
    4 * ((((size.height - height) >> 1) + row) * size.width + ((size.width - width) >> 1));
  for (let row = 0; row < height; row++) {
    picture.copy(frame, startOf(to, row), startOf(from, row), startOf(from, row) + 4 * width);
  }
  return frame;
}

const describe = ({ width, height }: Size): string => `${width}×${height}`;

export class Framing {
  /** That of the first frame. */
  size: Size | null = null;
  private followed: number | null = null;
  private pictures = new Map<number, Buffer>();
  private last: Buffer | null = null;
  private hasWarnedOfSize = false;

  /** `canvas` counts from 1 among those on show; null is for the largest. */
  constructor(
    private readonly canvas: number | null,
    private readonly warn: (text: string) => void,
  ) {}

  /** While nothing is on show, the last frame is repeated. */
  frameOf(panels: Panel[], news: Map<number, Buffer>): Buffer {
    this.pictures = new Map(panels.map(({ id }) => [id, news.get(id) ?? this.pictures.get(id)!]));
    const panel = panels.find(({ id }) => id === this.followed) ?? this.choose(panels);
    if (!panel) return this.last!;
    this.followed = panel.id;
    this.size ??= { width: panel.width, height: panel.height };
    const picture = this.pictures.get(panel.id)!;
    if (panel.width === this.size.width && panel.height === this.size.height) return (this.last = picture);
    if (!this.hasWarnedOfSize) {
      this.warn(
        `the picture became ${describe(panel)}, and is cropped or padded to the movie's ${describe(this.size)}`,
      );
    }
    this.hasWarnedOfSize = true;
    return (this.last = fitted(picture, panel, this.size));
  }

  private choose(panels: Panel[]): Panel | undefined {
    const sizes = panels.map(describe).join(', ');
    if (this.canvas !== null) {
      if (this.size || this.canvas <= panels.length) return panels[this.canvas - 1];
      throw new Error(`--canvas is ${this.canvas}, but the first frame has only ${panels.length} (${sizes})`);
    }
    if (!this.size && panels.length > 1) this.warn(`recording the largest of ${sizes}; --canvas chooses another`);
    return panels.toSorted((one, other) => other.width * other.height - one.width * one.height)[0];
  }
}
