/** Loads, stores and atomics. Each is checked against its own memory, whatever the driver's robustness amounts to. */
import type { Atomic, AtomicOperator, LoadMemory, Memory, MemorySize, StoreMemory, Value } from '../../../glsl/ir/ir';
import type { ProgramCode } from '../../../glsl/program-code';
import { UNIFORMS, type Layout } from './layout';
import { COMPONENTS, forSlot, isConstant, literal, print, printAs, reinterpret } from './values';

export const ATOMIC_NAMES: Record<AtomicOperator, string> = {
  add: 'Add',
  and: 'And',
  or: 'Or',
  xor: 'Xor',
  smin: 'Min',
  smax: 'Max',
  umin: 'Min',
  umax: 'Max',
  exchange: 'Exchange',
  compare: 'CompSwap',
};

const ANALYSIS_DEPTH = 8;

/** The value modulo 16, where that is the same in every invocation. */
function residueOf(value: Value, depth = ANALYSIS_DEPTH): number | null {
  if (isConstant(value)) return value.bits & 15;
  if (value.kind !== 'operation' || value.operands.length !== 2 || depth === 0) return null;
  const [left, right] = value.operands.map((operand) => residueOf(operand, depth - 1));
  if (value.operator === 'imul') return left === 0 || right === 0 ? 0 : null;
  if (value.operator === 'shl') return isConstant(value.operands[1]) && (value.operands[1].bits & 31) >= 4 ? 0 : null;
  return value.operator === 'iadd' && left !== null && right !== null ? (left + right) & 15 : null;
}

const address = (offset: Value, displacement: number): string =>
  displacement === 0 ? `uint(${print(offset)})` : `uint(${print(offset)} + ${literal('int', displacement | 0)})`;

/** An array of words that shaders may write, and the part of it that they may touch. */
interface Words {
  readonly name: string;
  readonly first: string;
  readonly count: string;
}

export class MemoryPrinter {
  constructor(
    private readonly code: ProgramCode,
    private readonly layout: Layout,
    private readonly declarations: Set<string>,
    /** Whether invocations may pass data to each other through buffers. */
    private readonly coherent: boolean,
  ) {}

  load(node: LoadMemory): string {
    return this.assign(node, node.memory, (place) => {
      if (place === 'uniforms' || (place !== 'shared' && this.code.buffers[place].kind === 'uniform')) {
        return reinterpret(this.loadUniform(place, node), 'int', node.type);
      }
      const { name, first, count } = this.words(place);
      this.declarations.add(
        `uint load_${name}(uint i) { bool inside = i < ${count}; ` +
          `uint word = ${name}[${first} + (inside ? i : 0u)]; return inside ? word : 0u; }`,
      );
      return reinterpret(`load_${name}(${address(node.offset, node.displacement)} >> 2)`, 'uint', node.type);
    });
  }

  store({ memory, offset, displacement, value }: StoreMemory): string {
    return this.forPlace(memory, (place) => {
      const { name, first, count } = this.words(place);
      this.declarations.add(
        `void store_${name}(uint i, uint word) { if (i < ${count}) ${name}[${first} + i] = word; }`,
      );
      return `store_${name}(${address(offset, displacement)} >> 2, ${printAs(value, 'uint')});`;
    });
  }

  size(node: MemorySize): string {
    return this.assign(node, node.memory, (place) => `int(${this.words(place).count} << 2)`);
  }

  atomic(node: Atomic): string {
    const { operator, offset, value, expected } = node;
    return this.assign(node, node.memory, (place) => {
      const { name, first, count } = this.words(place);
      const helper = `${operator}_${name}`;
      const body = atomicBody(operator, `${name}[${first} + i]`);
      this.declarations.add(
        `uint ${helper}(uint i, uint word, uint expected) { if (i >= ${count}) return 0u; ${body} }`,
      );
      const operands = [
        `${address(offset, 0)} >> 2`,
        printAs(value, 'uint'),
        expected ? printAs(expected, 'uint') : '0u',
      ];
      return reinterpret(`${helper}(${operands.join(', ')})`, 'uint', node.type);
    });
  }

