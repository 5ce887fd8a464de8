/** How pixels are laid out in client memory or a pixel buffer. */
export class Packing {
  alignment = 4;
  rowLength = 0;
  imageHeight = 0;
  skipPixels = 0;
  skipRows = 0;
  skipImages = 0;
  /** Of compressed blocks. */
  blockWidth = 0;
  blockHeight = 0;
  blockDepth = 0;
  blockBytes = 0;
}

export class PixelStoreState {
  readonly pack = new Packing();
  readonly unpack = new Packing();
  /** WebGL's own. */
  flipY = false;
  premultiplyAlpha = false;
}
