// Builds dist/: one CommonJS bundle, so that every entry point shares one heap, and thin wrappers round it.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build, type BuildOptions, type Plugin } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const common: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  packages: 'external',
  // This is what inlines the OpenGL constants. Names are kept, for stack traces and profiles.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  logLevel: 'warning',
};

const modulesIn = (folder: string): string[] => readdirSync(folder).map((file) => file.replace(/\.ts$/, ''));
const entries = modulesIn('src/entries');
/** These stay files of their own, so that a bundler for browsers can swap them. */
const nodeOnly = modulesIn('src/platform').filter((name) =>
  readFileSync(`src/platform/${name}.ts`, 'utf8').includes("from 'node:"),
);
const forBrowsers = nodeOnly.filter((name) => existsSync(`src/platform/${name}.browser.ts`));

const separatePlatform: Plugin = {
  name: 'separate-platform',
  setup: (bundler) =>
    bundler.onResolve({ filter: new RegExp(`/platform/(${nodeOnly.join('|')})$`) }, ({ path }) => ({
      path: `.${path.slice(path.lastIndexOf('/platform/'))}.js`,
      external: true,
    })),
};

async function writeWorkerSource(): Promise<void> {
  const { outputFiles } = await build({
    ...common,
    entryPoints: ['src/device/software/runtime/worker.ts'],
    write: false,
  });
  const source = `export const WORKER_SOURCE: string = ${JSON.stringify(outputFiles![0].text)};\n`;
  writeFileSync('src/device/software/worker-source.generated.ts', source);
}

async function writePlatform(): Promise<void> {
  const names = [...nodeOnly, ...forBrowsers.map((name) => `${name}.browser`)];
  await build({ ...common, entryPoints: names.map((name) => `src/platform/${name}.ts`), outdir: 'dist/platform' });
  const swaps = nodeOnly.map((name) => [
    `./platform/${name}.js`,
    forBrowsers.includes(name) && `./platform/${name}.browser.js`,
  ]);
  const manifest = { type: 'commonjs', browser: { ...Object.fromEntries(swaps), koffi: false } };
  writeFileSync('dist/package.json', `${JSON.stringify(manifest, null, 2)}\n`);
}

async function writeWrappers(entry: string): Promise<void> {
  const { metafile } = await build({
    entryPoints: [`src/entries/${entry}.ts`],
    write: false,
    metafile: true,
    format: 'esm',
  });
  const names = Object.values(metafile.outputs)[0].exports;
  const declarations = `./types/entries/${entry}.js`;
  const load = `require('./anygl.js')['${entry}']()`;
  const files = names.includes('default')
    ? {
        js: `module.exports = ${load}.default;`,
        mjs: `export { default } from './${entry}.js';`,
        'd.ts': `import entry from '${declarations}';\nexport = entry;`,
        'd.mts': `export { default } from './${entry}.js';`,
      }
    : {
        js: `module.exports = ${load};`,
        mjs: `import entry from './${entry}.js';\nexport const { ${names.join(', ')} } = entry;`,
        'd.ts': `export * from '${declarations}';`,
        'd.mts': `export * from './${entry}.js';`,
      };
  if (entry === 'cli') return writeFileSync('dist/cli.js', `#!/usr/bin/env node\n${load};\n`, { mode: 0o755 });
  for (const [extension, text] of Object.entries(files)) writeFileSync(`dist/${entry}.${extension}`, `${text}\n`);
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await writeWorkerSource();
// Requiring an entry inside a function makes the bundler run its modules only when it is asked for.
const contents = entries.map((entry) => `exports['${entry}'] = () => require('./${entry}');`).join('\n');
await Promise.all([
  build({
    ...common,
    stdin: { contents, resolveDir: 'src/entries' },
    outfile: 'dist/anygl.js',
    plugins: [separatePlatform],
  }),
  writePlatform(),
  ...entries.map(writeWrappers),
]);
