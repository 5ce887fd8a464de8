import * as GL from '../../constants.generated';
import type { RenderTarget, Surface } from '../../device/state';
import { LIMITS } from '../../limits';
import type { Image } from '../images/image';
import { describeObject } from '../names';
import type { Texture } from '../textures/texture';
import type { Renderbuffer } from './renderbuffer';

/** Places in `Framebuffer.attachments`, after the colours. Only in WebGL 1 is DEPTH_STENCIL a place of its own. */
export const Slot = {
  DEPTH: LIMITS.drawBuffers,
  STENCIL: LIMITS.drawBuffers + 1,
  DEPTH_STENCIL: LIMITS.drawBuffers + 2,
  COUNT: LIMITS.drawBuffers + 3,
} as const;

export class Attachment {
  constructor(
    readonly owner: Texture | Renderbuffer,
    readonly level = 0,
    readonly face = 0,
    readonly layer = 0,
    /** Every layer is attached. Draws reach the first, and clears all. */
    readonly layered = false,
  ) {}

  get texture(): Texture | null {
    return 'kind' in this.owner ? this.owner : null;
  }

  get image(): Image | undefined {
    return this.owner.image(this.level, this.face);
  }

  get layers(): number {
    return this.layered ? this.image!.depth * this.texture!.kind.faces : 1;
  }

  /** Only in a complete framebuffer. */
  surface(layer = 0): Surface {
    return this.image!.surface(this.layer + layer);
  }

  isSameImage(other: Attachment): boolean {
    return this.image === other.image && this.layer === other.layer;
  }
}

/** What a complete framebuffer comes to. It holds until the framebuffer or an attached object changes. */
export interface Completed {
  readonly target: RenderTarget;
  /** The sum of the attached objects' revisions. */
  readonly revision: number;
}

export class Framebuffer {
  label = '';
  readonly attachments = new Array<Attachment | null>(Slot.COUNT).fill(null);
  /** As the program gave them. */
  drawBuffers: readonly number[];
  readBuffer: number;
  /** The FRAMEBUFFER_DEFAULT_… parameters that have been set. */
  readonly defaults = new Map<number, number>();
  completed: Completed | null = null;

  constructor(readonly name: number) {
    this.readBuffer = name === 0 ? GL.BACK : GL.COLOR_ATTACHMENT0;
    this.drawBuffers = [this.readBuffer];
  }

  describe(): string {
    return this.name === 0 ? 'the default framebuffer' : describeObject('framebuffer', this);
  }

  get depth(): Attachment | null {
    return this.attachments[Slot.DEPTH] ?? this.attachments[Slot.DEPTH_STENCIL];
  }

  get stencil(): Attachment | null {
    return this.attachments[Slot.STENCIL] ?? this.attachments[Slot.DEPTH_STENCIL];
  }

  /** What a draw buffer or the read buffer selects. The default framebuffer's one colour buffer has many names. */
  colour(buffer: number = GL.NONE): Attachment | null {
    return buffer === GL.NONE ? null : this.attachments[this.name === 0 ? 0 : buffer - GL.COLOR_ATTACHMENT0];
  }

  attach(slot: number, attachment: Attachment | null): void {
    attachment?.owner.retain();
    this.attachments[slot]?.owner.release();
    this.attachments[slot] = attachment;
    this.completed = null;
  }

  detach(owner: Texture | Renderbuffer): void {
    for (const [slot, attachment] of this.attachments.entries())
      if (attachment?.owner === owner) this.attach(slot, null);
  }

  attachesLevels(texture: Texture, first: number, last: number): boolean {
    if (this.name === 0) return false;
    for (const each of this.attachments)
      if (each?.owner === texture && each.level >= first && each.level <= last) return true;
    return false;
  }

  release(): void {
    for (let slot = 0; slot < Slot.COUNT; slot++) this.attach(slot, null);
  }
}
