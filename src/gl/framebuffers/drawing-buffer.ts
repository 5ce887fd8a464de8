import * as GL from '../../constants.generated';
import type { Device } from '../../device/device';
import type { Rectangle, Surface } from '../../device/state';
import { SHAPES } from '../../formats';
import { LIMITS } from '../../limits';
import { copyArea } from '../images/copy-area';
import { Image } from '../images/image';
import { desktopFormat } from '../images/internal-formats';
import { Attachment, Framebuffer, Slot } from './framebuffer';
import { Renderbuffer } from './renderbuffer';

export interface DrawingBufferShape {
  readonly width: number;
  readonly height: number;
  /** A sized internal format. */
  readonly colour: number;
  readonly depth: boolean;
  readonly stencil: boolean;
  readonly antialias: boolean;
}

/** About what it takes, with four bytes for a colour and four for depth and stencil. */
export function bytesOfShape({ width, height, depth, stencil, antialias }: DrawingBufferShape): number {
  const sampleBytes = depth || stencil ? 8 : 4;
  return width * height * (antialias ? sampleBytes * LIMITS.samples + 4 : sampleBytes);
}

/** The default framebuffer. */
export class DrawingBuffer extends Framebuffer {
  width = 0;
  height = 0;
  bytes = 0;
  /** What reads see of a multisampled colour buffer. */
  private resolved: Image | null = null;
  /** Likewise for depth and stencil. Few programs read them, so the first read makes it. */
  private resolvedDepths: Image | null = null;

  constructor(
    device: Device,
    public shape: DrawingBufferShape,
  ) {
    super(0);
    this.reshape(device, shape);
  }

  /** Gives it new, cleared buffers. If they cannot be had, it keeps the old ones. */
  reshape(device: Device, shape: DrawingBufferShape): void {
    const { width, height, colour, depth, stencil, antialias } = shape;
    const made: Image[] = [];
    const make = (format: number, multisampled: boolean): Image => {
      const image = new Image(desktopFormat(format, false)!, width, height, 1, multisampled ? LIMITS.samples : 0);
      made.push(image.allocate(device, multisampled ? SHAPES.multisample : SHAPES.flat));
      return image;
    };
    try {
      const colours = make(colour, antialias);
      const depths = depth || stencil ? make(stencil ? GL.DEPTH24_STENCIL8 : GL.DEPTH_COMPONENT24, antialias) : null;
      const resolved = antialias ? make(colour, false) : null;
      this.release();
      this.resolved = resolved;
      this.adopt(colours, [0]);
      if (depths) this.adopt(depths, [...(depth ? [Slot.DEPTH] : []), ...(stencil ? [Slot.STENCIL] : [])]);
    } catch (error) {
      for (const image of made) image.release();
      throw error;
    }
    this.shape = shape;
    this.width = width;
    this.height = height;
    this.bytes = bytesOfShape(shape);
    this.depth?.image!.clearDepthToFar(device);
  }

  /** Makes it as it was when new, whatever the context's masks, scissor box and draw buffers are. */
  clear(device: Device): void {
    const colour = this.attachments[0]!;
    const depths = (this.depth ?? this.stencil)?.surface() ?? null;
    const { width, height } = this;
    const samples = Math.max(colour.image!.samples, 1);
    const [depth, stencil] = [this.depth && depths, this.stencil && depths];
    device.clear(
      { colours: [colour.surface()], depth, stencil, width, height, samples },
      {
        scissor: null,
        colours: [{ value: [0, 0, 0, 0], writeMask: 15 }],
        srgb: false,
        depth: depth && 1,
        stencil: stencil && { value: 0, writeMask: 255 },
      },
    );
  }

  /** A surface with one sample a pixel that holds the colours of the area. */
  resolve(device: Device, area: Rectangle): Surface {
    const drawn = this.attachments[0]!.surface();
    if (!this.resolved) return drawn;
    copyArea(device, drawn, area, this.resolved.surface(), area.x, area.y);
    return this.resolved.surface();
  }

  /** For a multisampled buffer: a surface that holds the depth and stencil of the first sample of each pixel of the area. */
  resolveDepths(device: Device, area: Rectangle): Surface {
    const drawn = (this.depth ?? this.stencil)!;
    this.resolvedDepths ??= new Image(drawn.image!.format, this.width, this.height, 1, 0).allocate(device, SHAPES.flat);
    copyArea(device, drawn.surface(), area, this.resolvedDepths.surface(), area.x, area.y);
    return this.resolvedDepths.surface();
  }

  override release(): void {
    super.release();
    this.resolved?.release();
    this.resolvedDepths?.release();
    this.resolvedDepths = null;
  }

  private adopt(image: Image, slots: number[]): void {
    const owner = new Renderbuffer(0);
    owner.define(image);
    for (const slot of slots) this.attach(slot, new Attachment(owner));
    owner.release();
  }
}
