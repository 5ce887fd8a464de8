/** The nodes that reach buffers, uniforms, shared memory and local arrays. */
import type * as IR from '../../../glsl/ir/ir';
import { isFrame } from '../phases/compute-phases';
import { upperBound } from '../../../glsl/ir/upper-bound';
import { BLOCK_BYTES, i32, i32x4, laneSteps, loadVector, memory, storeVector, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, V128 } from '../../../kernel';
import { emitAtomic } from '../arithmetic/atomics';
import { SHADER } from '../layout/scratch';
import type { ControlFlow } from './control-flow';
import { BUFFER, type ShaderHost } from './host';
import type { Plan } from './plan';
import type { SoftwareProgram } from './program';
import type { Values, Word } from './values';
import { isInside, loadWords, type Offsets, storeWords, type View } from './words';

/** Up to this many elements are cleared by stores, and more by a call. */
const LONGEST_INLINE_CLEAR = 64;

export class Memories {
  constructor(
    private readonly f: FunctionBuilder,
    private readonly program: SoftwareProgram,
    private readonly plan: Plan,
    private readonly values: Values,
    private readonly flow: () => ControlFlow,
    private readonly host: ShaderHost,
    private readonly uniformBlocks: Map<number, View>,
  ) {}

  /** Gives every uniform block its full size, so that a load at a constant offset needs no check. */
  locateUniformBlocks(): void {
    const { f, host } = this;
    let padded = [...this.uniformBlocks.values()].reduce((sum, { size }) => sum + (size as number), SHADER.padded);
    for (const node of this.plan.outline.keys()) {
      if (node.kind !== 'loadMemory' || typeof node.memory === 'string') continue;
      const slot = node.memory.first;
      if (!this.plan.isUniformMemory(node.memory) || this.uniformBlocks.has(slot)) continue;
      const bound = this.boundRange(node.memory);
      const size = this.program.code.buffers[slot].minimumBytes;
      const base = f.let(bound.base);
      const copy = i32.add(host.scratch, padded);
      f.if(i32.ltU(bound.size, size), () => {
        f.do(memory.fill(copy, 0, size), memory.copy(copy, base, bound.size));
        f.set(base, copy);
      });
      padded += size;
      this.uniformBlocks.set(slot, { base, size });
    }
  }

  clearArrays(): void {
    const { f, host } = this;
    const { arrayElements } = this.plan;
    if (arrayElements > LONGEST_INLINE_CLEAR) {
      return f.do(memory.fill(i32.add(host.scratch, SHADER.arrays), 0, f.vectorBytes * arrayElements));
    }
    for (let element = 0; element < arrayElements; element++) {
      storeVector(f, host.scratch, SHADER.arrays + f.vectorBytes * element, v128.zero);
    }
  }

  /** GLSL wants the index to be the same in all lanes that count, so the first of them decides. If they may differ, the vector is one block. */
  slot({ first, count, index }: IR.SlotReference): number | I32 {
    if (!index) return first;
    const { f, values, host } = this;
    let chosen = values.scalar(index);
    if (this.plan.uniformity.strideOf(index) !== 0) {
      f.do(v128.store(host.scratch, SHADER.lanes, values.vector(index)));
      const lane = i32.ctz(i32.or(i32x4.bitmask(this.flow().storing), 8));
      chosen = f.let(i32.load(i32.add(host.scratch, i32.shl(lane, 2)), SHADER.lanes));
    }
    return f.let(i32.add(first, i32.minU(chosen, count - 1)));
  }

  /** Where a load with a constant offset finds its word. */
  directWord({ memory, offset, displacement }: IR.LoadMemory): Word {
    const { base, size } = this.view(memory);
    const position = ((offset as IR.Constant).bits + displacement) >>> 0;
    return position < (size as number) ? { base, offset: position } : { base: 0, offset: 0 };
  }

  size({ memory }: IR.MemorySize): I32 {
    return i32.of(this.boundRange(memory).size);
  }

  load(node: IR.LoadMemory): void {
    const { f, values } = this;
    if (isFrame(node.memory)) {
      const place = this.placeInFrame(node);
      return values.set(node, values.isScalar(node) ? i32.load(...place) : loadVector(f, ...place));
    }
    const group = this.plan.groups.loads.get(node)!;
    if (group[0] !== node) return;
    const displacements = group.map((member) => member.displacement);
    const lowest = Math.min(...displacements);
    const count = (Math.max(...displacements) - lowest) / 4 + 1;
    const words = loadWords(f, this.view(node.memory), this.offsets(node.offset, lowest), count);
    for (const member of group) values.set(member, words[(member.displacement - lowest) / 4]);
  }

