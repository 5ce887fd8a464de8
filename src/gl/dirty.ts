/** Bits of `Context.dirty`: what must be validated and rebuilt before the next draw or dispatch. */
export const Dirty = {
  /** The current program, or its executable. */
  PROGRAM: 1,
  /** Which buffers, textures and images the program's slots refer to, and whether they may be used. */
  RESOURCES: 2,
  /** The vertex array, its constant attributes, and whether its buffers may be used. */
  VERTEX_INPUT: 4,
  /** The draw framebuffer, its attachments and its draw buffers. */
  TARGET: 8,
  VIEW: 16,
  RASTER: 32,
  DEPTH_STENCIL: 64,
  OUTPUT: 128,
  FEEDBACK: 256,
  /** The compatibility profile's `gl_` uniforms. */
  BUILT_INS: 512,
  ALL: 1023,
} as const;
