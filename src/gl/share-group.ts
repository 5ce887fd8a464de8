import type { BufferObject } from './buffers/state';
import type { Context } from './context';
import type { Renderbuffer } from './framebuffers/state';
import type { SharedLegacy } from './legacy/state';
import { Names } from './names';
import type { ProgramObject, ShaderObject } from './programs/state';
import type { SyncObject } from './sync/state';
import type { Sampler, Texture } from './textures/state';

/** The objects that contexts made with `share` have in common. */
export class ShareGroup {
  /** Those that have not been destroyed. */
  readonly contexts: Context[] = [];
  readonly buffers = new Names<BufferObject>();
  readonly syncs = new Names<SyncObject>();
  readonly programs = new Names<ProgramObject | ShaderObject>();
  readonly textures = new Names<Texture>();
  readonly samplers = new Names<Sampler>();
  readonly renderbuffers = new Names<Renderbuffer>();
  /** Made by the first compatibility context. */
  legacy: SharedLegacy | null = null;
}
