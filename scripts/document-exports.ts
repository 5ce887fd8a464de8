// Editors lose a command's description where `export { a as b }` stands between it and the context's type, unless the
// specifier has one of its own. This copies each description onto its specifiers in the built declarations.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../dist/types/gl', import.meta.url));
const DESCRIBED = /(\/\*\*(?:[^*]|\*(?!\/))*\*\/)\s*(?:export )?declare (?:function|const) (\w+)/g;

function descriptionsIn(file: string): Map<string, string> {
  return new Map([...readFileSync(file, 'utf8').matchAll(DESCRIBED)].map(([, comment, name]) => [name, comment]));
}

for (const name of readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((each) => each.endsWith('.d.ts'))) {
  const file = path.join(root, name);
  const text = readFileSync(file, 'utf8').replace(
    /^export \{([\w\s,]+)\}( from '(\.[^']+)')?;/gm,
    (_, list: string, from = '', source) => {
      const descriptions = descriptionsIn(source ? path.join(path.dirname(file), `${source}.d.ts`) : file);
      const specifiers = list
        .split(',')
        .map((each) => each.trim())
        .filter(Boolean);
      return `export {\n${specifiers.map((each) => `${descriptions.get(each.split(' ')[0]) ?? ''}\n${each},\n`).join('')}}${from};`;
    },
  );
  writeFileSync(file, text);
}
