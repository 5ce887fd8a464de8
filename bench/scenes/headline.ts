// The eight workloads behind the headline figure.
import { buildProgram, count, FULL_SCREEN_VERTEX, makeBuffer, none, type Scene } from '../scene';
import {
  litMesh,
  makeVertexArray,
  PLAIN_FRAGMENT,
  pointAttributes,
  signedRandoms,
  SQUARE,
  wavePixels,
} from '../shapes';

const common = { headline: true, webgl: true };
const bySide = { sizes: { small: 128, tenth: 324, large: 1024 }, side: (side: number) => side };
const sideFor = (small: number) => (size: number) => (size === small ? 256 : 1024);

const smallWrites: Scene = {
  ...common,
  name: 'small-writes',
  sizes: { small: 1000, tenth: 10_000, large: 100_000 },
  target: 3,
  describe: (size) => `${count(size)} writes of 64 bytes`,
  side: () => 16,
  prepare(gl, size) {
    const slots = 16384;
    makeBuffer(gl, gl.ARRAY_BUFFER, new Uint8Array(slots * 64), gl.DYNAMIC_DRAW);
    const record = signedRandoms(16, 1);
    return {
      frame() {
        for (let i = 0; i < size; i++) {
          record[0] = i;
          gl.bufferSubData(gl.ARRAY_BUFFER, (i % slots) * 64, record);
        }
      },
      result() {
        const bytes = new Uint8Array(slots * 64);
        gl.getBufferSubData(gl.ARRAY_BUFFER, 0, bytes);
        return bytes;
      },
    };
  },
};

const rewriteThenDraw: Scene = {
  ...common,
  name: 'rewrite-then-draw',
  sizes: { small: 20, tenth: 200, large: 2000 },
  target: 3,
  describe: (size) => `${count(size)} rewrite-then-draw steps`,
  side: sideFor(20),
  prepare(gl, size) {
    // Each step is a cluster of 32 small triangles, with a position and a colour at each vertex.
    const vertices = 96;
    const steps = Array.from({ length: size }, (_, step) => {
      const [x, y, ...rgb] = signedRandoms(6, step * 7919).subarray(1);
      const spread = signedRandoms(vertices * 4, step);
      return Float32Array.from({ length: vertices * 5 }, (_unused, i) => {
        const [vertex, field] = [Math.floor(i / 5), i % 5];
        if (field >= 2) return 0.6 + 0.4 * rgb[field - 2];
        return (
          [x, y][field] + 0.03 * spread[4 * (vertex - (vertex % 3)) + field] + 0.008 * spread[4 * vertex + 2 + field]
        );
      });
    });
    makeVertexArray(gl, steps[0], [2, 3], gl.DYNAMIC_DRAW);
    const vertex = `
      layout(location = 0) in vec2 position;
      layout(location = 1) in vec3 rgb;
      out vec4 tint;
      void main() { tint = vec4(rgb, 1.0); gl_Position = vec4(position, 0.0, 1.0); }`;
    buildProgram(gl, vertex, PLAIN_FRAGMENT);
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT);
        for (const step of steps) {
          gl.bufferSubData(gl.ARRAY_BUFFER, 0, step);
          gl.drawArrays(gl.TRIANGLES, 0, vertices);
        }
      },
    };
  },
};

const smallDraws: Scene = {
  ...common,
  name: 'small-draws',
  sizes: { small: 100, tenth: 1000, large: 10_000 },
  target: 2.5,
  describe: (size) => `${count(size)} small draws, changing vertex array and uniform`,
  side: sideFor(100),
  prepare(gl, size) {
    const arrays = Array.from({ length: 64 }, (_, shape) => {
      const { vertexArray } = makeVertexArray(
        gl,
        SQUARE.map((x, i) => x * (0.004 + 0.001 * ((shape + i) % 5))),
        [2],
      );
      makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(0, 1, 2, 2, 1, 3));
      return vertexArray;
    });
    const vertex = `
      layout(location = 0) in vec2 position;
      uniform vec4 place;
      out vec4 tint;
      void main() { tint = vec4(abs(place.zw), 0.5, 1.0); gl_Position = vec4(position + place.xy, 0.0, 1.0); }`;
    const place = gl.getUniformLocation(buildProgram(gl, vertex, PLAIN_FRAGMENT), 'place');
    const places = signedRandoms(size * 4, 3);
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT);
        for (let i = 0; i < size; i++) {
          gl.bindVertexArray(arrays[i % arrays.length]);
          gl.uniform4f(place, places[4 * i], places[4 * i + 1], places[4 * i + 2], places[4 * i + 3]);
          gl.drawElements(gl.TRIANGLES, 6, gl.UNSIGNED_SHORT, 0);
        }
      },
    };
  },
};

const mesh: Scene = {
  ...common,
  name: 'mesh',
  sizes: { small: 10_000, tenth: 100_000, large: 1_000_000 },
  target: 3,
  describe: (size) => `Lit mesh of ${count(size)} triangles`,
  side: sideFor(10_000),
  prepare: (gl, size) => ({ frame: litMesh(gl, size) }),
};

