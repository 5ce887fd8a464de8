/** Bundles the page's own script and style when the package is built. They are kept deflated, in base 64. */
import { fileURLToPath } from 'node:url';
import { deflateSync } from 'node:zlib';
import { buildSync } from 'esbuild';

function bundle(file: string): string {
  const entryPoints = [fileURLToPath(new URL(file, import.meta.url))];
  const { outputFiles } = buildSync({ entryPoints, bundle: true, minify: true, target: 'es2022', write: false });
  return deflateSync(outputFiles[0].contents).toString('base64');
}

export const SCRIPT: string = bundle('browser/main.ts');
export const STYLE: string = bundle('browser/style.css');
