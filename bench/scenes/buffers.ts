// Moving bytes: the streaming patterns, and large copies beside a plain one.
import { PATTERNS } from '../../examples/streaming/patterns';
import { buildProgram, count, makeBuffer, type Scene, type Workload } from '../scene';
import { makeVertexArray, PLAIN_FRAGMENT, signedRandoms } from '../shapes';

const MB = 2 ** 20;
const STRIDE = 16;
/** Few enough that the sending is what is timed. */
const POINTS_DRAWN = 16;

const streaming = Object.entries(PATTERNS).map(([name, pattern]): Scene => {
  const stepsFor = (bytes: number) => Math.min(2000, (64 * MB) / bytes);
  return {
    name: `stream-${name}`,
    sizes: { small: 1024, large: MB },
    describe: (bytes) => `${count(stepsFor(bytes))} draws of ${count(bytes)} new bytes, by ${name}`,
    side: () => 256,
    prepare(gl, bytes) {
      makeVertexArray(gl, 0, [4]);
      const vertex = `
        layout(location = 0) in vec4 point;
        out vec4 tint;
        void main() { tint = vec4(point.zw, 1.0, 1.0); gl_Position = vec4(point.xy, 0.0, 1.0); }`;
      buildProgram(gl, vertex, PLAIN_FRAGMENT);
      const send = pattern(gl, bytes);
      const versions = [1, 2, 3].map((seed) => signedRandoms(bytes / 4, seed));
      const draw = (offset: number) => gl.drawArrays(gl.POINTS, offset / STRIDE, POINTS_DRAWN);
      return {
        frame() {
          gl.clear(gl.COLOR_BUFFER_BIT);
          for (let step = 0; step < stepsFor(bytes); step++) send(versions[step % 3], draw);
        },
      };
    },
  };
});

const partialRewrites: Scene = {
  name: 'partial-rewrites',
  sizes: { small: 8192, large: 16 * MB },
  describe: (bytes) => `2,000 draws, each after rewriting 256 of ${count(bytes)} bytes`,
  side: () => 256,
  prepare(gl, bytes) {
    makeVertexArray(gl, new Float32Array(bytes / 4), [4], gl.DYNAMIC_DRAW);
    const vertex = `
      layout(location = 0) in vec4 point;
      out vec4 tint;
      void main() { tint = vec4(1.0); gl_Position = vec4(point.xy, 0.0, 1.0); }`;
    buildProgram(gl, vertex, PLAIN_FRAGMENT);
    const versions = Array.from({ length: 2000 }, (_, seed) => signedRandoms(4 * POINTS_DRAWN, seed * 7919));
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT);
        for (const version of versions) {
          gl.bufferSubData(gl.ARRAY_BUFFER, 0, version);
          gl.drawArrays(gl.POINTS, 0, POINTS_DRAWN);
        }
      },
    };
  },
};

/** Each makes a function that moves all of `data`, and gives a way to see where it ended. */
type Mover = (gl, data: Uint8Array, offset: number) => Required<Workload>;

function readBack(gl, offset: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  gl.getBufferSubData(gl.COPY_WRITE_BUFFER, offset, bytes);
  return bytes;
}

const MOVERS: Record<string, Mover> = {
  upload: (gl, data, offset) => ({
    frame: () => gl.bufferSubData(gl.COPY_WRITE_BUFFER, offset, data),
    result: () => readBack(gl, offset, data.length),
  }),
  read(gl, data, offset) {
    gl.bufferSubData(gl.COPY_WRITE_BUFFER, offset, data);
    const out = new Uint8Array(data.length);
    return { frame: () => gl.getBufferSubData(gl.COPY_WRITE_BUFFER, offset, out), result: () => out };
  },
  copy(gl, data, offset) {
    makeBuffer(gl, gl.COPY_READ_BUFFER, data);
    return {
      frame: () => gl.copyBufferSubData(gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, 0, offset, data.length),
      result: () => readBack(gl, offset, data.length),
    };
  },
  // No OpenGL at all: the row that the others are held against.
  plain(_gl, data, offset) {
    const target = new Uint8Array(data.length + offset);
    return { frame: () => target.set(data, offset), result: () => target };
  },
};

const copies = [0, 3].flatMap((offset) =>
  Object.entries(MOVERS).map(([name, mover]): Scene => ({
    name: `bytes-${name}-at-${offset}`,
    sizes: { small: MB, large: 64 * MB },
    describe: (bytes) =>
      `${name === 'plain' ? 'plain memory copy' : `buffer ${name}`} of ${bytes / MB} MB at offset ${offset}`,
    side: () => 16,
    prepare(gl, bytes) {
      makeBuffer(gl, gl.COPY_WRITE_BUFFER, new Uint8Array(bytes + offset), gl.DYNAMIC_COPY);
      const { frame, result } = mover(gl, Buffer.alloc(bytes, 'a pattern of 23 letters'), offset);
      return { frame, result: () => (result() as Uint8Array).slice(-4096) };
    },
  })),
);

export default [...streaming, partialRewrites, ...copies] satisfies Scene[];
