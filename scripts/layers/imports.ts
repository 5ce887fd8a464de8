import path from 'node:path';

/** Each file's text, by its path from the root with `/` between the parts. */
export type Sources = ReadonlyMap<string, string>;

export interface Import {
  readonly file: string;
  readonly specifier: string;
  /** The path of what a relative specifier names, with its ending; null for a package. */
  readonly target: string | null;
  /** It brings types alone, so nothing of it is left at run time. */
  readonly typesOnly: boolean;
  /** It is `export … from`. */
  readonly passesOn: boolean;
}

const STATEMENT = /^(import|export)\s+(type\s)?(?:([\w\s$,*]*(?:\{[^}]*\}\s*)?)from\s*)?'([^']+)'/gm;
/** Loading on first use is a dependency like any other. */
const CALL = /(typeof\s+)?\b(?:import|require)\(\s*'([^']+)'/g;

function namesTypesAlone(clause = ''): boolean {
  const names = /^\{([^}]*)\}\s*$/.exec(clause)?.[1].split(',');
  return names?.every((name) => /^\s*(type\s|$)/.test(name)) ?? false;
}

function resolve(sources: Sources, file: string, specifier: string): string | null {
  if (!specifier.startsWith('.')) return null;
  const named = path.posix.join(path.posix.dirname(file), specifier);
  return sources.has(`${named}/index.ts`) && !sources.has(`${named}.ts`) ? `${named}/index.ts` : `${named}.ts`;
}

export function importsOf(sources: Sources): Import[] {
  return [...sources].flatMap(([file, text]) => {
    const found = (specifier: string, typesOnly: boolean, passesOn: boolean): Import => ({
      file,
      specifier,
      target: resolve(sources, file, specifier),
      typesOnly,
      passesOn,
    });
    return [
      ...[...text.matchAll(STATEMENT)].map(([, keyword, type, clause, specifier]) =>
        found(specifier, type !== undefined || namesTypesAlone(clause), keyword === 'export'),
      ),
      ...[...text.matchAll(CALL)].map(([, type, specifier]) => found(specifier, type !== undefined, false)),
    ];
  });
}
