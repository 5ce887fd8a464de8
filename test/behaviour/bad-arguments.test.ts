// Any value as any argument gives a GL error or works. FUZZ_SEED and FUZZ_CALLS make a different or a longer run.
import { describe, expect, test } from 'vitest';
import { randomFrom } from '../../bench/scene';
import { expectPixel, openContext } from '../support/context';
import { GREEN, painter } from '../support/drawing';
import { CallMaker, callsOf, furnish, oddValues } from '../support/random-calls';

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const CALLS = Number(process.env.FUZZ_CALLS ?? 25);
/** Each context takes this many commands, and a few calls of the others. */
const GROUP = 60;

describe.each(['core', 'compatibility'])('in the %s profile', (profile) => {
  test('no argument makes a call throw', () => {
    const bystander = openContext();
    const { cover } = painter(bystander);
    const faults = new Map<string, string>();
    const names = callsOf(openContext({ profile }));
    const accepted = new Set<string>();
    const random = randomFrom(SEED);
    const maker = new CallMaker(random);
    for (let first = 0; first < names.length; first += GROUP) {
      const gl = openContext({ profile, errors: 'record' });
      const [group, odd] = [names.slice(first, first + GROUP), oddValues()];
      furnish(gl);
      const errorOf = (name: string, args: unknown[]) => {
        try {
          gl[name](...args);
        } catch (error) {
          faults.set(name, `${error.stack?.split('\n').slice(0, 3).join()}`);
        }
        return gl.getError();
      };
      for (let call = 0; call < GROUP * CALLS; call++) {
        const name = maker.pick(call % 10 === 0 ? names : group);
        const args = maker.argumentsFor(gl, name);
        const error = errorOf(name, args);
        if (error !== gl.INVALID_ENUM) maker.accept(name, args);
        if (error === gl.NO_ERROR) accepted.add(name);
        // Arguments that pass are the best place for an odd one.
        for (let tries = error === gl.NO_ERROR ? 4 : 1; tries > 0 && args.length > 0; tries--) {
          errorOf(name, args.with(Math.floor(random() * args.length), maker.pick(odd)));
        }
        if (profile === 'compatibility' && random() < 0.05)
          for (const closer of ['end', 'endList']) errorOf(closer, []);
      }
      expect(gl.getGraphicsResetStatus()).toBe(gl.NO_ERROR);
      gl.destroy();
    }
    expect(Object.fromEntries(faults)).toEqual({});
    expect(accepted.size / names.length, 'the share of commands that got past validation').toBeGreaterThan(0.25);
    cover(GREEN);
    expectPixel(bystander, 0, 0, GREEN);
  });

  test('every call on a destroyed context is rejected', () => {
    const gl = openContext({ profile });
    gl.destroy();
    const works = callsOf(gl).filter((name) => {
      try {
        gl[name](1);
        return true;
      } catch (error) {
        return error.code !== gl.CONTEXT_LOST;
      }
    });
    expect(works.toSorted()).toEqual(['getDebugMessageLog', 'getError', 'getGraphicsResetStatus']);
  });
});
