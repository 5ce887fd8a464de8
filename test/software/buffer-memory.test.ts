// With one thread, a draw stays pending until something waits for it, so these tests depend on no timing.
import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { buildProgram, expectGLError, makeBuffer, openContext, readBuffer, readPicture } from '../support/context';
import { bindNewVertexArray } from '../support/drawing';

const MB = 2 ** 20;
const DRAWS = 200;

/** Draw `n` paints pixel `n` with the byte at an offset of the bound buffer. */
function openPainter() {
  const gl = openContext({ width: DRAWS, height: 1, threads: 1 });
  buildProgram(
    gl,
    `layout(location = 0) in float byte; layout(location = 0) uniform float x; flat out float tint;
     void main() { tint = byte; gl_Position = vec4(x, 0.0, 0.0, 1.0); }`,
    'flat in float tint; out vec4 colour; void main() { colour = vec4(tint); }',
  );
  bindNewVertexArray(gl);
  gl.enableVertexAttribArray(0);
  const paint = (n: number, offset = 0) => {
    gl.vertexAttribPointer(0, 1, gl.UNSIGNED_BYTE, true, 0, offset);
    gl.uniform1f(0, (2 * n + 1) / DRAWS - 1);
    gl.drawArrays(gl.POINTS, 0, 1);
  };
  const painted = () => [...readPicture(gl, DRAWS, 1).data].filter((_, i) => i % 4 === 0);
  return { gl, paint, painted };
}

function writeMapped(gl, offset: number, access: number, byte: number) {
  gl.mapBufferRange(gl.ARRAY_BUFFER, offset, 1, gl.MAP_WRITE_BIT | access)[0] = byte;
  gl.unmapBuffer(gl.ARRAY_BUFFER);
}

/** Each puts `byte` in the bound buffer, and gives its offset unless that is 0. */
const WRITERS: Record<string, (gl, byte: number, size: number, buffer: number) => number | void> = {
  'sub-data of one byte': (gl, byte) => gl.bufferSubData(gl.ARRAY_BUFFER, 0, Uint8Array.of(byte)),
  'sub-data of a quarter': (gl, byte, size) =>
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, new Uint8Array(size / 4).fill(byte)),
  'sub-data of it all': (gl, byte, size) => gl.bufferSubData(gl.ARRAY_BUFFER, 0, new Uint8Array(size).fill(byte)),
  'new data': (gl, byte, size) => gl.bufferData(gl.ARRAY_BUFFER, new Uint8Array(size).fill(byte), gl.STATIC_DRAW),
  'a clear': (gl, byte) =>
    gl.clearBufferSubData(gl.ARRAY_BUFFER, gl.RG8, 0, 2, gl.RED, gl.UNSIGNED_BYTE, Uint8Array.of(byte)),
  'a copy'(gl, byte) {
    const source = makeBuffer(gl, gl.COPY_READ_BUFFER, Uint8Array.of(byte));
    gl.copyBufferSubData(gl.COPY_READ_BUFFER, gl.ARRAY_BUFFER, 0, 0, 1);
    gl.deleteBuffers([source]);
  },
  'orphaning, then an unsynchronised map'(gl, byte, size) {
    gl.bufferData(gl.ARRAY_BUFFER, size, gl.STREAM_DRAW);
    writeMapped(gl, 0, gl.MAP_UNSYNCHRONIZED_BIT, byte);
  },
  'invalidating, then an unsynchronised map'(gl, byte, _size, buffer) {
    gl.invalidateBufferData(buffer);
    writeMapped(gl, 0, gl.MAP_UNSYNCHRONIZED_BIT, byte);
  },
  'a map that invalidates the buffer': (gl, byte) => writeMapped(gl, 0, gl.MAP_INVALIDATE_BUFFER_BIT, byte),
  'a map that invalidates its range': (gl, byte) => writeMapped(gl, 0, gl.MAP_INVALIDATE_RANGE_BIT, byte),
  'an unsynchronised ring'(gl, byte) {
    writeMapped(gl, byte, gl.MAP_UNSYNCHRONIZED_BIT, byte);
    return byte;
  },
};

