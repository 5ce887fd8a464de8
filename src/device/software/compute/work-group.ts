/** The code that runs one work group, on one thread, four invocations at a time. */
import type { Memory, Shader } from '../../../glsl/ir/ir';
import { isFrame, type Phases, splitIntoPhases } from '../../../glsl/ir/phases';
import { shaderTraits } from '../../../glsl/ir/traits';
import type { StrideOfSource } from '../../../glsl/ir/uniformity';
import { LIMITS } from '../../../limits';
import { type DefinedFunction, type FunctionBuilder, type I32, i32, i32x4, type Local, memory } from '../../../wasm';
import { type ModuleBuilder, type V128, v128 } from '../../../wasm';
import { OutOfMemory } from '../../resources';
import { alignUp, record, SCRATCH_BYTES } from '../runtime';
import { SHADER_SCRATCH_BYTES, ShaderEmitter, type SoftwareProgram } from '../shader';
import { spendFuel } from '../shader/control-flow';
import type { FixedMemory, ShaderHost } from '../shader/host';
import { hasWholeRows, planOf, strideOfSystem } from '../shader/plan';

export const DISPATCH = record({ uniforms: 1, resources: 1, fuel: 1, jobs: 1, countsAddress: 1, counts: 3 });

/** One for each vector of a work group. */
const IDS = record({ local: 12, exists: 4 });
const SHARED_START = alignUp(SHADER_SCRATCH_BYTES, 64);
const STATES_START = SHARED_START + LIMITS.sharedMemoryBytes;
/** A vector's state is the phase that each lane waits for, then its frame, then its arrays. */
const FRAME_START = 16;
/** What it costs to run a phase for one vector, besides the shader's own instructions. */
const PHASE_OVERHEAD = 16;

const PHASE_PARAMETERS = ['i32', 'i32', 'i32', 'i32', 'i32', 'i32'] as const;

/** The arguments of a dispatch, the thread's scratch, and the work group's id. */
export type WorkGroupOperands = readonly [args: I32, scratch: I32, x: I32, y: I32, z: I32];

export class WorkGroup {
  readonly vectors: number;
  private readonly invocations: number;
  private readonly phases: Phases | null = null;
  private readonly shaders: readonly Shader[];
  private readonly arraysStart: number = 0;
  private readonly stateBytes: number = 0;
  private readonly ids: number;
  private readonly strideOfSystem: StrideOfSource;

  constructor(private readonly program: SoftwareProgram) {
    const { compute, workGroupSize } = program.code;
    this.invocations = workGroupSize[0] * workGroupSize[1] * workGroupSize[2];
    this.vectors = Math.ceil(this.invocations / 4);
    this.strideOfSystem = strideOfSystem(program.code);
    if (shaderTraits(compute!).barriers) {
      this.phases = splitIntoPhases(compute!, this.strideOfSystem);
      if (!this.phases) throw new OutOfMemory('the compute shader has too many barriers for its size');
      this.arraysStart = FRAME_START + 16 * this.phases.frameStrides.length;
      this.stateBytes = this.arraysStart + this.phases.arrayBytes;
    }
    const [needed, room] = [this.vectors * this.stateBytes, SCRATCH_BYTES - STATES_START];
    if (needed > room) {
      throw new OutOfMemory(
        `a work group keeps ${needed} bytes of variables across barriers, and there is room for ${room}`,
      );
    }
    this.shaders = this.phases?.shaders ?? [compute!];
    for (const shader of this.shaders) planOf(program.code, shader, this.strideOfSource);
    this.ids = program.constants.addressOf(this.idTable());
  }

  /** A guess, which takes every loop to run a few dozen times. */
  get instructions(): number {
    let sum = 0;
    for (const shader of this.shaders) {
      for (const [loop, weight] of planOf(this.program.code, shader).weights) sum += loop ? 64 * weight : weight;
      sum += PHASE_OVERHEAD;
    }
    return this.vectors * sum * (this.phases?.repeats ? 16 : 1);
  }

  emit(module: ModuleBuilder, f: FunctionBuilder, operands: WorkGroupOperands): void {
    const [args, scratch] = operands;
    const { sharedBytes } = this.program.code;
    const cleared = this.phases?.arrayBytes
      ? STATES_START - SHARED_START + this.vectors * this.stateBytes
      : sharedBytes;
    if (cleared > 0) f.do(memory.fill(i32.add(scratch, SHARED_START), 0, cleared));
    const functions = this.shaders.map((_, phase) => this.phaseFunction(module, phase));
    const fuel = f.let(i32.load(args, DISPATCH.fuel));
    if (!this.phases) return void f.call(functions[0], ...operands, fuel);

    const next = f.let(i32.const(0));
    f.loop((again) => {
      // A search by halves finds the phase; there are seldom more than a few.
      const run = (first: number, end: number): void => {
        const middle = (first + end) >> 1;
        if (middle > first)
          return f.if(
            i32.ltU(next, middle),
            () => run(first, middle),
            () => run(middle, end),
          );
        if (this.phases!.repeats) {
          const weight = planOf(this.program.code, this.shaders[first]).weights.get(null) ?? 0;
          spendFuel(f, scratch, fuel, this.vectors * (weight + PHASE_OVERHEAD));
        }
        const [asked, left] = f.call<Local<'i32'>[]>(functions[first], ...operands, fuel);
        f.set(next, asked);
        f.set(fuel, left);
      };
      run(0, functions.length);
      f.branchIf(again, next);
    });
  }

