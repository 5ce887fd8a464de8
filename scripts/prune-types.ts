// Deletes the declaration files that no entry point's types refer to.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../dist/types', import.meta.url));
const files = readdirSync(root, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.d.ts'))
  .map((file) => path.join(root, file));

const needed = new Set(files.filter((file) => path.dirname(file) === path.join(root, 'entries')));
for (const file of needed) {
  for (const [, specifier] of readFileSync(file, 'utf8').matchAll(/(?:from |import ?\(?)['"](\.[^'"]*)['"]/g)) {
    const base = path.join(path.dirname(file), specifier);
    needed.add(existsSync(`${base}.d.ts`) ? `${base}.d.ts` : path.join(base, 'index.d.ts'));
  }
}
for (const file of files) if (!needed.has(file)) rmSync(file);
