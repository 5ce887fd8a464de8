// Puts the image codecs inside dist/. Their packages are ten times the size of the parts used, are ES modules, which
// Jest cannot require, and look for their WebAssembly beside themselves, where no bundler leaves it.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { deflateSync } from 'node:zlib';
import type { Plugin } from 'esbuild';

/** Each package, and the files that hold its licences. */
const PACKAGES: Record<string, string[]> = {
  '@jsquash/avif': ['LICENSE'],
  '@jsquash/jpeg': ['LICENSE', 'codec/LICENSE.codec.md'],
  '@jsquash/webp': ['LICENSE', 'codec/LICENSE.codec.md'],
  '@cwasm/jpeg-turbo': [],
  'lcms-wasm': ['LICENSE.md'],
  fflate: ['LICENSE'],
};

/**
 * Emscripten's loaders look round for Node, a page or a worker, and jSquash's add `ImageData` to the globals. These
 * names give each loader a world of its own, which is the same under Node, jsdom and a bundler.
 */
const OWN_GLOBALS = `
const window = {}, process = undefined, self = undefined, document = undefined, importScripts = undefined;
const globalThis = {
  Object, Uint8Array, Uint8ClampedArray,
  ImageData: class { constructor(data, width, height) { Object.assign(this, { data, width, height }); } },
};
let ownURL = '';
`;

const resolve = createRequire(import.meta.url).resolve;

export const embedCodecs: Plugin = {
  name: 'embed-codecs',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${Object.keys(PACKAGES).join('|')})(/|$)`) }, ({ path }) => ({
      path:
        path === 'fflate' ? resolve('fflate/package.json').replace(/package\.json$/, 'esm/browser.js') : resolve(path),
    }));
    bundler.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({
      contents: deflateSync(readFileSync(path), { level: 9 }),
      loader: 'base64',
    }));
    bundler.onLoad({ filter: /(_dec|_enc|lcms)\.js$/ }, ({ path }) => {
      const loader = readFileSync(path, 'utf8').replaceAll('import.meta.url', 'ownURL');
      return { contents: OWN_GLOBALS + loader.replace('await import("module")', '{}') };
    });
  },
};

export function writeLicences(others: Record<string, string[]>): void {
  const sections = Object.entries({ ...PACKAGES, ...others }).map(([name, files]) => {
    const read = (file: string): string => readFileSync(`node_modules/${name}/${file}`, 'utf8').trim();
    const { version, license } = JSON.parse(read('package.json'));
    return [`# ${name} ${version} (${license})`, ...files.map(read)].join('\n\n');
  });
  const preface =
    'anygl contains parts of the packages below. The codecs are builds of libavif and libaom (BSD-2-Clause), MozJPEG and ' +
    'libjpeg-turbo (IJG, BSD-3-Clause and Zlib), libwebp (BSD-3-Clause) and Little CMS (MIT).\n' +
    'This software is based in part on the work of the Independent JPEG Group.';
  writeFileSync('dist/THIRD-PARTY-LICENCES.md', `${[preface, ...sections].join('\n\n')}\n`);
}
