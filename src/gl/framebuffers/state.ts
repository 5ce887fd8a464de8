import * as GL from '../../constants.generated';
import type { Vector4 } from '../../device/state';
import { LIMITS } from '../../limits';
import { checkRange } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { Names } from '../names';
import type { Texture } from '../textures/texture';
import { DrawingBuffer } from './drawing-buffer';
import type { Framebuffer } from './framebuffer';
import type { Renderbuffer } from './renderbuffer';

export type { Framebuffer, Renderbuffer };

export class FramebufferState {
  readonly names = new Names<Framebuffer>();
  readonly drawingBuffer: DrawingBuffer;
  draw: Framebuffer;
  read: Framebuffer;
  renderbuffer: Renderbuffer | null = null;

  clearColour: Vector4 = [0, 0, 0, 0];
  clearDepth = 1;
  clearStencil = 0;

  constructor(private readonly gl: Context) {
    const { width, height, samples, srgb } = gl.options;
    const colour = srgb && !gl.api.es ? GL.SRGB8_ALPHA8 : GL.RGBA8;
    const shape = { width, height, colour, depth: true, stencil: true, antialias: samples > 0 };
    this.draw = this.read = this.drawingBuffer = new DrawingBuffer(gl.device, shape);
  }

  /** As when a window changes size: the viewport and the scissor box stay. */
  resize(width: number, height: number): void {
    checkRange(width, 1, LIMITS.textureSize, 'the width');
    checkRange(height, 1, LIMITS.textureSize, 'the height');
    const { drawingBuffer } = this;
    if (width === drawingBuffer.width && height === drawingBuffer.height) return;
    drawingBuffer.reshape(this.gl.device, { ...drawingBuffer.shape, width, height });
    this.changed(drawingBuffer);
  }

  /** Its attachments, its draw buffers or its binding have changed. */
  changed(framebuffer: Framebuffer): void {
    framebuffer.completed = null;
    if (framebuffer === this.draw) this.retarget();
  }

  /** WebGL looks for feedback loops when it gathers the textures. */
  retarget(): void {
    this.gl.dirty |= this.gl.api.es ? Dirty.TARGET | Dirty.RESOURCES : Dirty.TARGET;
  }

  bindRenderbuffer(renderbuffer: Renderbuffer | null): void {
    renderbuffer?.retain();
    this.renderbuffer?.release();
    this.renderbuffer = renderbuffer;
  }

  /** Deleting an object detaches it from the bound framebuffers alone. */
  detachFromBound(owner: Texture | Renderbuffer): void {
    this.draw.detach(owner);
    this.read.detach(owner);
    this.retarget();
  }

  release(): void {
    this.bindRenderbuffer(null);
    this.drawingBuffer.release();
    for (const framebuffer of this.names.values()) framebuffer.release();
  }
}
