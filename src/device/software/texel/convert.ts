/** Converts four elements from one format to another. */
import type { Channel, Format } from '../../../formats';
import { clampFloat, type FunctionBuilder, i32x4, v128, type V128 } from '../../../kernel';
import { absentComponent, decodeChannel, decodeColour, shiftLeft, unsignedBits } from './decode';
import { encodeChannel, encodeColour, joinChannels, wordCount } from './encode';
import { linearToSrgb, mapRgb, srgbToLinear } from './srgb';

export interface Conversion {
  readonly from: Format;
  readonly to: Format;
  /** Whether sRGB formats are converted to and from linear. */
  readonly srgb: boolean;
}

type ChannelPair = readonly [from: Channel | null, to: Channel, component: number];

/** Each channel to be written, with its source. Depth and stencil that the source lacks are not written. */
function channelPairs({ from, to }: Conversion): ChannelPair[] {
  const pairs: ChannelPair[] = [];
  for (const [component, channel] of to.colour.entries()) {
    if (channel && to.colour.indexOf(channel) === component) pairs.push([from.colour[component], channel, component]);
  }
  if (from.depth && to.depth) pairs.push([from.depth, to.depth, 0]);
  if (from.stencil && to.stencil) pairs.push([from.stencil, to.stencil, 0]);
  return pairs;
}

const changesCurve = ({ from, to, srgb }: Conversion): boolean => srgb && from.srgb !== to.srgb;

/** Float depth is clamped on its way in. */
const keepsBits = ({ from: source, to: target }: Conversion, [from, to]: ChannelPair): boolean =>
  from?.kind === to.kind &&
  from.bits === to.bits &&
  !(to === target.depth && to.kind === 'float' && source.depth !== to);

/** Whether part of the destination, its depth or its stencil, must be left as it is. */
const isPartial = ({ from, to }: Conversion): boolean =>
  Boolean((to.depth && !from.depth) || (to.stencil && !from.stencil));

export function isPlainCopy(conversion: Conversion): boolean {
  if (conversion.from.bytes !== conversion.to.bytes || changesCurve(conversion) || isPartial(conversion)) return false;
  return channelPairs(conversion).every((pair) => keepsBits(conversion, pair) && pair[0]!.offset === pair[1].offset);
}

const maskOf = ({ offset, bits }: Channel): number => (2 ** bits - 1) << (offset & 31);

/** Channels that move by the same distance between the same words move together. */
function moveChannels(pairs: readonly ChannelPair[], words: readonly V128[]): Map<Channel, V128> {
  const groups = new Map<string, { from: Channel; to: Channel; mask: number }>();
  for (const [from, to] of pairs) {
    const key = `${from!.offset >> 5} ${to.offset >> 5} ${to.offset - from!.offset}`;
    const group = groups.get(key) ?? { from: from!, to, mask: 0 };
    groups.set(key, { ...group, mask: group.mask | maskOf(to) });
  }
  const moved = [...groups.values()].map(({ from, to, mask }): [Channel, V128] => {
    return [to, v128.and(shiftLeft(words[from.offset >> 5], (to.offset & 31) - (from.offset & 31)), mask)];
  });
  return new Map(moved);
}

function convertDepth(f: FunctionBuilder, from: Channel, to: Channel, words: readonly V128[]): V128 {
  if (from.kind !== 'unorm' || to.kind !== 'unorm') {
    return encodeChannel(f, to, clampFloat(decodeChannel(f, from, words), 0, 1));
  }
  // A float has too few bits for these, so the pattern is repeated instead.
  let repeated = f.let(shiftLeft(unsignedBits(from, words), 32 - from.bits));
  for (let bits = from.bits; bits < to.bits; bits *= 2) repeated = f.let(v128.or(repeated, i32x4.shrU(repeated, bits)));
  return shiftLeft(shiftLeft(repeated, to.bits - 32), to.offset & 31);
}

function convertStencil(f: FunctionBuilder, from: Channel, to: Channel, words: readonly V128[]): V128 {
  const decoded = decodeChannel(f, from, words);
  const index = from.kind === 'float' ? i32x4.truncSatF32S(decoded) : decoded;
  if (to.kind === 'float') return encodeChannel(f, to, decodeChannel(f, { ...from, kind: 'uscaled' }, words));
  return shiftLeft(v128.and(index, to.kind === 'sint' && to.bits === 8 ? 0x7f : 0xff), to.offset & 31);
}

/** The source's colour, made linear if the conversion asks for that. */
export function readColour(f: FunctionBuilder, { from, srgb }: Conversion, words: readonly V128[]): V128[] {
  const colour = decodeColour(f, from, words);
  return srgb && from.srgb ? mapRgb(f, colour, srgbToLinear) : colour;
}

export function writeColour(f: FunctionBuilder, { from, to, srgb }: Conversion, colour: readonly V128[]): V128[] {
  if (srgb && to.srgb) colour = mapRgb(f, colour, linearToSrgb);
  if (from.numberClass === 'int' && to.numberClass === 'uint') colour = colour.map((value) => i32x4.maxS(value, 0));
  if (from.numberClass === 'uint' && to.numberClass === 'int') {
    colour = colour.map((value) => i32x4.minU(value, 2 ** 31 - 1));
  }
  return encodeColour(f, to, colour);
}

/** `existing` gives the destination's old words, and is called only for a partial conversion. */
export function convertWords(
  f: FunctionBuilder,
  conversion: Conversion,
  words: readonly V128[],
  existing: () => readonly V128[],
): V128[] {
  const { from, to } = conversion;
  if (isPlainCopy(conversion)) return words.slice(0, wordCount(to));
  const pairs = channelPairs(conversion);
  const kept = pairs.filter((pair) => keepsBits(conversion, pair));
  const others = pairs.filter((pair) => !kept.includes(pair));
  const isColour = !to.depth && !to.stencil;
  if (isColour && (changesCurve(conversion) || others.some(([source]) => source) || kept.length === 0)) {
    const direct = { from, to, srgb: changesCurve(conversion) };
    return writeColour(f, direct, readColour(f, direct, words));
  }
  const parts = moveChannels(kept, words);
  for (const [source, channel, component] of others) {
    if (!source) parts.set(channel, encodeChannel(f, channel, absentComponent(to, component)));
    else parts.set(channel, (channel === to.depth ? convertDepth : convertStencil)(f, source, channel, words));
  }
  if (isPartial(conversion)) {
    const untouched = (from.depth ? to.stencil : to.depth)!;
    parts.set(untouched, v128.and(existing()[untouched.offset >> 5], maskOf(untouched)));
  }
  return joinChannels(f, to, parts);
}
