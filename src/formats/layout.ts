/** What the tables of storage, transfer and vertex formats are built from. */
import * as GL from '../constants.generated';
import type { Channel, ChannelKind, Format } from './format';

/** Channels in memory order. `l` feeds red, green and blue; `d` is depth, `s` stencil and `x` unused. */
export type Order = string;

export interface Layout {
  readonly order: Order;
  readonly kind: ChannelKind;
  /** One width for all channels, or each channel's own. */
  readonly bits: number | readonly number[];
  /** The element's size, where that is more than its channels need. */
  readonly bytes?: number;
  readonly srgb?: boolean;
}

const LETTERS_BY_COMPONENT = ['rl', 'gl', 'bl', 'a'];

let nextId = 1;

export function buildFormat({ order, kind, bits, bytes, srgb = false }: Layout): Format {
  const channels = new Map<string, Channel>();
  let offset = 0;
  let name = '';
  for (const [index, letter] of [...order].entries()) {
    const width = typeof bits === 'number' ? bits : bits[index];
    channels.set(letter, { kind: letter === 's' && order !== 's' ? 'uint' : kind, offset, bits: width });
    offset += width;
    name += letter + width;
  }
  const find = (letters: string): Channel | null => [...channels].find(([key]) => letters.includes(key))?.[1] ?? null;
  return {
    id: nextId++,
    name: `${name}_${srgb ? 'srgb' : kind}`,
    bytes: bytes ?? offset / 8,
    colour: LETTERS_BY_COMPONENT.map(find),
    depth: find('d'),
    stencil: find('s'),
    srgb,
    numberClass: kind === 'uint' ? 'uint' : kind === 'sint' ? 'int' : 'float',
  };
}

export interface ComponentType {
  readonly bits: number;
  readonly class: 'unsigned' | 'signed' | 'float';
}

/** The types whose components each fill whole bytes. */
export function componentType(type: number): ComponentType | undefined {
  switch (type) {
    case GL.UNSIGNED_BYTE:
      return { bits: 8, class: 'unsigned' };
    case GL.BYTE:
      return { bits: 8, class: 'signed' };
    case GL.UNSIGNED_SHORT:
      return { bits: 16, class: 'unsigned' };
    case GL.SHORT:
      return { bits: 16, class: 'signed' };
    case GL.UNSIGNED_INT:
      return { bits: 32, class: 'unsigned' };
    case GL.INT:
      return { bits: 32, class: 'signed' };
    case GL.HALF_FLOAT:
    case GL.HALF_FLOAT_OES:
      return { bits: 16, class: 'float' };
    case GL.FLOAT:
      return { bits: 32, class: 'float' };
    default:
      return undefined;
  }
}

/** Remembers only what exists, so that illegal arguments cannot grow the cache. */
export function intern<Key, Value>(cache: Map<Key, Value>, key: Key, built: Value | undefined): Value | undefined {
  if (built !== undefined) cache.set(key, built);
  return built;
}

/** Any JavaScript value may be passed for an enum. */
export const isEnum = (value: unknown): boolean => typeof value === 'number' && value === (value & 0xffff);
