import type { Rectangle, RenderTarget, Surface } from '../../device/state';
import type { Format } from '../../formats';
import type { Context } from '../context';
import { invalidOperation } from '../errors';
import { type InternalFormat, isColour } from '../images/internal-formats';
import { completeTarget } from './completeness';
import type { Attachment } from './framebuffer';

/** The buffer of the read framebuffer that `readPixels` or a copy to a texture takes its pixels from. */
export class ReadSource {
  constructor(
    readonly attachment: Attachment,
    private readonly target: RenderTarget,
  ) {}

  get format(): InternalFormat {
    return this.attachment.image!.format;
  }

  /** The part that lies within the framebuffer; null if none does. */
  clip(area: Rectangle): Rectangle | null {
    const x = Math.max(area.x, 0);
    const y = Math.max(area.y, 0);
    const width = Math.min(area.x + area.width, this.target.width) - x;
    const height = Math.min(area.y + area.height, this.target.height) - y;
    return width > 0 && height > 0 ? { x, y, width, height } : null;
  }

  surface(gl: Context, area: Rectangle): Surface {
    if (this.target.samples === 1) return this.attachment.surface();
    const { drawingBuffer } = gl.framebuffers;
    return isColour(this.format.storage)
      ? drawingBuffer.resolve(gl.device, area)
      : drawingBuffer.resolveDepths(gl.device, area);
  }
}

/** `wanted` says whether colour, depth or stencil is read. */
export function readSource(gl: Context, wanted: Format): ReadSource {
  const { read } = gl.framebuffers;
  const target = completeTarget(gl, read);
  if (target.samples > 1 && read.name !== 0) {
    invalidOperation(`${read.describe()} is multisampled: resolve it with blitFramebuffer first`);
  }
  if (wanted.stencil && !read.stencil) invalidOperation(`${read.describe()} has no stencil buffer`);
  if (wanted.depth && !read.depth) invalidOperation(`${read.describe()} has no depth buffer`);
  const attachment = wanted.depth ? read.depth : wanted.stencil ? read.stencil : read.colour(read.readBuffer);
  return new ReadSource(attachment ?? invalidOperation(`the read buffer of ${read.describe()} has no image`), target);
}
