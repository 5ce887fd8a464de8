/** Lowers one stage with its program's storage, wherever that lies among the storage of joined programs. */
import type { Builder } from '../ir/builder';
import type { Output, ScalarType, Value } from '../ir/ir';
import { optimise } from '../ir/optimise';
import { lowerStage } from '../lower/lower';
import type { LoweredStage, Placement } from '../lower/placement';
import type { CombinedStage, Global } from '../shader';
import type { NumericType } from '../types';
import type { LinkedProgram } from './linked-program';

/** A program, and where its default block and each kind of slot start. */
export interface PlacedProgram {
  readonly linked: LinkedProgram;
  readonly uniformOffset: number;
  readonly buffer: number;
  readonly sampler: number;
  readonly image: number;
}

/** The final values of a stage's outputs. */
export class OutputValues {
  private readonly loaded = new Map<Global, readonly Value[]>();

  constructor(
    private readonly stage: CombinedStage,
    private readonly valuesOf: (global: Global) => readonly Value[],
  ) {}

  /** Empty for one that is never written. */
  of(global: Global | null | undefined): readonly Value[] {
    if (!global?.written || !this.stage.reachable.has(global)) return [];
    if (!this.loaded.has(global)) this.loaded.set(global, this.valuesOf(global));
    return this.loaded.get(global)!;
  }

  named(name: string): readonly Value[] {
    return this.of(this.stage.globals.find((global) => global.name === name && global.storage === 'out'));
  }
}

export interface StageEdges {
  readonly input: Placement['input'];
  outputs(builder: Builder, values: OutputValues): Output[];
}

export const scalarTypeOf = ({ scalar }: NumericType): ScalarType => (scalar === 'float' ? 'float' : 'int');

export function outputsOf(name: Output['name'], values: readonly Value[], first = 0): Output[] {
  return values.map((value, i) => ({ name, index: first + i, value }));
}

export function stageCode(program: PlacedProgram, stage: CombinedStage, edges: StageEdges): LoweredStage {
  const { places, opaqueSlots } = program.linked.storage;
  const lowered = lowerStage(stage, {
    memory(global) {
      const place = places.get(global)!;
      const { memory } = place;
      if (typeof memory === 'string') return { ...place, offset: place.offset + program.uniformOffset };
      return { ...place, memory: { ...memory, first: memory.first + program.buffer } };
    },
    opaqueSlot(global, memberPath) {
      const { kind, first } = opaqueSlots.get(global)!.get(memberPath.join('.'))!;
      return program[kind] + first;
    },
    input: edges.input,
    outputs: (builder, valuesOf) => edges.outputs(builder, new OutputValues(stage, valuesOf)),
  });
  return { ...lowered, shader: optimise(lowered.shader) };
}
