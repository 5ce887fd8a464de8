/** From a stage's checked tree to IR: statements and calls here, expressions in the base class. */
import type { Scalars } from '../emitter';
import type { Label } from '../ir/builder';
import type { Value } from '../ir/ir';
import { type CombinedStage, LinkError } from '../shader';
import type { Declare, Expression, Loop, Statement, Switch, UserCall, UserFunction, Variable } from '../tree';
import { ExpressionLowering } from './expressions';
import type { LoweredStage, Placement } from './placement';
import { Computed, inVariables, type Reference } from './references';
import { needsArrays, Storage } from './storage';

export function lowerStage(stage: CombinedStage, placement: Placement): LoweredStage {
  return new StageLowering(stage, placement).run();
}

/** A statement takes about as much stack as this many operators. */
const STATEMENT_DEPTH = 3;

/** Where the jumps in the code being lowered go. */
interface Jumps {
  readonly break?: Label;
  readonly continue?: Label;
  readonly return?: Label;
  readonly result?: Reference;
}

class StageLowering extends ExpressionLowering {
  protected readonly inFragmentShader: boolean;
  private readonly storage: Storage;
  private jumps: Jumps = {};
  private loopDepth = 0;

  constructor(
    private readonly stage: CombinedStage,
    private readonly placement: Placement,
  ) {
    super();
    this.inFragmentShader = stage.stage === 'fragment';
    this.storage = new Storage(this, stage, placement);
  }

  run(): LoweredStage {
    const { builder, stage, storage } = this;
    for (const entry of stage.code.entries) this.inline(entry);
    const outputs = this.placement.outputs(builder, (global) => storage.find(global as Variable).load());
    return { shader: builder.finish(stage.stage, outputs), sharedBytes: storage.sharedBytes };
  }

  protected variable(variable: Variable): Reference {
    return this.storage.find(variable);
  }

  protected call({ callee, args }: UserCall): Scalars {
    const definition = this.stage.code.definitions.get(callee)!;
    if (!definition.body) throw new LinkError(`${callee.signature} is called, but never defined`);
    const { parameters } = definition;
    const targets: Reference[] = [];
    // An argument may call the same function, so no parameter is bound until all are evaluated.
    const given = args.map((arg, i) => {
      const { direction, type } = parameters[i];
      if (direction === 'in') return this.snapshot(arg);
      targets[i] = this.reference(arg);
      this.spend(2 * type.components);
      return direction === 'inout' ? new Computed(this, type, targets[i].load()) : null;
    });
    parameters.forEach(({ variable }, i) => this.define(variable, given[i]));
    const result = this.inline(definition);
    targets.forEach((target, i) => {
      const { variable, type } = parameters[i];
      target.store(this.convertAll(this.storage.find(variable).load(), type, args[i].type));
    });
    return result;
  }

  private inline({ body, result: type, returns }: UserFunction): Scalars {
    const statements = body!;
    const last = statements.at(-1);
    const endsWithReturn = last?.kind === 'return';
    if (returns === Number(endsWithReturn)) {
      this.statements(endsWithReturn ? statements.slice(0, -1) : statements);
      return endsWithReturn && last.value ? this.value(last.value) : [];
    }
    const result = inVariables(this, type);
    if (this.loopDepth > 0) result.store(this.zeros(type));
    this.builder.block((end) => this.withJumps({ return: end, result }, statements));
    return result.load();
  }

  /** Brings a private variable into being. */
  private define(variable: Variable, value: Reference | null): void {
    const { storage } = this;
    if (value && !variable.written && (!needsArrays(variable) || value.indexesCheaply)) {
      storage.bind(variable, value);
      return;
    }
    // WebGL promises zeros. On the desktop, a large array may keep what this invocation last put there.
    const isFresh = this.loopDepth === 0 && !storage.hasBeenAllocated(variable);
    const clears = !isFresh && (this.stage.es || !needsArrays(variable));
    const place = storage.bind(variable, storage.create(variable));
    if (value || clears) this.spend(place.type.components);
    if (value) place.store(value.load());
    else if (clears) place.store(this.zeros(place.type));
  }

  private declare({ variable, value }: Declare): void {
    const initial = value && this.snapshot(value);
    this.define(this.storage.resolve(variable), initial);
  }

  private withJumps(jumps: Jumps, statements: readonly Statement[]): void {
    const outer = this.jumps;
    this.jumps = jumps;
    this.statements(statements);
    this.jumps = outer;
  }

  private statements(statements: readonly Statement[]): void {
    this.enter(STATEMENT_DEPTH);
    for (const statement of statements) {
      if (!this.builder.reachable) break;
      this.statement(statement);
    }
    this.leave(STATEMENT_DEPTH);
  }

  private statement(statement: Statement): void {
    const { builder, jumps } = this;
    switch (statement.kind) {
      case 'declare':
        return this.declare(statement);
      case 'evaluate':
        this.reference(statement.expression);
        return;
      case 'if':
        return builder.if(
          this.test(statement.condition),
          () => this.statements(statement.whenTrue),
          () => this.statements(statement.whenFalse),
        );
      case 'loop':
        return this.loop(statement);
      case 'switch':
        return this.switch(statement);
      case 'discard':
        return builder.mark('discard');
      case 'return':
        if (statement.value) jumps.result!.store(this.value(statement.value));
        return builder.exit(jumps.return!);
      default:
        return builder.exit(jumps[statement.kind]!);
    }
  }

  private test(condition: Expression): Value {
    return this.value(condition)[0];
  }

  private loop({ prelude, condition, testsFirst, step, body }: Loop): void {
    const { builder } = this;
    this.loopDepth++;
    builder.loop((end) => {
      const leaveUnlessTrue = (): void => {
        this.statements(prelude);
        if (condition) builder.if(this.op('not', this.test(condition)), () => builder.exit(end));
      };
      if (testsFirst) leaveUnlessTrue();
      builder.block((next) => this.withJumps({ ...this.jumps, break: end, continue: next }, body));
      if (step) this.reference(step);
      if (!testsFirst) leaveUnlessTrue();
    });
    this.loopDepth--;
  }

  /** One `if` for each case, side by side, so that a long switch does not nest. */
  private switch({ selector, cases }: Switch): void {
    const { builder } = this;
    const [value] = this.value(selector);
    const matches = (labels: readonly (number | null)[]): Value =>
      this.reduce('or', [
        builder.bool(false),
        ...labels.map((label) => (label === null ? noneMatches() : this.op('ieq', value, label))),
      ]);
    const noneMatches = (): Value =>
      this.op('not', matches(cases.flatMap(({ labels }) => labels.filter((label) => label !== null))));

    builder.block((end) => {
      let fallsIn: Value = builder.bool(false);
      for (const { labels, body } of cases) {
        const runs = this.op('or', fallsIn, matches(labels));
        builder.if(runs, () => this.withJumps({ ...this.jumps, break: end }, body));
        const last = body.at(-1)?.kind;
        fallsIn = last === 'break' || last === 'continue' || last === 'return' ? builder.bool(false) : runs;
      }
    });
  }
}
