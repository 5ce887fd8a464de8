/**
 * Branches and loops on four lanes. Where the lanes agree, these are WebAssembly's own. Where they may not, a mask says
 * which lanes are running, and code that no lane runs is jumped over: so the mask is never empty while code runs.
 */
import type { Body, Exit, If, Region } from '../../../glsl/ir/ir';
import { walk, writesMemory } from '../../../glsl/ir/walk';
import { type FunctionBuilder, type I32, i32, type Label, type Local, type V128, v128 } from '../../../wasm';
import { Failure } from '../runtime';
import { SCRATCH, type ShaderHost } from './host';
import type { Plan } from './plan';
import type { Values } from './values';

/** A round of a loop spends one unit of fuel for each so many instructions, so a heavy loop ends as soon as a light one. */
const INSTRUCTIONS_PER_FUEL = 64;

type Mask = Local<'v128'>;

/** Of one vector. */
interface Masks {
  /** The lanes that are running, helpers included. */
  readonly running: Mask;
  /** The lanes that are neither helpers nor discarded. */
  readonly live: Mask;
  readonly undiscarded: Mask;
}

interface OpenRegion {
  readonly end: Label;
  /** How many rejoins are open directly inside the region. */
  readonly depth: number;
  /** For each vector, the lanes that have left for its end; null when these are sure to be all that came in. */
  readonly arrived: readonly Mask[] | null;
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

export function spendFuel(f: FunctionBuilder, scratch: I32, fuel: Local<'i32'>, instructions: number): void {
  const cost = Math.max(1, Math.round(instructions / INSTRUCTIONS_PER_FUEL));
  f.if(i32.ltU(fuel, cost), () => {
    f.do(i32.store(scratch, SCRATCH.failure, Failure.OUT_OF_FUEL));
    f.trap();
  });
  f.increase(fuel, -cost);
}

export class ControlFlow {
  readonly fuel: Local<'i32'>;
  /** The vectors of a pair take their branches as if they were one. */
  private vectors: readonly Masks[] = [];
  /** Where to go when no lane is left: the ends of the places where others are paused, innermost last. */
  private readonly rejoins: Label[] = [];
  private readonly regions = new Map<number, OpenRegion>();

  constructor(
    private readonly f: FunctionBuilder,
    private readonly plan: Plan,
    private readonly values: Values,
    private readonly host: ShaderHost,
    private readonly emitBody: (body: Body) => void,
  ) {
    this.fuel = f.local('i32');
  }

  /** The lanes that are running. Before the shader starts, that is all of them. */
  get mask(): V128 {
    return this.vectors[this.values.turn]?.running ?? v128.ones;
  }

  /** The lanes whose stores count. */
  get storing(): V128 {
    const { derivatives, discards } = this.plan.traits;
    const live = this.vectors[this.values.turn]?.live;
    return live && (derivatives || discards) ? v128.and(this.mask, live) : this.mask;
  }

  /** Emits something for each vector in turn. */
  each<Result>(emit: (masks: Masks, turn: number) => Result): Result[] {
    const results = this.vectors.map((masks, turn) => emit(masks, (this.values.turn = turn)));
    this.values.turn = 0;
    return results;
  }

  run(lives: readonly V128[]): void {
    const { f, plan } = this;
    this.vectors = lives.map((lanes) => {
      const live = f.let(lanes);
      return { live, running: f.let(plan.traits.derivatives ? v128.ones : live), undiscarded: f.let(v128.ones) };
    });
    f.set(this.fuel, this.host.fuel());
    this.rejoinAfter(() => this.emitBody(plan.shader.body));
  }

  discard(): void {
    const { f } = this;
    this.each(({ running, live, undiscarded }) => {
      f.set(undiscarded, v128.andnot(undiscarded, running));
      f.set(live, v128.andnot(live, running));
    });
    f.branchIf(this.rejoins[0], i32.eqz(this.any(({ live }) => live)));
  }

