import { expect, test } from 'vitest';
import { TARGETS } from '../../src/kernel';
import { Assembler, at, R13, R15, RSP } from '../../src/kernel/x86/assembler';
import { supportedTargets } from '../../src/kernel/x86/encoder';
import { VECTOR_FORMS } from '../../src/kernel/x86/vector-forms';
import { MACHINE_ENCODERS } from '../support/encoders';
import { machineTargets } from '../support/kernels/rig';

// By leaf and register, from Intel's manual. Leaf −1 is the state that the system saves.
const AVX2 = {
  popcnt: [1, 2, 23],
  xsave: [1, 2, 27],
  avx: [1, 2, 28],
  bmi1: [7, 1, 3],
  avx2: [7, 1, 5],
  bmi2: [7, 1, 8],
};
const AVX512 = { avx512f: [7, 1, 16], avx512dq: [7, 1, 17], avx512bw: [7, 1, 30], avx512vl: [7, 1, 31] };
const saved = (...bits: number[]) => Object.fromEntries(bits.map((bit) => [`state ${bit}`, [-1, 0, bit]]));

function targetsWithout([leaf, register, bit]: number[], asked: number[] = []) {
  const probe = (question: number) => {
    asked.push(question);
    const answer = Int32Array.of(question === 0 ? 13 : -1, -1, -1, -1);
    if (question === leaf) answer[register] &= ~(1 << bit);
    return answer;
  };
  return supportedTargets(probe).map(({ name }) => name);
}

test('a processor with everything has both targets', () => expect(targetsWithout([])).toEqual(['avx2', 'avx512']));

test.each(Object.entries({ ...AVX2, ...saved(1, 2) }))('without %s there is no target', (_, feature) => {
  expect(targetsWithout(feature)).toEqual([]);
});

test.each(Object.entries({ ...AVX512, ...saved(5, 6, 7) }))('without %s there is only AVX2', (_, feature) => {
  expect(targetsWithout(feature)).toEqual(['avx2']);
});

test('a processor is not asked what it cannot answer', () => {
  const [withFewLeaves, withoutXsave] = [[], []];
  expect(targetsWithout([0, 0, 3], withFewLeaves)).toEqual([]);
  targetsWithout(AVX2.xsave, withoutXsave);
  expect([withFewLeaves, withoutXsave]).toEqual([[0], [0, 1]]);
});

test('the probe agrees with Linux about this processor', () => {
  expect(machineTargets.map(({ name }) => name)).toEqual(MACHINE_ENCODERS);
});

// For processors that cannot run them: each field of AVX-512's prefix, as GNU objdump reads it.
const ENCODINGS = [
  ['vsubps zmm1,zmm2,zmm3', 'subps', 1, [2, 3], 0, '62f16c485ccb'],
  ['vsubps zmm9,zmm18,zmm27', 'subps', 9, [18, 27], 0, '62116c405ccb'],
  ['vsubps zmm17,zmm26,zmm11', 'subps', 17, [26, 11], 0, '62c12c405ccb'],
  ['vpmuldq zmm25,zmm10,zmm19', 'pmuldq', 25, [10, 19], 0, '6222ad4828cb'],
  ['vpaddd zmm0,zmm1,[r15+r13*1+0x40]', 'paddd', 0, [1, at(R15, 64, R13)], 0, '62917548fe842f40000000'],
  ['vmovups zmm30,[rsp+0x40]', 'load', 30, [at(RSP, 64)], 0, '62617c4810b42440000000'],
  ['vpsrad zmm20,zmm29,0x7', 'psrad', 20, [29], 7, '62915d4072e507'],
  ['vcmpgeps k1,zmm22,zmm23; vpmovm2d zmm21,k1', 'cmpps', 21, [22, 23], 13, '62b14c40c2cf0d62e27e4838e9'],
  ['vpblendmw zmm3{k7},zmm4,zmm16', 'pblendmw', 3, [4, 16], 7, '62b2dd4f66d8'],
  ['vpternlogd zmm5,zmm6,zmm24,0xe4', 'bitselect', 5, [5, 6, 24], 0, '62934d4825e8e4'],
  ['vextractf32x4 [r15+rcx*1],zmm28,0x3', 'storeBlock', 0, [at(R15, 0, 1), 28], 3, '62437d4819240f03'],
  ['vmovd xmm19,r13d; vpbroadcastd zmm19,xmm19', 'splat', 19, [R13], 0, '62c17d086edd62a27d4858db'],
  ['vpmovd2m k1,zmm17; kmovw r9d,k1', 'signs', 9, [17], 0, '62b27e4839c9c57893c9'],
] as const;

test.each(ENCODINGS)('AVX-512 encodes %s', (_, name, result, operands, immediate, bytes) => {
  const a = new Assembler(TARGETS.avx512);
  VECTOR_FORMS[name].emit({ a } as never, result, operands, { immediate } as never);
  expect(Buffer.from(a.finish()).toString('hex')).toBe(bytes.padEnd(128, '0'));
});
