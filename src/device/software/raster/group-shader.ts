/**
 * Runs a fragment shader over a group of quads, a phase at a time, with the lookups between the phases. The processor
 * overlaps the rounds of several short loops better than those of one long one.
 */
import type { Output } from '../../../glsl/ir/ir';
import { type Batch, splitFragmentShader } from '../phases/fragment-phases';
import {
  BLOCK_BYTES,
  blockSteps,
  blocksWithAny,
  i32,
  i32x4,
  laneSteps,
  loadVector,
  MOST_BLOCKS,
  storeVector,
  v128,
} from '../../../kernel';
import type { FunctionBuilder, I32, Local, V128 } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import { DRAW, QUAD, STATE } from '../layout/records';
import { FRAME_BUDGET_BYTES, GROUP_QUADS, RASTER } from '../layout/scratch';
import {
  countsFuelByLane,
  Fuel,
  fullTank,
  Hoisted,
  mostBlocks,
  type Plan,
  planPhases,
  prefersPairs,
  ShaderEmitter,
  type ShaderHost,
  type ShaderResult,
  type SoftwareProgram,
} from '../shader';
import { emitBatchedLookup } from '../texture';
import { FragmentInputs, type InputKey } from './fragment-inputs';
import { coveredLanes, loadQuad, type QueuedQuad } from './quad';

const SHORT_PHASE_NODES = 12;

export type Shaded = Pick<ShaderResult, 'output' | 'live'>;

/** The locals of the kernel around the shader. */
export interface ShadingPlace {
  readonly draw: Pointer<'draw'>;
  readonly batch: Pointer<'batch'>;
  readonly state: Pointer<'state'>;
  readonly scratch: Pointer<'scratch'>;
}

/** Queued quads, and the sample being shaded, when each is shaded apart. */
export interface Group {
  readonly from: I32;
  readonly to: I32;
  readonly sample: I32;
}

/**
 * A frame holds what one quad keeps between phases, a block for each value. The blocks of one value lie side by side
 * for all the quads of a group, so vectors of any width can load them.
 */
interface FrameLayout {
  /** The bytes from one value to the next. */
  readonly pitch: number;
  // Offsets of the values that follow the phases' own.
  readonly fuel: number;
  readonly fuelByLane: number;
  readonly live: number;
  readonly outputs: number;
}

function layOutFrames(ownValues: number, fuelValues: number, outputs: number): FrameLayout {
  const live = ownValues + fuelValues;
  const fitting = FRAME_BUDGET_BYTES / (BLOCK_BYTES * (live + 1 + outputs));
  const quads = Math.max(GROUP_QUADS.least, Math.min(fitting - (fitting % MOST_BLOCKS), GROUP_QUADS.most));
  const pitch = quads * BLOCK_BYTES;
  return {
    pitch,
    fuel: ownValues * pitch,
    fuelByLane: (ownValues + 1) * pitch,
    live: live * pitch,
    outputs: (live + 1) * pitch,
  };
}

/** How many of a vector's quads come before the first that is at the same place as an earlier one. */
function distinctQuads(positions: I32): I32 {
  let count = i32.const(positions.blocks);
  for (let block = positions.blocks - 1; block > 0; block--) {
    for (let earlier = 0; earlier < block; earlier++) {
      count = i32.select(i32.eq(i32.ofBlock(positions, block), i32.ofBlock(positions, earlier)), block, count);
    }
  }
  return count;
}

export class GroupShader {
  /** The most quads in a group: whole vectors, whose frames stay in the nearest cache. */
  readonly capacity: number;
  private readonly plans: readonly Plan[];
  private readonly emitters: readonly ShaderEmitter[];
  private readonly batches: readonly (readonly Batch[])[];
  /** One for all phases, so that a quad goes nowhere in one that it did not go in those before. */
  private readonly blocks: number;
  /** Whether the last of several phases is so short that it is run where its results are used. */
  private readonly endsShort: boolean;
  private readonly resources: I32;
  private readonly frames: I32;
  private readonly layout: FrameLayout;
  /** Of the first quad of the vector being shaded. */
  private readonly frame: Local<'i32'>;
  private inputs: FragmentInputs | null = null;

