/** Picks the cheapest instructions that rearrange the bytes of each block. */
import { type Code, isZero } from './code';
import type { Instruction } from './machine';
import { LASTING_MASKS, VECTOR_FORMS as V } from './vector-forms';

export function bitselect(code: Code, yes: Instruction, no: Instruction, mask: Instruction): Instruction {
  if (code.target.name === 'avx512') return code.add(V.bitselect, [yes, no, mask]);
  return code.add(V.pxor, [code.add(V.pand, [code.add(V.pxor, [yes, no]), mask]), no]);
}

/** `lanes` has a bit for each lane of the whole vector that takes `yes`. */
export function blend(code: Code, yes: Instruction, no: Instruction, lanes: number): Instruction {
  if (yes === no) return no;
  if (code.target.name !== 'avx512') return code.add(V.pblendd, [no, yes], lanes & 0xff);
  const register = LASTING_MASKS.get(lanes);
  if (register) return code.add(V.pblendmd, [no, yes], register);
  return bitselect(code, yes, no, code.vector(Array.from({ length: 16 }, (_, lane) => -((lanes >> lane) & 1))));
}

/** The same four bits in each block. */
export const inEachBlock = (lanes: number): number => lanes * 0x1111;

/** Null unless the bytes move in whole units of this size. */
function unitsOf(bytes: readonly number[], size: number): number[] | null {
  const units: number[] = [];
  for (let index = 0; index < bytes.length; index++) {
    if (index % size === 0) units.push(Math.floor(bytes[index] / size));
    if (bytes[index] !== units[units.length - 1] * size + (index % size)) return null;
  }
  return units;
}

const immediateOf = (lanes: readonly number[]): number =>
  lanes.reduce((bits, lane, index) => bits | ((lane & 3) << (2 * index)), 0);

function permute(code: Code, value: Instruction, lanes: readonly number[]): Instruction {
  return lanes.every((lane, index) => (lane & 3) === index) ? value : code.add(V.pshufd, [value], immediateOf(lanes));
}

function shuffleLanes(code: Code, sources: readonly Instruction[], lanes: readonly number[]): Instruction {
  const [a, b, c, d] = lanes.map((lane) => sources[lane >> 2]);
  if (a === b && b === c && c === d) return permute(code, a, lanes);
  const order = lanes.map((lane) => lane & 3).join('');
  if (order !== '0123' && a === b && c === d) return code.add(V.shufps, [a, c], immediateOf(lanes));
  if (a === c && b === d && (order === '0011' || order === '2233')) {
    return code.add(order === '0011' ? V.unpcklps : V.unpckhps, [a, b]);
  }
  const [low, high] = sources.map((source, side) =>
    permute(
      code,
      source,
      lanes.map((lane, index) => (lane >> 2 === side ? lane : index)),
    ),
  );
  return blend(code, high, low, inEachBlock(lanes.reduce((bits, lane, index) => bits | ((lane >> 2) << index), 0)));
}

const ODD_HALVES = '0,9,2,11,4,13,6,15';
/** `pshufb` gives zero for this. */
const NO_BYTE = 0x80;

export function shuffle(code: Code, sources: readonly Instruction[], bytes: readonly number[]): Instruction {
  const lanes = unitsOf(bytes, 4);
  if (lanes) return shuffleLanes(code, sources, lanes);
  if (unitsOf(bytes, 2)?.join() === ODD_HALVES) {
    const isAvx512 = code.target.name === 'avx512';
    return code.add(isAvx512 ? V.pblendmw : V.pblendw, [...sources], isAvx512 ? LASTING_MASKS.get(0xaaaaaaaa)! : 0xaa);
  }
  const parts = [...new Set(bytes.map((byte) => sources[byte >> 4]))].map((source) => {
    const order = Uint8Array.from(bytes, (byte) => (sources[byte >> 4] === source ? byte & 15 : NO_BYTE));
    return isZero(source) ? source : code.add(V.pshufb, [source, code.vector(new Int32Array(order.buffer))]);
  });
  return parts.reduce((a, b) => code.add(V.por, [a, b]));
}
