// Node takes longer to find and open a small file than to run it. A pack is one file that holds many CommonJS modules.

/** By file name, without the extension. */
export type Modules = Map<string, string>;

export const isSmall = (code: string): boolean => code.length <= 32 * 1024;

/** Each module runs when it is first asked for. The parentheses have V8 compile it while it parses the pack. */
export function packOf(modules: Modules): string {
  const members = [...modules].map(
    ([name, code]) => `exports[${JSON.stringify(name)}] = once((function (module) {\n${code}\n}));`,
  );
  const once = `function once(run) {
    let loaded;
    return () => {
      if (!loaded) {
        const module = { exports: {} };
        run(module);
        loaded = module;
      }
      return loaded.exports;
    };
  }`;
  return ['"use strict";', once, ...members].join('\n');
}

/** An expression for a module's exports, given one for its pack's. */
export const takeFromPack = (pack: string, name: string): string => `${pack}[${JSON.stringify(name)}]()`;

/** A `require` at the start of a line runs as its chunk loads. */
const AT_LOAD = /^(?:const [^;]*? = )?require\("\.\/([\w-]+)\.js"\);$/gm;
const ANYWHERE = /\brequire\("\.\/([\w-]+)\.js"\)/g;

export function loadedWith(entry: string, chunks: Modules): Set<string> {
  const loaded = new Set([entry]);
  for (const name of loaded) for (const [, next] of chunks.get(name)!.matchAll(AT_LOAD)) loaded.add(next);
  return loaded;
}

/** Puts the small chunks that each of `starts` loads into a pack. Others find the `entries` by name, so those stay. */
export function packChunks(chunks: Modules, starts: readonly string[], entries: readonly string[]): Modules {
  const packNames = new Map<string, string>();
  for (const start of starts) {
    for (const name of loadedWith(start, chunks)) {
      const isFree = !entries.includes(name) && !packNames.has(name);
      if (isFree && isSmall(chunks.get(name)!)) packNames.set(name, `${start}-pack`);
    }
  }

  const files: Modules = new Map();
  const packs = new Map<string, Modules>();
  for (const [name, code] of chunks) {
    const own = packNames.get(name);
    const linked = code.replace(ANYWHERE, (whole, wanted: string) => {
      const pack = packNames.get(wanted);
      return pack ? takeFromPack(pack === own ? 'exports' : `require("./${pack}.js")`, wanted) : whole;
    });
    if (own) packs.set(own, (packs.get(own) ?? new Map()).set(name, linked));
    else files.set(name, linked);
  }
  for (const [name, modules] of packs) files.set(name, packOf(modules));
  return files;
}
