import * as GL from '../../constants.generated';
import { ALL_SHAPES, SHAPES, type TextureShape } from '../../formats';
import { LIMITS } from '../../limits';
import { EnumGroup, type Api } from '../api';
import { enumName, invalidEnum } from '../errors';

/** What the textures of one target have in common. */
export interface TextureKind {
  /** Its place among a unit's bindings. */
  readonly index: number;
  readonly target: number;
  readonly shape: TextureShape;
  /** The parameter that names the bound texture. */
  readonly binding: number;
  readonly proxy: number;
  /** How many images a level has. A cube map array's faces are the layers of one image. */
  readonly faces: number;
  readonly mostSize: number;
  readonly mostDepth: number;
  readonly mostLevels: number;
}

function kind(shape: TextureShape, binding: number, proxy: number): TextureKind {
  const isVolume = shape.dimensions === 3;
  const mostSize = shape.buffer ? LIMITS.textureBufferTexels : isVolume ? LIMITS.texture3DSize : LIMITS.textureSize;
  return {
    index: ALL_SHAPES.indexOf(shape),
    target: shape.target,
    shape,
    binding,
    proxy,
    faces: shape === SHAPES.cube ? 6 : 1,
    mostSize,
    mostDepth: shape.arrayed ? LIMITS.textureLayers : isVolume ? mostSize : 1,
    mostLevels: shape.normalised ? 32 - Math.clz32(mostSize) : 1,
  };
}

/** The commonest come first. */
export const ALL_KINDS: readonly TextureKind[] = [
  kind(SHAPES.flat, GL.TEXTURE_BINDING_2D, GL.PROXY_TEXTURE_2D),
  kind(SHAPES.cube, GL.TEXTURE_BINDING_CUBE_MAP, GL.PROXY_TEXTURE_CUBE_MAP),
  kind(SHAPES.volume, GL.TEXTURE_BINDING_3D, GL.PROXY_TEXTURE_3D),
  kind(SHAPES.flatArray, GL.TEXTURE_BINDING_2D_ARRAY, GL.PROXY_TEXTURE_2D_ARRAY),
  kind(SHAPES.multisample, GL.TEXTURE_BINDING_2D_MULTISAMPLE, GL.PROXY_TEXTURE_2D_MULTISAMPLE),
  kind(SHAPES.buffer, GL.TEXTURE_BINDING_BUFFER, NaN),
  kind(SHAPES.line, GL.TEXTURE_BINDING_1D, GL.PROXY_TEXTURE_1D),
  kind(SHAPES.lineArray, GL.TEXTURE_BINDING_1D_ARRAY, GL.PROXY_TEXTURE_1D_ARRAY),
  kind(SHAPES.rectangle, GL.TEXTURE_BINDING_RECTANGLE, GL.PROXY_TEXTURE_RECTANGLE),
  kind(SHAPES.cubeArray, GL.TEXTURE_BINDING_CUBE_MAP_ARRAY, GL.PROXY_TEXTURE_CUBE_MAP_ARRAY),
  kind(SHAPES.multisampleArray, GL.TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, GL.PROXY_TEXTURE_2D_MULTISAMPLE_ARRAY),
];

export const TEXTURE_TARGETS = new EnumGroup(
  'texture target',
  ALL_KINDS.map(({ target }) => target),
);

export const isCubeFace = (target: number): boolean =>
  Number.isInteger(target) && target >= GL.TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL.TEXTURE_CUBE_MAP_NEGATIVE_Z;

export const faceOf = (target: number): number => (isCubeFace(target) ? target - GL.TEXTURE_CUBE_MAP_POSITIVE_X : 0);

export function refuseTarget(target: number, noun: string): never {
  invalidEnum(`${enumName(target)} is not a ${noun}`);
}

export function kindOfShape(shape: TextureShape): TextureKind {
  let index = 0;
  while (ALL_KINDS[index].shape !== shape) index++;
  return ALL_KINDS[index];
}

export function kindOf(api: Api, target: number): TextureKind {
  if (api.allows(TEXTURE_TARGETS, target)) for (const each of ALL_KINDS) if (each.target === target) return each;
  return refuseTarget(target, TEXTURE_TARGETS.noun);
}