const instances: Scene = {
  ...common,
  name: 'instances',
  sizes: { small: 2000, tenth: 20_000, large: 200_000 },
  target: 4,
  describe: (size) => `${count(size)} instanced quads`,
  side: sideFor(2000),
  prepare(gl, size, side) {
    makeVertexArray(
      gl,
      SQUARE.map((x) => (4 * x) / side),
      [2],
    );
    makeBuffer(gl, gl.ARRAY_BUFFER, signedRandoms(size * 5, 4));
    pointAttributes(gl, 1, [2, 3], 1);
    const vertex = `
      layout(location = 0) in vec2 corner;
      layout(location = 1) in vec2 centre;
      layout(location = 2) in vec3 rgb;
      out vec4 tint;
      void main() { tint = vec4(abs(rgb), 1.0); gl_Position = vec4(centre + corner, 0.0, 1.0); }`;
    buildProgram(gl, vertex, PLAIN_FRAGMENT);
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT);
        gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, size);
      },
    };
  },
};

const particles: Scene = {
  ...common,
  name: 'particles',
  sizes: { small: 10_000, tenth: 100_000, large: 1_000_000 },
  target: 3,
  describe: (size) => `${count(size)} particles by transform feedback`,
  side: () => 16,
  prepare(gl, size) {
    const vertex = `
      layout(location = 0) in vec2 position;
      layout(location = 1) in vec2 velocity;
      uniform float seconds;
      out vec2 nextPosition, nextVelocity;
      void main() {
        vec2 pull = -position * inversesqrt(dot(position, position) + 0.01);
        nextVelocity = velocity + pull * seconds;
        nextPosition = position + nextVelocity * seconds;
      }`;
    const program = buildProgram(gl, vertex, 'void main() {}', { varyings: ['nextPosition', 'nextVelocity'] });
    gl.uniform1f(gl.getUniformLocation(program, 'seconds'), 1 / 60);
    const state = signedRandoms(size * 4, 5);
    const pair = [0, 1].map(() => makeVertexArray(gl, state, [2, 2], gl.DYNAMIC_COPY));
    gl.bindBuffer(gl.ARRAY_BUFFER, none(gl));
    return {
      frame() {
        gl.bindVertexArray(pair[0].vertexArray);
        gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, pair[1].buffer);
        gl.enable(gl.RASTERIZER_DISCARD);
        gl.beginTransformFeedback(gl.POINTS);
        gl.drawArrays(gl.POINTS, 0, size);
        gl.endTransformFeedback();
        gl.disable(gl.RASTERIZER_DISCARD);
        pair.reverse();
      },
      result() {
        gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, state);
        return state;
      },
    };
  },
};

const layers: Scene = {
  ...common,
  ...bySide,
  name: 'layers',
  target: 0.8,
  tolerance: 5,
  describe: (side) => `8 bilinear blended layers of ${side}×${side}`,
  prepare(gl) {
    gl.bindTexture(gl.TEXTURE_2D, gl.genTextures(1)[0]);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 512, 512, 0, gl.RGBA, gl.UNSIGNED_BYTE, wavePixels(512));
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    const fragment = `
      in vec2 uv;
      uniform sampler2D picture;
      uniform vec3 motion;
      out vec4 colour;
      void main() { colour = texture(picture, uv * motion.z + motion.xy); }`;
    const motion = gl.getUniformLocation(buildProgram(gl, FULL_SCREEN_VERTEX, fragment), 'motion');
    gl.bindVertexArray(gl.genVertexArrays(1)[0]);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT);
        for (let layer = 0; layer < 8; layer++) {
          gl.uniform3f(motion, 0.13 * layer, 0.07 * layer, 1 + 0.1 * layer);
          gl.drawArrays(gl.TRIANGLES, 0, 3);
        }
      },
    };
  },
};

const arithmetic: Scene = {
  ...common,
  ...bySide,
  name: 'arithmetic',
  target: 0.4,
  describe: (side) => `Arithmetic-bound shader over ${side}×${side}`,
  prepare(gl) {
    const fragment = `
      in vec2 uv;
      uniform float time;
      out vec4 colour;
      void main() {
        vec2 p = uv * 4.0 - 2.0;
        vec3 sum = vec3(0.0);
        for (int i = 1; i <= 8; i++) {
          float k = float(i);
          p = mat2(0.8, 0.6, -0.6, 0.8) * p + 0.3 * sin(p.yx * 1.5 + time * k) / k;
          sum += vec3(p.x * p.x, abs(p.x * p.y), 1.0) / (1.0 + dot(p, p));
        }
        colour = vec4(sqrt(sum / 8.0), 1.0);
      }`;
    gl.uniform1f(gl.getUniformLocation(buildProgram(gl, FULL_SCREEN_VERTEX, fragment), 'time'), 0.7);
    gl.bindVertexArray(gl.genVertexArrays(1)[0]);
    return { frame: () => gl.drawArrays(gl.TRIANGLES, 0, 3) };
  },
};

export default [smallWrites, rewriteThenDraw, smallDraws, mesh, instances, particles, layers, arithmetic];
