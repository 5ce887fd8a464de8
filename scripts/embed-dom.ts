// Puts happy-dom inside dist/. It is some 500 ES modules, which Jest and Node before 20.19 cannot require, and
// `document` has to load at once when it is first read. As one file it also loads in a fraction of the time.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Plugin } from 'esbuild';

/** Each package, and the files that hold its licences. */
export const DOM_PACKAGES: Record<string, string[]> = {
  'happy-dom': ['LICENSE'],
  entities: ['LICENSE'],
  'whatwg-mimetype': ['LICENSE.txt'],
};

/** Everything loads through anygl's loader, so the library gets no way of its own to the disk or the network. */
const WITHHELD = /^(node:)?(fs|https?|child_process|zlib|ws|buffer-image-size)$/;
const NOTHING = `const refuse = () => { throw new Error('The DOM loads nothing by itself.'); };
export default new Proxy(refuse, { get: refuse });`;

const resolve = createRequire(import.meta.url).resolve;
const isInLibrary = (file: string): boolean => /node_modules[\\/](happy-dom|entities|whatwg-mimetype)[\\/]/.test(file);

export const embedDOM: Plugin = {
  name: 'embed-dom',
  setup(bundler) {
    bundler.onResolve({ filter: /^happy-dom\// }, ({ path }) => ({ path: resolve(path) }));
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, importer }) => {
      if (!isInLibrary(importer)) return undefined;
      if (WITHHELD.test(path)) return { path, namespace: 'withheld' };
      const file = createRequire(importer).resolve(path);
      // Node's own modules resolve to their names.
      return file === path ? { path: path.replace(/^(node:)?/, 'node:'), external: true } : { path: file };
    });
    bundler.onResolve({ filter: /^\./ }, ({ path, importer }) =>
      isInLibrary(importer) ? { path: createRequire(importer).resolve(path) } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'withheld' }, () => ({ contents: NOTHING }));
    // Selectors, 5.1: a type selector matches the local name, as `color` does `<m:color>`.
    bundler.onLoad({ filter: /SelectorItem\.js$/ }, ({ path }) => {
      const [source, wrong] = [readFileSync(path, 'utf8'), 'element[PropertySymbol.tagName].toUpperCase()'];
      if (!source.includes(wrong)) throw new Error(`${path} has changed: see whether it still needs mending.`);
      return { contents: source.replace(wrong, wrong.replace('tagName', 'localName')) };
    });
    // An eighth of the library says which sites may share cookies, and this page is one site.
    bundler.onLoad({ filter: /PublicSuffixList\.js$/ }, () => ({
      contents: 'export default { exact: new Set(), exception: new Set(), wildcard: new Set() };',
    }));
  },
};
