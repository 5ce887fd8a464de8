// Builds dist/: one CommonJS bundle, so that every entry point shares one heap, and thin wrappers round it.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, buildSync } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const common: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  packages: 'external',
  // This is what inlines the OpenGL constants.
  minifySyntax: true,
  logLevel: 'warning',
};

function writeWorkerSource(): void {
  const [worker] = buildSync({
    ...common,
    entryPoints: ['src/device/software/runtime/worker.ts'],
    write: false,
  }).outputFiles!;
  const source = `export const WORKER_SOURCE: string = ${JSON.stringify(worker.text)};\n`;
  writeFileSync('src/device/software/worker-source.generated.ts', source);
}

function exportsOf(entry: string): string[] {
  const options = { entryPoints: [`src/entries/${entry}.ts`], write: false, metafile: true, format: 'esm' } as const;
  return Object.values(buildSync(options as BuildOptions).metafile!.outputs)[0].exports;
}

function writeWrappers(entry: string): void {
  const names = exportsOf(entry);
  const named = names.filter((name) => name !== 'default');
  const declarations = `./types/entries/${entry}.js`;
  const hasDefault = names.includes('default');
  const files = {
    js: `${entry === 'cli' ? '#!/usr/bin/env node\n' : ''}module.exports = require('./anygl.js')['${entry}']()${hasDefault ? '.default' : ''};`,
    mjs: `import entry from './${entry}.js';\n${hasDefault ? 'export default entry;' : `export const { ${named.join(', ')} } = entry;`}`,
    'd.ts': hasDefault ? `import entry from '${declarations}';\nexport = entry;` : `export * from '${declarations}';`,
    'd.mts': hasDefault
      ? `import entry from './${entry}.js';\nexport default entry;`
      : `export * from './${entry}.js';`,
  };
  for (const [extension, text] of Object.entries(files)) writeFileSync(`dist/${entry}.${extension}`, `${text}\n`);
}

const entries = readdirSync('src/entries').map((file) => file.replace(/\.ts$/, ''));
mkdirSync('dist', { recursive: true });
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
writeWorkerSource();
// Requiring an entry inside a function makes the bundler run its modules only when it is asked for.
const contents = entries.map((entry) => `exports['${entry}'] = () => require('./${entry}');`).join('\n');
buildSync({ ...common, stdin: { contents, resolveDir: 'src/entries' }, outfile: 'dist/anygl.js' });
entries.forEach(writeWrappers);
