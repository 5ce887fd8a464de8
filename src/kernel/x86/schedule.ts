/** Drops the instructions that nothing needs, and moves loads and scalars down to where they are first used. */
import { Bank, type Instruction, type Join, JOIN, JUMP, LOOP_END, PHI } from './machine';
import { VECTOR_FORMS } from './vector-forms';

const isFixed = ({ form }: Instruction): boolean => form.order === 'fixed' || form.order === 'call';

export function dropDeadCode(instructions: readonly Instruction[]): Instruction[] {
  const waiting = instructions.filter(isFixed);
  const joins: Join[] = [];
  const positions = new Map<Instruction, number>();
  waiting.forEach((instruction) => {
    instruction.isLive = true;
    if (instruction.form !== JOIN) return;
    joins.push(instruction.join!);
    instruction.join!.phis.forEach((phi, index) => positions.set(phi, index));
  });
  const use = (value: Instruction): void => {
    value.useCount++;
    if (!value.isLive) waiting.push(value);
    value.isLive = true;
  };
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { operands, form, join } = next;
    for (let index = 0; index < operands.length; index++) use(operands[index]);
    if (join && form === PHI[next.bank]) for (const { passed } of join.jumps) use(passed[positions.get(next)!]);
  }

  for (const join of joins) {
    const { phis, jumps } = join;
    for (const jump of jumps) jump.passed = jump.passed.filter((_, index) => phis[index].isLive);
    join.phis = phis.filter(({ isLive }) => isLive);
  }
  return instructions.filter(({ isLive }) => isLive);
}

const canFold = (value: Instruction): boolean =>
  value.form === VECTOR_FORMS.load && value.useCount === 1 && value.isWaiting;

/** Lets the last operand come straight from the heap, if nothing else uses its load. */
function foldLoad(instruction: Instruction): void {
  const { form, operands } = instruction;
  if (form.last !== 'either') return;
  if (form.commutes && canFold(operands[0])) operands.reverse();
  const load = operands[operands.length - 1];
  if (!canFold(load)) return;
  load.isWaiting = false;
  instruction.addressAt = operands.length - 1;
  instruction.offset = load.offset;
  operands[operands.length - 1] = load.operands[0];
}

/** There are few registers, and the processor starts a load early wherever it stands. */
export function sink(instructions: readonly Instruction[]): Instruction[] {
  const placed: Instruction[] = [];
  let loads: Instruction[] = [];
  let scalars: Instruction[] = [];
  // A long chain of scalars would overflow the stack of a recursive search.
  const path: Instruction[] = [];
  const place = (instruction: Instruction): void => {
    for (let last: Instruction | undefined = instruction; last;) {
      const { operands }: Instruction = last;
      let needed = 0;
      while (needed < operands.length && !operands[needed].isWaiting) needed++;
      if (needed < operands.length) {
        path.push(last);
        last = operands[needed];
      } else {
        last.isWaiting = false;
        placed.push(last);
        last = path.pop();
      }
    }
  };
  const placeIfWaiting = (instruction: Instruction): void => void (instruction.isWaiting && place(instruction));

  instructions.forEach((instruction) => {
    const { form } = instruction;
    if (form.order === 'load' || (form.order === 'pure' && form.result === Bank.GENERAL)) {
      (form.order === 'load' ? loads : scalars).push(instruction);
      instruction.isWaiting = true;
      return;
    }
    if (form.order === 'pure') foldLoad(instruction);
    else {
      loads.forEach(placeIfWaiting);
      loads = [];
      if (form === JOIN || form === JUMP || form === LOOP_END) {
        scalars.forEach(placeIfWaiting);
        scalars = [];
      }
    }
    place(instruction);
  });
  return placed;
}
