/** The code that runs one work group, on one thread, a vector of invocations at a time. */
import type { Memory } from '../../../glsl/ir/ir';
import { isFrame, type Phases, splitIntoPhases } from '../phases/compute-phases';
import { shaderTraits } from '../../../glsl/ir/traits';
import type { StrideOfSource } from '../../../glsl/ir/uniformity';
import {
  BLOCK_BYTES,
  BLOCK_LANES,
  greatestLane,
  i32,
  i32x4,
  laneSteps,
  loadVector,
  memory,
  signature,
  storeVector,
  v128,
} from '../../../kernel';
import type { DefinedFunction, FunctionBuilder, I32, ModuleBuilder, V128 } from '../../../kernel';
import { OutOfMemory } from '../../resources';
import { POINTER, type Pointer } from '../layout/pointers';
import { record } from '../layout/record';
import { COMPUTE, SCRATCH_BYTES } from '../layout/scratch';
import { countsFuelByLane, Fuel, fullTank, loopsUnevenly, mostBlocks } from '../shader';
import { ShaderEmitter, type SoftwareProgram } from '../shader';
import type { FixedMemory, ShaderHost } from '../shader/host';
import { hasWholeRows, Plan, strideOfSystem } from '../shader/plan';

export const DISPATCH = record({ uniforms: 1, resources: 1, fuel: 1, jobs: 1, countsAddress: 1, counts: 3 });

/** The table of ids has a row for each axis, and one that says which invocations exist. */
const EXISTS = 3;
/** What it costs to run a phase for one block, besides the shader's own instructions. */
const PHASE_OVERHEAD = 16;

/** The operands of a work group, and the fuel. It gives the next phase, and the fuel that is left. */
const PHASE_SIGNATURE = signature(['i32', POINTER.scratch, 'i32', 'i32', 'i32', 'i32'], ['i32', 'i32']);

/** The arguments of a dispatch, the thread's scratch, and the work group's id. */
export type WorkGroupOperands = readonly [args: I32, scratch: Pointer<'scratch'>, x: I32, y: I32, z: I32];

export class WorkGroup {
  /** That a vector may have. */
  readonly mostBlocks: number;
  private readonly invocations: number;
  private readonly blocks: number;
  private readonly phases: Phases | null = null;
  private readonly plans: readonly Plan[];
  /** For each block: the phase that each lane waits for, then its frame, then its arrays. */
  private readonly stateBytes: number = 0;
  private readonly ids: number;
  private readonly idRowBytes: number;

  constructor(private readonly program: SoftwareProgram) {
    const { code } = program;
    const { compute, workGroupSize } = code;
    this.invocations = workGroupSize[0] * workGroupSize[1] * workGroupSize[2];
    this.blocks = Math.ceil(this.invocations / BLOCK_LANES);
    if (shaderTraits(compute!).barriers) {
      this.phases = splitIntoPhases(compute!, strideOfSystem(code));
      if (!this.phases) throw new OutOfMemory('the compute shader has too many barriers for its size');
      this.stateBytes = BLOCK_BYTES * (1 + this.phases.frameStrides.length) + this.phases.arrayBytes;
    }
    const [needed, room] = [this.blocks * this.stateBytes, SCRATCH_BYTES - COMPUTE.states];
    if (needed > room) {
      throw new OutOfMemory(
        `a work group keeps ${needed} bytes of variables across barriers, and there is room for ${room}`,
      );
    }
    const strideOfSource: StrideOfSource = (source) => {
      if (source.kind === 'input') return 4;
      if (source.kind === 'system') return strideOfSystem(code)(source);
      return isFrame(source.memory) ? this.phases!.frameStrides[source.displacement / BLOCK_BYTES] : undefined;
    };
    this.plans = (this.phases?.shaders ?? [compute!]).map((shader) => new Plan(code, shader, strideOfSource));
    this.mostBlocks = this.findMostBlocks();
    this.idRowBytes = BLOCK_BYTES * this.blocks;
    this.ids = program.constants.addressOf(this.idTable());
  }

  get loops(): boolean {
    return shaderTraits(this.program.code.compute!).loops;
  }

  /** A guess, which takes every loop to run a few dozen times. */
  get instructions(): number {
    let sum = 0;
    for (const { weights } of this.plans) {
      for (const [loop, weight] of weights) sum += loop ? 64 * weight : weight;
      sum += PHASE_OVERHEAD;
    }
    return this.blocks * sum * (this.phases?.repeats ? 16 : 1);
  }

