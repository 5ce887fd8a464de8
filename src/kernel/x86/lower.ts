/** Turns a function's statements into machine instructions, and its locals into values that are set once. */
import { widestOf } from '../instructions';
import { bodiesOf, type KernelFunction, LOCAL, type Local, type Node, type Statement, type Target } from '../ir';
import { BLOCK_RULES, counted, partAt, type Parts, vectorsIn } from './block-rules';
import { Code, constantOf, type Test } from './code';
import { CALL_FORMS, signatureWord } from './convention';
import { Bank, type Instruction, Join, JOIN, JUMP, LOOP_END, PARAMETER, PHI, TooLarge } from './machine';
import { SCALAR_RULES } from './scalar-rules';
import { EXPANSIONS, VECTOR_RULES } from './vector-rules';

/** A place that the statements inside a region may go to. */
interface Destination {
  readonly join: Join;
  /** The locals that the region sets; the others are the same however it is reached. */
  readonly locals: readonly Local[];
}

/** Statements, and values given to jumps, which grow with the square of a shader's nesting. */
const MOST_WORK = 300_000;

const bankOf = ({ type }: Node): Bank => (type === 'v128' ? Bank.VECTOR : Bank.GENERAL);

export interface Lowered {
  readonly instructions: Instruction[];
  /** The most operands and results that one call has. */
  readonly outgoing: number;
}

class Lowering {
  readonly code: Code;
  /** Room for the three operands of a copy or a fill. */
  outgoing = 3;
  private readonly values: Parts[];
  private work = 0;
  private isReachable = true;
  private readonly destinations = new Map<Statement, Destination>();
  private readonly setInside = new Map<Statement, Set<Local>>();
  /** The nodes of the statement being lowered, and what each gave. They are few, and a map is slow to empty. */
  private evaluated: Node[] = [];
  private results: Parts[] = [];

  constructor(
    private readonly source: KernelFunction,
    target: Target,
  ) {
    const code = (this.code = new Code(target));
    const zeros = [[code.scalar(0)], [code.vector([0])]];
    this.values = source.locals.map((local, index) =>
      index < source.signature.parameters.length
        ? [code.value(PARAMETER[bankOf(local)], [], index)]
        : zeros[bankOf(local)],
    );
  }

  lowerBody(body: readonly Statement[]): void {
    this.spend(body.length);
    for (let index = 0; index < body.length && this.isReachable; index++) {
      this.evaluated = [];
      this.results = [];
      this.lowerStatement(body[index]);
    }
  }

  private lowerStatement(statement: Statement): void {
    const { code } = this;
    switch (statement.kind) {
      case 'set':
        this.values[statement.local.immediate] = this.evaluate(statement.value);
        return;
      case 'do':
        return void this.evaluate(statement.node);
      case 'block': {
        const end = this.open(statement, false);
        code.within(() => this.lowerBody(statement.body));
        return this.arrive(end);
      }
      case 'loop':
        return this.lowerLoop(statement);
      case 'if':
        return this.lowerIf(statement);
      case 'branch': {
        const destination = this.destinations.get(statement.target)!;
        const condition = statement.condition && this.evaluate(statement.condition)[0];
        if (condition && constantOf(condition) === 0) return;
        return this.jump(destination, condition && code.whether(condition));
      }
      case 'call':
        return this.lowerCall(statement);
      case 'return':
        for (const [index, value] of statement.values.entries()) {
          const place = this.source.signature.parameters.length + index;
          code.add(CALL_FORMS.give[bankOf(value)], [this.evaluate(value)[0]], place);
        }
        return this.end(CALL_FORMS.return);
      case 'trap':
        return this.end(CALL_FORMS.trap);
      case 'settle':
    }
  }

  private spend(work: number): void {
    if ((this.work += work) > MOST_WORK) throw new TooLarge('it would take too long to compile');
  }

  private end(form: typeof CALL_FORMS.trap): void {
    this.code.add(form);
    this.isReachable = false;
  }

  private lowerIf(statement: Statement & { kind: 'if' }): void {
    const { code } = this;
    const fails = code.whether(this.evaluate(statement.condition)[0], false);
    const end = this.open(statement, false);
    const otherwise = statement.whenFalse.length > 0 ? { ...end, join: new Join(false) } : end;
    this.jump(otherwise, fails);
    code.within(() => this.lowerBody(statement.whenTrue));
    if (otherwise !== end) {
      this.jump(end, null);
      this.arrive(otherwise);
      code.within(() => this.lowerBody(statement.whenFalse));
    }
    this.arrive(end);
  }

  private lowerLoop(statement: Statement & { body: Statement[] }): void {
    const { code } = this;
    const start = this.open(statement, true);
    const { join } = start;
    this.jump(start, null);
    join.phis = join.jumps[0].passed.map((value) => this.phiFor(join, value));
    this.resume(start, join.phis);
    code.within(() => this.lowerBody(statement.body));
    code.mark(LOOP_END, join);
  }

