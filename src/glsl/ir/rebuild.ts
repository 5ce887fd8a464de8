import { Builder, type Label } from './builder';
import type * as IR from './ir';
import type { Body, Node, Shader, Value, Variable } from './ir';

/** Gives a value to stand for the node, or undefined to copy it. `map` gives the copies of earlier values. */
export type Replace = (node: Node, b: Builder, map: (value: Value) => Value) => Value | undefined;

/** Copies nodes through a builder, which simplifies them with all that it knows by then. */
export class Rebuilder {
  protected readonly b = new Builder();
  protected readonly values = new Map<Value, Value>();
  protected readonly labels = new Map<number, Label>();
  private readonly accesses = new Map<Node, IR.TextureAccess | IR.ImageAccess>();
  private readonly variables = new Map<Variable, Variable>();
  private readonly arrays = new Map<IR.LocalArray, IR.LocalArray>();

  constructor(private readonly replace?: Replace) {}

  copy({ stage, body, outputs }: Shader): Shader {
    this.copyBody(body);
    const copies = outputs.map((output) => ({ ...output, value: this.map(output.value) }));
    return this.b.finish(stage, copies);
  }

  /** A value that was never reached is zero. */
  protected map(value: Value): Value {
    if (value.kind === 'constant') return this.b.constant(value.type, value.bits);
    return this.values.get(value) ?? this.b.zero(value.type);
  }

  protected variable(original: Variable): Variable {
    let copy = this.variables.get(original);
    if (!copy) this.variables.set(original, (copy = this.b.variable(original.type)));
    return copy;
  }

  protected array(original: IR.LocalArray): IR.LocalArray {
    let copy = this.arrays.get(original);
    if (!copy) this.arrays.set(original, (copy = this.b.array(original.type, original.length, original.constant)));
    return copy;
  }

  protected copyBody(body: Body): void {
    for (const node of body) {
      if (!this.b.reachable) return;
      const value = this.replace?.(node, this.b, (earlier) => this.map(earlier)) ?? this.copyNode(node);
      if (value) this.values.set(node as Value, value);
    }
  }

  protected copyRegion(region: IR.Region, end: Label): void {
    this.labels.set(region.id, end);
    this.copyBody(region.body);
  }

  protected copyNode(node: Node): Value | void {
    const { b } = this;
    switch (node.kind) {
      case 'operation':
        return b.op(node.operator, ...this.mapAll(node.operands));
      case 'input':
        return b.input(node.slot, node.type);
      case 'interpolate':
        return b.interpolate(node.slot, node.at, this.mapAll(node.operands));
      case 'system':
        return b.system(node.name, node.component);
      case 'load':
        return b.load(this.variable(node.variable));
      case 'store':
        return b.store(this.variable(node.variable), this.map(node.value));
      case 'loadElement':
        return b.loadElement(this.array(node.array), this.map(node.index));
      case 'storeElement':
        return b.storeElement(this.array(node.array), this.map(node.index), this.map(node.value));
      case 'loadMemory':
        return b.loadMemory(node.type, this.memory(node.memory), this.map(node.offset), node.displacement);
      case 'storeMemory':
        return b.storeMemory(this.memory(node.memory), this.map(node.offset), node.displacement, this.map(node.value));
      case 'memorySize':
        return b.memorySize(this.slot(node.memory));
      case 'atomic': {
        const [offset, value] = this.mapAll([node.offset, node.value]);
        const expected = node.expected && this.map(node.expected);
        return b.atomic(node.operator, this.memory(node.memory), offset, value, expected);
      }
      case 'texture':
      case 'image':
        return void this.accesses.set(node, this.copyAccess(node));
      case 'result':
        return b.result(this.accesses.get(node.source)!, node.component, node.type);
      case 'if':
        return b.if(
          this.map(node.condition),
          () => this.copyBody(node.whenTrue),
          () => this.copyBody(node.whenFalse),
        );
      case 'block':
      case 'loop':
        return b[node.kind]((end) => this.copyRegion(node, end));
      case 'exit':
        return b.exit(this.labels.get(node.region)!);
      default:
        return b.mark(node.kind);
    }
  }

  private copyAccess(node: IR.TextureAccess | IR.ImageAccess): IR.TextureAccess | IR.ImageAccess {
    const coordinates = this.mapAll(node.coordinates);
    if (node.kind === 'image') {
      return this.b.imageAccess({ ...node, image: this.slot(node.image), coordinates, data: this.mapAll(node.data) });
    }
    return this.b.textureAccess({
      ...node,
      sampler: this.slot(node.sampler),
      coordinates,
      level: node.level && this.map(node.level),
      reference: node.reference && this.map(node.reference),
      gradients: this.mapAll(node.gradients),
      offsets: this.mapAll(node.offsets),
    });
  }

  private mapAll(values: readonly Value[]): Value[] {
    return values.map((value) => this.map(value));
  }

  private slot(slot: IR.SlotReference): IR.SlotReference {
    return slot.index ? { ...slot, index: this.map(slot.index) } : slot;
  }

  private memory(memory: IR.Memory): IR.Memory {
    return typeof memory === 'string' ? memory : this.slot(memory);
  }
}

export function rebuild(shader: Shader, replace?: Replace): Shader {
  return new Rebuilder(replace).copy(shader);
}