describe.each([256, 128 * 1024])('between draws from a buffer of %i bytes', (size) => {
  test.each(Object.keys(WRITERS))('%s never waits, and each draw sees its own bytes', (name) => {
    const { gl, paint, painted } = openPainter();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, size, gl.DYNAMIC_DRAW);
    for (let n = 0; n < DRAWS; n++) paint(n, WRITERS[name](gl, n + 1, size, buffer) ?? 0);
    expect(gl.inspect().totals.waits).toBe(0);
    expect(painted()).toEqual(Array.from({ length: DRAWS }, (_, n) => n + 1));
  });
});

describe('pending draws', () => {
  test('are really pending: an unsynchronised write reaches one', () => {
    const { gl, paint, painted } = openPainter();
    makeBuffer(gl, gl.ARRAY_BUFFER, Uint8Array.of(1, 0));
    paint(0);
    writeMapped(gl, 0, gl.MAP_UNSYNCHRONIZED_BIT, 2);
    expect(painted()[0]).toBe(2);
  });

  test('keep a deleted buffer, and do not hold up a read', () => {
    const { gl, paint, painted } = openPainter();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, Uint8Array.of(1));
    paint(0);
    expect(readBuffer(gl, buffer)).toEqual([1]);
    gl.deleteBuffers([buffer]);
    makeBuffer(gl, gl.ARRAY_BUFFER, Uint8Array.of(2));
    expect([gl.inspect().totals.waits, painted()[0]]).toEqual([0, 1]);
  });

  test('an unsynchronised map comes after a write that is still queued behind them', () => {
    const { gl, paint } = openPainter();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, MB);
    paint(0);
    gl.bufferSubData(gl.ARRAY_BUFFER, 8, Uint8Array.of(1, 1));
    writeMapped(gl, 9, gl.MAP_UNSYNCHRONIZED_BIT | gl.MAP_INVALIDATE_RANGE_BIT, 2);
    const out = new Uint8Array(2);
    gl.getNamedBufferSubData(buffer, 8, out);
    expect([...out]).toEqual([1, 2]);
  });

  test('a call that has to wait says so, with the label', () => {
    const { gl, paint } = openPainter();
    const buffer = makeBuffer(gl, gl.PIXEL_PACK_BUFFER, 4);
    gl.objectLabel(gl.BUFFER, buffer, 'picked');
    makeBuffer(gl, gl.ARRAY_BUFFER, 1);
    paint(0);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 0);
    gl.mapNamedBuffer(buffer, gl.READ_ONLY);
    expect(gl.getDebugMessageLog(9)).toMatchObject([
      {
        type: gl.DEBUG_TYPE_PERFORMANCE,
        message: expect.stringContaining(`Mapping buffer ${buffer} ("picked") had to wait`),
      },
    ]);
    expect(gl.inspect().buffers.find(({ name }) => name === buffer).waits).toBe(1);
  });

  test('past the budget for orphans, they are run', () => {
    const { gl, paint, painted } = openPainter();
    makeBuffer(gl, gl.ARRAY_BUFFER, 0);
    for (let n = 0; n < 30; n++) {
      gl.bufferData(gl.ARRAY_BUFFER, 4 * MB, gl.STREAM_DRAW);
      gl.bufferSubData(gl.ARRAY_BUFFER, 0, Uint8Array.of(n));
      paint(n);
    }
    expect(gl.inspect().totals.waits).toBe(1);
    expect(painted().slice(0, 30)).toEqual([...Array(30).keys()]);
  });
});

test('running out is OUT_OF_MEMORY with the old contents intact, and storage above 2 GB draws', () => {
  const { gl, paint, painted } = openPainter();
  const fillers = [1500, 1500].map((size) => makeBuffer(gl, gl.COPY_WRITE_BUFFER, size * MB));
  const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, 300 * MB);
  gl.bufferSubData(gl.ARRAY_BUFFER, 299 * MB, Uint8Array.of(7));
  expectGLError(gl, gl.OUT_OF_MEMORY, () => gl.bufferData(gl.ARRAY_BUFFER, 1500 * MB, gl.STREAM_DRAW), /no room/);
  expect(gl.getNamedBufferParameter(buffer, gl.BUFFER_SIZE)).toBe(300 * MB);
  paint(0, 299 * MB);
  gl.bufferSubData(gl.ARRAY_BUFFER, 299 * MB, Uint8Array.of(8));
  paint(1, 299 * MB);
  expect(painted().slice(0, 2)).toEqual([7, 8]);
  gl.deleteBuffers(fillers);
  gl.bufferData(gl.ARRAY_BUFFER, 1500 * MB, gl.STREAM_DRAW);
});

