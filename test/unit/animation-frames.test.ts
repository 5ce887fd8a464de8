import { expect, test } from 'vitest';
import { animationFrames } from '../../src/web/html/animation-frames';

test('frames keep to their rate, and the first few after a pause do not wait', () => {
  let now = 0;
  let timer: [() => void, number];
  const window = { performance: { now: () => now }, setTimeout: (...given: typeof timer) => (timer = given) };
  const { requestAnimationFrame } = animationFrames(window as never, () => 100);
  function waitForFrame(): number {
    requestAnimationFrame(() => {});
    const [run, delay] = timer;
    now += delay;
    run();
    return delay;
  }
  const waits = () => Array.from({ length: 7 }, waitForFrame);
  expect(waits()).toEqual([0, 0, 0, 0, 10, 10, 10]);
  now += 25;
  expect(waits()).toEqual([0, 0, 5, 10, 10, 10, 10]);
  now += 60_000;
  expect(waits()).toEqual([0, 0, 0, 0, 10, 10, 10]);
});
