import type { Channel, Format } from '../../../formats';

/** For each word of a pixel, the bits that a write to these channels replaces. Padding goes with any full write. */
export function channelMasks(format: Format, written: readonly (Channel | null)[]): number[] {
  const all = [...format.colour, format.depth, format.stencil];
  const whole = all.every((channel) => !channel || written.includes(channel));
  const masks = Array.from({ length: Math.ceil(format.bytes / 4) }, (): number => (whole ? -1 : 0));
  for (const channel of written) {
    if (channel) masks[channel.offset >> 5] |= (2 ** channel.bits - 1) << (channel.offset & 31);
  }
  return masks;
}

export function colourMasks(format: Format, writeMask: number): number[] {
  return channelMasks(
    format,
    format.colour.filter((_, component) => writeMask & (1 << component)),
  );
}
