import * as GL from '../constants.generated';
import { SHAPES, storageFormat, transferFormat } from '../formats';
import type { Context } from '../gl/context';
import { copyArea, cornersOf } from '../gl/images/copy-area';
import { tightly } from '../gl/pixels/transfer';
import { encodePNG } from '../platform/png';
import type { DrawState } from './observed';

const LONGEST_SIDE = 320;

type Surface = NonNullable<DrawState['target']['depth']>;

/** The target's first colour image, made small, as a PNG file in base 64. Null if it has none that can be shown. */
export function pictureOf({ device }: Context, target: DrawState['target']): string | null {
  let source = target.colours.find((surface) => surface?.texture.description.format.numberClass === 'float');
  if (!source) return null;
  const made: Surface[] = [];
  const make = (format: Surface['texture']['description']['format'], width: number, height: number): Surface => {
    const texture = device.createTexture({
      shape: SHAPES.flat,
      format,
      width,
      height,
      depth: 1,
      levels: 1,
      samples: 1,
    });
    return made[made.push({ texture, level: 0, layer: 0 }) - 1];
  };
  const whole = { x: 0, y: 0, width: target.width, height: target.height };
  const scale = Math.min(1, LONGEST_SIDE / Math.max(target.width, target.height));
  const [width, height] = [target.width, target.height].map((side) => Math.ceil(side * scale));
  const pixels = new Uint8Array(4 * width * height);
  try {
    if (target.samples > 1) {
      const resolved = make(source.texture.description.format, target.width, target.height);
      copyArea(device, source, whole, resolved, 0, 0);
      source = resolved;
    }
    const destination = make(storageFormat(GL.RGBA8)!, width, height);
    // Mirrored, since a PNG's first row is the top one.
    const corners = { sourceCorners: cornersOf(whole), destinationCorners: [0, height, width, 0] as const };
    device.blit({ source, destination, ...corners, aspect: 'colour', linear: scale < 1, scissor: null, srgb: false });
    // Unlike the read, this does not count among the program's waits.
    device.finish();
    const data = tightly(pixels, transferFormat(GL.RGBA, GL.UNSIGNED_BYTE)!, width, height);
    destination.texture.read(0, { x: 0, y: 0, z: 0, width, height, depth: 1 }, data);
  } finally {
    for (const { texture } of made) texture.destroy();
  }
  return encodePNG(width, height, pixels).toString('base64');
}
