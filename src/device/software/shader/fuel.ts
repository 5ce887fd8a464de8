/** Ends a shader that loops for too long. Whether it does must not depend on which invocations share a vector. */
import { type FunctionBuilder, i32, type I32, i32x4, type Local, v128, type V128 } from '../../../kernel';
import { THREAD } from '../layout/scratch';
import { Failure, stopIfAsked } from '../runtime';

/** A round of a loop spends one unit of fuel for each so many instructions, so a heavy loop ends as soon as a light one. */
const INSTRUCTIONS_PER_FUEL = 64;

const costOf = (instructions: number): number => Math.max(1, Math.round(instructions / INSTRUCTIONS_PER_FUEL));

export class Fuel {
  constructor(
    private readonly f: FunctionBuilder,
    private readonly scratch: I32,
    /** Less every round that any lane has run. */
    readonly left: Local<'i32'>,
    /** Each lane's own, where one may run rounds that another does not, and the other way round too. */
    readonly leftByLane: Local<'v128'> | null = null,
    /** How many vectors' worth each round counts for, where all of a work group's vectors draw on one tank. */
    private readonly vectors = 1,
  ) {}

  spend(instructions: number, lanes: V128 = v128.ones): void {
    const { f, left, leftByLane } = this;
    const cost = costOf(instructions) * this.vectors;
    stopIfAsked(f, this.scratch);
    f.if(i32.ltU(left, cost), () => {
      if (!leftByLane) return this.fail();
      f.if(v128.anyTrue(v128.and(lanes, i32x4.ltS(leftByLane, cost))), () => this.fail());
      f.set(left, i32.const(cost));
    });
    f.increase(left, -cost);
    if (leftByLane)
      f.set(leftByLane, cost === 1 ? i32x4.add(leftByLane, lanes) : i32x4.sub(leftByLane, v128.and(lanes, cost)));
  }

  private fail(): void {
    this.f.do(i32.store(this.scratch, THREAD.failure, Failure.OUT_OF_FUEL));
    this.f.trap();
  }
}

export function fullTank(f: FunctionBuilder, scratch: I32, amount: I32, byLane: boolean): Fuel {
  const left = f.let(amount);
  return new Fuel(f, scratch, left, byLane ? f.let(i32x4.splat(left)) : null);
}