  private lowerCall({ callee, operands, results }: Statement & { kind: 'call' }): void {
    const { code } = this;
    if (callee.kind === 'host') throw new Error('Machine code cannot call JavaScript');
    const given = operands.map((operand) => this.evaluate(operand));
    const slot = callee.kind === 'table' ? [this.evaluate(callee.slot)[0]] : [];
    const taken = results.map((): Instruction[] => []);
    this.outgoing = Math.max(this.outgoing, operands.length + results.length);
    for (let part = 0; part < vectorsIn(code, widestOf([...operands, ...results])); part++) {
      given.forEach((parts, index) => code.add(CALL_FORMS.pass[parts[0].bank], [partAt(parts, part)], index));
      if (callee.kind === 'table') code.add(CALL_FORMS.throughTable, slot, signatureWord(callee.signature));
      else code.add(CALL_FORMS.direct, [], callee.index);
      results.forEach((local, index) =>
        taken[index].push(code.add(CALL_FORMS.take[bankOf(local)], [], operands.length + index)),
      );
    }
    results.forEach((local, index) => (this.values[local.immediate] = taken[index]));
  }

  private open(statement: Statement, isLoop: boolean): Destination {
    const destination = { join: new Join(isLoop), locals: [...this.localsSetIn(statement)] };
    this.destinations.set(statement, destination);
    return destination;
  }

  private localsSetIn(region: Statement): Set<Local> {
    const known = this.setInside.get(region);
    if (known) return known;
    const locals = new Set<Local>();
    const add = (statement: Statement): void => {
      if (statement.kind === 'set') locals.add(statement.local);
      else if (statement.kind === 'call') for (const local of statement.results) locals.add(local);
      else if (bodiesOf(statement).length > 0) this.localsSetIn(statement).forEach((local) => locals.add(local));
    };
    for (const body of bodiesOf(region)) body.forEach(add);
    this.setInside.set(region, locals);
    this.spend(locals.size);
    return locals;
  }

  private partCount({ type, blocks }: Node): number {
    return type === 'v128' ? vectorsIn(this.code, blocks) : blocks;
  }

  private jump({ join, locals }: Destination, test: Test | null): void {
    if (!this.isReachable) return;
    const jump = this.code.mark(JUMP, join, test);
    const passed: Instruction[] = [];
    for (let index = 0; index < locals.length; index++) {
      const parts = this.values[locals[index].immediate];
      for (let part = 0, count = this.partCount(locals[index]); part < count; part++) passed.push(partAt(parts, part));
    }
    jump.passed = passed;
    join.jumps.push(jump);
    this.spend(jump.passed.length);
    this.isReachable = test !== null;
  }

  /** Goes on at the end of a region. Only what differs between the jumps there needs a phi. */
  private arrive(destination: Destination): void {
    const { join } = destination;
    if (join.jumps.length === 0) return;
    this.jump(destination, null);
    const [first] = join.jumps;
    const differs = first.passed.map((value, index) => join.jumps.some(({ passed }) => passed[index] !== value));
    const values = first.passed.map((value, index) => (differs[index] ? this.phiFor(join, value) : value));
    join.phis = values.filter((_, index) => differs[index]);
    for (const jump of join.jumps) jump.passed = jump.passed.filter((_, index) => differs[index]);
    this.resume(destination, values);
  }

  private phiFor(join: Join, like: Instruction): Instruction {
    const phi = this.code.value(PHI[like.bank]);
    phi.join = join;
    return phi;
  }

  private resume({ join, locals }: Destination, values: readonly Instruction[]): void {
    let next = 0;
    locals.forEach((local) => (this.values[local.immediate] = values.slice(next, (next += this.partCount(local)))));
    this.code.mark(JOIN, join);
    this.isReachable = true;
  }

  private evaluate(node: Node): Parts {
    if (node.operation === LOCAL) {
      const parts = this.values[node.immediate];
      const count = this.partCount(node);
      return parts.length === count ? parts : counted(count, (part) => partAt(parts, part));
    }
    const known = this.evaluated.indexOf(node);
    if (known >= 0) return this.results[known];
    const parts = this.select(node);
    this.evaluated.push(node);
    this.results.push(parts);
    return parts;
  }

  private select(node: Node): Parts {
    const { name } = node.operation;
    const expand = EXPANSIONS[name];
    if (expand) return this.evaluate(expand(...(node.operands as never[])));
    const operands = new Array<Parts>(node.operands.length);
    for (let index = 0; index < operands.length; index++) operands[index] = this.evaluate(node.operands[index]);
    const rule = VECTOR_RULES[name] ?? SCALAR_RULES[name];
    if (!rule) {
      const blockRule = BLOCK_RULES[name];
      if (!blockRule) throw new Error(`Machine code has no ${name}`);
      return blockRule(this.code, operands, node);
    }
    const parts = new Array<Instruction>(this.partCount(node));
    const isReversed = 'lastBlockFirst' in node;
    for (let step = 0; step < parts.length; step++) {
      const part = isReversed ? parts.length - 1 - step : step;
      const own = new Array<Instruction>(operands.length);
      for (let index = 0; index < own.length; index++) own[index] = partAt(operands[index], part);
      parts[step] = rule(this.code, own, node);
    }
    return parts;
  }
}

export function lower(source: KernelFunction, target: Target): Lowered {
  const lowering = new Lowering(source, target);
  lowering.lowerBody([...source.body, { kind: 'return', values: [] }]);
  return { instructions: lowering.code.instructions, outgoing: lowering.outgoing };
}
