import * as GL from '../../constants.generated';
import type { Blit, RenderTarget, Surface } from '../state';
import type { Dependent, Driver } from './driver';
import { deleteName, integerFrom } from './functions';
import type { NativeTexture } from './texture';

type Attachments = Pick<RenderTarget, 'colours' | 'depth' | 'stencil'>;

const textureOf = (surface: Surface): NativeTexture => surface.texture as NativeTexture;
const keyOf = (surface: Surface | null): string =>
  surface ? `${textureOf(surface).id}.${surface.level}.${surface.layer}` : '';

/** The driver's framebuffer objects, one for each set of surfaces, kept until one of its textures goes. */
export class Framebuffers {
  private readonly names = new Map<string, number>();
  private target: RenderTarget | null = null;
  private bound = 0;

  constructor(private readonly driver: Driver) {}

  bind(target: RenderTarget): void {
    if (target === this.target) return;
    const { gl } = this.driver;
    const empty = !target.depth && !target.stencil && target.colours.every((surface) => !surface);
    const name = this.nameFor(target);
    if (empty) {
      gl.namedFramebufferParameteri(name, GL.FRAMEBUFFER_DEFAULT_WIDTH, target.width);
      gl.namedFramebufferParameteri(name, GL.FRAMEBUFFER_DEFAULT_HEIGHT, target.height);
      gl.namedFramebufferParameteri(name, GL.FRAMEBUFFER_DEFAULT_SAMPLES, target.samples > 1 ? target.samples : 0);
    }
    if (name !== this.bound) gl.bindFramebuffer(GL.DRAW_FRAMEBUFFER, name);
    this.bound = name;
    this.target = target;
  }

  blit({ source, sourceCorners, destination, destinationCorners, aspect, linear }: Blit): void {
    const holding = (surface: Surface): number =>
      this.nameFor({
        colours: aspect === 'colour' ? [surface] : [],
        depth: surface.texture.description.format.depth && surface,
        stencil: surface.texture.description.format.stencil && surface,
      });
    const mask = { colour: GL.COLOR_BUFFER_BIT, depth: GL.DEPTH_BUFFER_BIT, stencil: GL.STENCIL_BUFFER_BIT }[aspect];
    const filter = linear ? GL.LINEAR : GL.NEAREST;
    const { gl } = this.driver;
    gl.blitNamedFramebuffer(
      holding(source),
      holding(destination),
      ...sourceCorners,
      ...destinationCorners,
      mask,
      filter,
    );
  }

  private nameFor(attachments: Attachments): number {
    const surfaces = [attachments.depth, attachments.stencil, ...attachments.colours];
    const key = surfaces.map(keyOf).join();
    return this.names.get(key) ?? this.create(key, surfaces);
  }

  /** `surfaces` holds depth, stencil, and then the colours. */
  private create(key: string, surfaces: (Surface | null)[]): number {
    const { gl } = this.driver;
    const name = integerFrom((into) => gl.createFramebuffers(1, into));
    const textures = surfaces.flatMap((surface) => (surface ? [textureOf(surface)] : []));
    const points = surfaces.map((surface, index) =>
      surface ? ([GL.DEPTH_ATTACHMENT, GL.STENCIL_ATTACHMENT][index] ?? GL.COLOR_ATTACHMENT0 + index - 2) : GL.NONE,
    );
    for (const [index, surface] of surfaces.entries()) {
      if (!surface) continue;
      const texture = textureOf(surface);
      if (texture.layered)
        gl.namedFramebufferTextureLayer(name, points[index], texture.name, surface.level, surface.layer);
      else gl.namedFramebufferTexture(name, points[index], texture.name, surface.level);
    }
    const drawBuffers = Uint32Array.from(points.length > 2 ? points.slice(2) : [GL.NONE]);
    gl.namedFramebufferDrawBuffers(name, drawBuffers.length, drawBuffers);
    gl.namedFramebufferReadBuffer(name, drawBuffers[0]);
    if (textures.length > 0 && gl.checkNamedFramebufferStatus(name, GL.DRAW_FRAMEBUFFER) !== GL.FRAMEBUFFER_COMPLETE) {
      const formats = textures.map((texture) => texture.description.format.name);
      this.driver.lose(`the driver cannot draw into this set of formats: ${formats.join(', ')}`);
    }

    const dependent: Dependent = {
      forget: () => {
        for (const texture of textures) texture.dependents.delete(dependent);
        this.names.delete(key);
        deleteName(gl.deleteFramebuffers, name);
        if (this.bound === name) this.bound = 0;
        this.target = null;
      },
    };
    for (const texture of textures) texture.dependents.add(dependent);
    this.names.set(key, name);
    return name;
  }
}
