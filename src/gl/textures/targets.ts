import * as GL from '../../constants.generated';
import type { TextureShape } from '../../glsl/program-code';
import { LIMITS } from '../../limits';
import { EnumGroup, type Api } from '../api';
import { enumName, invalidEnum } from '../errors';

/** What the textures of one target have in common. */
export interface TextureKind {
  /** Its place among a unit's bindings. */
  readonly index: number;
  readonly target: number;
  readonly shape: TextureShape;
  readonly faces: number;
  readonly mostSize: number;
  readonly mostDepth: number;
  readonly mostLevels: number;
}

let kindCount = 0;

function kind(target: number, shape: TextureShape, mostSize: number, mostDepth: number): TextureKind {
  const mostLevels = shape === 'buffer' || shape === '2d-multisample' ? 1 : 32 - Math.clz32(mostSize);
  return { index: kindCount++, target, shape, faces: shape === 'cube' ? 6 : 1, mostSize, mostDepth, mostLevels };
}

export const KINDS: Readonly<Record<TextureShape, TextureKind>> = {
  '2d': kind(GL.TEXTURE_2D, '2d', LIMITS.textureSize, 1),
  cube: kind(GL.TEXTURE_CUBE_MAP, 'cube', LIMITS.textureSize, 1),
  '3d': kind(GL.TEXTURE_3D, '3d', LIMITS.texture3DSize, LIMITS.texture3DSize),
  '2d-array': kind(GL.TEXTURE_2D_ARRAY, '2d-array', LIMITS.textureSize, LIMITS.textureLayers),
  '2d-multisample': kind(GL.TEXTURE_2D_MULTISAMPLE, '2d-multisample', LIMITS.textureSize, 1),
  buffer: kind(GL.TEXTURE_BUFFER, 'buffer', LIMITS.textureBufferTexels, 1),
};

export const ALL_KINDS = Object.values(KINDS);

export const TEXTURE_TARGETS = new EnumGroup(
  'texture target',
  ALL_KINDS.map(({ target }) => target),
);

export const isCubeFace = (target: number): boolean =>
  Number.isInteger(target) && target >= GL.TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL.TEXTURE_CUBE_MAP_NEGATIVE_Z;

export const faceOf = (target: number): number => (isCubeFace(target) ? target - GL.TEXTURE_CUBE_MAP_POSITIVE_X : 0);

/** Names a kind of texture that anygl leaves out as such. */
export function refuseTarget(api: Api, target: number, noun: string): never {
  const name = enumName(target);
  const leftOut = !api.es && /^PROXY_TEXTURE|^TEXTURE_(1D|RECTANGLE|CUBE_MAP_ARRAY|2D_MULTISAMPLE_ARRAY)/.test(name);
  invalidEnum(leftOut ? `anygl leaves out textures of the kind ${name}` : `${name} is not a ${noun}`);
}

export function kindOf(api: Api, target: number): TextureKind {
  if (api.allows(TEXTURE_TARGETS, target)) for (const each of ALL_KINDS) if (each.target === target) return each;
  return refuseTarget(api, target, TEXTURE_TARGETS.noun);
}