  emit(module: ModuleBuilder, f: FunctionBuilder, operands: WorkGroupOperands): void {
    const [args, scratch] = operands;
    const { sharedBytes } = this.program.code;
    const cleared = this.phases?.arrayBytes
      ? COMPUTE.states - COMPUTE.shared + this.blocks * this.stateBytes
      : sharedBytes;
    if (cleared > 0) f.do(memory.fill(i32.add(scratch, COMPUTE.shared), 0, cleared));
    const functions = this.plans.map((_, phase) => this.phaseFunction(module, phase));
    const fuel = new Fuel(f, scratch, f.let(i32.load(args, DISPATCH.fuel)));
    if (!this.phases) return void f.call(functions[0], ...operands, fuel.left);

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
        if (this.phases!.repeats)
          fuel.spend(this.blocks * ((this.plans[first].weights.get(null) ?? 0) + PHASE_OVERHEAD));
        const [asked, left] = f.call(functions[first], ...operands, fuel.left);
        f.set(next, asked);
        f.set(fuel.left, left);
      };
      run(0, functions.length);
      f.branchIf(again, next);
    });
  }

  /** The vectors must divide the work group evenly, and each row too if the shader counts on whole rows. */
  private findMostBlocks(): number {
    const { code } = this.program;
    if (this.phases?.arrayBytes || (this.phases?.repeats && this.plans.some(loopsUnevenly))) return 1;
    const blocks = hasWholeRows(code) ? code.workGroupSize[0] / BLOCK_LANES : this.blocks;
    return Math.min(blocks & -blocks, mostBlocks(this.plans));
  }

  private idTable(): Int32Array {
    const [width, height] = this.program.code.workGroupSize;
    const row = this.idRowBytes / 4;
    const table = new Int32Array((EXISTS + 1) * row);
    for (let index = 0; index < this.invocations; index++) {
      const fields = [index % width, Math.floor(index / width) % height, Math.floor(index / (width * height)), -1];
      for (const [field, value] of fields.entries()) table[index + field * row] = value;
    }
    return table;
  }

  private phaseFunction(module: ModuleBuilder, phase: number): DefinedFunction<typeof PHASE_SIGNATURE> {
    const { program, phases } = this;
    const plan = this.plans[phase];
    return module.function(`compute phase ${phase}`, PHASE_SIGNATURE, (f, args, scratch, x, y, z, fuel) => {
      const ids = f.let(i32.const(this.ids));
      const state = f.let(i32.add(scratch, COMPUTE.states));
      const emitter = new ShaderEmitter(f, program, plan, this.host(f, [args, scratch, x, y, z], ids, state));
      emitter.hoist();

      const next = f.widened(Math.min(f.target.blocks, this.mostBlocks), () => {
        const asked = f.let(v128.zero);
        const exists = this.invocations % BLOCK_LANES === 0 ? v128.ones : loadVector(f, ids, EXISTS * this.idRowBytes);
        const run = (live: V128): void => {
          // Invocations that wait for one another share their fuel, or an endless group would take minutes to stop.
          const tank = (): Fuel =>
            phases?.repeats
              ? new Fuel(f, scratch, fuel, null, f.blocks)
              : fullTank(f, scratch, fuel, countsFuelByLane([plan]));
          const results = emitter.run({ live, fuel: plan.traits.loops ? tank() : null });
          if (!phases) return;
          const wanted = f.let(v128.and(results.output('varying', 0)!, results.live));
          storeVector(f, state, 0, wanted);
          f.set(asked, i32x4.maxU(asked, wanted));
        };
        f.loop((again) => {
          if (phase === 0) run(exists);
          else {
            const waiting = f.let(i32x4.eq(loadVector(f, state), phase));
            f.if(v128.anyTrue(waiting), () => run(waiting));
          }
          if (phases) f.increase(state, f.blocks * this.stateBytes);
          f.increase(ids, f.vectorBytes);
          f.branchIf(again, i32.ne(ids, this.ids + this.idRowBytes));
        });
        return greatestLane(f, asked);
      });
      f.return(next, fuel);
    });
  }

  private host(f: FunctionBuilder, operands: WorkGroupOperands, ids: I32, state: Pointer<'state'>): ShaderHost {
    const [args, scratch, ...group] = operands;
    const { workGroupSize, sharedBytes } = this.program.code;
    const localId = (axis: number): V128 | I32 => {
      if (workGroupSize[axis] === 1) return i32.const(0);
      const row = axis * this.idRowBytes;
      return hasWholeRows(this.program.code) ? i32.load(ids, row) : loadVector(f, ids, row);
    };
    const fixedMemory = (which: Memory): FixedMemory => {
      if (which === 'shared') return { base: i32.add(scratch, COMPUTE.shared), size: sharedBytes };
      const { frameStrides, arrayBytes } = this.phases!;
      const pitch = f.vectorBytes;
      if (isFrame(which)) return { base: i32.add(state, pitch), size: frameStrides.length * pitch, pitch };
      return { base: i32.add(state, this.stateBytes - arrayBytes), size: arrayBytes };
    };
    return {
      uniforms: f.let(i32.load(args, DISPATCH.uniforms)),
      resources: f.let(i32.load(args, DISPATCH.resources)),
      scratch,
      input: () => laneSteps(f, 4),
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
