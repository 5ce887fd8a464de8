/** Numbers the instructions, and finds where each value is used and until where it is needed. */
import { type Bank, type Instruction, type Join, JOIN, JUMP, LOOP_END } from './machine';

/** Constants and parameters start at 0, before the first instruction. */
export function findLifetimes(instructions: readonly Instruction[]): void {
  for (const [index, instruction] of instructions.entries()) {
    const { form, join } = instruction;
    instruction.start = instruction.end = index + 1;
    if (form === LOOP_END) join!.end = index + 1;
    if (form !== JOIN) continue;
    join!.position = index + 1;
    for (const phi of join!.phis) phi.start = phi.end = index + 1;
  }

  const loops: Join[] = [];
  const use = (value: Instruction, position: number): void => {
    value.uses.push(position);
    // What comes from outside a loop is needed in every round of it.
    const around = loops.find((loop) => loop.position > value.start);
    value.end = Math.max(value.end, around?.end ?? position);
  };
  for (const { form, join, operands, passed, start } of instructions) {
    if (form === JOIN && join!.isLoop) loops.push(join!);
    else if (form === LOOP_END) loops.pop();
    for (const operand of operands) use(operand, start);
    if (form !== JUMP) continue;
    for (const [index, value] of passed.entries()) {
      use(value, start);
      value.hint ??= join!.phis[index];
    }
  }
}

/** A value that is used no more before its loop ends counts as used there. */
export function nextUse({ uses, end }: Instruction, from: number): number {
  let [low, high] = [0, uses.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (uses[middle] < from) low = middle + 1;
    else high = middle;
  }
  return uses[low] ?? end;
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
  for (let position = loop.position; position < loop.end; position++) {
    const instruction = instructions[position - 1];
    const { form, join, operands } = instruction;
    if (form.order === 'call' || (form === JOIN && join !== loop && join!.isLoop)) return null;
    for (const made of form === JOIN ? join!.phis : [instruction]) {
      if (made.form.result !== bank) continue;
      changes[position - loop.position]++;
      changes[Math.min(made.end, loop.end) - loop.position]--;
    }
    for (const operand of operands) {
      if (operand.bank === bank && operand.start < loop.position) uses.set(operand, (uses.get(operand) ?? 0) + 1);
    }
  }
  let [live, own] = [0, 0];
  for (const change of changes) own = Math.max(own, (live += change));
  return { own, invariants: [...uses.keys()].sort((a, b) => uses.get(b)! - uses.get(a)!) };
}
