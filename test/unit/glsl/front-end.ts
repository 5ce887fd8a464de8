// Runs the front end alone: no linker, no context and no device.
import { combineUnits } from '../../../src/glsl/combine';
import { compileShader } from '../../../src/glsl/compile';
import { layoutType } from '../../../src/glsl/memory-layout';
import { scalarTypes } from '../../../src/glsl/emitter';
import { lowerStage } from '../../../src/glsl/lower/lower';
import type { Placement } from '../../../src/glsl/lower/placement';
import { type CombinedStage, type CompileOptions, LinkError } from '../../../src/glsl/shader';
import { elementCount, innermostElement } from '../../../src/glsl/types';

export type Options = Partial<CompileOptions>;

export const compile = (source: string, options: Options = {}) =>
  compileShader(source, { stage: 'fragment', api: 'core', ...options });

/** Puts every resource at the start of its memory, and lists every scalar of every output. */
function simplePlacement(stage: CombinedStage): Placement {
  return {
    memory: ({ block, type }) => ({
      memory: block ? { first: 0, count: elementCount(type), index: null } : 'uniforms',
      offset: 0,
      layout: layoutType(block ? innermostElement(type) : type, 'tight'),
    }),
    opaqueSlot: () => 0,
    input: (builder, { type }) => scalarTypes(type).map((scalar, slot) => builder.input(slot, scalar)),
    outputs: (_, valuesOf) =>
      stage.globals
        .filter(({ storage }) => storage === 'out')
        .flatMap(valuesOf)
        .map((value, index) => ({ name: 'colour', index, value })),
  };
}

/** Compiles, combines and lowers the units of one stage. The log is that of the first step that fails. */
export function build(sources: string | string[], options: Options = {}) {
  const results = [sources].flat().map((source) => compile(source, options));
  const refused = results.find(({ shader }) => !shader);
  if (refused) return { log: refused.log };
  try {
    const stage = combineUnits(results.map(({ shader }) => shader!));
    return { log: '', stage, shader: lowerStage(stage, simplePlacement(stage)).shader };
  } catch (error) {
    if (error instanceof LinkError) return { log: error.message };
    throw error;
  }
}
