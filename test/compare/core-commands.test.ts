import { readFileSync } from 'node:fs';
import { createContext } from 'anygl';
import { expect, test } from 'vitest';

/** Getters with an output pointer in C, whose names are not found by dropping the type. */
const RENAMED = [
  [/^get(Boolean|Double|Float|Integer(64)?)v$/, 'getParameter'],
  [/^get(Boolean|Double|Float|Integer(64)?)i_v$/, 'getIndexedParameter'],
  [/^getTransformFeedbacki(64)?_v$/, 'getTransformFeedbackIndexedParameter'],
  [/^getVertexAttribPointerv$/, 'getVertexAttribOffset'],
] as const;

function commandsOf(profile: string): Set<string> {
  const registry = readFileSync(process.env.ANYGL_GL_XML ?? '/usr/share/khronos-api/gl.xml', 'utf8');
  const names = new Set<string>();
  for (const [feature] of registry.matchAll(/<feature api="gl" [^]*?<\/feature>/g)) {
    for (const [block, change] of feature.matchAll(/<(require|remove)(?![^>]*\/>)[^]*?<\/\1>/g)) {
      if (change === 'remove' && profile === 'compatibility') continue;
      if (profile === 'core' && /^<[^>]*compatibility/.test(block)) continue;
      for (const [, first, rest] of block.matchAll(/<command name="gl(\w)(\w+)"/g))
        names[change === 'require' ? 'add' : 'delete'](first.toLowerCase() + rest);
    }
  }
  return names;
}

function spellingsOf(name: string): string[] {
  if (!name.startsWith('get')) return [name];
  const untyped = name.replace(/[IL]?(i64|64i|u?i|us|f|d)?v$/, '');
  return [name, untyped, `${untyped}Parameter`, ...RENAMED.filter(([old]) => old.test(name)).map(([, now]) => now)];
}

test.each(['core', 'compatibility'] as const)('a context has every command of the OpenGL 4.6 %s profile', (profile) => {
  using gl = createContext({ profile });
  const names = [...commandsOf(profile)];
  expect(names.length).toBeGreaterThan(600);
  expect(names.filter((name) => !spellingsOf(name).some((spelling) => spelling in gl))).toEqual([]);
});
