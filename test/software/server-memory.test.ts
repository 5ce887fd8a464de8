import { describe, expect, test } from 'vitest';
import { resultOf } from '../support/processes';
import { WITHOUT_KOFFI } from '../support/user-programs';

const onLinux = process.platform === 'linux';

describe('past the budget', () => {
  const env = { ANYGL_WEBGL_BUDGET: '1' };

  test('the least recently used contexts are lost, with the event and the cause, and never the latest 16', () => {
    const { lost, heard, message } = resultOf(
      `const [all, heard] = [[], []];
       for (let count = 0; count < 20; count++) {
         all.push(paint(8));
         all[count].canvas.addEventListener('webglcontextlost', (event) => heard.push([count, event.statusMessage]));
         all[0].flush();
         await null;
       }
       const lost = all.flatMap((gl, index) => (gl.isContextLost() ? index : []));
       return { lost, heard, message: messageOf(() => all[1].canvas.toBuffer()) };`,
      { env },
    );
    expect(lost).toEqual([1, 2, 3, 4]);
    expect(heard).toEqual(lost.map((index) => [index, expect.stringMatching(/least recently used/)]));
    expect(message).toMatch(/no picture.*budget of 1 MB.*Dispose.*ANYGL_WEBGL_BUDGET/);
  });

  test('a context whose picture is awaited is kept', () => {
    const body = `const files = Array.from({ length: 30 }, () => paint(8).canvas.toBufferAsync());
      return new Set((await Promise.all(files)).map((file) => file.toString('hex'))).size;`;
    expect(resultOf(body, { env })).toBe(1);
  });

  test('a context that asked to be restored comes back only when it is used again', () => {
    const body = `const gl = paint(8);
      let restorations = 0;
      gl.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
      gl.canvas.addEventListener('webglcontextrestored', () => restorations++);
      const others = Array.from({ length: 16 }, () => paint(8));
      await sleep(20);
      const whileUnused = restorations;
      messageOf(() => gl.canvas.toBuffer());
      await sleep(20);
      return [whileUnused, restorations, gl.isContextLost(), others.length];`;
    expect(resultOf(body, { env })).toEqual([0, 1, false, 16]);
  });

  test("of a container's memory, a loop that awaits only promises stops growing", () => {
    const body = `let before;
      for (let count = 1; count <= 120; count++) {
        await paint(512).canvas.toBuffer();
        if (count === 40) before = megabytes();
      }
      return megabytes() - before;`;
    expect(resultOf(body, { before: 'process.constrainedMemory = () => 2 ** 30' })).toBeLessThan(100);
  });
});

describe('when the heap is full', () => {
  const HOG = `function hog() {
    const gl = paint(1);
    for (let count = 0; count < 3; count++) {
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, 1340 * 2 ** 20, gl.STATIC_DRAW);
    }
    return gl;
  }`;

  test('an older context gives way to a canvas or a buffer, but not to one that could never fit', () => {
    const body = `${HOG}
      const first = hog();
      const refusal = messageOf(() => paint(12000));
      const keptMeanwhile = !first.isContextLost();
      const second = hog();
      const outcome = [first.isContextLost(), second.getError()];
      const width = paint(2048).canvas.toBuffer().readUInt32BE(16);
      return [refusal, keptMeanwhile, ...outcome, width, second.isContextLost()];`;
    expect(resultOf(body)).toEqual([expect.stringMatching(/12000×12000 cannot be had/), true, true, 0, 2048, true]);
  });

  test('a picture that lacks a texture is an error, until the program has read that it does', () => {
    const body = `${HOG}
      const gl = hog();
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 8192, 8192);
      return [messageOf(() => gl.canvas.toBuffer()), gl.getError() === gl.OUT_OF_MEMORY, gl.canvas.toBuffer().readUInt32BE(16)];`;
    expect(resultOf(body)).toEqual([expect.stringMatching(/ran out of memory: texStorage2D/), true, 1]);
  });

  test('of dropped OpenGL contexts, the error says what to do', () => {
    const body = `return messageOf(() => {
      for (;;) {
        const gl = createContext();
        gl.namedBufferData(gl.createBuffers(1)[0], 2 ** 28, gl.STATIC_DRAW);
      }
    });`;
    expect(resultOf(body)).toMatch(/by \d+ contexts\. Destroy each/);
  });
});

