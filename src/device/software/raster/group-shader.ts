/**
 * Runs a fragment shader over a group of quads, a phase at a time, with the lookups between the phases. The processor
 * overlaps the rounds of several short loops better than those of one long one.
 */
import type { Output } from '../../../glsl/ir/ir';
import { type Batch, splitFragmentShader } from '../../../glsl/ir/fragment-phases';
import { type FunctionBuilder, i32, type I32, type ModuleBuilder, type V128, v128 } from '../../../wasm';
import { DRAW, QUAD, STATE } from '../draw/records';
import { FRAME_BUDGET_BYTES, GROUP_QUADS, RASTER } from '../draw/scratch';
import {
  Hoisted,
  planPhases,
  preferPairs,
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
  readonly draw: I32;
  readonly batch: I32;
  readonly state: I32;
  readonly scratch: I32;
}

/** Queued quads, and the sample being shaded, when each is shaded apart. */
export interface Group {
  readonly from: I32;
  readonly to: I32;
  readonly sample: I32;
}

/** Where a quad is queued, and where its frame is. */
interface Cursor {
  readonly quad: I32;
  readonly frame: I32;
}

export class GroupShader {
  /** The most quads in a group: an even number, whose frames stay in the nearest cache. */
  readonly capacity: number;
  private readonly emitters: readonly ShaderEmitter[];
  private readonly batches: readonly (readonly Batch[])[];
  /** One for all phases, so that a quad goes nowhere in one that it did not go in those before. */
  private readonly pairs: boolean;
  /** Whether the last of several phases is so short that it is run where its results are used. */
  private readonly endsShort: boolean;
  private readonly resources: I32;
  private readonly frames: I32;
  /** After the phases' own vectors. `fuel` is there only if there are several phases. */
  private readonly offsets: Readonly<Record<'fuel' | 'live' | 'outputs' | 'end', number>>;
  private cursors: readonly Cursor[] = [];
  private inputs: readonly FragmentInputs[] = [];

  constructor(
    private readonly module: ModuleBuilder,
    private readonly f: FunctionBuilder,
    private readonly program: SoftwareProgram,
    private readonly key: InputKey,
    private readonly place: ShadingPlace,
    /** Those that the kernel will ask for. */
    private readonly outputs: readonly Output[],
  ) {
    const { phases, frameVectors, inPieces } = splitFragmentShader(program.code.fragment!);
    const fuel = 16 * frameVectors;
    const live = phases.length > 1 ? fuel + 16 : fuel;
    this.offsets = { fuel, live, outputs: live + 16, end: live + 16 * (1 + outputs.length) };
    const fitting = 2 * Math.floor(FRAME_BUDGET_BYTES / (2 * this.offsets.end));
    this.capacity = Math.max(GROUP_QUADS.least, Math.min(fitting, GROUP_QUADS.most));
    this.batches = phases.map(({ batches }) => batches);
    this.frames = f.let(i32.add(place.scratch, RASTER.frames));
    this.resources = f.let(i32.load(place.draw, DRAW.resources));
    const uniforms = f.let(i32.load(place.draw, DRAW.uniforms));
    const plans = planPhases(program.code);
    const hoisted = new Hoisted();
    this.emitters = plans.map(
      (plan, phase) => new ShaderEmitter(module, f, program, plan, this.hostOf(phase, uniforms), hoisted),
    );
    for (const emitter of this.emitters) emitter.hoist();
    this.pairs = (!inPieces || plans[0].traits.loops) && preferPairs(plans);
    this.endsShort = plans.length > 1 && !plans[0].traits.loops && plans.at(-1)!.work.length <= SHORT_PHASE_NODES;
  }

  shade(group: Group): void {
    for (const [phase, batches] of this.batches.slice(0, this.endsShort ? -1 : undefined).entries()) {
      this.forEachQuad(group, this.pairs, (cursors) => this.runPhase(phase, group.sample, cursors));
      const quads = i32.divU(i32.sub(group.to, group.from), QUAD.BYTES);
      const end = batches.length > 0 && this.f.let(i32.add(this.frames, i32.mul(quads, this.offsets.end)));
      if (end) for (const batch of batches) this.lookUp(batch, end);
    }
  }

  forEachResult(group: Group, use: (quad: QueuedQuad, result: Shaded) => void): void {
    const { f, offsets } = this;
    this.forEachQuad(group, false, (cursors) => {
      const [{ quad, frame }] = cursors;
      const live = f.let(v128.load(frame, offsets.live));
      this.unlessEmpty([live], () => {
        this.cursors = cursors;
        const result = this.endsShort ? this.emitters.at(-1)!.run([live])[0] : this.loadResult(frame, live);
        use(loadQuad(f, quad), result);
      });
    });
  }

