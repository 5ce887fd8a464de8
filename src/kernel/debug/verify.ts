/** Checks what the types and the builder cannot, so that a generator's mistake is named before an encoder meets it. */
import { bodiesOf, type KernelFunction, type KernelModule, LOCAL, MOST_BLOCKS, type Node } from '../ir';
import type { Region, Statement } from '../ir';
import { type Instruction, JOIN, JUMP } from '../x86/machine';

/** Their first operand is one address for the whole vector. */
const OF_ONE_ADDRESS = /^(v128\.(load|store)Blocks|atomic|memory)/;

function verifyFunction({ name, locals, body }: KernelFunction): void {
  const fail = (fault: string): never => {
    throw new TypeError(`The kernel function ${name} is not valid: ${fault}`);
  };
  const checked = new Set<Node>();
  const checkNode = (node: Node): void => {
    if (checked.has(node)) return;
    checked.add(node);
    const { operation, operands, blocks } = node;
    if (blocks > MOST_BLOCKS || (blocks & (blocks - 1)) !== 0) fail(`${operation.name} has ${blocks} blocks`);
    if (operation === LOCAL && locals[node.immediate] !== node) fail('it uses a local of another function');
    const isPerBlock = operation.name === 'i32.perBlock';
    const [given, wanted] = [
      operands.map(({ type }) => type),
      isPerBlock ? operands.map(() => 'i32') : operation.operands,
    ];
    if (given.join() !== wanted.join()) fail(`${operation.name} takes (${wanted.join()}), and has (${given.join()})`);
    for (const [index, operand] of operands.entries()) {
      const mustBeOne = isPerBlock || (index === 0 && OF_ONE_ADDRESS.test(operation.name));
      if (operand.blocks > 1 && (mustBeOne || (blocks > 1 && operand.blocks !== blocks))) {
        fail(`${operation.name} of ${blocks} blocks has an operand of ${operand.blocks}`);
      }
      checkNode(operand);
    }
  };
  const checkBody = (statements: readonly Statement[], open: readonly Region[]): void => {
    for (const statement of statements) {
      nodesOf(statement).forEach(checkNode);
      if (statement.kind === 'branch' && !open.includes(statement.target))
        fail('it branches to a region that has ended');
      if (statement.kind === 'set') {
        const { local, value } = statement;
        if (local.type !== value.type) fail(`a local of ${local.type} is given ${value.type}`);
        if (value.blocks > 1 && value.blocks !== local.blocks)
          fail(`a local of ${local.blocks} blocks is given ${value.blocks}`);
      }
      if (statement.kind === 'call' && statement.operands.some(({ type, blocks }) => type !== 'v128' && blocks > 1)) {
        fail('a call is given a scalar that differs between blocks');
      }
      const isRegion = statement.kind === 'block' || statement.kind === 'loop';
      for (const inner of bodiesOf(statement)) checkBody(inner, isRegion ? [...open, statement] : open);
    }
  };
  checkBody(body, []);
}

function nodesOf(statement: Statement): readonly Node[] {
  switch (statement.kind) {
    case 'if':
    case 'branch':
      return statement.condition ? [statement.condition] : [];
    case 'set':
      return [statement.local, statement.value];
    case 'do':
      return [statement.node];
    case 'call':
      return [
        ...statement.operands,
        ...statement.results,
        ...(statement.callee.kind === 'table' ? [statement.callee.slot] : []),
      ];
    case 'return':
      return statement.values;
    case 'settle':
      return [...statement.locals, statement.never];
    default:
      return [];
  }
}

export const verifyModule = ({ functions }: KernelModule): void => functions.forEach(verifyFunction);

/** Every value must be made before it is used, and every jump must give each phi one of its own bank. */
export function verifyInstructions(name: string, pass: string, instructions: readonly Instruction[]): void {
  const made = new Set<Instruction>();
  const standsNowhere = ({ form }: Instruction): boolean => form.name === 'constant' || form.name === 'parameter';
  for (const instruction of instructions) {
    const { form, join, operands, passed } = instruction;
    const fail = (fault: string): never => {
      throw new Error(`After ${pass}, ${form.name} ${instruction.id} of ${name} ${fault}`);
    };
    if (![...operands, ...passed].every((value) => made.has(value) || standsNowhere(value)))
      fail('uses a value not yet made');
    if (form === JUMP && passed.map(({ bank }) => bank).join() !== join!.phis.map(({ bank }) => bank).join()) {
      fail('does not match the phis of its join');
    }
    for (const value of form === JOIN ? join!.phis : [instruction]) made.add(value);
  }
}