describe.runIf(onLinux)('freed memory', () => {
  const FILL = `function fill(megabytes) {
    const gl = createContext({ threads: 1 });
    const [buffer] = gl.createBuffers(1);
    gl.namedBufferData(buffer, megabytes * 2 ** 20, gl.STATIC_DRAW);
    const last = new Uint8Array(1);
    gl.getNamedBufferSubData(buffer, megabytes * 2 ** 20 - 1, last);
    gl.clearNamedBufferData(buffer, gl.R8UI, gl.RED_INTEGER, gl.UNSIGNED_BYTE, Uint8Array.of(7));
    gl.finish();
    return { gl, buffer, wasZero: last[0] === 0 };
  }`;

  test('goes back to the system beside a live context, and spares what is in use', () => {
    const body = `${FILL}
      const [deleted, kept, destroyed] = [fill(200), fill(1), fill(800)];
      const full = megabytes();
      destroyed.gl.destroy();
      const atOnce = megabytes();
      deleted.gl.deleteBuffers([deleted.buffer]);
      for (let tries = 0; tries < 100 && megabytes() > atOnce - 150; tries++) await sleep(100);
      const later = megabytes();
      const bytes = new Uint8Array(2 ** 20);
      kept.gl.getNamedBufferSubData(kept.buffer, 0, bytes);
      return [full - atOnce, atOnce - later, bytes.every((byte) => byte === 7), fill(200).wasZero];`;
    const [atOnce, later, ...checks] = resultOf(body);
    expect(atOnce).toBeGreaterThan(700);
    expect(later).toBeGreaterThan(150);
    expect(checks).toEqual([true, true]);
  });

  test('is used again after a pause, even without koffi', () => {
    // The runtime's own timers run a hundred times as fast.
    const before = `${WITHOUT_KOFFI};
      const timers = require('node:timers');
      const realTimeout = timers.setTimeout;
      timers.setTimeout = (action, delay) => realTimeout(action, delay / 100)`;
    const body = `${FILL}
      const before = megabytes();
      const zeros = [];
      for (let job = 0; job < 4; job++) {
        const { gl, wasZero } = fill(200);
        gl.destroy();
        zeros.push(wasZero);
        await sleep(100);
      }
      return [megabytes() - before, zeros];`;
    const [growth, zeros] = resultOf(body, { before });
    expect(growth).toBeLessThan(450);
    expect(zeros).toEqual([true, true, true, true]);
  });
});

describe.runIf(onLinux)('under ulimit -v', () => {
  const DRAW = `let size;
    const message = messageOf(() => {
      const gl = createContext({ width: 512, height: 512, threads: 8 });
      drawHeavily(gl, 1000);
      size = gl.toPNG().readUInt32BE(16);
    });
    await sleep(200);
    return size ?? message;`;

  test('a program draws, or is told the fix', () => {
    expect(String(resultOf(DRAW, { addressKilobytes: 4e6 }))).toMatch(/^512$|ulimit -v.*--disable-wasm-trap-handler/);
  });

  test.each([2e6, 4e6])('of %i KB, the fix draws, and no worker aborts the process', (addressKilobytes) => {
    expect(resultOf(DRAW, { addressKilobytes, flags: ['--disable-wasm-trap-handler'] })).toBe(512);
  });
});

test('--jitless is named', () => {
  const messages = resultOf('return [messageOf(createContext), messageOf(() => paint(1))];', { flags: ['--jitless'] });
  expect(messages).toEqual(Array(2).fill(expect.stringMatching(/WebAssembly.*--jitless/)));
});

test('a WebGL draw that needs another context to give way is drawn once', () => {
  const body = `console.warn = () => {};
    const [gl, other] = [0, 1].map(() => paint(8, { threads: 1, antialias: false }));
    const program = gl.createProgram();
    for (const [stage, source] of [
      [gl.VERTEX_SHADER, 'void main() { gl_Position = vec4(gl_VertexID == 0 ? -0.9 : 9.0, -0.9, 0, 1); gl_PointSize = 1.0; }'],
      [gl.FRAGMENT_SHADER, 'out highp vec4 colour; void main() { colour = vec4(0.125); }'],
    ]) {
      const shader = gl.createShader(stage);
      gl.shaderSource(shader, '#version 300 es\\n' + source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE);
    for (const size of [...Array(15).fill(2 ** 28), 2 ** 28 - 2 ** 25]) {
      other.bindBuffer(other.ARRAY_BUFFER, other.createBuffer());
      other.bufferData(other.ARRAY_BUFFER, size, other.STATIC_DRAW);
    }
    gl.drawArrays(gl.POINTS, 0, 100000);
    const pixel = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return [pixel[1], gl.getError(), other.isContextLost()];`;
  expect(resultOf(body)).toEqual([32, 0, true]);
});
