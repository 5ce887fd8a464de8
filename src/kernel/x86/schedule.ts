/** Drops the instructions that nothing needs, and moves loads and scalars down to where they are first used. */
import { Bank, type Instruction, JOIN, JUMP, LOOP_END, PHI } from './machine';
import { VECTOR_FORMS } from './vector-forms';

const isFixed = ({ form }: Instruction): boolean => form.order === 'fixed' || form.order === 'call';

export function dropDeadCode(instructions: readonly Instruction[]): Instruction[] {
  const waiting = instructions.filter(isFixed);
  for (const instruction of waiting) instruction.isLive = true;
  const use = (value: Instruction): void => {
    value.useCount++;
    if (!value.isLive) waiting.push(value);
    value.isLive = true;
  };
  const positions = new Map<Instruction, number>();
  for (const { form, join } of instructions) {
    if (form === JOIN) join!.phis.forEach((phi, index) => positions.set(phi, index));
  }
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    next.operands.forEach(use);
    if (next.form === PHI[next.bank]) for (const { passed } of next.join!.jumps) use(passed[positions.get(next)!]);
  }

  for (const { form, join } of instructions) {
    if (form !== JOIN) continue;
    const { phis, jumps } = join!;
    for (const jump of jumps) jump.passed = jump.passed.filter((_, index) => phis[index].isLive);
    join!.phis = phis.filter(({ isLive }) => isLive);
  }
  return instructions.filter(({ isLive }) => isLive);
}

/** Lets the last operand come straight from the heap, if nothing else uses its load. */
function foldLoad(instruction: Instruction, isWaiting: (value: Instruction) => boolean): void {
  const { form, operands } = instruction;
  if (form.last !== 'either') return;
  const canFold = (value: Instruction): boolean =>
    value.form === VECTOR_FORMS.load && value.useCount === 1 && isWaiting(value);
  if (form.commutes && canFold(operands[0])) operands.reverse();
  const load = operands.at(-1)!;
  if (!canFold(load)) return;
  load.isPlaced = true;
  instruction.addressAt = operands.length - 1;
  instruction.offset = load.offset;
  operands[operands.length - 1] = load.operands[0];
}

/** There are few registers, and the processor starts a load early wherever it stands. */
export function sink(instructions: readonly Instruction[]): Instruction[] {
  const placed: Instruction[] = [];
  let loads: Instruction[] = [];
  let scalars: Instruction[] = [];
  const waiting = new Set<Instruction>();
  const isWaiting = (value: Instruction): boolean => !value.isPlaced && waiting.has(value);
  const place = (instruction: Instruction): void => {
    // A long chain of scalars would overflow the stack of a recursive search.
    for (const path = [instruction]; path.length > 0;) {
      const needed = path.at(-1)!.operands.find(isWaiting);
      if (needed) path.push(needed);
      else if (path.at(-1)!.isPlaced) path.pop();
      else {
        path.at(-1)!.isPlaced = true;
        placed.push(path.pop()!);
      }
    }
  };

  for (const instruction of instructions) {
    const { form } = instruction;
    if (form.order === 'load' || (form.order === 'pure' && form.result === Bank.GENERAL)) {
      (form.order === 'load' ? loads : scalars).push(instruction);
      waiting.add(instruction);
      continue;
    }
    if (form.order === 'pure') foldLoad(instruction, isWaiting);
    else {
      loads.forEach(place);
      loads = [];
      if (form === JOIN || form === JUMP || form === LOOP_END) {
        scalars.forEach(place);
        scalars = [];
      }
    }
    place(instruction);
  }
  return placed;
}
