/**
 * Half of a start is V8 compiling. So the build keeps the bytecode of the large chunks beside them, for the Node that
 * made the build. Any other Node, a bundle and a test runner's sandbox load the chunks in the usual way.
 */
import { readFileSync } from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import process from 'node:process';
import { Script, type ScriptOptions } from 'node:vm';
import type * as zlib from 'node:zlib';
import { isSandboxed } from './realm';

const library = (): typeof zlib => require('node:zlib');
const loaded = (Module as unknown as { _cache: Record<string, Module | undefined> })._cache;

const cacheOf = (file: string): string => `${file}.${process.version}-${process.versions.v8}-${process.arch}.cache`;

/** Does what `require` would, so that a later `require` finds it done. */
function run(file: string, source: Buffer, options: ScriptOptions): Script {
  // A page's worker hides the global `process`.
  const wrapped = `(function(require,module,exports,process){${source.toString()}\n})`;
  const script = new Script(wrapped, options);
  const module = new Module(file);
  script.runInThisContext()(Module.createRequire(file), module, module.exports, process);
  loaded[file] = Object.assign(module, { filename: file, loaded: true });
  return script;
}

/** To come before the `require` of a chunk that may have a cache. */
export function preloadChunk(name: string): void {
  if (isSandboxed || typeof __dirname !== 'string') return;
  const file = path.join(__dirname, '../chunks', name);
  if (loaded[file]) return;
  let source: Buffer, cachedData: Buffer;
  try {
    const packed = readFileSync(cacheOf(file));
    source = readFileSync(file);
    // V8 checks only the source's length. zlib has a checksum of its dictionary, and one of the cache itself.
    cachedData = library().inflateSync(packed, { dictionary: source, chunkSize: 8 * packed.length });
  } catch {
    return;
  }
  run(file, source, { filename: file, cachedData });
}

/** For the build. The result gives a file that holds whatever V8 has compiled of the chunk by then. */
export function loadToCache(file: string): () => [name: string, bytes: Buffer] {
  const source = readFileSync(file);
  // Node 20 keeps this name in the cache and shows it in stacks, so it must not be the builder's path.
  const script = run(file, source, { filename: `anygl/dist/chunks/${path.basename(file)}` });
  return () => [cacheOf(file), library().deflateSync(script.createCachedData(), { dictionary: source, level: 9 })];
}
