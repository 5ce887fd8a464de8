import type { Operation, Operator } from '../../../glsl/ir/ir';
import { print } from './values';

/** `A`, `B` and `C` are the operands. Where GLSL leaves an integer result undefined, the IR's own is spelt out. */
const TEMPLATES: Record<Operator, string> = {
  fadd: 'A + B',
  fsub: 'A - B',
  fmul: 'A * B',
  fdiv: 'A / B',
  fmin: 'min(A, B)',
  fmax: 'max(A, B)',
  pow: 'pow(A, B)',
  atan2: 'atan(A, B)',
  fneg: '-A',
  fabs: 'abs(A)',
  floor: 'floor(A)',
  ceil: 'ceil(A)',
  trunc: 'trunc(A)',
  roundEven: 'roundEven(A)',
  sqrt: 'sqrt(A)',
  inverseSqrt: 'inversesqrt(A)',
  sin: 'sin(A)',
  cos: 'cos(A)',
  exp2: 'exp2(A)',
  log2: 'log2(A)',
  asin: 'asin(A)',
  acos: 'acos(A)',
  atan: 'atan(A)',
  dFdxFine: 'dFdxFine(A)',
  dFdyFine: 'dFdyFine(A)',
  dFdxCoarse: 'dFdxCoarse(A)',
  dFdyCoarse: 'dFdyCoarse(A)',
  feq: 'A == B',
  fne: 'A != B',
  flt: 'A < B',
  fle: 'A <= B',
  iadd: 'A + B',
  isub: 'A - B',
  imul: 'A * B',
  sdiv: 'B == 0 ? -1 : B == -1 ? -A : A / B',
  udiv: 'B == 0 ? -1 : int(uint(A) / uint(B))',
  srem: 'B == 0 ? -1 : B == -1 ? 0 : A - A / B * B',
  urem: 'B == 0 ? -1 : int(uint(A) % uint(B))',
  smulHigh: 'signedHigh(A, B)',
  umulHigh: 'unsignedHigh(A, B)',
  smin: 'min(A, B)',
  smax: 'max(A, B)',
  umin: 'int(min(uint(A), uint(B)))',
  umax: 'int(max(uint(A), uint(B)))',
  iand: 'A & B',
  ior: 'A | B',
  ixor: 'A ^ B',
  shl: 'A << (B & 31)',
  sshr: 'A >> (B & 31)',
  ushr: 'int(uint(A) >> (B & 31))',
  ineg: '-A',
  iabs: 'abs(A)',
  inot: '~A',
  bitCount: 'bitCount(A)',
  ieq: 'A == B',
  ine: 'A != B',
  slt: 'A < B',
  sle: 'A <= B',
  ult: 'uint(A) < uint(B)',
  ule: 'uint(A) <= uint(B)',
  and: 'A && B',
  or: 'A || B',
  xor: 'A != B',
  not: '!A',
  floatToSigned: 'int(A)',
  floatToUnsigned: 'int(uint(max(A, 0.0)))',
  floatToBits: 'floatBitsToInt(A)',
  floatToHalfBits: 'int(packHalf2x16(vec2(A, 0.0)))',
  signedToFloat: 'float(A)',
  unsignedToFloat: 'float(uint(A))',
  bitsToFloat: 'intBitsToFloat(A)',
  halfBitsToFloat: 'unpackHalf2x16(uint(A)).x',
  fselect: 'A ? B : C',
  iselect: 'A ? B : C',
  bselect: 'A ? B : C',
};

const HELPERS: Partial<Record<Operator, string>> = {
  smulHigh: 'int signedHigh(int a, int b) { int high, low; imulExtended(a, b, high, low); return high; }',
  umulHigh: 'int unsignedHigh(int a, int b) { uint high, low; umulExtended(a, b, high, low); return int(high); }',
};

export function printOperation({ operator, operands }: Operation, declarations: Set<string>): string {
  // Drivers take a value to equal itself.
  if (operands[0] === operands[1] && (operator === 'fne' || operator === 'feq')) {
    return `${operator === 'feq' ? '!' : ''}isnan(${print(operands[0])})`;
  }
  const helper = HELPERS[operator];
  if (helper) declarations.add(helper);
  return TEMPLATES[operator].replace(/\b[ABC]\b/g, (letter) => print(operands['ABC'.indexOf(letter)]));
}
