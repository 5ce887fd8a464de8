import type { Format } from '../../../formats';
import { type Box, type DeviceTexture, OutOfMemory, type PixelData, type TextureDescription } from '../../resources';
import { type Stream, Usage } from '../runtime';
import { layOutLevels, Level, type LevelLayout, viewLevels, writeLevelTable } from './levels';
import { type StoredPixels, submitRows } from './rows';
import { download, unfiltered, upload } from './transfer';

const isEmpty = ({ width, height, depth }: Box): boolean => width * height * depth === 0;

/** Depth or stencil as the red channel. */
export function asColour(format: Format, aspect: 'depth' | 'stencil'): Format {
  const numberClass = aspect === 'depth' ? 'float' : 'uint';
  const colour = [format[aspect], null, null, null];
  return { ...format, name: `${aspect} of ${format.name}`, colour, depth: null, stencil: null, numberClass };
}

/** Deleted storage that pending work still reads may be all that is in the way. */
function allocateZeroed(stream: Stream, bytes: number): number {
  stream.prepareToTake(bytes);
  try {
    return stream.heap.allocateZeroed(bytes);
  } catch (error) {
    if (!(error instanceof OutOfMemory) || !stream.reclaim()) throw error;
    return stream.heap.allocateZeroed(bytes);
  }
}

/** Linear rows from the bottom up, padded to an even width and height. The storage never moves. */
export class SoftwareTexture implements DeviceTexture {
  /** A view has that of the texture that it shows. */
  readonly usage: Usage;
  readonly levels: readonly LevelLayout[];
  /** Its own memory, which starts with its table of levels. A view has only that table. */
  private readonly table: number;
  readonly bytes: number;
  /** Where the offsets of its levels count from. */
  private readonly block: number;

  constructor(
    private readonly stream: Stream,
    readonly description: TextureDescription,
    shown?: { readonly usage: Usage; readonly block: number; readonly levels: LevelLayout[] },
  ) {
    const layout = shown
      ? { levels: shown.levels, bytes: shown.levels.length * Level.BYTES }
      : layOutLevels(description);
    ({ levels: this.levels, bytes: this.bytes } = layout);
    this.usage = shown?.usage ?? new Usage();
    this.table = allocateZeroed(stream, this.bytes);
    this.block = shown?.block ?? this.table;
    writeLevelTable(stream.heap, this.table, this.block, this.levels);
    stream.own(this);
  }

  createView(description: TextureDescription, level: number, layer: number): DeviceTexture {
    const levels = viewLevels(this.levels, description, level, layer);
    return new SoftwareTexture(this.stream, description, { usage: this.usage, block: this.block, levels });
  }

  /** Whether some of `count` layers here are also among as many of another texture, which may be this one or a view. */
  overlaps(
    level: number,
    layer: number,
    other: SoftwareTexture,
    otherLevel: number,
    otherLayer: number,
    count = 1,
  ): boolean {
    const distance = Math.abs(this.address(level, layer) - other.address(otherLevel, otherLayer));
    return this.usage === other.usage && distance < count * this.description.samples * this.levels[level].layerBytes;
  }

  address(level: number, layer: number): number {
    const { offset, layerBytes } = this.levels[level];
    return this.block + offset + layer * this.description.samples * layerBytes;
  }

  rowBytes(level: number): number {
    return this.levels[level].rowBytes;
  }

  /** Between sample planes. */
  sampleBytes(level: number): number {
    return this.levels[level].layerBytes;
  }

  /** The address of the level's `Level` record. */
  tableEntry(level: number): number {
    return this.table + level * Level.BYTES;
  }

  /** The images are layers, or the sample planes of a multisampled texture. */
  pixelsAt(level: number, x: number, y: number, z: number): StoredPixels {
    const { rowBytes, layerBytes } = this.levels[level];
    const address = this.address(level, z) + y * rowBytes + x * this.description.format.bytes;
    return { address, rowBytes, imageBytes: layerBytes, planeBytes: layerBytes, usage: this.usage };
  }

  write(level: number, box: Box, source: PixelData): void {
    if (!isEmpty(box))
      upload(this.stream, this.pixelsAt(level, box.x, box.y, box.z), this.description.format, box, source);
  }

  read(level: number, box: Box, destination: PixelData): void {
    if (isEmpty(box)) return;
    download(this.stream, this.pixelsAt(level, box.x, box.y, box.z), this.description.format, box, destination);
  }

  copyFrom(source: DeviceTexture, sourceLevel: number, box: Box, level: number, x: number, y: number, z: number): void {
    const { format, samples } = this.description;
    submitRows(this.stream, {
      operation: unfiltered(format, format),
      source: (source as SoftwareTexture).pixelsAt(sourceLevel, box.x, box.y, box.z),
      target: this.pixelsAt(level, x, y, z),
      extent: { ...box, depth: box.depth * samples },
      inPlace: this.overlaps(level, z, source as SoftwareTexture, sourceLevel, box.z, box.depth),
    });
  }

  generateMipmaps(baseLevel: number, lastLevel: number): void {
    const stored = this.description.format;
    const format = stored.depth ? asColour(stored, 'depth') : stored;
    for (let level = baseLevel; level < lastLevel; level++) {
      const [large, small] = this.levels.slice(level);
      const [stepX, stepY] = [large.width / small.width, large.height / small.height];
      const planes = large.layers > small.layers ? 2 : 1;
      const filter = stepX === 2 && stepY === 2 ? 'halve' : 'linear';
      submitRows(this.stream, {
        operation: { from: format, to: format, srgb: true, filter, planes },
        source: { ...this.pixelsAt(level, 0, 0, 0), imageBytes: planes * large.layerBytes },
        target: this.pixelsAt(level + 1, 0, 0, 0),
        extent: { width: small.width, height: small.height, depth: small.layers },
        mapping: [stepX / 2, stepY / 2, stepX, stepY, large.width - 1, large.height - 1],
      });
    }
  }

  destroy(): void {
    const { stream, table } = this;
    stream.disown(this);
    if (table === this.block) stream.discard(this.usage);
    stream.retire(this.usage, this.bytes, () => stream.heap.free(table));
  }
}
