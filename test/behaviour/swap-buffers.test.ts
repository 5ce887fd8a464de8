// `swapBuffers` with no display. Under `anygl view` and `anygl record` it is tested with those.
import { createContext } from 'anygl';
import { expect, test } from 'vitest';

test('it lets the event loop turn, gives no input, and keeps the picture', async () => {
  using gl = createContext();
  gl.clearColor(1, 0, 0, 0);
  gl.clear(gl.COLOR_BUFFER_BIT);
  let hasTurned = false;
  setImmediate(() => (hasTurned = true));
  expect(await gl.swapBuffers()).toEqual([]);
  const pixel = new Uint8Array(4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  expect([hasTurned, ...pixel]).toEqual([true, 255, 0, 0, 0]);
});

test('a second call with no await throws, where a loop would spin', async () => {
  using gl = createContext();
  const first = gl.swapBuffers();
  expect(() => gl.swapBuffers()).toThrow('write await gl.swapBuffers()');
  await first;
  expect(await gl.swapBuffers()).toEqual([]);
});

test('it is rejected once the context has been destroyed', async () => {
  const gl = createContext();
  gl.destroy();
  await expect(gl.swapBuffers()).rejects.toThrow(/swapBuffers.*destroyed/);
});