describe('memory stays flat', () => {
  /** Runs `body` in a process of its own, where `megabytes()` is the resident size, and gives what it returns. */
  function measure(body: string) {
    const script = `
      import { createContext } from 'anygl';
      const gl = createContext({ width: 16, height: 16, threads: 1 });
      const megabytes = () => process.memoryUsage.rss() / ${MB};
      const PERSISTENT = gl.MAP_WRITE_BIT | gl.MAP_PERSISTENT_BIT;
      function mapAndDelete(size) {
        const buffers = gl.createBuffers(1);
        gl.namedBufferStorage(buffers[0], size, PERSISTENT);
        const view = gl.mapNamedBufferRange(buffers[0], 0, size, PERSISTENT);
        gl.deleteBuffers(buffers);
        return view;
      }
      console.log(JSON.stringify(await (async () => { ${body} })()));`;
    return JSON.parse(
      execFileSync(process.execPath, ['--input-type=module', '-e', script], {
        cwd: import.meta.dirname,
        encoding: 'utf8',
      }),
    );
  }

  test('through rounds of 100,000 buffers', () => {
    const sizes = measure(`
      const data = new Uint8Array(2000);
      return [1, 2, 3, 4].map(() => {
        const buffers = gl.createBuffers(100000);
        for (const buffer of buffers) gl.namedBufferData(buffer, data.subarray(buffer % 1000), gl.STATIC_DRAW);
        gl.deleteBuffers(buffers);
        return megabytes();
      });`);
    // Each round holds 150 MB. The rest is what the collector has not yet come to.
    expect(sizes[3] - sizes[0]).toBeLessThan(200);
  });

  test('through 2,000 orphanings of 4 MB in one synchronous loop', () => {
    const [early, late] = measure(`
      gl.useProgram(gl.createShaderProgramv(gl.VERTEX_SHADER, ['#version 450\\nin vec4 p; void main() { gl_Position = p; }']));
      gl.bindVertexArray(gl.createVertexArrays(1)[0]);
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffers(1)[0]);
      gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);
      gl.enableVertexAttribArray(0);
      return [100, 1900].map((count) => {
        for (let i = 0; i < count; i++) {
          gl.bufferData(gl.ARRAY_BUFFER, ${4 * MB}, gl.STREAM_DRAW);
          gl.bufferSubData(gl.ARRAY_BUFFER, 0, Float32Array.of(0, 0, 0, 1));
          gl.drawArrays(gl.POINTS, 0, 1);
        }
        return megabytes();
      });`);
    expect(late - early).toBeLessThan(30);
  });

  test('in a loop that maps persistently, deletes and yields', () => {
    const growth = measure(`
      const before = megabytes();
      let most = 0;
      for (let i = 0; i < 1200; i++) {
        const view = mapAndDelete(${4 * MB});
        for (let at = 0; at < view.length; at += 4096) view[at] = 1;
        await new Promise(setImmediate);
        most = Math.max(most, megabytes());
      }
      return most - before;`);
    expect(growth).toBeLessThan(400);
  });

  test('without the yield, that loop ends in an OUT_OF_MEMORY that says why, and recovers', () => {
    const [code, message, length] = measure(`
      try {
        for (;;) mapAndDelete(${64 * MB});
      } catch (error) {
        for (let turn = 0; turn < 1000; turn++) {
          await new Promise((resolve) => setTimeout(resolve, 5));
          try {
            return [error.code, error.message, mapAndDelete(${64 * MB}).length];
          } catch {}
        }
      }`);
    expect([code, length]).toEqual([0x505, 64 * MB]);
    expect(message).toMatch(/Deleted buffers hold \d+ MB until .* let the event loop turn/);
  });
});
