// Builds dist/: CommonJS chunks that all entry points share, so that there is one heap, and thin wrappers round them.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build, type BuildOptions, type Plugin, transform } from 'esbuild';
import { embedCodecs, writeLicences } from './embed-codecs';
import { DOM_PACKAGES, embedDOM } from './embed-dom';
import { isSmall, loadedWith, type Modules, packChunks, packOf, takeFromPack } from './start-up/packs';
import { trainOnFirstPicture } from './start-up/training';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// Minifying syntax is what inlines the OpenGL constants. Top-level names are kept, for stack traces and profiles.
const compact = { target: 'node20', minifySyntax: true, minifyWhitespace: true, lineLimit: 200 };
const common: BuildOptions = {
  ...compact,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  packages: 'external',
  logLevel: 'warning',
};

const SOURCES = readdirSync('src', { recursive: true, encoding: 'utf8' });

/** The source loads these when they are first needed: with `require`, or in another thread by `findChunk`'s path. */
const LAZY = SOURCES.filter(
  (file) => file.endsWith('.ts') && !file.endsWith('.generated.ts') && !file.startsWith('platform'),
).flatMap((file) =>
  [...readFileSync(`src/${file}`, 'utf8').matchAll(/\b(?:require|findChunk)\('(\.[^']+)'\)/g)].map(([, specifier]) =>
    path.join('src', path.dirname(file), `${specifier}.ts`),
  ),
);

const modulesIn = (folder: string): string[] => readdirSync(folder).map((file) => file.replace(/\.ts$/, ''));
const entries = modulesIn('src/entries');
/** What a program loads, one after another, on its way to a first picture. */
const STARTS = ['index', 'webgl', 'webgl-contexts'];
/** These stay out of the chunks, so that a bundler for browsers can swap them. */
const nodeOnly = modulesIn('src/platform').filter((name) =>
  readFileSync(`src/platform/${name}.ts`, 'utf8').includes("from 'node:"),
);
const forBrowsers = nodeOnly.filter((name) => existsSync(`src/platform/${name}.browser.ts`));

const separateFiles: Plugin = {
  name: 'separate-files',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ path: specifier, kind }) => {
      const name = path.basename(specifier);
      if (kind === 'require-call') return { path: `./${name}.js`, external: true };
      const separate = specifier.endsWith(`/platform/${name}`) && nodeOnly.includes(name);
      return separate ? { path: `../platform/${name}.js`, external: true } : undefined;
    });
  },
};

/** A module named `*.evaluated.ts` runs now, and the bundle gets its exports as data. */
const evaluateNow: Plugin = {
  name: 'evaluate-now',
  setup(bundler) {
    bundler.onLoad({ filter: /\.evaluated\.ts$/ }, async ({ path: file }) => {
      const values = Object.entries(await import(pathToFileURL(file).href));
      const lines = values.map(
        ([name, value]) => `export const ${name} = JSON.parse(${JSON.stringify(JSON.stringify(value))});`,
      );
      return { contents: lines.join('\n') };
    });
  },
};

/** esbuild fills a namespace object with getters, each compiled when it is first read. No chunk reads one as it loads. */
function withPlainNamespaces(chunk: string): string {
  const assignments: string[] = [];
  const rest = chunk.replace(/^__export\((\w+), \{([^}]*)\}\);$/gm, (_, namespace, members) => {
    assignments.push(`Object.assign(${namespace}, {${members.replaceAll('() => ', '')}});`);
    return '';
  });
  return [rest, ...assignments].join('\n');
}

/** esbuild splits only ES modules, and its own conversion would put a getter on every call between chunks. */
function toCommonJS(chunk: string): string {
  const converted = withPlainNamespaces(chunk)
    .replace(
      /^import \{([^}]*)\} from (".+");$/gm,
      (_, names, from) => `const {${names.replaceAll(' as ', ': ')}} = require(${from});`,
    )
    .replace(/^import (?:\* as )?(\w+) from (".+");$/gm, 'const $1 = require($2);')
    .replace(/^import (".+");$/gm, 'require($1);')
    .replace(
      /^export \{([^}]*)\};$/m,
      (_, names) => `module.exports = {${names.replace(/(\S+) as (\w+)/g, '$2: $1')}};`,
    )
    .replaceAll('__require("', 'require("')
    .replace(/require\("\.\.\/platform\/([\w-]+)\.js"\)/g, (_, name) =>
      takeFromPack('require("../platform/node.js")', name),
    );
  return `"use strict";\n${converted}`;
}

/** In an ES module that a bundler has made of these files, `require` only throws. Node has the other way since 20.16. */
const withBuiltinsByName = (code: string): string =>
  code.replace(/\brequire\(\s*("node:[\w/]+")\s*\)/g, '(process.getBuiltinModule?.($1)??require($1))');

const stemOf = (file: string): string => path.parse(file).name;

async function writeCompact(file: string, code: string, minifyIdentifiers = false): Promise<void> {
  writeFileSync(file, (await transform(withBuiltinsByName(code), { ...compact, minifyIdentifiers })).code);
}