  private forPlace(memory: Memory, statement: (place: Place) => string): string {
    return typeof memory === 'string' ? statement(memory) : forSlot(memory, statement);
  }

  private assign(node: Value, memory: Memory, expression: (place: Place) => string): string {
    const assignment = this.forPlace(memory, (place) => `${print(node)} = ${expression(place)};`);
    return typeof memory === 'string' || !memory.index
      ? `${node.type} ${assignment}`
      : `${node.type} ${print(node)}; ${assignment}`;
  }

  private loadUniform(place: 'uniforms' | number, { offset, displacement }: LoadMemory): string {
    const { code, layout } = this;
    const isDefault = place === 'uniforms';
    const name = isDefault ? UNIFORMS.values : `block${place}`;
    const binding = isDefault ? layout.defaultBlockBinding : layout.bindings[place];
    const length = Math.ceil((isDefault ? code.uniformBytes : code.buffers[place].minimumBytes) / 16);
    if (length === 0) return '0';
    const array = `ivec4 ${name}[${length}];`;
    this.declarations.add(
      binding === null ? `uniform ${array}` : `layout(std140, binding = ${binding}) uniform Of_${name} { ${array} };`,
    );

    if (isConstant(offset)) {
      const word = (offset.bits + displacement) >>> 2;
      return word < length * 4 ? `${name}[${word >> 2}].${COMPONENTS[word & 3]}` : '0';
    }
    this.declarations.add(
      `ivec4 load_${name}(uint i) { ivec4 words = ${name}[min(i, ${length - 1}u)]; return i < ${length}u ? words : ivec4(0); }`,
    );
    const residue = residueOf(offset);
    if (residue === null) {
      const at = address(offset, displacement);
      return `load_${name}(${at} >> 4)[(${at} >> 2) & 3u]`;
    }
    // Neighbouring words then print the same call, which the driver makes once.
    const within = (residue + displacement) & 15;
    return `load_${name}(${address(offset, displacement - within)} >> 4).${COMPONENTS[within >> 2]}`;
  }

  private words(place: Place): Words {
    if (typeof place === 'string') {
      const count = Math.ceil(this.code.sharedBytes / 4);
      this.declarations.add(`shared uint common_words[${Math.max(1, count)}];`);
      return { name: 'common_words', first: '0u', count: `${count}u` };
    }
    const binding = this.layout.bindings[place];
    const name = `storage${place}`;
    const access = !this.code.buffers[place].written ? 'readonly' : this.coherent ? 'coherent' : '';
    this.declarations.add(`uniform uvec2 ${UNIFORMS.windows}[${this.layout.storageCount}];`);
    this.declarations.add(`layout(std430, binding = ${binding}) ${access} buffer Of_${name} { uint ${name}[]; };`);
    return { name, first: `${UNIFORMS.windows}[${binding}].x`, count: `${UNIFORMS.windows}[${binding}].y` };
  }
}

/** A memory, with its slot chosen. */
type Place = 'uniforms' | 'shared' | number;

function atomicBody(operator: AtomicOperator, place: string): string {
  if (operator !== 'smin' && operator !== 'smax') {
    return `return atomic${ATOMIC_NAMES[operator]}(${place}, ${operator === 'compare' ? 'expected, ' : ''}word);`;
  }
  // The words are unsigned, so a signed comparison has to swap until it holds.
  return (
    `uint old = atomicOr(${place}, 0u); ` +
    `while (!HELPER && int(word) ${operator === 'smin' ? '<' : '>'} int(old)) { ` +
    `uint seen = atomicCompSwap(${place}, old, word); if (seen == old) break; old = seen; } return old;`
  );
}
