import type { Node } from '../../../glsl/ir/ir';
import { isFiltering, walk } from '../../../glsl/ir/walk';
import type { ProgramCode } from '../../../glsl/program-code';

/** A default block up to this size goes into plain uniforms, the cheapest to change. Every driver has this many. */
const PLAIN_UNIFORM_BYTES = 2048;

/** Where the printed shaders expect their buffers. Samplers and images use their slots as units. */
export interface Layout {
  /** By buffer slot: a uniform buffer binding, or a storage buffer binding for storage blocks and counters. */
  readonly bindings: readonly number[];
  readonly storageCount: number;
  /** Null when the default block is in plain uniforms. */
  readonly defaultBlockBinding: number | null;
  /** The old `shadow2D` gives four components and the driver's lookup one, so the shader swizzles a comparison itself. */
  readonly swizzlesShadows: boolean;
}

function readsPastAComparison({ samplers, vertex, fragment }: ProgramCode): boolean {
  let found = false;
  const visit = (node: Node): void => {
    if (node.kind !== 'result' || node.source.kind !== 'texture' || node.component === 0) return;
    found ||= samplers[node.source.sampler.first].shadow && isFiltering(node.source);
  };
  if (samplers.some(({ shadow }) => shadow))
    for (const shader of [vertex, fragment]) if (shader) walk(shader.body, visit);
  return found;
}

export function layoutOf(code: ProgramCode): Layout {
  let uniformCount = 0;
  let storageCount = 0;
  const bindings = code.buffers.map(({ kind }) => (kind === 'uniform' ? uniformCount++ : storageCount++));
  const defaultBlockBinding = code.uniformBytes > PLAIN_UNIFORM_BYTES ? uniformCount : null;
  return { bindings, storageCount, defaultBlockBinding, swizzlesShadows: readsPastAComparison(code) };
}

/** The uniforms that the device sets. */
export const UNIFORMS = {
  /** The default block, as `ivec4[]`. */
  values: 'values',
  /** For each storage binding, the first word and the number of words that the shader may touch. */
  windows: 'windows',
  /** The draw's number within a direct multi-draw, then the target's width and height. */
  facts: 'facts',
  /** For each sampler slot, its texture's swizzle as OpenGL's enums. */
  swizzles: 'swizzles',
};
