/** Rectangles of pixels, and the ways to move pixels about without mixing them. */

export interface Raster {
  readonly width: number;
  readonly height: number;
  /** RGBA, top row first. */
  readonly bytes: Uint8Array;
}

/** Makes each pixel from the one at `from(x, y)`, counted along the rows; a negative number leaves it transparent. */
export function rearrange(
  { bytes }: Raster,
  width: number,
  height: number,
  from: (x: number, y: number) => number,
): Raster {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  const old = new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
  const pixels = new Uint32Array(width * height);
  for (let y = 0, at = 0; y < height; y++) for (let x = 0; x < width; x++) pixels[at++] = old[from(x, y)] ?? 0;
  return { width, height, bytes: new Uint8Array(pixels.buffer) };
}

/** Where the rectangle reaches outside the source, it is transparent. */
export function crop(source: Raster, left: number, top: number, width: number, height: number): Raster {
  if (left === 0 && top === 0 && width === source.width && height === source.height) return source;
  return rearrange(source, width, height, (x, y) =>
    left + x < 0 || left + x >= source.width ? -1 : (top + y) * source.width + left + x,
  );
}

/** Cameras store a photograph as the sensor saw it, with Exif's number for how to turn it; 1 is upright. */
export function turnUpright(source: Raster, orientation: number): Raster {
  if (orientation < 2 || orientation > 8) return source;
  const { width, height } = source;
  const mirrorsX = [2, 3, 7, 8].includes(orientation);
  const mirrorsY = [3, 4, 6, 7].includes(orientation);
  const at = (x: number, y: number): number => (mirrorsY ? height - 1 - y : y) * width + (mirrorsX ? width - 1 - x : x);
  return orientation > 4 ? rearrange(source, height, width, (x, y) => at(y, x)) : rearrange(source, width, height, at);
}
