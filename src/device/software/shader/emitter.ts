import type * as IR from '../../../glsl/ir/ir';
import { isFrame } from '../phases/compute-phases';
import { atomic, type FunctionBuilder, i32, type I32, type Mask, v128, type V128 } from '../../../kernel';
import { SHADER } from '../layout/scratch';
import { ControlFlow, type Start } from './control-flow';
import type { ShaderHost } from './host';
import { Memories } from './memories';
import type { Plan } from './plan';
import type { SoftwareProgram } from './program';
import { SCALAR_OPERATORS } from '../arithmetic/scalar';
import { type Held, Values } from './values';
import type { View } from './words';

export interface ShaderResult {
  /** Undefined if the shader does not write it. Lanes that are not live hold any bits. */
  output(name: IR.OutputName, index: number): V128 | undefined;
  /** The lanes that were live and have not been discarded. */
  readonly live: Mask;
}

/** What has been computed or loaded ahead of a kernel's loop. The phases of one kernel share it. */
export class Hoisted {
  words = 0;
  readonly preloaded = new Map<Held | number, V128>();
  readonly uniformBlocks = new Map<number, View>();
}

/** Writes a shader into a function, for a vector of invocations at a time. */
export class ShaderEmitter {
  private readonly values: Values;
  /** Null while what is the same throughout a draw is computed. */
  private flow: ControlFlow | null = null;
  private readonly memories: Memories;

  constructor(
    private readonly f: FunctionBuilder,
    private readonly program: SoftwareProgram,
    private readonly plan: Plan,
    private readonly host: ShaderHost,
    private readonly hoisted = new Hoisted(),
  ) {
    this.values = new Values(f, this.plan.uniformity, program.constants, hoisted.preloaded);
    this.memories = new Memories(f, program, plan, this.values, () => this.flow!, host, hoisted.uniformBlocks);
  }

  /** Computes what is the same throughout a draw, into scratch: no other shader may run between this and `run`. */
  hoist(): void {
    const { f, plan, values, host } = this;
    this.memories.locateUniformBlocks();
    for (const node of plan.outline.keys()) {
      if (node.kind === 'loadMemory' && plan.isDirect(node)) values.setWord(node, this.memories.directWord(node));
    }
    for (const node of plan.perDraw) f.scope(() => this.emitStatement(node));
    for (const value of plan.hoisted) {
      const offset = SHADER.hoisted + 4 * this.hoisted.words++;
      f.do(v128.store32Lane(host.scratch, offset, values.vector(value), 0));
      values.setWord(value, { base: host.scratch, offset });
    }
    for (const node of plan.perDraw) if ('type' in node) values.release(node);
    for (const invariant of plan.invariants) values.preload(invariant);
  }

  run(start: Start): ShaderResult {
    const { f, plan, values } = this;
    this.memories.clearArrays();
    const flow = (this.flow = new ControlFlow(f, plan, values, this.host.scratch, start, (body) =>
      this.emitBody(body),
    ));
    flow.run();
    const outputs = new Map<string, V128>();
    for (const { name, index, value } of plan.shader.outputs) {
      if (value.kind === 'input' && !values.has(value)) this.fetch(value);
      const shown = name === 'feedback' && value.kind !== 'input';
      outputs.set(`${name} ${index}`, shown ? values.visibleBits(value) : values.vector(value));
    }
    return { output: (name, index) => outputs.get(`${name} ${index}`), live: flow.live };
  }

  private fetch(input: IR.Input): void {
    this.values.set(input, this.host.input(input.slot));
  }

  private emitBody(body: IR.Body): void {
    const { plan, values } = this;
    const flow = this.flow!;
    for (const node of body) {
      for (const held of plan.opening.get(node) ?? []) this.open(held, node);
      if (node.kind === 'if') flow.if(node);
      else if (node.kind === 'block' || node.kind === 'loop') flow.region(node);
      else if (node.kind === 'exit') flow.exit(node);
      else if (node.kind === 'discard') flow.discard();
      else if (!plan.perDraw.has(node) && !plan.isDirect(node)) this.emitNode(node);
      for (const held of plan.closing.get(node) ?? []) values.release(held);
    }
  }

