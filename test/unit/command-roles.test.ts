import { expect, test } from 'vitest';
import { ROLES } from '../../src/gl/command-table/roles';
import { COMMAND_GROUPS, USAGES } from '../../src/gl/command-table/table.evaluated';

const commands = COMMAND_GROUPS.flatMap(({ names }) => names);

test("a role belongs to a command of OpenGL's, or to one of the few that only WebGL or anygl has", () => {
  const others = [...ROLES.keys()].filter((name) => !commands.includes(name) && !/(OES|ANGLE|WEBGL)$/.test(name));
  expect(others.sort()).toEqual([
    'deleteBuffer',
    'deleteTexture',
    'deleteVertexArray',
    'finishAsync',
    'swapBuffers',
    'toPNG',
    'toPNGAsync',
  ]);
});

test('every command that takes a mode and draws has that role', () => {
  const draws = commands.filter((name) => /^(multiD|d)raw/.test(name) && USAGES.includes(`;${name}(mode`));
  expect(draws.length).toBeGreaterThan(20);
  expect(draws.filter((name) => ROLES.get(name)?.does !== 'draw')).toEqual([]);
});
