import type { Format } from '../../../formats';
import type { Blit, Vector4 } from '../../state';
import type { Stream } from '../runtime';
import { submitRows } from './rows';
import type { SoftwareTexture } from './texture';

/** The destination pixels along one axis that have a source, and where the first one's centre falls in it. */
interface Span {
  readonly first: number;
  readonly count: number;
  readonly origin: number;
  readonly step: number;
}

function spanOf(blit: Blit, axis: number, sourceSize: number, size: number): Span {
  const ends = (corners: Vector4): number[] => [corners[axis], corners[axis + 2]];
  const [sourceStart, sourceEnd] = ends(blit.sourceCorners);
  const [start, end] = ends(blit.destinationCorners);
  const step = (sourceEnd - sourceStart) / (end - start);
  const edges = [0, sourceSize].map((edge) => Math.ceil(start + (edge - sourceStart) / step - 0.5));
  const { x = 0, y = 0, width = size, height = size } = blit.scissor ?? {};
  const [low, length] = axis === 0 ? [x, width] : [y, height];
  const first = Math.max(0, low, Math.min(start, end), Math.min(...edges));
  const last = Math.min(size, low + length, Math.max(start, end), Math.max(...edges));
  const count = step === 0 || start === end ? 0 : Math.max(0, last - first);
  return { first, count, origin: sourceStart + (first + 0.5 - start) * step, step };
}

function onlyAspect(format: Format, aspect: Blit['aspect']): Format {
  if (!format.depth || !format.stencil) return format;
  return { ...format, name: `only ${aspect} of ${format.name}`, [aspect === 'depth' ? 'stencil' : 'depth']: null };
}

export function blit(stream: Stream, request: Blit): void {
  const { source, destination, aspect, srgb } = request;
  const [read, written] = [source.texture, destination.texture] as SoftwareTexture[];
  const [readLevel, writtenLevel] = [read.levels[source.level], written.levels[destination.level]];
  const x = spanOf(request, 0, readLevel.width, writtenLevel.width);
  const y = spanOf(request, 1, readLevel.height, writtenLevel.height);
  if (x.count === 0 || y.count === 0) return;

  const from = onlyAspect(read.description.format, aspect);
  const mixes = aspect === 'colour' && from.numberClass === 'float';
  const scaled = Math.abs(x.step) !== 1 || Math.abs(y.step) !== 1;
  const filter = !scaled && x.step === 1 ? 'same' : scaled && mixes && request.linear ? 'linear' : 'nearest';
  const { samples } = written.description;
  const planes = mixes && samples === 1 ? read.description.samples : 1;

  const [left, bottom] = filter === 'same' ? [Math.floor(x.origin), Math.floor(y.origin)] : [0, 0];
  const pixels = read.pixelsAt(source.level, left, bottom, source.layer);
  submitRows(stream, {
    operation: { from, to: written.description.format, srgb, filter, planes },
    source: {
      ...pixels,
      rowBytes: filter === 'same' ? pixels.rowBytes * y.step : pixels.rowBytes,
      imageBytes: read.description.samples === 1 ? 0 : pixels.imageBytes,
    },
    target: written.pixelsAt(destination.level, x.first, y.first, destination.layer),
    extent: { width: x.count, height: y.count, depth: samples },
    mapping: [x.origin, y.origin, x.step, y.step, readLevel.width - 1, readLevel.height - 1],
    inPlace: read.overlaps(source.level, source.layer, written, destination.level, destination.layer),
  });
}