  constructor(
    private readonly f: FunctionBuilder,
    private readonly program: SoftwareProgram,
    private readonly key: InputKey,
    private readonly place: ShadingPlace,
    /** Those that the kernel will ask for. */
    private readonly outputs: readonly Output[],
  ) {
    const { phases, frameVectors, inPieces } = splitFragmentShader(program.code.fragment!);
    const plans = (this.plans = planPhases(program.code));
    const passesFuel = plans.filter(({ loops }) => loops.length > 0).length > 1;
    this.layout = layOutFrames(frameVectors, passesFuel ? 2 : 0, outputs.length);
    this.capacity = this.layout.pitch / BLOCK_BYTES;
    this.batches = phases.map(({ batches }) => batches);
    this.frames = f.let(i32.add(place.scratch, RASTER.frames));
    this.frame = f.local('i32');
    this.resources = f.let(i32.load(place.draw, DRAW.resources));
    const uniforms = f.let(i32.load(place.draw, DRAW.uniforms));
    const hoisted = new Hoisted();
    this.emitters = plans.map(
      (plan, phase) => new ShaderEmitter(f, program, plan, this.hostOf(phase, uniforms), hoisted),
    );
    for (const emitter of this.emitters) emitter.hoist();
    const pairs = prefersPairs(plans, inPieces, f.target);
    this.blocks = Math.min(f.target.blocks * (pairs ? 2 : 1), mostBlocks(plans));
    this.endsShort = plans.length > 1 && !plans[0].traits.loops && plans.at(-1)!.work.length <= SHORT_PHASE_NODES;
  }

  /** A last vector that is not full repeats the last quad. */
  shade(group: Group): void {
    const { f, frame } = this;
    const last = f.let(i32.sub(group.to, QUAD.BYTES));
    f.widened(this.blocks, () => {
      for (const [phase, batches] of this.batches.slice(0, this.endsShort ? -1 : undefined).entries()) {
        f.set(frame, this.frames);
        f.for(group.from, group.to, f.blocks * QUAD.BYTES, (first) => {
          this.runPhase(phase, group.sample, phase === 0 ? loadQuad(f, blockSteps(f, first, QUAD.BYTES, last)) : null);
          f.increase(frame, f.vectorBytes);
        });
        for (const batch of batches) this.lookUp(batch, frame);
      }
    });
  }

  /** Quads at one place must be written one after the other, so a vector's lanes are live only up to the first such. */
  forEachResult(group: Group, use: (quads: QueuedQuad, result: Shaded) => void): void {
    const { f, frame, layout } = this;
    const [first, last] = [f.let(group.from), f.let(i32.sub(group.to, QUAD.BYTES))];
    f.set(frame, this.frames);
    f.widened(Math.min(f.target.blocks, this.blocks), () =>
      f.while(i32.ltU(first, group.to), () => {
        const quads = loadQuad(f, blockSteps(f, first, QUAD.BYTES, last));
        const count = f.let(distinctQuads(quads.position));
        const live = f.let(loadVector(f, frame, layout.live));
        if (f.blocks > 1) f.set(live, v128.and(live, i32x4.ltS(laneSteps(f, 1), i32x4.splat(i32.shl(count, 2)))));
        this.unlessEmpty(live, () =>
          use(quads, this.endsShort ? this.emitters.at(-1)!.run({ live, fuel: null }) : this.loadResult(live)),
        );
        f.increase(first, i32.mul(count, QUAD.BYTES));
        f.increase(frame, i32.mul(count, BLOCK_BYTES));
      }),
    );
  }

  private loadResult(live: V128): Shaded {
    const { f, outputs, layout } = this;
    const vectors = outputs.map((_, index) => f.let(loadVector(f, this.frame, layout.outputs + layout.pitch * index)));
    return {
      live,
      output: (name, index) => vectors[outputs.findIndex((each) => each.name === name && each.index === index)],
    };
  }

  private hostOf(phase: number, uniforms: I32): ShaderHost {
    const { f, frame } = this;
    const { pitch, fuel } = this.layout;
    return {
      uniforms,
      resources: this.resources,
      scratch: this.place.scratch,
      input: (slot) => (phase === 0 ? this.inputs!.input(slot) : loadVector(f, frame, pitch * slot)),
      interpolate: (slot, at, operands) => this.inputs!.interpolate(slot, at, operands),
      system: (name, component) => this.inputs!.system(name, component),
      fixedMemory: () => ({ base: frame, size: fuel, pitch }),
    };
  }

