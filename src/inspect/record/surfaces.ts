/** Reads the pixels of a context's images, and keeps the report's pictures of them. */
import * as GL from '../../constants.generated';
import { SHAPES, type StorageFormat, transferFormat } from '../../formats';
import { copyArea } from '../../gl/images/copy-area';
import { tightly } from '../../gl/pixels/transfer';
import type { Device, DeviceTexture, Surface } from '../../gl/snapshot/for-tools';
import { encodePNG } from '../../platform/png';
import type { Journal } from '../run/journal';
import { bytesPerPixel, type Pixels } from '../data/pixels';
import type { Area, Encoding } from '../data/report';

/** Larger targets are neither pictured nor measured. */
export const MOST_PIXELS = 4096 * 4096;
const PREVIEW_SIDE = 192;
const MOST_SCRATCH_BYTES = 256 * 2 ** 20;

export type Aspect = 'colour' | 'depth' | 'stencil';

const TRANSFERS: Record<Encoding, [format: number, type: number]> = {
  bytes: [GL.RGBA, GL.UNSIGNED_BYTE],
  halves: [GL.RGBA, GL.HALF_FLOAT],
  floats: [GL.RGBA, GL.FLOAT],
  ints: [GL.RGBA_INTEGER, GL.INT],
  uints: [GL.RGBA_INTEGER, GL.UNSIGNED_INT],
  depth: [GL.DEPTH_COMPONENT, GL.FLOAT],
  stencil: [GL.STENCIL_INDEX, GL.UNSIGNED_INT],
};

function encodingOf({ numberClass, colour }: StorageFormat, aspect: Aspect): Encoding {
  if (aspect !== 'colour') return aspect;
  if (numberClass !== 'float') return `${numberClass}s`;
  const { kind, bits } = colour.find(Boolean)!;
  if (kind === 'unorm' && bits <= 8) return 'bytes';
  return bits > 16 ? 'floats' : 'halves';
}

export interface Preview {
  readonly patch: number;
  readonly isBlank: boolean;
}

/** What is known of one device texture's present contents, by level, layer and aspect. */
interface Known {
  readonly patches: Map<string, number>;
  readonly previews: Map<string, Preview>;
  readonly numbers: Map<string, number>;
  /** What is known of the texture and of each of its views, which all hold the same texels. */
  readonly family: Set<Known>;
}

/** Contexts that share a texture share what is known of it. */
const known = new WeakMap<DeviceTexture, Known>();
let surfaceCount = 0;

const keyOf = ({ level, layer }: Surface, aspect: Aspect): string => `${level} ${layer} ${aspect}`;

/** From the first question on, every upload to the texture is noticed, whichever command makes it. */
function knownOf(texture: DeviceTexture, family = new Set<Known>()): Known {
  if (known.has(texture)) return known.get(texture)!;
  const contents: Known = { patches: new Map(), previews: new Map(), numbers: new Map(), family };
  family.add(contents);
  for (const method of ['write', 'copyFrom', 'generateMipmaps'] as const) {
    const change = texture[method].bind(texture) as (...args: unknown[]) => void;
    texture[method] = (...args: unknown[]) => {
      forgetContents(texture);
      change(...args);
    };
  }
  const [createView, destroy] = [texture.createView.bind(texture), texture.destroy.bind(texture)];
  texture.createView = (...args) => {
    const view = createView(...args);
    knownOf(view, family);
    return view;
  };
  texture.destroy = () => {
    family.delete(contents);
    destroy();
  };
  known.set(texture, contents);
  return contents;
}

/** So that no view is made unseen. */
export function followTextures(device: Device): void {
  const create = device.createTexture.bind(device);
  device.createTexture = (description) => {
    const texture = create(description);
    knownOf(texture);
    return texture;
  };
}

/** `kept` are patches that stay true. */
export function forgetContents(texture: DeviceTexture, kept?: Known['patches']): void {
  for (const { patches, previews } of known.get(texture)?.family ?? []) {
    if (patches !== kept) patches.clear();
    previews.clear();
  }
}

export function numberOfSurface(surface: Surface, aspect: Aspect): number {
  const { numbers } = knownOf(surface.texture);
  const key = keyOf(surface, aspect);
  if (!numbers.has(key)) numbers.set(key, ++surfaceCount);
  return numbers.get(key)!;
}

/** Null unless a recorded step has used it. */
export const numberIfDrawn = (surface: Surface, aspect: Aspect): number | null =>
  known.get(surface.texture)?.numbers.get(keyOf(surface, aspect)) ?? null;

export class Surfaces {
  /** The least recently used comes first. */
  private readonly scratches = new Map<string, DeviceTexture>();

  constructor(
    private readonly device: Device,
    private readonly journal: Journal,
  ) {}

