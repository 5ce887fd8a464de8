/** Numbers the instructions, and finds where each value is used and until where it is needed. */
import { type Bank, type Instruction, type Join, JOIN, LOOP_END } from './machine';

/** Constants and parameters start at 0, before the first instruction. */
export function findLifetimes(instructions: readonly Instruction[]): void {
  instructions.forEach((instruction, index) => {
    const { form, join } = instruction;
    instruction.start = instruction.end = index + 1;
    if (form === LOOP_END) join!.end = index + 1;
    if (form !== JOIN) return;
    join!.position = index + 1;
    for (const phi of join!.phis) phi.start = phi.end = index + 1;
  });

  const loops: Join[] = [];
  const use = (value: Instruction, position: number): void => {
    if (value.uses) value.uses.push(position);
    else value.uses = [position];
    // What comes from outside a loop is needed in every round of it.
    let depth = 0;
    while (depth < loops.length && loops[depth].position <= value.start) depth++;
    const end = depth < loops.length ? loops[depth].end : position;
    if (end > value.end) value.end = end;
  };
  instructions.forEach(({ form, join, operands, passed, start }) => {
    if (form === JOIN && join!.isLoop) loops.push(join!);
    else if (form === LOOP_END) loops.pop();
    for (let index = 0; index < operands.length; index++) use(operands[index], start);
    for (let index = 0; index < passed.length; index++) {
      use(passed[index], start);
      passed[index].hint ??= join!.phis[index];
    }
  });
}

/** A value that is used no more before its loop ends counts as used there. */
export function nextUse({ uses, end }: Instruction, from: number): number {
  if (!uses) return end;
  let low = 0;
  for (let high = uses.length; low < high;) {
    const middle = (low + high) >> 1;
    if (uses[middle] < from) low = middle + 1;
    else high = middle;
  }
  return low < uses.length ? uses[low] : end;
}

export interface LoopDemand {
  /** The most values made in the loop that are needed at one time. */
  readonly own: number;
  /** The values from outside that it uses, the most used first. */
  readonly invariants: readonly Instruction[];
}

/** Null for a loop that holds another or a call, in which no value would keep its register. */
export function demandOf(instructions: readonly Instruction[], loop: Join, bank: Bank): LoopDemand | null {
  const changes = new Int32Array(loop.end - loop.position + 1);
  const uses = new Map<Instruction, number>();
  const count = (made: Instruction): void => {
    if (made.bank !== bank) return;
    changes[made.start - loop.position]++;
    changes[Math.min(made.end, loop.end) - loop.position]--;
  };
  for (let position = loop.position; position < loop.end; position++) {
    const instruction = instructions[position - 1];
    const { form, join, operands } = instruction;
    if (form.order === 'call' || (form === JOIN && join !== loop && join!.isLoop)) return null;
    if (form === JOIN) join!.phis.forEach(count);
    else count(instruction);
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.bank === bank && operand.start < loop.position) uses.set(operand, (uses.get(operand) ?? 0) + 1);
    }
  }
  let own = 0;
  for (let index = 0, live = 0; index < changes.length; index++) own = Math.max(own, (live += changes[index]));
  return { own, invariants: [...uses.keys()].sort((a, b) => uses.get(b)! - uses.get(a)!) };
}
