// Which kinds of machine code this computer should allow, going by Linux rather than by anygl's own probe.
import { readFileSync } from 'node:fs';

const AVX2 = ['popcnt', 'xsave', 'avx', 'avx2', 'bmi1', 'bmi2'];
const NEEDS = { avx2: AVX2, avx512: [...AVX2, 'avx512f', 'avx512dq', 'avx512bw', 'avx512vl'] };

const isLinuxOnX64 = process.platform === 'linux' && process.arch === 'x64';
const flags = isLinuxOnX64 ? /^flags\s*:(.*)/m.exec(readFileSync('/proc/cpuinfo', 'utf8'))![1].split(' ') : [];

/** Values for `ANYGL_KERNELS`, the narrowest first. */
export const MACHINE_ENCODERS = Object.entries(NEEDS)
  .filter(([, needs]) => needs.every((flag) => flags.includes(flag)))
  .map(([name]) => name);
