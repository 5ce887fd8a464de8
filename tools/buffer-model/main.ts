// Sends the same random buffer and vertex array calls to anygl and to Mesa, and compares errors, queries and bytes.
//   npx tsx tools/buffer-model/main.ts [--calls 1000000] [--seed 1] [--history 8]
import { parseArgs } from 'node:util';
import { createContext } from 'anygl';
import { createMesaContext } from '../../test/support/mesa';
import { Mismatch } from './pair';
import { emptyTally, runSequence } from './run';

const MOST_MISMATCHES = 10;

const text = (fallback: string) => ({ type: 'string', default: fallback }) as const;
const { values } = parseArgs({
  options: { calls: text('1000000'), seed: text('1'), history: text('8') },
});

const tally = emptyTally();
let mismatches = 0;
for (let seed = Number(values.seed); tally.calls < Number(values.calls) && mismatches < MOST_MISMATCHES; seed++) {
  try {
    runSequence(createContext, createMesaContext, seed, tally);
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    mismatches++;
    console.log(
      [`seed ${seed}: ${error.message}`, ...error.calls.slice(-1 - Number(values.history), -1)].join('\n    '),
    );
  }
}

console.log(`${tally.calls} calls, ${tally.rejected} rejected, ${tally.bytes} bytes compared`);
for (const [difference, count] of Object.entries(tally.known))
  console.log(`${String(count).padStart(7)}  ${difference}`);
console.log(`${mismatches} unexplained differences`);
process.exitCode = mismatches === 0 ? 0 : 1;