  /** An image of the inspector's own. It stays valid until two others have been asked for. */
  scratch(format: StorageFormat, width: number, height: number, samples: number): Surface {
    const key = `${format.id} ${width} ${height} ${samples}`;
    const texture =
      this.scratches.get(key) ??
      this.device.createTexture({
        shape: samples > 1 ? SHAPES.multisample : SHAPES.flat,
        format,
        width,
        height,
        depth: 1,
        levels: 1,
        samples,
      });
    this.scratches.delete(key);
    this.trimScratches();
    this.scratches.set(key, texture);
    return { texture, level: 0, layer: 0 };
  }

  private trimScratches(): void {
    let bytes = 0;
    for (const [age, [key, texture]] of [...this.scratches].reverse().entries()) {
      const { width, height, samples, format } = texture.description;
      bytes += width * height * samples * format.bytes;
      if (age === 0 || (bytes <= MOST_SCRATCH_BYTES && age < 16)) continue;
      texture.destroy();
      this.scratches.delete(key);
    }
  }

  /** A surface with one sample a pixel that holds the area. */
  private resolve(surface: Surface, area: Area): Surface {
    const { format, width, height, samples } = surface.texture.description;
    if (samples === 1) return surface;
    const resolved = this.scratch(format, width, height, 1);
    copyArea(this.device, surface, area, resolved, area.x, area.y);
    return resolved;
  }

  read(surface: Surface, aspect: Aspect, area: Area): Pixels {
    const { texture, level, layer } = this.resolve(surface, area);
    const encoding = encodingOf(texture.description.format, aspect);
    const { x, y, width, height } = area;
    const bytes = new Uint8Array(width * height * bytesPerPixel(encoding));
    // Unlike the read, this does not count among the program's waits.
    this.device.finish();
    const data = tightly(bytes, transferFormat(...TRANSFERS[encoding])!, width, height);
    texture.read(level, { x, y, z: layer, width, height, depth: 1 }, data);
    return { x, y, width, height, encoding, bytes };
  }

  /** Gives its place among the report's patches, or -1 if there is no room. */
  keep(pixels: Pixels, over = -1): number {
    if (!this.journal.hasRoomForPictures) return -1;
    const { width, height, encoding, bytes } = pixels;
    const rowBytes = width * bytesPerPixel(encoding);
    const turned = new Uint8Array(bytes.length);
    for (let y = 0; y < height; y++)
      turned.set(bytes.subarray(y * rowBytes, (y + 1) * rowBytes), (height - 1 - y) * rowBytes);
    return this.journal.addPatch(pixels, encoding, over, encodePNG(rowBytes / 4, height, turned).toString('base64'));
  }

  /** The surface's picture, given that only `changed` differs from the last one. Null is no change. */
  picture(surface: Surface, aspect: Aspect, whole: Area, changed: Area | null): number {
    const { patches } = knownOf(surface.texture);
    const key = keyOf(surface, aspect);
    const last = patches.get(key) ?? -1;
    if (last >= 0 && !changed) return last;
    forgetContents(surface.texture, patches);
    const area = last >= 0 ? changed! : whole;
    const isWhole = area.width === whole.width && area.height === whole.height;
    const fits = this.journal.hasRoomForPictures && whole.width * whole.height <= MOST_PIXELS;
    const patch = fits ? this.keep(this.read(surface, aspect, area), isWhole ? -1 : last) : -1;
    patches.set(key, patch);
    return patch;
  }

  /** A small copy, of every so many rows and columns. */
  preview(surface: Surface, aspect: Aspect, width: number, height: number): Preview {
    const { previews } = knownOf(surface.texture);
    const key = keyOf(surface, aspect);
    if (previews.has(key)) return previews.get(key)!;
    const whole = { x: 0, y: 0, width, height };
    const source = this.resolve(surface, whole);
    const step = Math.ceil(Math.max(width, height) / PREVIEW_SIDE);
    const [columns, rows] = [width, height].map((side) => Math.ceil(side / step));
    const encoding = encodingOf(source.texture.description.format, aspect);
    const size = bytesPerPixel(encoding) / 4;
    const words = new Uint32Array(columns * rows * size);
    let isBlank: boolean = true;
    // A band of rows at a time, so that a large texture is never copied whole.
    for (let row = 0; row < rows; row++) {
      const band: Area = { ...whole, y: row * step, height: isBlank ? Math.min(step, height - row * step) : 1 };
      const read = new Uint32Array(this.read(source, aspect, band).bytes.buffer);
      isBlank &&= read.every((word) => word === 0);
      for (let at = 0; at < columns * size; at++)
        words[row * columns * size + at] = read[(at - (at % size)) * step + (at % size)];
    }
    const patch = this.keep({
      x: 0,
      y: 0,
      width: columns,
      height: rows,
      encoding,
      bytes: new Uint8Array(words.buffer),
    });
    return previews.set(key, { patch, isBlank }).get(key)!;
  }

  release(): void {
    for (const texture of this.scratches.values()) texture.destroy();
    this.scratches.clear();
  }
}
