// What a benchmark is. Each file in scenes/ default-exports a list of these, and the runner finds it by itself.

export * from '../test/support/helpers';

export interface Workload {
  /** The timed work. The runner waits for it to finish afterwards. */
  frame(): void;
  /**
   * What every peer must agree on, asked once, after the first frame. Floats agree within 0.1%, other arrays exactly.
   * Without it, the default framebuffers are compared apart from edges.
   */
  result?(): ArrayBufferView;
}

export interface Scene {
  /** Unique, and what `npm run bench -- <name>` matches. */
  name: string;
  /** The amount of work at each size, in the scene's own unit. `tenth` is a tenth of the work of `large`. */
  sizes: { small: number; large: number; tenth?: number };
  /** Such as "10,000 small draws". */
  describe(size: number): string;
  /** How many times as fast as llvmpipe anygl should be at the large size. */
  target?: number;
  /** Also run by `--cold`, at its small size. */
  cold?: boolean;
  /** Counts towards the geometric mean. */
  headline?: boolean;
  /** The side of the square default framebuffer; 1024 unless given. */
  side?(size: number): number;
  profile?: 'core' | 'compatibility';
  /** How far a channel may differ between peers, out of 255; 3 unless given. */
  tolerance?: number;
  /**
   * The scene also runs on WebGL 2. Its calls are then those that both interfaces have, plus `gen…(n)`; it unbinds
   * with `none(gl)`; and its shaders have no `#version` line and are valid GLSL ES 3.00. With 'only', it is given a
   * plain WebGL 2 context, as a library needs.
   */
  webgl?: boolean | 'only';
  /** Not timed. `gl` is anygl or raw Mesa, with `errors: 'record'`; an error left after the first frame fails the run. */
  prepare(gl, size: number, side: number): Workload | Promise<Workload>;
}

/** No object: null in WebGL, and 0 in OpenGL. */
export const none = (gl): null | 0 => ('canvas' in gl ? null : 0);

export const count = (value: number): string => value.toLocaleString('en-US');

/** Repeatable numbers in [0, 1). */
export function randomFrom(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}
