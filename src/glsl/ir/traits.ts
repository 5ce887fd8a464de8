import type { OutputName, Shader, SystemInput } from './ir';
import { takesDerivatives, walk, writesMemory } from './walk';

export interface ShaderTraits {
  /** Writes a buffer, shared memory or an image. */
  readonly sideEffects: boolean;
  readonly discards: boolean;
  /** Needs whole quads, helper lanes included. */
  readonly derivatives: boolean;
  readonly barriers: boolean;
  readonly loops: boolean;
  /** How many nodes it has. */
  readonly length: number;
  /** The indices written, for each output that has any. */
  readonly outputs: ReadonlyMap<OutputName, ReadonlySet<number>>;
  readonly systemInputs: ReadonlySet<SystemInput>;
}

const known = new WeakMap<Shader, ShaderTraits>();

export function shaderTraits(shader: Shader): ShaderTraits {
  const cached = known.get(shader);
  if (cached) return cached;
  const traits = {
    sideEffects: false,
    discards: false,
    derivatives: false,
    barriers: false,
    loops: false,
    length: 0,
    outputs: new Map<OutputName, Set<number>>(),
    systemInputs: new Set<SystemInput>(),
  };
  for (const { name, index } of shader.outputs) {
    traits.outputs.set(name, (traits.outputs.get(name) ?? new Set<number>()).add(index));
  }
  walk(shader.body, (node) => {
    traits.length++;
    traits.sideEffects ||= writesMemory(node);
    traits.discards ||= node.kind === 'discard';
    traits.derivatives ||= takesDerivatives(node);
    traits.barriers ||= node.kind === 'barrier';
    traits.loops ||= node.kind === 'loop';
    if (node.kind === 'system') traits.systemInputs.add(node.name);
  });
  known.set(shader, traits);
  return traits;
}