  /** Only the first phase reads the quads. */
  private runPhase(phase: number, sample: I32, quads: QueuedQuad | null): void {
    const { f, frame, layout, key } = this;
    const { batch, state } = this.place;
    const isLast = phase === this.batches.length - 1;
    const live = f.let(quads ? this.coveredBy(quads.coverage, sample) : loadVector(f, frame, layout.live));
    if (quads && (!isLast || key.perSample)) storeVector(f, frame, layout.live, live);
    for (const { guard } of this.batches[phase]) if (guard !== null) f.do(i32.store(frame, layout.pitch * guard, 0));
    this.unlessEmpty(live, () => {
      if (quads) this.inputs = new FragmentInputs(f, key, this.program.code, { ...quads, batch, state, sample, live });
      const running = key.perSample && f.blocks > 1 ? blocksWithAny(f, live) : undefined;
      const result = this.withFuel(phase, (fuel) => this.emitters[phase].run({ live, quads: running, fuel }));
      if (!isLast) return;
      const vectors = [result.live, ...this.outputs.map(({ name, index }) => result.output(name, index)!)];
      vectors.forEach((vector, index) => storeVector(f, frame, layout.live + layout.pitch * index, vector));
    });
  }

  /** Each phase that loops starts with what the last one left. */
  private withFuel(phase: number, run: (fuel: Fuel | null) => ShaderResult): ShaderResult {
    const { f, frame, layout, plans } = this;
    const { scratch, state } = this.place;
    const looping = plans.filter(({ loops }) => loops.length > 0);
    const position = looping.indexOf(plans[phase]);
    if (position < 0) return run(null);
    const byLane = countsFuelByLane(plans);
    const fuel =
      position === 0
        ? fullTank(f, scratch, i32.load(state, STATE.fuel), byLane)
        : new Fuel(
            f,
            scratch,
            f.let(i32.load(frame, layout.fuel)),
            byLane ? f.let(loadVector(f, frame, layout.fuelByLane)) : null,
          );
    const result = run(fuel);
    if (position === looping.length - 1) return result;
    f.do(i32.store(frame, layout.fuel, fuel.left));
    if (fuel.leftByLane) storeVector(f, frame, layout.fuelByLane, fuel.leftByLane);
    return result;
  }

  /** The lanes in which the sample is covered, or any sample if they are shaded together. */
  private coveredBy(coverage: I32, sample: I32): V128 {
    const { f, key } = this;
    if (key.perSample) return coveredLanes(coverage, sample);
    let bits = coverage;
    for (let samples = key.samples; samples > 1; samples /= 2) bits = f.let(i32.or(bits, i32.shrU(bits, 2 * samples)));
    return coveredLanes(bits, 0);
  }

  /** A queued quad has something covered, but not in every sample. */
  private unlessEmpty(live: V128, body: () => void): void {
    if (this.key.perSample) this.f.if(v128.anyTrue(live), body);
    else body();
  }

  private lookUp({ guard, lookups }: Batch, end: I32): void {
    const { f, program } = this;
    const { pitch } = this.layout;
    const site = { f, descriptors: program.textureDescriptors(this.resources) };
    const carried = i32.add(this.place.scratch, RASTER.carried);
    const lookUpRun = (from: I32, to: I32): void => {
      for (const { access, slot } of lookups) {
        const offset = pitch * slot;
        emitBatchedLookup(site, access, {
          from: i32.add(from, offset),
          to: i32.add(to, offset),
          pitch: i32.const(pitch),
          carried,
        });
      }
    };
    if (guard === null) return lookUpRun(this.frames, end);
    const start = f.let(this.frames);
    f.while(i32.ltU(start, end), () => {
      const stop = f.let(start);
      f.while(i32.ltU(stop, end), (found) => {
        f.branchIf(found, i32.eqz(i32.load(stop, pitch * guard)));
        f.increase(stop, f.vectorBytes);
      });
      f.if(i32.ne(start, stop), () => lookUpRun(start, stop));
      f.set(start, i32.add(stop, f.vectorBytes));
    });
  }
}