  if(node: If): void {
    const { f, values } = this;
    const { condition, whenTrue, whenFalse } = node;
    if (!this.plan.uniformity.diverges(node)) {
      const otherwise = whenFalse.length > 0 ? () => this.emitBody(whenFalse) : undefined;
      return f.if(i32.of(values.scalar(condition)), () => this.emitBody(whenTrue), otherwise);
    }
    const taking = (running: Mask): V128 => v128.and(running, values.vector(condition));
    const passing = (running: Mask): V128 => v128.andnot(running, values.vector(condition));
    if (whenTrue[0]?.kind === 'exit' && whenFalse.length === 0) {
      this.arrive(whenTrue[0], taking);
      this.setRunning(passing);
      return this.skipIfEmpty();
    }

    const { escapes } = this.plan.outline.get(node)!;
    const paused = this.keep(passing);
    const kept = this.keep((running) => running);
    this.branch(whenTrue, taking);
    if (whenFalse.length > 0) {
      if (escapes) this.each(({ running }, turn) => f.set(kept[turn], running));
      this.branch(whenFalse, (_, turn) => paused[turn]);
    }
    this.resume(escapes && whenFalse.length === 0 ? paused : kept, escapes);
    for (const mask of [...paused, ...kept]) f.giveBack(mask);
  }

  region(node: Region): void {
    const emitInside = (end: Label, arrived: readonly Mask[] | null): void => {
      this.regions.set(node.id, { end, depth: this.rejoins.length, arrived });
      if (node.kind === 'loop') this.loop(node);
      else this.emitBody(node.body);
    };
    if (!this.plan.uniformity.diverges(node)) return this.f.block((end) => emitInside(end, null));

    const { escapes } = this.plan.outline.get(node)!;
    const leaving = this.keep((running) => (escapes ? v128.zero : running));
    this.rejoinAfter((end) => emitInside(end, escapes ? leaving : null));
    this.resume(leaving, escapes);
    for (const mask of leaving) this.f.giveBack(mask);
  }

  exit(node: Exit): void {
    const { end, depth } = this.regions.get(node.region)!;
    if (depth === this.rejoins.length) return this.f.branch(end);
    this.arrive(node, (running) => running);
    this.setRunning(() => v128.zero);
    this.f.branch(this.rejoins.at(-1)!);
  }

  private loop(node: Region): void {
    const { f, plan } = this;
    this.values.settle(i32.eqz(this.host.scratch));
    f.loop((again) => {
      spendFuel(f, this.host.scratch, this.fuel, plan.weights.get(node) ?? 0);
      this.emitBody(node.body);
      const { discards, derivatives, sideEffects } = plan.traits;
      const needsAtomics = derivatives && sideEffects && holdsAtomics(node.body);
      if (!discards && !needsAtomics) return f.branch(again);
      // Helpers must not keep a loop going that they meant to leave by discarding, or by an atomic that they cannot do.
      const wanted = this.any((masks) => v128.and(masks.running, needsAtomics ? masks.live : masks.undiscarded));
      f.branchIf(again, wanted);
    });
  }

  private branch(body: Body, lanes: (running: Mask, turn: number) => V128): void {
    this.setRunning(lanes);
    this.rejoinAfter(() => {
      this.skipIfEmpty();
      this.emitBody(body);
    });
  }

  /** `lanes` are all that came in, unless some may have escaped; then they join those that are still running. */
  private resume(lanes: readonly Mask[], escapes: boolean): void {
    this.setRunning((running, turn) => (escapes ? v128.or(running, lanes[turn]) : lanes[turn]));
    if (escapes) this.skipIfEmpty();
  }

  private rejoinAfter(emit: (end: Label) => void): void {
    this.f.block((end) => {
      this.rejoins.push(end);
      emit(end);
      this.rejoins.pop();
    });
  }

  private arrive(exit: Exit, lanes: (running: Mask) => V128): void {
    const { arrived } = this.regions.get(exit.region)!;
    if (arrived) this.each(({ running }, turn) => this.f.set(arrived[turn], v128.or(arrived[turn], lanes(running))));
  }

  private keep(lanes: (running: Mask) => V128): Mask[] {
    return this.each(({ running }) => {
      const kept = this.f.borrow('v128');
      this.f.set(kept, lanes(running));
      return kept;
    });
  }

  private setRunning(lanes: (running: Mask, turn: number) => V128): void {
    this.each(({ running }, turn) => this.f.set(running, lanes(running, turn)));
  }

  private any(lanes: (masks: Masks) => V128): I32 {
    return v128.anyTrue(this.vectors.map(lanes).reduce((a, b) => v128.or(a, b)));
  }

  private skipIfEmpty(): void {
    this.f.branchIf(this.rejoins.at(-1)!, i32.eqz(this.any(({ running }) => running)));
  }
}