  private loadResult(frame: I32, live: V128): Shaded {
    const { f, outputs, offsets } = this;
    const vectors = outputs.map((_, index) => f.let(v128.load(frame, offsets.outputs + 16 * index)));
    return {
      live,
      output: (name, index) => vectors[outputs.findIndex((each) => each.name === name && each.index === index)],
    };
  }

  private hostOf(phase: number, uniforms: I32): ShaderHost {
    const { state, scratch } = this.place;
    const frame = (turn: number): I32 => this.cursors[turn].frame;
    return {
      uniforms,
      resources: this.resources,
      scratch,
      fuel: () => (phase === 0 ? i32.load(state, STATE.fuel) : i32.load(frame(0), this.offsets.fuel)),
      input: (slot, turn) => (phase === 0 ? this.inputs[turn].input(slot) : v128.load(frame(turn), 16 * slot)),
      interpolate: (slot, at, operands, turn) => this.inputs[turn].interpolate(slot, at, operands),
      system: (name, component, turn) => this.inputs[turn].system(name, component),
      fixedMemory: (_, turn) => ({ base: frame(turn), size: this.offsets.end }),
    };
  }

  /** A last quad that has no partner is paired with itself. */
  private forEachQuad({ from, to }: Group, pairs: boolean, body: (cursors: Cursor[]) => void): void {
    const { f } = this;
    const frameBytes = this.offsets.end;
    const frame = f.let(this.frames);
    const count = pairs ? 2 : 1;
    f.for(from, to, count * QUAD.BYTES, (quad) => {
      const cursors: Cursor[] = [{ quad, frame }];
      if (pairs) {
        const paired = f.let(i32.ltU(i32.add(quad, QUAD.BYTES), to));
        const next = (address: I32, bytes: number): I32 => f.let(i32.add(address, i32.select(paired, bytes, 0)));
        cursors.push({ quad: next(quad, QUAD.BYTES), frame: next(frame, frameBytes) });
      }
      body(cursors);
      f.increase(frame, count * frameBytes);
    });
  }

  private runPhase(phase: number, sample: I32, cursors: Cursor[]): void {
    const { f, offsets, key } = this;
    const { batch, state } = this.place;
    const isLast = phase === this.batches.length - 1;
    const quads = phase === 0 ? cursors.map(({ quad }) => loadQuad(f, quad)) : [];
    const lives = cursors.map(({ frame }, turn) =>
      f.let(phase === 0 ? this.coveredBy(quads[turn].coverage, sample) : v128.load(frame, offsets.live)),
    );
    for (const [turn, { frame }] of cursors.entries()) {
      if (phase === 0 && (!isLast || key.perSample)) f.do(v128.store(frame, offsets.live, lives[turn]));
      for (const { guard } of this.batches[phase]) if (guard !== null) f.do(i32.store(frame, 16 * guard, 0));
    }
    this.unlessEmpty(lives, () => {
      this.cursors = cursors;
      this.inputs = quads.map(
        (quad, turn) =>
          new FragmentInputs(f, key, this.program.code, { ...quad, batch, state, sample, live: lives[turn] }),
      );
      const results = this.emitters[phase].run(lives);
      if (!isLast) return f.do(i32.store(cursors[0].frame, offsets.fuel, results[0].fuel));
      for (const [turn, { output, live }] of results.entries()) {
        const vectors = [live, ...this.outputs.map(({ name, index }) => output(name, index)!)];
        f.do(...vectors.map((vector, index) => v128.store(cursors[turn].frame, offsets.live + 16 * index, vector)));
      }
    });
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
  private unlessEmpty(lives: readonly V128[], body: () => void): void {
    if (this.key.perSample) this.f.if(v128.anyTrue(lives.reduce((a, b) => v128.or(a, b))), body);
    else body();
  }

  private lookUp({ guard, lookups }: Batch, end: I32): void {
    const { f, module, program } = this;
    const site = { f, module, descriptors: program.textureDescriptors(this.resources) };
    const stride = this.offsets.end;
    const carried = i32.add(this.place.scratch, RASTER.carried);
    const lookUpRun = (from: I32, to: I32): void => {
      for (const { access, slot } of lookups) {
        const blocks = {
          from: i32.add(from, 16 * slot),
          to: i32.add(to, 16 * slot),
          stride: i32.const(stride),
          carried,
        };
        emitBatchedLookup(site, access, blocks);
      }
    };
    if (guard === null) return lookUpRun(this.frames, end);
    const start = f.let(this.frames);
    f.while(i32.ltU(start, end), () => {
      const stop = f.let(start);
      f.while(i32.ltU(stop, end), (found) => {
        f.branchIf(found, i32.eqz(i32.load(stop, 16 * guard)));
        f.increase(stop, stride);
      });
      f.if(i32.ne(start, stop), () => lookUpRun(start, stop));
      f.set(start, i32.add(stop, stride));
    });
  }
}
