/** How IR values read in GLSL. Integers are `int` throughout, and are cast where an operator is unsigned. */
import type { Constant, ScalarType, SlotReference, Value } from '../../../glsl/ir/ir';
import type { NumberClass } from '../../../glsl/program-code';

const bitsView = new Int32Array(1);
const floatView = new Float32Array(bitsView.buffer);
const SMALLEST_NORMAL = 2 ** -126;

export function literal(type: ScalarType, bits: number): string {
  if (type === 'bool') return String(bits !== 0);
  if (type === 'int') return bits < 0 ? `int(${bits >>> 0}u)` : String(bits);
  bitsView[0] = bits;
  const value = floatView[0];
  const decimal = bits === 0 || (Number.isFinite(value) && Math.abs(value) >= SMALLEST_NORMAL);
  if (!decimal) return `uintBitsToFloat(${bits >>> 0}u)`;
  return value < 0 ? `(${value.toExponential(8)})` : value.toExponential(8);
}

export const isConstant = (value: Value): value is Constant => value.kind === 'constant';

export const print = (value: Value): string => (isConstant(value) ? literal(value.type, value.bits) : `v${value.id}`);

export const COMPONENTS = 'xyzw';
export const PREFIXES: Record<NumberClass, string> = { float: '', int: 'i', uint: 'u' };

/** Keeps the bits. */
export function reinterpret(text: string, from: ScalarType | NumberClass, to: ScalarType | NumberClass): string {
  if (from === to) return text;
  if (to === 'float') return `${from}BitsToFloat(${text})`;
  return from === 'float' ? `floatBitsTo${to === 'int' ? 'Int' : 'Uint'}(${text})` : `${to}(${text})`;
}

export const printAs = (value: Value, type: NumberClass): string => reinterpret(print(value), value.type, type);

export const vectorType = (numberClass: NumberClass, size: number): string =>
  size === 1 ? numberClass : `${PREFIXES[numberClass]}vec${size}`;

export const vector = (numberClass: NumberClass, values: readonly Value[]): string =>
  `${vectorType(numberClass, values.length)}(${values.map((value) => printAs(value, numberClass)).join(', ')})`;

/** A statement for whichever slot is meant. Branching on the index keeps it in range, and lets it differ by lane. */
export function forSlot({ first, count, index }: SlotReference, statement: (slot: number) => string): string {
  if (index === null) return statement(first);
  const earlier = Array.from({ length: count - 1 }, (_, i) => `if (${print(index)} == ${i}) ${statement(first + i)}`);
  return [...earlier, statement(first + count - 1)].join(' else ');
}