  private readonly strideOfSource: StrideOfSource = (source) => {
    if (source.kind === 'input') return 4;
    if (source.kind === 'system') return this.strideOfSystem(source);
    return isFrame(source.memory) ? this.phases!.frameStrides[source.displacement / 16] : undefined;
  };

  private idTable(): Int32Array {
    const [width, height] = this.program.code.workGroupSize;
    const table = new Int32Array((this.vectors * IDS.BYTES) / 4);
    for (let index = 0; index < this.invocations; index++) {
      const lane = ((index >> 2) * IDS.BYTES) / 4 + (index & 3);
      const fields = [index % width, Math.floor(index / width) % height, Math.floor(index / (width * height)), -1];
      for (const [field, value] of fields.entries()) table[lane + 4 * field] = value;
    }
    return table;
  }

  /** Gives the next phase, and the fuel that is left. */
  private phaseFunction(module: ModuleBuilder, phase: number): DefinedFunction {
    const { program, phases } = this;
    return module.function(`compute phase ${phase}`, PHASE_PARAMETERS, ['i32', 'i32'], (f, ...parameters) => {
      const [args, scratch, x, y, z, fuel] = parameters;
      const ids = f.let(i32.const(this.ids));
      const state = f.let(i32.add(scratch, STATES_START));
      const host = this.host(f, [args, scratch, x, y, z], fuel, ids, state);
      const emitter = new ShaderEmitter(module, f, program, planOf(program.code, this.shaders[phase]), host);
      emitter.hoist();

      const asked = f.let(v128.zero);
      const exists = this.invocations % 4 === 0 ? v128.ones : v128.load(ids, IDS.exists);
      const runPhase = (live: V128): void => {
        const [results] = emitter.run([live]);
        const next = f.let(v128.and(results.output('varying', 0)!, results.live));
        f.do(v128.store(state, 0, next));
        f.set(asked, i32x4.maxS(asked, next));
        // Invocations that wait for one another share their fuel, or an endless group would take minutes to stop.
        if (phases!.repeats) f.set(fuel, results.fuel);
      };
      f.loop((again) => {
        if (!phases) emitter.run([exists]);
        else if (phase === 0) runPhase(exists);
        else {
          const waiting = f.let(i32x4.eq(v128.load(state), i32x4.const(phase)));
          f.if(v128.anyTrue(waiting), () => runPhase(waiting));
        }
        if (phases) f.increase(state, this.stateBytes);
        f.increase(ids, IDS.BYTES);
        f.branchIf(again, i32.ne(ids, this.ids + this.vectors * IDS.BYTES));
      });
      const halves = f.let(i32x4.maxS(asked, i32x4.shuffle(asked, asked, [2, 3, 0, 1])));
      f.return(i32.maxS(i32x4.extractLane(halves, 0), i32x4.extractLane(halves, 1)), fuel);
    });
  }

  private host(f: FunctionBuilder, operands: WorkGroupOperands, fuel: I32, ids: I32, state: I32): ShaderHost {
    const [args, scratch, ...group] = operands;
    const { workGroupSize, sharedBytes } = this.program.code;
    const localId = (axis: number): V128 | I32 => {
      if (workGroupSize[axis] === 1) return i32.const(0);
      return (hasWholeRows(this.program.code) ? i32 : v128).load(ids, IDS.local + 16 * axis);
    };
    const fixedMemory = (which: Memory): FixedMemory => {
      if (which === 'shared') return { base: i32.add(scratch, SHARED_START), size: sharedBytes };
      if (isFrame(which)) return { base: i32.add(state, FRAME_START), size: this.arraysStart - FRAME_START };
      return { base: i32.add(state, this.arraysStart), size: this.phases!.arrayBytes };
    };
    return {
      uniforms: f.let(i32.load(args, DISPATCH.uniforms)),
      resources: f.let(i32.load(args, DISPATCH.resources)),
      scratch,
      fuel: () => fuel,
      input: () => i32x4.lanes(0, 4, 8, 12),
      interpolate: () => {
        throw new Error('A compute shader has nothing to interpolate');
      },
      system: (name, axis) => {
        if (name === 'localInvocationId') return localId(axis);
        return name === 'workGroupId' ? group[axis] : i32.load(i32.load(args, DISPATCH.countsAddress), 4 * axis);
      },
      fixedMemory,
    };
  }
}
