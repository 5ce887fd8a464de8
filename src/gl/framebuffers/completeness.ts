import * as GL from '../../constants.generated';
import type { RenderTarget, Surface } from '../../device/state';
import { LIMITS } from '../../limits';
import type { Context } from '../context';
import { enumName, invalidFramebufferOperation } from '../errors';
import { isColour, type InternalFormat } from '../images/internal-formats';
import { isRenderable } from '../images/renderable';
import { Slot, type Attachment, type Framebuffer } from './framebuffer';

type Fault = readonly [status: number, reason: string];

function slotName(slot: number): string {
  return slot < Slot.DEPTH
    ? `COLOR_ATTACHMENT${slot}`
    : `${['DEPTH', 'STENCIL', 'DEPTH_STENCIL'][slot - Slot.DEPTH]}_ATTACHMENT`;
}

function suitsSlot(gl: Context, { storage }: InternalFormat, slot: number): boolean {
  if (slot < Slot.DEPTH) return isColour(storage);
  const depth = storage.depth !== null;
  const stencil = storage.stencil !== null;
  if (gl.api.name === 'webgl1') return depth === (slot !== Slot.STENCIL) && stencil === (slot !== Slot.DEPTH);
  return slot === Slot.DEPTH ? depth : stencil;
}

/** Null for a complete attachment. */
function attachmentFault(gl: Context, attachment: Attachment, slot: number): string | null {
  const { texture, level } = attachment;
  const chain = texture?.settle(gl.device) ?? 0;
  const { image } = attachment;
  if (!image || image.isEmpty) return 'has no image, or an empty one';
  if (attachment.layer >= image.depth) return `has ${image.depth} layers, and layer ${attachment.layer} is attached`;
  if (!suitsSlot(gl, image.format, slot) || !isRenderable(gl, image.format)) {
    return `has the format ${enumName(image.format.storage.internalFormat)}, which cannot be rendered to there`;
  }
  if (!texture || texture.immutableLevels > 0) return null;
  const first = texture.firstLevel;
  const inChain = level >= first && level < first + chain;
  if (attachment.layered && texture.kind.faces > 1 && !inChain) return 'is an incomplete cube map';
  if (!gl.api.es) return null;
  if (level > texture.maxLevel) return `is attached at level ${level}, past its maximum level`;
  if (level === first) return inChain ? null : 'is a cube map whose six faces differ in size or format';
  const mipmapped = inChain && first + chain > texture.lastLevel;
  return mipmapped ? null : `is attached at level ${level}, which is not part of a complete mipmap chain`;
}

function unsupportedFault(gl: Context, { attachments, depth, stencil }: Framebuffer): string | null {
  if (attachments[Slot.DEPTH_STENCIL] && (attachments[Slot.DEPTH] || attachments[Slot.STENCIL])) {
    return 'DEPTH_STENCIL_ATTACHMENT cannot be used with DEPTH_ATTACHMENT or STENCIL_ATTACHMENT';
  }
  if (depth && stencil && !depth.isSameImage(stencil))
    return 'depth and stencil must be one image, such as DEPTH24_STENCIL8';
  const colours = attachments.slice(0, Slot.DEPTH).filter((each) => each !== null);
  const twice = gl.api.es && colours.some((a, index) => colours.slice(0, index).some((b) => a.isSameImage(b)));
  return twice ? 'one image is attached as two colours' : null;
}

/** Null for a complete framebuffer. */
export function framebufferFault(gl: Context, framebuffer: Framebuffer): Fault | null {
  if (framebuffer.name === 0) return null;
  for (const [slot, attachment] of framebuffer.attachments.entries()) {
    const fault = attachment && attachmentFault(gl, attachment, slot);
    if (fault)
      return [GL.FRAMEBUFFER_INCOMPLETE_ATTACHMENT, `${attachment.owner.describe()} at ${slotName(slot)} ${fault}`];
  }
  const attached = framebuffer.attachments.filter((each) => each !== null);
  const { defaults } = framebuffer;
  if (
    attached.length === 0 &&
    !(defaults.get(GL.FRAMEBUFFER_DEFAULT_WIDTH) && defaults.get(GL.FRAMEBUFFER_DEFAULT_HEIGHT))
  ) {
    return [GL.FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT, 'nothing is attached'];
  }
  const differ = (of: (attachment: Attachment) => unknown): boolean => new Set(attached.map(of)).size > 1;
  if (gl.api.es && differ(({ image }) => `${image!.width}×${image!.height}`)) {
    return [FRAMEBUFFER_INCOMPLETE_DIMENSIONS, 'the attachments differ in size'];
  }
  if (differ(({ image }) => image!.samples) || differ(({ texture }) => texture?.fixedSampleLocations ?? true)) {
    return [GL.FRAMEBUFFER_INCOMPLETE_MULTISAMPLE, 'the attachments differ in their samples'];
  }
  if (differ(({ layered }) => layered))
    return [GL.FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS, 'only some attachments are layered'];
  const unsupported = unsupportedFault(gl, framebuffer);
  return unsupported === null ? null : [GL.FRAMEBUFFER_UNSUPPORTED, unsupported];
}

/** Only OpenGL ES has it. */
const FRAMEBUFFER_INCOMPLETE_DIMENSIONS = 0x8cd9;

export function buildTarget(framebuffer: Framebuffer, layer: number): RenderTarget {
  const images = framebuffer.attachments.flatMap((each) => each?.image ?? []);
  const least = (side: 'width' | 'height', pname: number): number =>
    images.length > 0 ? Math.min(...images.map((image) => image[side])) : framebuffer.defaults.get(pname)!;
  const surface = (each: Attachment | null): Surface | null =>
    each && layer < each.layers ? each.surface(layer) : null;
  const depth = surface(framebuffer.depth);
  const multisampled = images[0]?.samples ?? framebuffer.defaults.get(GL.FRAMEBUFFER_DEFAULT_SAMPLES);
  return {
    colours: framebuffer.drawBuffers.map((buffer) => surface(framebuffer.colour(buffer))),
    depth,
    stencil: framebuffer.stencil && (depth ?? surface(framebuffer.stencil)),
    width: least('width', GL.FRAMEBUFFER_DEFAULT_WIDTH),
    height: least('height', GL.FRAMEBUFFER_DEFAULT_HEIGHT),
    samples: multisampled ? LIMITS.samples : 1,
  };
}

/** Null for an incomplete framebuffer. */
export function targetIfComplete(gl: Context, framebuffer: Framebuffer): RenderTarget | null {
  let revision = 0;
  for (const attachment of framebuffer.attachments) if (attachment) revision += attachment.owner.revision;
  if (framebuffer.completed?.revision === revision) return framebuffer.completed.target;
  if (framebufferFault(gl, framebuffer)) return null;
  return (framebuffer.completed = { target: buildTarget(framebuffer, 0), revision }).target;
}

export function completeTarget(gl: Context, framebuffer: Framebuffer): RenderTarget {
  return (
    targetIfComplete(gl, framebuffer) ??
    invalidFramebufferOperation(`${framebuffer.describe()} is incomplete: ${framebufferFault(gl, framebuffer)![1]}`)
  );
}
