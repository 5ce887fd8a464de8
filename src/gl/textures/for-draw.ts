import * as GL from '../../constants.generated';
import type { SampledTexture, SamplerState, StorageImage, TexelBuffer, Vector4 } from '../../device/state';
import { IDENTITY_SWIZZLE } from '../../device/swizzle';
import { imageFormat, layerShape, SHAPES, type StorageFormat } from '../../formats';
import type { ImageSlot, NumberClass, SamplerSlot } from '../../glsl/program-code';
import { checkUsable } from '../buffers/use';
import type { Context } from '../context';
import { warnAfterDraw } from '../debug/messages';
import { enumName, invalidOperation } from '../errors';
import { isEsFilterable } from '../images/es-formats';
import { isPowerOfTwo, type Image } from '../images/image';
import { LEGACY_SWIZZLES } from '../images/internal-formats';
import { alongOneRow, suitsRectangle } from './sampler';
import { kindOfShape } from './targets';
import type { Texture } from './texture';

const usesMipmaps = ({ minFilter }: SamplerState): boolean => minFilter !== GL.NEAREST && minFilter !== GL.LINEAR;

const filters = ({ minFilter, magFilter }: SamplerState): boolean =>
  magFilter !== GL.NEAREST || (minFilter !== GL.NEAREST && minFilter !== GL.NEAREST_MIPMAP_NEAREST);

function readsStencil(texture: Texture, { depth, stencil }: StorageFormat): boolean {
  return stencil !== null && (depth === null || texture.depthStencilMode === GL.STENCIL_INDEX);
}

function classRead(format: StorageFormat, stencil: boolean): NumberClass {
  if (stencil) return 'uint';
  return format.depth ? 'float' : format.numberClass;
}

function canFilter(gl: Context, texture: Texture, { format }: Image, sampler: SamplerState): boolean {
  if (classRead(format.storage, readsStencil(texture, format.storage)) !== 'float') return false;
  if (format.storage.depth) return gl.api.name !== 'webgl2' || sampler.compare !== GL.NONE;
  return !gl.api.es || isEsFilterable(gl.api, format);
}

/** Null for a complete texture. */
export function whyIncomplete(gl: Context, texture: Texture, sampler: SamplerState): string | null {
  const chain = texture.settle(gl.device);
  const first = texture.firstLevel;
  const top = texture.image(first);
  if (!top || top.isEmpty) return `its base level, ${first}, has no image`;
  if (chain === 0) return 'its six faces differ in size or format';
  if (texture.kind.shape.multisampled) return null;
  if (texture.kind.shape === SHAPES.rectangle) {
    const clamps = [sampler.wrapS, sampler.wrapT].every((wrap) => suitsRectangle(GL.TEXTURE_WRAP_S, wrap));
    if (!clamps || usesMipmaps(sampler))
      return 'its sampler object repeats or uses mipmaps, and it is a rectangle texture';
  }
  if (filters(sampler) && !canFilter(gl, texture, top, sampler)) {
    return `${enumName(top.format.storage.internalFormat)} cannot be filtered, so both filters must be NEAREST`;
  }
  if (gl.api.name === 'webgl1' && !isPowerOfTwo(top)) {
    const clamped = sampler.wrapS === GL.CLAMP_TO_EDGE && sampler.wrapT === GL.CLAMP_TO_EDGE;
    if (!clamped || usesMipmaps(sampler)) return 'WebGL 1 repeats and mipmaps only sizes that are powers of two';
  }
  if (!usesMipmaps(sampler)) return null;
  if (texture.lastLevel < first) return 'its maximum level is below its base level';
  if (first + chain > texture.lastLevel) return null;
  return `TEXTURE_MIN_FILTER needs mipmaps, and level ${first + chain} is missing or has the wrong size or format`;
}

/** The program's swizzle, applied after the one that the format implies. */
function swizzleOf(gl: Context, texture: Texture, { format }: Image): Vector4 {
  const legacyDepth = format.storage.depth && (gl.api.name === 'compatibility' || gl.api.name === 'webgl1');
  const depthAsAlpha: Vector4 = [GL.ZERO, GL.ZERO, GL.ZERO, GL.RED];
  const inner =
    legacyDepth && texture.depthMode === GL.ALPHA
      ? depthAsAlpha
      : LEGACY_SWIZZLES[legacyDepth ? texture.depthMode : format.base];
  if (!inner) return texture.swizzle;
  const [r, g, b, a] = texture.swizzle.map((source) => inner[IDENTITY_SWIZZLE.indexOf(source)] ?? source);
  return [r, g, b, a];
}

