// No driver resets on request, so a stand-in behaves as OpenGL says that one does afterwards.
import { expect, test } from 'vitest';
import * as GL from '../../src/constants.generated';
import { Driver } from '../../src/device/native/driver';
import { NativeFence } from '../../src/device/native/fence';
import { NativeQuery } from '../../src/device/native/query';

function resetDriver() {
  const answers = {
    getGraphicsResetStatus: () => GL.UNKNOWN_CONTEXT_RESET,
    getQueryObjectuiv: (_name, _parameter, into) => into.fill(1),
    fenceSync: () => 1n,
  };
  const gl = new Proxy(answers, { get: (target, name) => target[name] ?? (() => 0) });
  const fields = { gl, context: { enter() {} }, alarm: [0], reason: null, objects: new Set() };
  return Object.assign(Object.create(Driver.prototype), fields);
}

function endedQuery(driver) {
  const query = new NativeQuery(driver, { activeQueries: new Set(), takeTurn() {} }, 'samples');
  query.begin();
  query.end();
  return query;
}

test.each([
  ['polling a query', (driver) => endedQuery(driver).available(), true],
  ["a query's result", (driver) => endedQuery(driver).result(), 0],
  ['polling a fence', (driver) => new NativeFence(driver).wait(0), true],
])('after a reset, %s ends and loses the context', (_, ask, answer) => {
  const driver = resetDriver();
  expect(ask(driver)).toBe(answer);
  expect(driver.lostReason).toMatch(/reset the GPU/);
});
