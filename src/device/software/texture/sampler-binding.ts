/** Builds and caches the descriptors of one sort of sampler slot. */
import { storageFormat } from '../../../formats';
import * as GL from '../../../constants.generated';
import { LIMITS } from '../../../limits';
import type { SampledTexture, TexelBuffer } from '../../state';
import type { SoftwareBuffer } from '../buffer/buffer';
import type { KernelFamily, Stream } from '../runtime';
import { convertPixel } from '../texel/convert-pixel';
import { Descriptor, LOOKUPS, type SlotUse } from './descriptor';
import { SUBTEXELS } from './levels';
import { LARGEST_LOD } from './lod';
import { lookupFunction } from './lookup-function';
import { bufferKey, hasBorder, type SamplerKey, textureKey } from './sampler-key';
import type { SoftwareTexture } from './texture';

/** The address of the first texel, and how many the buffer holds now. */
export function locateTexels({ range, format }: TexelBuffer): [address: number, count: number] {
  const buffer = range.buffer as SoftwareBuffer | null;
  const count = buffer ? Math.floor(Math.min(range.size, buffer.size - range.offset) / format.bytes) : 0;
  return count > 0 ? [buffer!.address + range.offset, Math.min(count, LIMITS.textureBufferTexels)] : [0, 0];
}

/** The border is stored as a texel, so that filters treat it like any other. */
function encodeBorder(stream: Stream, { format }: SamplerKey, border: readonly number[]): Uint8Array {
  const { numberClass } = format;
  const wide = numberClass === 'float' ? GL.RGBA32F : numberClass === 'int' ? GL.RGBA32I : GL.RGBA32UI;
  const pixel = numberClass === 'float' ? Float32Array.from(border) : Int32Array.from(border);
  return convertPixel(stream, storageFormat(wide)!, pixel, format, true);
}

function describeTexture(stream: Stream, binding: SampledTexture, key: SamplerKey, words: Int32Array): void {
  const { baseLevel, lastLevel, sampler } = binding;
  const texture = binding.texture as SoftwareTexture;
  const bias = Math.max(-LIMITS.lodBias, Math.min(sampler.lodBias, LIMITS.lodBias));
  const anisotropy = Math.min(sampler.anisotropy, LIMITS.anisotropy);
  words.set([texture.tableEntry(baseLevel), lastLevel - baseLevel + 1, texture.description.samples]);
  const lods = [lastLevel - baseLevel, sampler.minLod, sampler.maxLod, bias];
  const toFixed = (lod: number): number => Math.round(Math.max(-LARGEST_LOD, Math.min(lod, LARGEST_LOD)) * SUBTEXELS);
  words.set(lods.map(toFixed), Descriptor.LAST_LEVEL / 4);
  new Float32Array(words.buffer)[Descriptor.ANISOTROPY / 4] = anisotropy;
  if (key.wraps.some(hasBorder))
    new Uint8Array(words.buffer).set(encodeBorder(stream, key, sampler.border), Descriptor.BORDER);
}

export class SamplerBinder {
  /** By binding; the descriptor for nothing bound goes by this object. */
  private readonly descriptors = new WeakMap<object, Int32Array>();

  constructor(
    readonly use: SlotUse,
    /** A bit for each of `LOOKUPS` that the program makes. */
    private readonly lookups: number,
    private readonly family: KernelFamily,
    private readonly isForPixelsOnly: boolean,
  ) {}

  write(stream: Stream, binding: SampledTexture | TexelBuffer | null, address: number): void {
    const owner = binding ?? this;
    let words = this.descriptors.get(owner);
    if (!words) this.descriptors.set(owner, (words = this.build(stream, binding)));
    stream.heap.i32.set(words, address >>> 2);
    if (!binding) return;
    if ('texture' in binding) {
      const { usage } = binding.texture as SoftwareTexture;
      return this.isForPixelsOnly ? stream.readsForPixels(usage) : stream.reads(usage);
    }
    const texels = locateTexels(binding);
    stream.heap.i32.set(texels, (address + Descriptor.BUFFER_ADDRESS) >>> 2);
    if (binding.range.buffer) stream.reads((binding.range.buffer as SoftwareBuffer).usage);
  }

  private build(stream: Stream, binding: SampledTexture | TexelBuffer | null): Int32Array {
    const words = new Int32Array(Descriptor.BYTES / 4);
    const key = binding && ('texture' in binding ? textureKey(binding, this.use) : bufferKey(binding));
    if (binding && 'texture' in binding) describeTexture(stream, binding, key!, words);
    for (const [index, lookup] of LOOKUPS.entries()) {
      if (((this.lookups >> index) & 1) === 0) continue;
      words[Descriptor.FUNCTIONS / 4 + index] = lookupFunction(this.family, this.use, lookup, key).slot;
    }
    return words;
  }
}
