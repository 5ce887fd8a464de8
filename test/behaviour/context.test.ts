import { createContext, GLError } from 'anygl';
import { execFileSync } from 'node:child_process';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { buildCompute, expectGLError, expectPixel, makeBuffer, openContext } from '../support/context';
import { GREEN, painter } from '../support/drawing';

describe('options', () => {
  test.each([
    [{ width: 0 }, /width must be a whole number from 1 to 16384, and is 0/],
    [{ height: '64' }, /height .* is "64"/],
    [{ profile: 'compat' }, /profile must be 'core' or 'compatibility'/],
    [{ errors: true }, /errors must be 'throw' or 'record'/],
    [{ device: 'gpu' }, /device must be/],
    [{ threads: 1.5 }, /threads/],
    [{ fuel: -1 }, /fuel/],
    [{ share: {} }, /share must be a context/],
    [{ widht: 4 }, /"widht" is not an option/],
    [512, /takes options such as/],
  ])('%j is refused', (options, message) => {
    expect(() => createContext(options as never)).toThrow(message);
  });

  test('a destroyed context cannot be shared with', () => {
    const gl = openContext();
    gl[Symbol.dispose]();
    expect(() => openContext({ share: gl })).toThrow(/destroyed/);
  });
});

describe('errors', () => {
  test("a thrown error has the code, the call and the rule, and its stack starts at the caller's line", () => {
    const gl = openContext();
    let error;
    try {
      gl.lineWidth(-2);
    } catch (thrown) {
      error = thrown;
    }
    expect(error).toBeInstanceOf(GLError);
    expect(error).toMatchObject({ code: gl.INVALID_VALUE, call: 'lineWidth', rule: expect.stringContaining('-2') });
    expect(error.stack.split('\n')[1]).toContain('context.test.ts');
  });

  test('a recorded error goes to the debug callback, and the call returns what C would', () => {
    const gl = openContext({ errors: 'record' });
    const messages: string[] = [];
    gl.debugMessageCallback((_source, _type, _id, _severity, message) => messages.push(message));
    const results = [
      gl.genBuffers(-1),
      gl.createShader(0),
      gl.isEnabled(0),
      gl.getParameter(0),
      gl.getUniformLocation(9, 'a'),
      gl.getUniformBlockIndex(9, 'a'),
      gl.mapBuffer(gl.ARRAY_BUFFER, gl.READ_ONLY),
      gl.unmapBuffer(gl.ARRAY_BUFFER),
      gl.clientWaitSync(9, 0, 0),
      gl.checkFramebufferStatus(0),
      gl.enable(0),
    ];
    expect(results).toEqual([[], 0, false, null, -1, gl.INVALID_INDEX, null, false, gl.WAIT_FAILED, 0, undefined]);
    expect(messages).toHaveLength(results.length);
    expect(messages[0]).toMatch(/^genBuffers: INVALID_VALUE: /);
  });

  test('a core context names the option that enables legacy calls', () => {
    const gl = openContext();
    const option = /profile: 'compatibility'/;
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.begin(gl.TRIANGLES), option);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.vertexPointer(3, gl.FLOAT, 0, 0), option);
    expectGLError(
      gl,
      gl.INVALID_OPERATION,
      () => gl.drawElements(gl.POINTS, 1, gl.UNSIGNED_BYTE, new Uint8Array(1)),
      option,
    );
    expectGLError(gl, gl.INVALID_ENUM, () => gl.enable(gl.LIGHTING), option);
  });
});

describe('losing a context', () => {
  function runAway(gl) {
    buildCompute(
      gl,
      'layout(local_size_x = 1) in; buffer B { int n; }; void main() { while (n >= 0) n = (n + 1) & 7; }',
    );
    gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, makeBuffer(gl, gl.SHADER_STORAGE_BUFFER, 4));
    gl.dispatchCompute(1, 1, 1);
  }

  test('the call that meets the loss throws its cause, and other contexts go on', () => {
    const [gl, other] = [openContext({ fuel: 1000 }), openContext()];
    expectGLError(gl, gl.CONTEXT_LOST, () => (runAway(gl), gl.finish()), /fuel/);
    expectGLError(gl, gl.CONTEXT_LOST, () => gl.enable(gl.BLEND), /fuel/);
    expect(() => gl.toPNG()).toThrow(/fuel/);
    expect(gl.getGraphicsResetStatus()).toBe(gl.UNKNOWN_CONTEXT_RESET);
    painter(other).cover(GREEN);
    expectPixel(other, 0, 0, GREEN);
  });

  test('finishAsync rejects', async () => {
    const gl = openContext({ fuel: 1000, errors: 'record' });
    runAway(gl);
    await expect(gl.finishAsync()).rejects.toMatchObject({ code: gl.CONTEXT_LOST });
  });

  test('loops that poll or drain errors end', () => {
    const gl = openContext({ fuel: 1000, errors: 'record' });
    const [query] = gl.genQueries(1);
    gl.queryCounter(query, gl.TIMESTAMP);
    runAway(gl);
    gl.finish();
    expect(gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)).toBe(true);
    expect([gl.getError(), gl.getError()]).toEqual([gl.CONTEXT_LOST, gl.NO_ERROR]);
  });
});

test('the object shows OpenGL and nothing of its insides', () => {
  const gl = openContext();
  expect(Reflect.ownKeys(gl)).toEqual([]);
  expect(gl.getString(gl.VERSION)).toMatch(/^4\.6 \(subset\) anygl \d+\.\d+\.\d+/);
  const extensions = Array.from({ length: gl.getParameter(gl.NUM_EXTENSIONS) }, (_, i) =>
    gl.getStringi(gl.EXTENSIONS, i),
  );
  expect(extensions).toContain('GL_ARB_buffer_storage');
  expect(extensions.join()).not.toMatch(/tessellation|geometry|fp64|subroutine|spirv/);
});

test('dropped contexts are reclaimed, even one whose callback refers to it, or that shares with a living one', () => {
  // The heap holds 4 GB, and this asks for 15.
  const script = `
    const { createContext } = require('anygl');
    const keeper = createContext({ threads: 1 });
    (async () => {
      for (let i = 0; i < 30; i++) {
        const shares = i % 2 === 0;
        const gl = createContext({ threads: 1, share: shares ? keeper : null });
        if (!shares) gl.debugMessageCallback(() => gl.getError());
        const [buffer] = gl.createBuffers(1);
        gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
        gl.bufferData(gl.ARRAY_BUFFER, 2 ** 29, gl.STATIC_DRAW);
        if (shares) keeper.deleteBuffers([buffer]);
        gc();
        await new Promise((resolve) => setTimeout(resolve));
      }
      console.log('reclaimed');
    })();`;
  expect(execFileSync(process.execPath, ['--expose-gc', '-e', script], { encoding: 'utf8' })).toBe('reclaimed\n');
});

test("finishAsync ends under a test runner's fake timers", async () => {
  const gl = openContext({ width: 2048, height: 2048 });
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  gl.clear(gl.COLOR_BUFFER_BIT);
  await expect(gl.finishAsync()).resolves.toBeUndefined();
}, 10_000);