  store(node: IR.StoreMemory): void {
    const group = this.plan.groups.stores.get(node)!;
    if (group.at(-1) !== node) return;
    const words = group.map(({ value }) => this.values.visibleBits(value));
    const offsets = this.offsets(node.offset, group[0].displacement);
    storeWords(this.f, this.view(node.memory), offsets, words, this.flow().storing, this.sink);
  }

  /** The next phase reads the form that its stride calls for. That of a compute shader takes it for bits only moved. */
  saveInFrame(node: IR.StoreMemory, scalar: boolean): void {
    const { f, values } = this;
    const { value } = node;
    const place = this.placeInFrame(node);
    if (scalar) f.do(i32.store(...place, values.scalar(value)));
    else
      storeVector(f, ...place, this.plan.shader.stage === 'compute' ? values.visibleBits(value) : values.vector(value));
  }

  atomic(node: IR.Atomic): V128 {
    const { f, values } = this;
    const view = this.view(node.memory);
    const offsets = this.offsets(node.offset, 0);
    return emitAtomic(f, {
      operator: node.operator,
      contended: node.memory !== 'shared',
      addresses: i32x4.add(offsets.lanes, i32x4.splat(view.base)),
      sameAddress: offsets.stride === 0,
      values: values.visibleBits(node.value),
      expected: node.expected ? values.vector(node.expected) : v128.zero,
      mask: f.let(v128.and(this.flow().storing, isInside(view, offsets, 0))),
      staging: i32.add(this.host.scratch, SHADER.lanes),
    });
  }

  loadElement({ array, index }: IR.LoadElement): V128 {
    const [words] = loadWords(this.f, ...this.element(array, index), 1);
    return array.constant && array.type === 'bool' ? i32x4.neg(words) : words;
  }

  storeElement({ array, index, value }: IR.StoreElement): void {
    const { f, values } = this;
    const { running } = this.flow();
    const [view, offsets] = this.element(array, index);
    if (offsets.stride === null) return storeWords(f, view, offsets, [values.vector(value)], running, this.sink);
    const address = f.let(i32.add(view.base, offsets.first));
    storeVector(f, address, 0, v128.choose(values.vector(value), loadVector(f, address), running));
  }

  /** The shader gives each value of a frame the room of one block. */
  private placeInFrame(node: IR.LoadMemory | IR.StoreMemory): [base: I32, offset: number] {
    const { base, pitch } = this.host.fixedMemory!(node.memory);
    return [base, (node.displacement / BLOCK_BYTES) * pitch!];
  }

  private get sink(): I32 {
    return i32.add(this.host.scratch, SHADER.sink);
  }

  /** A constant array has one word for each element; any other has one for each element and lane. */
  private element(array: IR.LocalArray, index: IR.Value): [View, Offsets] {
    const { f, values } = this;
    const [shift, laneBytes] = array.constant ? [2, 0] : [Math.log2(f.vectorBytes), 4];
    const base = array.constant
      ? i32.const(this.program.constants.addressOf(array.constant))
      : i32.add(this.host.scratch, SHADER.arrays + f.vectorBytes * this.plan.arrayStarts.get(array)!);
    const size = array.length << shift;
    const last = array.length - 1;
    const clamped = i32x4.shl(i32x4.minU(values.vector(index), values.splat(last)), shift);
    const lanes = i32x4.add(clamped, laneSteps(f, laneBytes));
    const uniform = this.plan.uniformity.strideOf(index) === 0;
    const first = uniform ? f.let(i32.shl(i32.minU(values.scalar(index), last), shift)) : 0;
    return [
      { base, size },
      { stride: uniform ? laneBytes : null, first, lanes, displacement: 0, bound: size - 4 },
    ];
  }

  private offsets(offset: IR.Value, displacement: number): Offsets {
    const { workGroupSize } = this.program.code;
    const boundOfSystem = ({ name, component }: IR.System): number | null =>
      name === 'localInvocationId' ? workGroupSize[component] - 1 : null;
    return {
      stride: this.plan.uniformity.strideOf(offset),
      first: this.values.scalar(offset),
      lanes: this.values.vector(offset),
      displacement,
      bound: upperBound(offset, boundOfSystem),
    };
  }

  private view(memory: IR.Memory): View {
    if (memory === 'uniforms') return { base: this.host.uniforms, size: this.program.code.uniformBytes };
    if (memory === 'shared' || memory.first < 0) return this.host.fixedMemory!(memory);
    return (!memory.index && this.uniformBlocks.get(memory.first)) || this.boundRange(memory);
  }

  private boundRange(memory: IR.SlotReference): View {
    const slot = this.slot(memory);
    const { resources } = this.host;
    const [record, start] =
      typeof slot === 'number'
        ? [resources, slot * BUFFER.BYTES]
        : [i32.add(resources, i32.mul(slot, BUFFER.BYTES)), 0];
    const [base, size] = [BUFFER.address, BUFFER.size].map((field) => this.f.let(i32.load(record, start + field)));
    return { base, size };
  }
}
