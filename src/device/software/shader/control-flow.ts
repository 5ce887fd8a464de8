/**
 * Branches and loops on four lanes. Where the lanes agree, these are WebAssembly's own. Where they may not, a mask says
 * which lanes are running, and code that no lane runs is jumped over: so the mask is never empty while code runs.
 */
import type { Body, Exit, If, Region } from '../../../glsl/ir/ir';
import { type FunctionBuilder, type I32, i32, type Label, type Local, type V128, v128 } from '../../../wasm';
import { Failure } from '../runtime';
import { SCRATCH, type ShaderHost } from './host';
import type { Plan } from './plan';
import type { Values } from './values';

/** A round of a loop spends one unit of fuel for each so many instructions, so a heavy loop ends as soon as a light one. */
const INSTRUCTIONS_PER_FUEL = 64;

interface OpenRegion {
  readonly end: Label;
  /** How many rejoins are open directly inside the region. */
  readonly depth: number;
  /** The lanes that have left for its end; null when these are sure to be all that came in. */
  readonly arrived: Local<'v128'> | null;
}

const none = (mask: V128): I32 => i32.eqz(v128.anyTrue(mask));

export function spendFuel(f: FunctionBuilder, scratch: I32, fuel: Local<'i32'>, instructions: number): void {
  const cost = Math.max(1, Math.round(instructions / INSTRUCTIONS_PER_FUEL));
  f.if(i32.ltU(fuel, cost), () => {
    f.do(i32.store(scratch, SCRATCH.failure, Failure.OUT_OF_FUEL));
    f.trap();
  });
  f.increase(fuel, -cost);
}

export class ControlFlow {
  /** The lanes that are running, helpers included. */
  readonly mask: Local<'v128'>;
  /** The lanes that are neither helpers nor discarded. */
  readonly live: Local<'v128'>;
  readonly fuel: Local<'i32'>;
  private readonly undiscarded: Local<'v128'>;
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
    [this.mask, this.live, this.undiscarded] = [0, 1, 2].map(() => f.local('v128'));
    this.fuel = f.local('i32');
  }

  /** The lanes whose stores count. */
  get storing(): V128 {
    const { derivatives, discards } = this.plan.traits;
    return derivatives || discards ? v128.and(this.mask, this.live) : this.mask;
  }

  run(live: V128): void {
    const { f, plan } = this;
    f.set(this.live, live);
    f.set(this.mask, plan.traits.derivatives ? v128.ones : this.live);
    if (plan.traits.discards) f.set(this.undiscarded, v128.ones);
    f.set(this.fuel, this.host.fuel);
    this.rejoinAfter(() => this.emitBody(plan.shader.body));
  }

  discard(): void {
    const { f, live, mask, undiscarded } = this;
    f.set(undiscarded, v128.andnot(undiscarded, mask));
    f.set(live, v128.andnot(live, mask));
    f.branchIf(this.rejoins[0], none(live));
  }

  if(node: If): void {
    const { f, mask } = this;
    const { whenTrue, whenFalse } = node;
    if (!this.plan.uniformity.diverges(node)) {
      const otherwise = whenFalse.length > 0 ? () => this.emitBody(whenFalse) : undefined;
      return f.if(i32.of(this.values.scalar(node.condition)), () => this.emitBody(whenTrue), otherwise);
    }
    const condition = this.values.vector(node.condition);
    if (whenTrue[0]?.kind === 'exit' && whenFalse.length === 0) {
      this.arrive(whenTrue[0], v128.and(mask, condition));
      f.set(mask, v128.andnot(mask, condition));
      return this.skipIfEmpty();
    }

    const { escapes } = this.plan.outline.get(node)!;
    const [paused, entered] = [f.borrow('v128'), f.borrow('v128')];
    f.set(entered, mask);
    f.set(paused, v128.andnot(mask, condition));
    this.branch(whenTrue, v128.and(mask, condition));
    if (whenFalse.length > 0) {
      if (escapes) f.set(entered, mask);
      this.branch(whenFalse, paused);
    }
    f.set(mask, escapes ? v128.or(mask, whenFalse.length > 0 ? entered : paused) : entered);
    if (escapes) this.skipIfEmpty();
    f.giveBack(paused);
    f.giveBack(entered);
  }

  region(node: Region): void {
    const { f, mask } = this;
    const emitInside = (end: Label, arrived: Local<'v128'> | null): void => {
      this.regions.set(node.id, { end, depth: this.rejoins.length, arrived });
      if (node.kind === 'loop') this.loop(node);
      else this.emitBody(node.body);
    };
    if (!this.plan.uniformity.diverges(node)) return f.block((end) => emitInside(end, null));

    const { escapes } = this.plan.outline.get(node)!;
    const leaving = f.borrow('v128');
    f.set(leaving, escapes ? v128.zero : mask);
    this.rejoinAfter((end) => emitInside(end, escapes ? leaving : null));
    f.set(mask, escapes ? v128.or(mask, leaving) : leaving);
    if (escapes) this.skipIfEmpty();
    f.giveBack(leaving);
  }

  exit(node: Exit): void {
    const { end, depth } = this.regions.get(node.region)!;
    if (depth === this.rejoins.length) return this.f.branch(end);
    this.arrive(node, this.mask);
    this.f.set(this.mask, v128.zero);
    this.f.branch(this.rejoins.at(-1)!);
  }

  private loop(node: Region): void {
    const { f, plan } = this;
    f.loop((again) => {
      spendFuel(f, this.host.scratch, this.fuel, plan.weights.get(node) ?? 0);
      this.emitBody(node.body);
      // Discarded lanes go on as helpers, but must not keep a loop going that they meant to leave by discarding.
      if (plan.traits.discards) f.branchIf(again, v128.anyTrue(v128.and(this.mask, this.undiscarded)));
      else f.branch(again);
    });
  }

  private branch(body: Body, lanes: V128): void {
    this.f.set(this.mask, lanes);
    this.rejoinAfter(() => {
      this.skipIfEmpty();
      this.emitBody(body);
    });
  }

  private rejoinAfter(emit: (end: Label) => void): void {
    this.f.block((end) => {
      this.rejoins.push(end);
      emit(end);
      this.rejoins.pop();
    });
  }

  private arrive(exit: Exit, lanes: V128): void {
    const { arrived } = this.regions.get(exit.region)!;
    if (arrived) this.f.set(arrived, v128.or(arrived, lanes));
  }

  private skipIfEmpty(): void {
    this.f.branchIf(this.rejoins.at(-1)!, none(this.mask));
  }
}
