/** The textures that a program's samplers and images reach. */
import * as GL from '../../constants.generated';
import { SHAPES } from '../../formats';
import { describeBuffer } from '../../gl/buffers/buffer-object';
import type { Context } from '../../gl/context';
import { enumName } from '../../gl/errors';
import type { Linkage } from '../../gl/programs/linkage';
import type { SamplerState } from '../../gl/snapshot/for-tools';
import { whyIncomplete } from '../../gl/textures/for-draw';
import { kindOfShape } from '../../gl/textures/targets';
import type { Texture } from '../../gl/textures/texture';
import type { SamplerRecord, Settings } from '../data/report';
import { numberIfDrawn, type Surfaces } from './surfaces';

const MOST_PREVIEWS = 6;

function filterSettings(
  { minFilter, magFilter, wrapS, wrapT, wrapR, compare, anisotropy }: SamplerState,
  isDeep: boolean,
): Settings {
  return {
    filters: `min ${enumName(minFilter)}, mag ${enumName(magFilter)}`,
    wrap: [wrapS, wrapT, ...(isDeep ? [wrapR] : [])].map(enumName).join(', '),
    ...(compare !== GL.NONE && { compare: enumName(compare) }),
    ...(anisotropy > 1 && { anisotropy: String(anisotropy) }),
  };
}

type Contents = Pick<SamplerRecord, 'settings' | 'isBlank' | 'previews' | 'surface'>;

function contentsOf(texture: Texture | null, level: number, surfaces: Surfaces): Contents {
  const nothing = { settings: {}, isBlank: false, previews: [], surface: null };
  if (texture?.view?.buffer) {
    return {
      ...nothing,
      settings: { buffer: describeBuffer(texture.view.buffer), format: enumName(texture.view.format.internalFormat) },
    };
  }
  const image = texture?.image(level);
  if (!texture || !image || image.isEmpty) return nothing;
  const { width, height, depth, format } = image;
  const aspect = format.storage.depth ? 'depth' : format.storage.stencil ? 'stencil' : 'colour';
  const { faces } = texture.kind;
  const previews = Array.from({ length: Math.min(faces * depth, MOST_PREVIEWS) }, (_, at) => {
    const face = texture.image(level, at % faces);
    if (!face || face.isEmpty) return [];
    return surfaces.preview(
      face.surface(Math.min(Math.floor(at / faces), face.depth - 1)),
      aspect,
      face.width,
      face.height,
    );
  }).flat();
  let levels = 1;
  while (texture.image(level + levels)) levels++;
  return {
    settings: {
      size: `${width}×${height}${depth > 1 ? `×${depth}` : ''}${levels > 1 ? `, ${levels} levels` : ''}`,
      format: enumName(format.compressed ? format.name : format.storage.internalFormat),
    },
    isBlank: faces * depth <= MOST_PREVIEWS && previews.every(({ isBlank }) => isBlank),
    previews: previews.flatMap(({ patch }) => (patch < 0 ? [] : [patch])),
    surface: numberIfDrawn(image.surface(), aspect),
  };
}

/** `isUsed` takes a sampler's slot in the program. */
export function describeSamplers(
  gl: Context,
  linkage: Linkage,
  isUsed: (slot: number) => boolean,
  surfaces: Surfaces,
): SamplerRecord[] {
  return linkage.linked.reflection.uniforms.flatMap(({ name: first, type, storage, arraySize }) =>
    Array.from(
      { length: type.kind === 'sampler' || type.kind === 'image' ? arraySize : 0 },
      (_, element): SamplerRecord[] => {
        const identity = { name: first.replace(/\[0\]$/, `[${element}]`), type: type.name };
        const slot = storage + element;
        if (type.kind === 'image') {
          const unit = linkage.imageUnits[slot];
          const { texture, level } = gl.textures.imageUnits[unit];
          const fault = texture ? null : 'no texture is bound';
          return [
            { ...identity, unit, texture: texture?.describe() ?? null, fault, ...contentsOf(texture, level, surfaces) },
          ];
        }
        if (type.kind !== 'sampler' || !isUsed(slot)) return [];
        const unit = linkage.samplerUnits[slot];
        const texture = gl.textures.bound(kindOfShape(type.shape), unit);
        const sampler = (gl.textures.samplers[unit] ?? texture).sampling.state(gl.state.on.seamlessCubeMaps);
        const isBuffer = type.shape === SHAPES.buffer;
        const fault = isBuffer
          ? texture.view?.buffer
            ? null
            : 'it has no buffer'
          : whyIncomplete(gl, texture, sampler);
        const contents = contentsOf(texture, texture.firstLevel, surfaces);
        const isAbsent = texture.name === 0 && Object.keys(contents.settings).length === 0;
        return [
          {
            ...identity,
            unit,
            texture: isAbsent ? null : texture.describe(),
            fault: isAbsent ? 'no texture is bound' : fault,
            ...contents,
            settings: {
              ...contents.settings,
              ...(!isBuffer && !isAbsent && filterSettings(sampler, type.shape.dimensions === 3)),
            },
          },
        ];
      },
    ).flat(),
  );
}
