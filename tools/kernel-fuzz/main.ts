// Runs random shaders, draws and transfers under each encoder of kernels, and compares every byte.
//   npx tsx tools/kernel-fuzz/main.ts [--seed 0] [--cases 1000] [--encoders wasm,avx2] [--earlier FOLDER] [--show]
// `--earlier` names another built copy of anygl to compare with, and `--show` prints the shaders of each case.
import { parseArgs } from 'node:util';
import { MACHINE_ENCODERS } from '../../test/support/encoders';
import { kindOf } from './cases';
import { compareCase, Runner } from './compare';

const REPORT_EVERY = 500;

const text = (fallback: string) => ({ type: 'string', default: fallback }) as const;
const { values } = parseArgs({
  options: {
    seed: text('0'),
    cases: text('1000'),
    encoders: text(['wasm', ...MACHINE_ENCODERS].join()),
    earlier: text(''),
    show: { type: 'boolean' },
  },
});

const runners = values.encoders.split(',').map((encoder) => new Runner(encoder, '.', encoder));
const earlier = values.earlier ? new Runner('the earlier build', values.earlier, 'wasm') : null;
const tally: Record<string, number> = { cases: 0, 'out of fuel': 0, faulty: 0 };
const count = (name: string): number => (tally[name] = (tally[name] ?? 0) + 1);

for (let seed = Number(values.seed), left = Number(values.cases); left-- > 0; seed++) {
  const { outcome, faults } = await compareCase(seed, runners, earlier);
  if (values.show) console.log(outcome?.sources.join('\n\n'));
  for (const fault of faults) console.log(`seed ${seed} (${kindOf(seed)}): ${fault}`);
  if (faults.length > 0) count('faulty');
  if (outcome?.results === null) count('out of fuel');
  count(kindOf(seed));
  if (count('cases') % REPORT_EVERY === 0 || left === 0) console.log(JSON.stringify(tally));
}
for (const runner of [...runners, earlier]) runner?.stop();
process.exitCode = tally.faulty === 0 ? 0 : 1;
