// Gives each case to one process for each encoder, so that a crash ends only that process and names its seed.
import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { differenceBetween, type Outcome } from './cases';

const CHILD = fileURLToPath(new URL('child.ts', import.meta.url));

export class Runner {
  private child: ChildProcess | null = null;

  constructor(
    readonly name: string,
    private readonly folder: string,
    private readonly encoder: string,
  ) {}

  /** Gives a string if the process ended. */
  run(seed: number): Promise<Outcome | string> {
    const env = { ...process.env, ANYGL_KERNELS: this.encoder };
    const options = { env, execArgv: ['--import', 'tsx'], serialization: 'advanced' } as const;
    const child = (this.child ??= fork(CHILD, [this.folder], options as object));
    return new Promise((resolve) => {
      child.removeAllListeners('exit').once('exit', (status, signal) => {
        this.child = null;
        resolve(`ended its process with ${signal ?? status}`);
      });
      child.once('message', resolve).send(seed);
    });
  }

  stop(): void {
    this.child?.disconnect();
  }
}

export interface Comparison {
  /** Of the first runner, unless that crashed. */
  outcome: Outcome | null;
  faults: string[];
}

/** The runners must all agree, and give the bytes of the earlier build. That may run out of fuel where they do not. */
export async function compareCase(seed: number, runners: Runner[], earlier: Runner | null): Promise<Comparison> {
  const comparison: Comparison = { outcome: null, faults: [] };
  for (const runner of earlier ? [...runners, earlier] : runners) {
    const outcome = await runner.run(seed);
    if (typeof outcome === 'string') comparison.faults.push(`${runner.name} ${outcome}`);
    else if (!comparison.outcome) comparison.outcome = outcome;
    else if (runner !== earlier || outcome.results) {
      const difference = differenceBetween(outcome.results, comparison.outcome.results);
      if (difference) comparison.faults.push(`${runner.name} ${difference}`);
    }
  }
  return comparison;
}
