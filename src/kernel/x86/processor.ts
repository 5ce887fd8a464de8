/** Finds the widest vectors that both the processor and the system allow (Intel's manual, volume 1, 14.3 and 15.2). */
import { type Target, TARGETS } from '../ir';
import { Assembler, at, R8, RAX, RBX, RCX, RDI, RDX, RSI } from './assembler';
import { Code, Digit, move, moveImmediate, withImmediate } from './general-forms';

/** Asks `cpuid` for a leaf, and gives EAX, EBX, ECX and EDX. Leaf -1 asks `xgetbv` instead. */
export type Probe = (leaf: number) => Int32Array;

const ENABLED_STATE = -1;

/** `void probe(int leaf, int *answer)`, in instructions that every x86-64 processor has. */
export function encodeProbe(): Uint8Array {
  const a = new Assembler(TARGETS.avx2);
  move(a, R8, RBX);
  move(a, RAX, RDI, false);
  moveImmediate(a, RCX, 0);
  withImmediate(a, Digit.compare, RAX, ENABLED_STATE);
  // Either `xgetbv` and a jump over `cpuid`, or that.
  a.raw(0x70 | Code.notEqual, 5, 0x0f, 0x01, 0xd0, 0xeb, 2, 0x0f, 0xa2);
  for (const [index, register] of [RAX, RBX, RCX, RDX].entries()) move(a, at(RSI, 4 * index), register, false);
  move(a, RBX, R8);
  a.raw(0xc3);
  return a.finish();
}

const hasBits = (word: number, ...bits: number[]): boolean => bits.every((bit) => (word >> bit) & 1);

/** The narrowest first. */
export function supportedTargets(probe: Probe): Target[] {
  // POPCNT, OSXSAVE and AVX. Without OSXSAVE there is no `xgetbv`.
  if (probe(0)[0] < 7 || !hasBits(probe(1)[2], 23, 27, 28)) return [];
  const [features, state] = [probe(7)[1], probe(ENABLED_STATE)[0]];
  // BMI1, AVX2 and BMI2, with the registers' two halves saved by the system.
  if (!hasBits(features, 3, 5, 8) || !hasBits(state, 1, 2)) return [];
  // AVX-512 F, DQ, BW and VL, with the masks and the further registers saved.
  return hasBits(features, 16, 17, 30, 31) && hasBits(state, 5, 6, 7) ? [TARGETS.avx2, TARGETS.avx512] : [TARGETS.avx2];
}
