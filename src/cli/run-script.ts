import Module from 'node:module';
import path from 'node:path';

/** Runs a script in this process as `node` would: it is the main module, and has `rest` as its arguments. */
export function runScript(script: string, rest: string[]): void {
  process.argv.splice(1, Infinity, path.resolve(script), ...rest);
  Module.runMain();
}
