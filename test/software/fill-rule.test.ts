import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildProgram, makeBuffer, openContext, readPicture } from '../support/context';
import { seededRandom } from '../support/raster-scenes';

const SIZE = 64;

/** Gives a function that draws triangles and counts how often each pixel, or a quarter of its samples, is hit. */
function hitCounter(samples: number) {
  const gl = openContext({ width: SIZE, height: SIZE });
  const [framebuffer] = gl.createFramebuffers(1);
  const [renderbuffer] = gl.createRenderbuffers(1);
  gl.namedRenderbufferStorageMultisample(renderbuffer, samples, gl.RGBA8, SIZE, SIZE);
  gl.namedFramebufferRenderbuffer(framebuffer, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, renderbuffer);
  buildProgram(
    gl,
    'in vec4 position; void main() { gl_Position = position; }',
    'out vec4 c; void main() { c = vec4(40.0 / 255.0); }',
  );
  gl.bindVertexArray(gl.genVertexArrays(1)[0]);
  makeBuffer(gl, gl.ARRAY_BUFFER, 0);
  gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE);
  return (corners: number[][]) => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(corners.flat()), gl.STREAM_DRAW);
    gl.drawArrays(gl.TRIANGLES, 0, corners.length);
    gl.blitNamedFramebuffer(framebuffer, 0, 0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
    return [...new Set(readPicture(gl, SIZE, SIZE).data)].map((value) => value / 40);
  };
}

/** A jittered grid wider than the view, cut into triangles of either winding. Snapping puts samples exactly on edges. */
function tiling(seed: number, cells: number, extent: number, snap: number, perspective: boolean) {
  const random = seededRandom(seed);
  const place = (index: number) => {
    const value = ((index + 0.4 * (random() - 0.5)) / cells - 0.5) * 2 * extent;
    return snap > 0 ? Math.round((value * SIZE) / 2 / snap) * snap * (2 / SIZE) : value;
  };
  const grid = Array.from({ length: cells + 1 }, (_, row) =>
    Array.from({ length: cells + 1 }, (_, column) => {
      const w = perspective ? 2 ** Math.floor(random() * 4) : 1;
      return [place(column) * w, place(row) * w, 0, w];
    }),
  );
  return grid.slice(1).flatMap((upper, row) =>
    upper.slice(1).flatMap((_, column) => {
      const ring = [grid[row][column], grid[row][column + 1], upper[column + 1], upper[column]];
      if (random() < 0.5) ring.push(ring.shift()!);
      if (random() < 0.5) ring.reverse();
      return [0, 1, 2, 0, 2, 3].map((corner) => ring[corner]);
    }),
  );
}

describe.each([0, 4])('with %i samples', (samples) => {
  const check = (cells: fc.Arbitrary<number>, extent: fc.Arbitrary<number>, numRuns: number) => {
    const hits = hitCounter(samples);
    const snap = fc.constantFrom(0, 1 / 8, 1 / 2);
    return fc.check(
      fc.property(fc.nat(), cells, extent, snap, fc.boolean(), (...shape) => {
        expect(hits(tiling(...shape))).toEqual([1]);
      }),
      { numRuns, seed: 2027 },
    );
  };

  test('small and large triangles that share edges hit every sample once', () => {
    expect(check(fc.integer({ min: 2, max: 24 }), fc.constant(1.5), 150).counterexample).toBeNull();
  });

  test('so do triangles that are clipped to the guard band', () => {
    expect(check(fc.constantFrom(2, 4), fc.constantFrom(100, 700, 5000), 150).counterexample).toBeNull();
  });

  test('so does a fan of slivers round a point in view', () => {
    const hits = hitCounter(samples);
    const coordinate = fc.integer({ min: -60, max: 60 }).map((half) => half / SIZE);
    fc.assert(
      fc.property(
        coordinate,
        coordinate,
        fc.integer({ min: 3, max: 400 }),
        fc.constantFrom(8, 200, 4000),
        (x, y, count, radius) => {
          const rim = (index: number) =>
            [Math.cos, Math.sin].map((wave) => radius * wave((2 * Math.PI * (index % count)) / count));
          const fan = Array.from({ length: count }, (_, index) => [[x, y], rim(index), rim(index + 1)]);
          expect(hits(fan.flat().map((point) => [...point, 0, 1]))).toEqual([1]);
        },
      ),
      { numRuns: 60, seed: 2027 },
    );
  });
});

test('a triangle with a corner that is not finite draws nothing, and harms no other', () => {
  const hits = hitCounter(0);
  const cover = [-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1];
  const broken = [NaN, Infinity, -Infinity].flatMap((value) => cover.map((_, index) => cover.with(index, value)));
  const corners = [...broken, cover].flatMap((triangle) => [0, 4, 8].map((start) => triangle.slice(start, start + 4)));
  expect(hits(corners)).toEqual([1]);
});
