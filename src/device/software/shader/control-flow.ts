/**
 * Branches and loops on vectors. Where the lanes agree, these are the kernel's own. Where they may not, a mask says
 * which lanes are running, and code that no lane runs is jumped over: so the mask is never empty while code runs.
 */
import type { Body, Exit, If, Region } from '../../../glsl/ir/ir';
import { walk, writesMemory } from '../../../glsl/ir/walk';
import { blocksWithAny, i32, v128 } from '../../../kernel';
import type { FunctionBuilder, Label, Local, Mask } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import type { Fuel } from './fuel';
import type { Plan } from './plan';
import type { Values } from './values';

type MaskLocal = Local<'v128'> & Mask;

/** What one run of a shader starts with. */
export interface Start {
  readonly live: Mask;
  /** The lanes that run if the shader takes derivatives; all of them unless given. */
  readonly quads?: Mask;
  /** Null for a shader that has no loops. */
  readonly fuel: Fuel | null;
}

interface OpenRegion {
  readonly end: Label;
  /** How many rejoins are open directly inside the region. */
  readonly depth: number;
  /** The lanes that have left for its end; null when these are sure to be all that came in. */
  readonly arrived: MaskLocal | null;
}

function holdsAtomics(body: Body): boolean {
  let found = false;
  walk(
    body,
    (node) =>
      (found ||= node.kind === 'atomic' || (node.kind === 'image' && node.mode !== 'store' && writesMemory(node))),
  );
  return found;
}

/** Of one run. */
export class ControlFlow {
  /** The lanes that are running, helpers included. */
  readonly running: MaskLocal;
  /** The lanes that are neither helpers nor discarded. */
  readonly live: MaskLocal;
  private readonly undiscarded: MaskLocal;
  /** Where to go when no lane is left: the ends of the places where others are paused, innermost last. */
  private readonly rejoins: Label[] = [];
  private readonly regions = new Map<number, OpenRegion>();

  constructor(
    private readonly f: FunctionBuilder,
    private readonly plan: Plan,
    private readonly values: Values,
    private readonly scratch: Pointer<'scratch'>,
    private readonly start: Start,
    private readonly emitBody: (body: Body) => void,
  ) {
    this.live = f.let(start.live);
    this.running = f.let(plan.traits.derivatives ? (start.quads ?? v128.ones) : this.live);
    this.undiscarded = f.let(v128.ones);
  }

  /** The lanes whose stores count. */
  get storing(): Mask {
    const { derivatives, discards } = this.plan.traits;
    return derivatives || discards ? v128.and(this.running, this.live) : this.running;
  }

  run(): void {
    this.rejoinAfter(() => this.emitBody(this.plan.shader.body));
  }

  discard(): void {
    const { f, running, live, undiscarded } = this;
    f.set(undiscarded, v128.andnot(undiscarded, running));
    f.set(live, v128.andnot(live, running));
    f.branchIf(this.rejoins[0], i32.eqz(v128.anyTrue(live)));
  }

  if(node: If): void {
    const { f, values, running } = this;
    const { condition, whenTrue, whenFalse } = node;
    if (!this.plan.uniformity.diverges(node)) {
      const otherwise = whenFalse.length > 0 ? () => this.emitBody(whenFalse) : undefined;
      return f.if(i32.of(values.scalar(condition)), () => this.emitBody(whenTrue), otherwise);
    }
    const taking = v128.and(running, values.vector(condition));
    const passing = v128.andnot(running, values.vector(condition));
    if (whenTrue[0]?.kind === 'exit' && whenFalse.length === 0) {
      this.arrive(whenTrue[0].region, taking);
      f.set(running, passing);
      return this.skipIfEmpty();
    }

    const { escapes } = this.plan.outline.get(node)!;
    const paused = this.keep(passing);
    const kept = this.keep(running);
    this.branch(whenTrue, taking);
    if (whenFalse.length > 0) {
      if (escapes) f.set(kept, running);
      this.branch(whenFalse, paused);
    }
    this.resume(escapes && whenFalse.length === 0 ? paused : kept, escapes);
    for (const mask of [paused, kept]) f.giveBack(mask);
  }

  region(node: Region): void {
    const emitInside = (end: Label, arrived: MaskLocal | null): void => {
      this.regions.set(node.id, { end, depth: this.rejoins.length, arrived });
      if (node.kind === 'loop') this.loop(node);
      else this.emitBody(node.body);
    };
    if (!this.plan.uniformity.diverges(node)) return this.f.block((end) => emitInside(end, null));

    const { escapes } = this.plan.outline.get(node)!;
    const leaving = this.keep(escapes ? v128.zero : this.running);
    this.rejoinAfter((end) => emitInside(end, escapes ? leaving : null));
    this.resume(leaving, escapes);
    this.f.giveBack(leaving);
  }

  exit({ region }: Exit): void {
    const { end, depth } = this.regions.get(region)!;
    if (depth === this.rejoins.length) return this.f.branch(end);
    this.arrive(region, this.running);
    this.f.set(this.running, v128.zero);
    this.f.branch(this.rejoins.at(-1)!);
  }

  private loop(node: Region): void {
    const { f, plan, running } = this;
    const { discards, derivatives, sideEffects } = plan.traits;
    const undiscarded = discards ? v128.and(running, this.undiscarded) : running;
    this.values.settle(i32.eqz(this.scratch));
    f.loop((again) => {
      this.start.fuel!.spend(plan.weights.get(node) ?? 0, undiscarded);
      this.emitBody(node.body);
      const needsAtomics = derivatives && sideEffects && holdsAtomics(node.body);
      if (!discards && !needsAtomics) return f.branch(again);
      // Helpers must not keep a loop going that they meant to leave by discarding, or by an atomic that they cannot do.
      const wanted = f.let(needsAtomics ? v128.and(running, this.live) : undiscarded);
      if (f.blocks > 1 && derivatives && plan.uniformity.diverges(node)) {
        // Nor may another quad keep them in it, since derivatives would show what they went on to compute.
        const staying = blocksWithAny(f, wanted);
        this.arrive(node.id, v128.andnot(running, staying));
        f.set(running, v128.and(running, staying));
      }
      f.branchIf(again, v128.anyTrue(wanted));
    });
  }

  private branch(body: Body, lanes: Mask): void {
    this.f.set(this.running, lanes);
    this.rejoinAfter(() => {
      this.skipIfEmpty();
      this.emitBody(body);
    });
  }

  /** `lanes` are all that came in, unless some may have escaped; then they join those that are still running. */
  private resume(lanes: MaskLocal, escapes: boolean): void {
    this.f.set(this.running, escapes ? v128.or(this.running, lanes) : lanes);
    if (escapes) this.skipIfEmpty();
  }

  private rejoinAfter(emit: (end: Label) => void): void {
    this.f.block((end) => {
      this.rejoins.push(end);
      emit(end);
      this.rejoins.pop();
    });
  }

  private arrive(region: number, lanes: Mask): void {
    const { arrived } = this.regions.get(region)!;
    if (arrived) this.f.set(arrived, v128.or(arrived, lanes));
  }

  private keep(lanes: Mask): MaskLocal {
    const kept = this.f.borrow('v128');
    this.f.set(kept, lanes);
    return kept;
  }

  private skipIfEmpty(): void {
    this.f.branchIf(this.rejoins.at(-1)!, i32.eqz(v128.anyTrue(this.running)));
  }
}
