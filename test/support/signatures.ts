// The parameters of each call, read from the source for OpenGL and from TypeScript's DOM types for WebGL.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SUFFIXED_COMMANDS } from '../../src/gl/get/suffixed-names.generated';

export interface Signature {
  parameters: { name: string; type: string }[];
  /** The constants that its file mentions, and those that its folder does. */
  constants: [near: string[], far: string[]];
}

const parametersIn = (list: string) =>
  [...list.matchAll(/(\w+)\??: ([^,]+)/g)].map(([, name, type]) => ({ name, type: type.trim() }));

const ROOT = fileURLToPath(new URL('../../src/gl', import.meta.url));
const byFolder = new Map<string, string[]>();
const aliases: [alias: string, name: string][] = [];
export const GL_SIGNATURES = new Map<string, Signature[]>();

for (const file of readdirSync(ROOT, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'))) {
  const [text, folder] = [readFileSync(join(ROOT, file), 'utf8'), dirname(file)];
  const near = [...new Set([...text.matchAll(/GL\.(\w+)/g)].map((each) => each[1]))];
  const far = byFolder.get(folder) ?? [];
  byFolder.set(folder, far);
  far.push(...near);
  for (const [, name, list] of text.matchAll(/export function (\w+)(?:<.*>)?\(\s*_?gl: Context,?([^)]*)\)/g)) {
    if (folder === 'legacy' && GL_SIGNATURES.has(name)) continue;
    GL_SIGNATURES.set(name, [{ parameters: parametersIn(list), constants: [near, far] }]);
  }
  for (const [, name, alias] of text.matchAll(/(\w+) as (\w+)/g)) aliases.push([alias, name]);
}
for (const [alias, name] of [...aliases, ...Object.entries(SUFFIXED_COMMANDS)]) {
  if (GL_SIGNATURES.has(name) && !GL_SIGNATURES.has(alias)) GL_SIGNATURES.set(alias, GL_SIGNATURES.get(name)!);
}

/** Each overload of each method of `WebGL2RenderingContext` or `WebGLRenderingContext`. */
export function webglSignatures(version: 1 | 2): Map<string, Signature[]> {
  const compiler = `@typescript/typescript-${process.platform}-${process.arch}/package.json`;
  const text = readFileSync(join(createRequire(import.meta.url).resolve(compiler), '../lib/lib.dom.d.ts'), 'utf8');
  const own = version === 2 ? 'WebGL2RenderingContext(?:Base|Overloads)' : 'WebGLRenderingContextOverloads';
  const signatures = new Map<string, Signature[]>();
  for (const [body] of text.matchAll(new RegExp(`^interface (?:WebGLRenderingContextBase|${own}) {[^]*?^}`, 'gm'))) {
    for (const [, name, list] of body.matchAll(/^ {4}(\w+)\((.*)\):/gm)) {
      const constants = GL_SIGNATURES.get(name)?.[0].constants ?? [[], []];
      if (name !== 'getExtension')
        signatures.set(name, [...(signatures.get(name) ?? []), { parameters: parametersIn(list), constants }]);
    }
  }
  return signatures;
}
