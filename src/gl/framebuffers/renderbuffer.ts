import type { Image } from '../images/image';
import { describeObject } from '../names';

export class Renderbuffer {
  label = '';
  /** Null until it is given storage. */
  contents: Image | null = null;
  /** Rises when the image is replaced. */
  revision = 0;
  /** Its name, and each binding and attachment. */
  private holders = 1;

  constructor(readonly name: number) {}

  describe(): string {
    return describeObject('renderbuffer', this);
  }

  image(): Image | undefined {
    return this.contents ?? undefined;
  }

  define(image: Image): void {
    this.contents?.release();
    this.contents = image;
    this.revision++;
  }

  retain(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders === 0) this.contents?.release();
  }
}