/** Lets Node take these chunks from their code caches. A bundler still sees each `require`. */
const withPreloads = (code: string, cached: readonly string[]): string =>
  code.replace(/require\(["'](\.(?:\/chunks)?)\/([\w-]+)\.js["']\)/g, (whole, folder, name) => {
    const cache = takeFromPack(`require("${folder === '.' ? '..' : '.'}/platform/node.js")`, 'code-cache');
    return cached.includes(name) ? `(${cache}.preloadChunk("${name}.js"), ${whole})` : whole;
  });

/** Gives those that are to have a code cache. */
async function writeChunks(): Promise<string[]> {
  const entryPoints = [...entries.map((entry) => `src/entries/${entry}.ts`), ...new Set(LAZY)];
  const { outputFiles } = await build({
    ...common,
    entryPoints,
    entryNames: '[name]',
    chunkNames: '[hash]',
    outdir: 'dist/chunks',
    format: 'esm',
    splitting: true,
    minifyWhitespace: false,
    lineLimit: 0,
    write: false,
    plugins: [embedDOM, separateFiles, evaluateNow, embedCodecs],
  });
  const chunks = new Map(outputFiles.map((file) => [stemOf(file.path), toCommonJS(file.text)]));
  const entryNames = entryPoints.map(stemOf);
  const atStart = new Set(STARTS.flatMap((start) => [...loadedWith(start, chunks)]));
  const cached = [...atStart].filter((name) => !isSmall(chunks.get(name)!));
  for (const [name, code] of packChunks(chunks, STARTS, entryNames)) {
    // Short local names are quicker to parse. Entries and packs keep theirs, for the classes that users see.
    const shortensLocals = atStart.has(name) && !entryNames.includes(name);
    await writeCompact(`dist/chunks/${name}.js`, withPreloads(code, cached), shortensLocals);
  }
  return cached;
}

/** A thread's program is a string, which no bundler can lose. */
async function writeThreadSource(entry: string, name: string, file: string): Promise<void> {
  const { outputFiles } = await build({ ...common, entryPoints: [entry], write: false });
  writeFileSync(file, `export const ${name}: string = ${JSON.stringify(outputFiles![0].text)};\n`);
}

async function writePlatform(): Promise<void> {
  const names = [...nodeOnly, ...forBrowsers.map((name) => `${name}.browser`)];
  const { outputFiles } = await build({
    ...common,
    entryPoints: names.map((name) => `src/platform/${name}.ts`),
    outdir: 'dist/platform',
    write: false,
    plugins: [embedCodecs],
  });
  mkdirSync('dist/platform');
  const built: Modules = new Map(outputFiles.map((file) => [stemOf(file.path), file.text]));
  for (const [host, suffix] of Object.entries({ node: '', browser: '.browser' })) {
    const modules = new Map(nodeOnly.map((name) => [name, built.get(name + suffix) ?? '']));
    await writeCompact(`dist/platform/${host}.js`, packOf(modules));
  }
  // A browser has its own codecs, page and 2D canvas.
  const leftOut = {
    './chunks/decode.js': false,
    './chunks/jpeg-encoder.js': false,
    './chunks/install.js': false,
    './chunks/reading.js': false,
    './chunks/context-2d.js': false,
    './chunks/svg-image.js': false,
    koffi: false,
  };
  const manifest = { type: 'commonjs', browser: { './platform/node.js': './platform/browser.js', ...leftOut } };
  writeFileSync('dist/package.json', `${JSON.stringify(manifest, null, 2)}\n`);
}

async function writeWrappers(entry: string, cached: readonly string[]): Promise<void> {
  const { metafile } = await build({
    entryPoints: [`src/entries/${entry}.ts`],
    write: false,
    metafile: true,
    format: 'esm',
  });
  const names = Object.values(metafile.outputs)[0].exports;
  const declarations = `./types/entries/${entry}.js`;
  // The wrappers assign in two steps, or Node's `import` would scan the chunks for names.
  const load = withPreloads(`require('./chunks/${entry}.js')`, cached);
  const files = names.includes('default')
    ? {
        js: `const entry = ${load};\nmodule.exports = entry.default;`,
        mjs: `export { default } from './${entry}.js';`,
        'd.ts': `import entry from '${declarations}';\nexport = entry;`,
        'd.mts': `export { default } from './${entry}.js';`,
      }
    : {
        js: `const entry = ${load};\nmodule.exports = entry;`,
        mjs: `import entry from './${entry}.js';\nexport const { ${names.join(', ')} } = entry;`,
        'd.ts': `export * from '${declarations}';`,
        'd.mts': `export * from './${entry}.js';`,
      };
  if (entry === 'cli') return writeFileSync('dist/cli.js', `#!/usr/bin/env node\n${load};\n`, { mode: 0o755 });
  for (const [extension, text] of Object.entries(files)) writeFileSync(`dist/${entry}.${extension}`, `${text}\n`);
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist/chunks', { recursive: true });
writeLicences(DOM_PACKAGES);
await writeThreadSource(
  'src/device/software/runtime/worker.ts',
  'WORKER_SOURCE',
  'src/device/software/worker-source.generated.ts',
);
for (const file of SOURCES.filter((each) => each.endsWith('.thread.ts'))) {
  await writeThreadSource(`src/${file}`, 'SOURCE', `src/${file.replace(/ts$/, 'generated.ts')}`);
}
const [cached] = await Promise.all([writeChunks(), writePlatform()]);
await Promise.all(entries.map((entry) => writeWrappers(entry, cached)));
trainOnFirstPicture();