  private open(held: IR.Variable | IR.Input, before: IR.Node): void {
    const { values } = this;
    if ('slot' in held) this.fetch(held);
    else if (before.kind !== 'store') values.set(held, values.isScalar(held) ? i32.const(0) : v128.zero);
  }

  /** The host may keep the locals that it makes; other nodes' locals are reused. */
  private emitNode(node: IR.Node): void {
    const { values, host } = this;
    if (node.kind === 'system') values.set(node, host.system(node.name, node.component));
    else if (node.kind === 'interpolate') {
      const operands = node.operands.map((operand) => values.vector(operand));
      values.set(node, host.interpolate(node.slot, node.at, operands));
    } else this.f.scope(() => this.emitStatement(node));
  }

  private emitStatement(node: IR.Node): void {
    const { values, memories, plan } = this;
    switch (node.kind) {
      case 'operation':
        return values.set(node, this.operation(node));
      case 'load':
        return values.set(node, values.get(node.variable));
      case 'store':
        return values.set(node.variable, this.stored(node));
      case 'loadElement':
        return values.set(node, memories.loadElement(node));
      case 'storeElement':
        return memories.storeElement(node);
      case 'loadMemory':
        return memories.load(node);
      case 'storeMemory':
        return isFrame(node.memory) ? memories.saveInFrame(node, plan.isSavedAsScalar(node)) : memories.store(node);
      case 'memorySize':
        return values.set(node, memories.size(node));
      case 'atomic':
        return values.set(node, memories.atomic(node));
      case 'texture':
      case 'image':
        return this.access(node);
      case 'memoryBarrier':
        return this.f.do(atomic.fence);
      case 'barrier':
        throw new Error('A shader with barriers must be split into phases first');
    }
  }

  private operation(node: IR.Operation): V128 | I32 {
    const { values } = this;
    const { operator, operands } = node;
    const scalarOperator = values.isScalar(node) && SCALAR_OPERATORS[operator];
    if (scalarOperator) {
      const [a, b, c] = operands.map((operand) => values.scalar(operand));
      return scalarOperator(a, b, c);
    }
    if (operator === 'floatToBits') {
      const fetched = operands[0].kind === 'input' && this.plan.shader.stage === 'vertex';
      return fetched ? values.vector(operands[0]) : values.visibleBits(operands[0]);
    }
    const lanes = operands.map((operand) => values.lanes(operand));
    if (operator === 'pow' && operands[1].kind !== 'constant') return values.arithmetic.power(lanes[0], lanes[1]);
    return values.arithmetic.apply(operator, lanes);
  }

  private stored(store: IR.Store): V128 | I32 {
    const { values } = this;
    const { variable, value } = store;
    if (values.isScalar(variable)) return i32.of(values.scalar(value));
    if (!this.plan.uniformity.needsMask(store)) return values.vector(value);
    return v128.choose(values.vector(value), values.vector(variable), this.flow!.running);
  }

  private access(node: IR.TextureAccess | IR.ImageAccess): void {
    const { f, values, program } = this;
    const site = {
      f,
      descriptors: program.textureDescriptors(this.host.resources),
      slot: this.memories.slot(node.kind === 'texture' ? node.sampler : node.image),
      operand: (value: IR.Value) => (node.kind === 'image' ? f.let(values.visibleBits(value)) : values.vector(value)),
      mask: this.flow?.storing ?? v128.ones,
    };
    const units = program.textureUnits;
    const components = node.kind === 'texture' ? units.emitTexture(site, node) : units.emitImage(site, node);
    for (const result of this.plan.results.get(node) ?? []) values.set(result, components[result.component]);
  }
}
