import * as GL from '../../constants.generated';
import type { Blit, Vector4 } from '../../device/state';
import { checkInt, checkUint, INT32_MAX } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { BUFFER_BITS } from './clear';
import { completeTarget } from './completeness';
import type { Attachment, Framebuffer } from './framebuffer';
import { namedFramebuffer } from './lookup';

interface Pair {
  readonly aspect: Blit['aspect'];
  readonly from: Attachment;
  readonly to: Attachment;
}

const sizeOf = ([x0, y0, x1, y1]: Vector4): number[] => [Math.abs(x1 - x0), Math.abs(y1 - y0)];

/** A buffer that either side lacks is skipped; WebGL lets only the destination lack it. */
function pairsFor(gl: Context, read: Framebuffer, draw: Framebuffer, mask: number): Pair[] {
  const pairs: Pair[] = [];
  const add = (aspect: Pair['aspect'], from: Attachment | null, to: Attachment | null): void => {
    if (from && to) pairs.push({ aspect, from, to });
    else if (to && gl.api.es) invalidOperation(`${read.describe()} has no ${aspect} buffer to read`);
  };
  if (mask & GL.COLOR_BUFFER_BIT) {
    for (const buffer of draw.drawBuffers) add('colour', read.colour(read.readBuffer), draw.colour(buffer));
  }
  if (mask & GL.DEPTH_BUFFER_BIT) add('depth', read.depth, draw.depth);
  if (mask & GL.STENCIL_BUFFER_BIT) add('stencil', read.stencil, draw.stencil);
  return pairs;
}

function checkPair(gl: Context, { aspect, from, to }: Pair, linear: boolean): void {
  const source = from.image!.format.storage;
  const destination = to.image!.format.storage;
  const mustMatch = gl.api.es && (aspect !== 'colour' || from.image!.samples > 0);
  const depthsDiffer =
    aspect !== 'colour' && source.depth && destination.depth && source.depth.bits !== destination.depth.bits;
  const classesDiffer = aspect === 'colour' && source.numberClass !== destination.numberClass;
  if ((mustMatch && source !== destination) || depthsDiffer || classesDiffer) {
    invalidOperation(
      `this blit cannot turn ${enumName(source.internalFormat)} into ${enumName(destination.internalFormat)}`,
    );
  }
  if (linear && source.numberClass !== 'float') invalidOperation('integer colours cannot be filtered: use NEAREST');
  if (gl.api.es && from.isSameImage(to))
    invalidOperation(`the source and the destination are both ${from.owner.describe()}`);
}

function checkSamples(
  gl: Context,
  readSamples: number,
  drawSamples: number,
  source: Vector4,
  destination: Vector4,
): void {
  if (gl.api.es && drawSamples > 1) invalidOperation('WebGL cannot blit to a multisampled framebuffer');
  if (readSamples === 1 && drawSamples === 1) return;
  const shapeOf = (corners: Vector4): string => (gl.api.es ? corners : sizeOf(corners)).join();
  if (shapeOf(source) !== shapeOf(destination)) {
    invalidOperation(
      `a multisampled blit needs equal rectangles, and has (${source.join()}) and (${destination.join()})`,
    );
  }
}

function blit(
  gl: Context,
  read: Framebuffer,
  draw: Framebuffer,
  sourceCorners: Vector4,
  destinationCorners: Vector4,
  mask: number,
  filter: number,
): void {
  for (const value of [...sourceCorners, ...destinationCorners]) checkInt(value, 'each coordinate');
  checkUint(mask, 'the mask');
  if (mask & ~BUFFER_BITS) invalidValue(`the mask 0x${mask.toString(16)} has bits that name no buffer`);
  const linear = filter === GL.LINEAR;
  if (!linear && filter !== GL.NEAREST) invalidEnum(`the filter must be NEAREST or LINEAR, and is ${enumName(filter)}`);
  if (linear && mask & ~GL.COLOR_BUFFER_BIT) invalidOperation('depth and stencil cannot be filtered: use NEAREST');
  const sizes = [...sizeOf(sourceCorners), ...sizeOf(destinationCorners)];
  if (gl.api.es && Math.max(...sizes) > INT32_MAX) invalidValue("a rectangle's size does not fit 32 bits");
  checkSamples(
    gl,
    completeTarget(gl, read).samples,
    completeTarget(gl, draw).samples,
    sourceCorners,
    destinationCorners,
  );
  const pairs = pairsFor(gl, read, draw, mask);
  for (const pair of pairs) checkPair(gl, pair, linear);
  if (sizes.includes(0) || gl.queries.discards()) return;
  const shared = { sourceCorners, destinationCorners, linear, scissor: gl.state.view.scissor, srgb: gl.state.on.srgb };
  for (const { aspect, from, to } of pairs)
    gl.device.blit({ ...shared, aspect, source: from.surface(), destination: to.surface() });
}

/** Copies a rectangle from the read framebuffer to the draw framebuffer, scaling, mirroring or resolving it. */
export function blitFramebuffer(
  gl: Context,
  srcX0: number,
  srcY0: number,
  srcX1: number,
  srcY1: number,
  dstX0: number,
  dstY0: number,
  dstX1: number,
  dstY1: number,
  mask: number,
  filter: number,
): void {
  const { read, draw } = gl.framebuffers;
  blit(gl, read, draw, [srcX0, srcY0, srcX1, srcY1], [dstX0, dstY0, dstX1, dstY1], mask, filter);
}

/** Like `blitFramebuffer`, between any two framebuffers. */
export function blitNamedFramebuffer(
  gl: Context,
  readFramebuffer: number,
  drawFramebuffer: number,
  srcX0: number,
  srcY0: number,
  srcX1: number,
  srcY1: number,
  dstX0: number,
  dstY0: number,
  dstX1: number,
  dstY1: number,
  mask: number,
  filter: number,
): void {
  const read = namedFramebuffer(gl, readFramebuffer);
  const draw = namedFramebuffer(gl, drawFramebuffer);
  blit(gl, read, draw, [srcX0, srcY0, srcX1, srcY1], [dstX0, dstY0, dstX1, dstY1], mask, filter);
}
