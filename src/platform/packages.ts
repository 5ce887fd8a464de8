/** Finds installed packages at run time, where a bundler neither sees the names nor tries to take their files in. */
import { createRequire } from 'node:module';
import path from 'node:path';
import process from 'node:process';

/** A bundle that is an ES module has no `__filename`. Its packages are beside it, or in the working directory. */
function searchers(): NodeJS.Require[] {
  const places = [typeof __filename === 'string' && __filename, process.argv[1], 'index.js'];
  return places.filter((place) => typeof place === 'string').map((place) => createRequire(path.resolve(place)));
}

/** The path of the first of these modules that is installed. */
export function findInstalled(...names: string[]): string | null {
  for (const searcher of searchers()) {
    for (const name of names) {
      try {
        return searcher.resolve(name);
      } catch {
        // The next place may have it.
      }
    }
  }
  return null;
}

export const loadInstalled = (file: string): unknown => createRequire(file)(file);

/** A file or folder of a package, named from its `package.json`. */
export function fileOfPackage(name: string, file: string): string | null {
  const manifest = findInstalled(`${name}/package.json`);
  return manifest && path.join(path.dirname(manifest), file);
}
