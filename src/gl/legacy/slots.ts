/** Vertex attributes are numbered by slot: the generic ones first, and then the conventional ones. */
import { LEGACY_LIMITS, LIMITS } from '../../limits';

export const TEXTURE_UNITS = LEGACY_LIMITS.textureCoordinates;

/** Generic attribute 0 is also the current position. */
export const POSITION = 0;
export const VERTEX_ARRAY = LIMITS.vertexAttributes;
export const NORMAL = VERTEX_ARRAY + 1;
export const COLOUR = VERTEX_ARRAY + 2;
export const SECONDARY_COLOUR = VERTEX_ARRAY + 3;
export const FOG_COORD = VERTEX_ARRAY + 4;
export const EDGE_FLAG = VERTEX_ARRAY + 5;
export const TEXTURE_COORD = VERTEX_ARRAY + 8;
export const SLOTS = TEXTURE_COORD + TEXTURE_UNITS;

export const BUILT_IN_SLOTS: ReadonlyMap<string, number> = new Map([
  ['gl_Vertex', POSITION],
  ['gl_Normal', NORMAL],
  ['gl_Color', COLOUR],
  ['gl_SecondaryColor', SECONDARY_COLOUR],
  ['gl_FogCoord', FOG_COORD],
  ...Array.from({ length: TEXTURE_UNITS }, (_, unit) => [`gl_MultiTexCoord${unit}`, TEXTURE_COORD + unit] as const),
]);

/** For the start of a message. */
export function describeSlot(slot: number): string {
  if (slot < VERTEX_ARRAY) return `Attribute ${slot}`;
  if (slot >= TEXTURE_COORD) return `The texture coordinate array of unit ${slot - TEXTURE_COORD}`;
  return `The ${['vertex', 'normal', 'colour', 'secondary colour', 'fog coordinate', 'edge flag'][slot - VERTEX_ARRAY]} array`;
}