function sample(gl: Context, texture: Texture, unit: number, sampler: SamplerState): SampledTexture | null {
  const fault = whyIncomplete(gl, texture, sampler);
  if (fault !== null) {
    if (texture.name !== 0) {
      const text = `${texture.describe()} on unit ${unit} is incomplete, and reads as opaque black: ${fault}`;
      warnAfterDraw(gl, GL.DEBUG_TYPE_OTHER, GL.TEXTURE, GL.DEBUG_SEVERITY_MEDIUM, text);
    }
    return null;
  }
  const first = texture.firstLevel;
  const top = texture.image(first)!;
  const levels = Math.min(texture.settle(gl.device), Math.max(texture.lastLevel - first + 1, 1));
  return (texture.sampled = {
    texture: top.texture,
    baseLevel: top.level,
    lastLevel: top.level + levels - 1,
    swizzle: swizzleOf(gl, texture, top),
    readsStencil: readsStencil(texture, top.format.storage),
    sampler,
  });
}

function texelBuffer(gl: Context, { view }: Texture, format?: StorageFormat): TexelBuffer | null {
  if (!view?.buffer) return null;
  checkUsable(gl, view.buffer);
  return {
    range: { buffer: view.buffer.storage, offset: view.offset, size: view.size },
    format: format ?? view.format,
  };
}

function checkClass(texture: Texture, unit: number, held: NumberClass, slot: SamplerSlot): void {
  if (held === slot.numberClass) return;
  invalidOperation(
    `${texture.describe()} on unit ${unit} holds ${held} values, and its sampler reads ${slot.numberClass}`,
  );
}

function checkComparison(texture: Texture, unit: number, sampled: SampledTexture, slot: SamplerSlot): void {
  const isDepth = sampled.texture.description.format.depth !== null && !sampled.readsStencil;
  const compares = isDepth && sampled.sampler.compare !== GL.NONE && !slot.shape.multisampled;
  if (compares === slot.shadow) return;
  const rule = slot.shadow
    ? 'is read by a shadow sampler, which needs a depth format and TEXTURE_COMPARE_MODE'
    : 'has TEXTURE_COMPARE_MODE set, and is not read by a shadow sampler';
  invalidOperation(`${texture.describe()} on unit ${unit} ${rule}`);
}

function checkFeedbackLoop(gl: Context, texture: Texture, unit: number, sampler: SamplerState): void {
  const first = texture.firstLevel;
  const last = usesMipmaps(sampler) ? texture.lastLevel : first;
  if (gl.framebuffers.draw.attachesLevels(texture, first, last)) {
    invalidOperation(`${texture.describe()} on unit ${unit} is also attached to the framebuffer: a feedback loop`);
  }
}

/** What a sampler on this unit reads; null for an incomplete texture. */
export function textureForDraw(gl: Context, unit: number, slot: SamplerSlot): SampledTexture | TexelBuffer | null {
  const texture = gl.textures.bound(kindOfShape(slot.shape), unit);
  if (slot.shape.buffer) {
    const texels = texelBuffer(gl, texture);
    if (texels) checkClass(texture, unit, texels.format.numberClass, slot);
    return texels;
  }
  const asked = (gl.textures.samplers[unit] ?? texture).sampling.state(gl.state.on.seamlessCubeMaps);
  const sampler = slot.shape.dimensions === 1 ? alongOneRow(asked) : asked;
  const sampled = texture.sampled?.sampler === sampler ? texture.sampled : sample(gl, texture, unit, sampler);
  if (!sampled) {
    // WebGL asks for the right class even of an incomplete texture.
    const held = gl.api.es && texture.image(texture.firstLevel)?.format.storage;
    if (held) checkClass(texture, unit, classRead(held, readsStencil(texture, held)), slot);
    return null;
  }
  checkClass(texture, unit, classRead(sampled.texture.description.format, sampled.readsStencil), slot);
  checkComparison(texture, unit, sampled, slot);
  if (gl.api.es) checkFeedbackLoop(gl, texture, unit, sampler);
  return sampled;
}

/** What an image variable on this unit reaches; null where OpenGL calls the access invalid. */
export function imageForDraw(gl: Context, unit: number, slot: ImageSlot): StorageImage | TexelBuffer | null {
  const { texture, level, layered, layer, format: name } = gl.textures.imageUnits[unit];
  if (!texture) return null;
  const format = imageFormat(name)!;
  if (slot.format && slot.format.bytes !== format.bytes) return null;
  const { shape, faces } = texture.kind;
  if (shape.buffer) {
    return slot.shape.buffer && texture.view?.format.bytes === format.bytes ? texelBuffer(gl, texture, format) : null;
  }
  const step = level - texture.firstLevel;
  if (step < 0 || step >= texture.settle(gl.device) || (step > 0 && level > texture.lastLevel)) return null;
  const image = texture.image(level)!;
  const { internalFormat, bytes } = image.format.storage;
  if (image.format.compressed || !imageFormat(internalFormat) || bytes !== format.bytes) return null;
  const oneLayer = !layered && shape.layered;
  if (slot.shape !== (oneLayer ? layerShape(shape) : shape) || (oneLayer && layer >= image.depth * faces)) return null;
  return { texture: image.texture, level: image.level, layer: oneLayer ? layer : null, format };
}
