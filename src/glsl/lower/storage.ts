/** Chooses where each variable of a stage lives. */
import { systemValues } from '../built-ins/variables';
import type { Emitter } from '../emitter';
import { layoutType } from '../memory-layout';
import { withImpliedSizes } from '../merge-globals';
import { type CombinedStage, type Global, LinkError } from '../shader';
import { SHADER_LIMITS } from '../shader-limits';
import { type Variable, WHOLE } from '../tree';
import type { Placement } from './placement';
import { Computed, inArrays, inVariables, type Reference } from './references';
import { inMemory, resourceReference } from './resources';

/** Up to this many scalars, choosing among variables beats a trip through memory. */
const LARGEST_SELECTED = 16;
/** Past this many, even an array with constant indices is kept in memory. */
const LARGEST_IN_VARIABLES = 1024;

export function needsArrays({ type, indexedAtRunTime }: Variable): boolean {
  return type.components > (indexedAtRunTime ? LARGEST_SELECTED : LARGEST_IN_VARIABLES);
}

export class Storage {
  sharedBytes = 0;
  /** A function is inlined at most once at a time, so one entry serves each of its variables. */
  private readonly references = new Map<Global, Reference>();
  /** Every inlined copy of a function uses the same arrays. */
  private readonly arrays = new Map<Variable, Reference>();
  private arrayScalars = 0;

  constructor(
    private readonly emitter: Emitter,
    private readonly stage: CombinedStage,
    private readonly placement: Placement,
  ) {
    for (const global of stage.globals) {
      if (global.storage !== 'in' || !stage.reachable.has(global)) continue;
      emitter.spend(global.type.components);
      this.references.set(global, new Computed(emitter, global.type, placement.input(emitter.builder, global)));
    }
  }

  /** The stage's variable for one that a unit declares. */
  resolve(variable: Variable): Variable {
    return (variable.isGlobal && this.stage.code.merged.get(variable)) || variable;
  }

  find(declared: Variable): Reference {
    const variable = this.resolve(declared);
    const { emitter } = this;
    // These are values, which are visible only in the body that computes them.
    if (variable.storage === 'system')
      return new Computed(emitter, variable.type, systemValues(emitter, variable.name, this.stage.layout));
    return this.references.get(variable) ?? this.bind(variable, this.create(variable));
  }

  bind(variable: Variable, reference: Reference): Reference {
    this.references.set(variable, reference);
    return reference;
  }

  /** Whether the variable's arrays may hold what an earlier copy of its function left. */
  hasBeenAllocated(variable: Variable): boolean {
    return this.arrays.has(variable);
  }

  create(variable: Variable): Reference {
    const { emitter } = this;
    const { storage } = variable;
    if (storage === 'uniform' || storage === 'buffer') return resourceReference(emitter, variable, this.placement);
    const type =
      variable.implicitlySized && !variable.isGlobal ? withImpliedSizes(variable, variable.type, WHOLE) : variable.type;
    if (storage === 'shared') {
      const place = { memory: storage, offset: this.sharedBytes, layout: layoutType(type, 'tight') };
      this.sharedBytes += place.layout.bytes;
      return inMemory(emitter, type, place, false);
    }
    if (!needsArrays(variable)) return inVariables(emitter, type);
    if (!this.arrays.has(variable)) {
      this.arrayScalars += type.components;
      if (this.arrayScalars > SHADER_LIMITS.privateArrayScalars) {
        throw new LinkError(
          `the shader's arrays are past the limit of ${SHADER_LIMITS.privateArrayScalars} scalars in all`,
        );
      }
      this.arrays.set(variable, inArrays(emitter, type));
    }
    return this.arrays.get(variable)!;
  }
}
