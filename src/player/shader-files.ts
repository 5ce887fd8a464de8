/** Tells the viewer of each shader that the script reads, so that saving one restarts it as saving a module does. */
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const SHADER = /\.(glsl|vert|frag|comp|geom|tesc|tese|[vf]sh?)$/i;

export function reportShaderFiles(): void {
  const readers = [
    [fs, 'readFileSync'],
    [fs, 'readFile'],
    [fs.promises, 'readFile'],
  ] as const;
  const apply = (read: Function, self: unknown, operands: unknown[]): unknown => {
    const [given] = operands;
    const file = given instanceof URL && given.protocol === 'file:' ? fileURLToPath(given) : given;
    if (typeof file === 'string' && SHADER.test(file)) process.send!({ 'watch:require': [path.resolve(file)] });
    return Reflect.apply(read, self, operands);
  };
  for (const [owner, name] of readers) Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
  syncBuiltinESMExports();
}
