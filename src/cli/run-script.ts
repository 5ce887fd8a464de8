/** Runs a user's script in this process, as `node` would. */
import Module from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const TYPESCRIPT = /\.([cm]?ts|[jt]sx)$/;

/** The project's own tsx comes before Node's stripping of types, which refuses enums, JSX and imports with no extension. */
function tsxFor(script: string): string | null {
  if (!TYPESCRIPT.test(script)) return null;
  try {
    return Module.createRequire(path.resolve(script)).resolve('tsx');
  } catch {
    if (Reflect.get(process.features, 'typescript') && !script.endsWith('x')) return null;
    throw new Refusal(`Node ${process.versions.node} needs tsx to run ${script}: npm install --save-dev tsx`);
  }
}

/** An error whose message says all, with no need of the usage. */
export class Refusal extends Error {}

export const checkRunnable = (script: string): void => void tsxFor(script);

/** The script is the main module, and has `rest` as its arguments. `prepare` runs just before it. */
export function runScript(script: string, rest: string[], prepare?: () => void): void {
  const tsx = tsxFor(script);
  const start = (): void => {
    prepare?.();
    process.argv.splice(1, Infinity, path.resolve(script), ...rest);
    // Node 20 would take this extension for CommonJS.
    if (script.endsWith('.mts')) void import(pathToFileURL(script).href);
    else Module.runMain();
  };
  if (tsx) void import(pathToFileURL(tsx).href).then(start);
  else start();
}
