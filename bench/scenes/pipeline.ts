// Features of the pipeline that the headline scenes leave out.
import { buildProgram, count, FULL_SCREEN_VERTEX, makeBuffer, none, type Scene } from '../scene';
import { litMesh, makeVertexArray, PLAIN_FRAGMENT, pointAttributes, signedRandoms, SQUARE } from '../shapes';

const bySide = { sizes: { small: 128, large: 1024 }, side: (side: number) => side };

/** A square at `place.xy`, of half-width `place.w`, at depth `place.z`. */
const placedSquare = (declaration: string) => `
  layout(location = 0) in vec2 corner;
  ${declaration}
  out vec4 tint;
  void main() {
    tint = vec4(abs(place.xyz), 0.4);
    gl_Position = vec4(place.xy + corner * place.w, place.z, 1.0);
  }`;

const places = (size: number, halfWidth: number) =>
  signedRandoms(size * 4, 6).map((x, i) => (i % 4 === 3 ? halfWidth : x));

/** Gives a function that draws the square with one of `size` places in its uniform. */
function squaresByUniform(gl, size: number, halfWidth: number): (index: number) => void {
  makeVertexArray(gl, SQUARE, [2]);
  const place = gl.getUniformLocation(buildProgram(gl, placedSquare('uniform vec4 place;'), PLAIN_FRAGMENT), 'place');
  const all = places(size, halfWidth);
  return (i) => {
    gl.uniform4f(place, all[4 * i], all[4 * i + 1], all[4 * i + 2], all[4 * i + 3]);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  };
}

const triangle: Scene = {
  ...bySide,
  name: 'triangle',
  webgl: true,
  cold: true,
  describe: (side) => `One triangle in ${side}×${side}`,
  prepare(gl) {
    makeVertexArray(gl, Float32Array.of(-0.9, -0.9, 1, 0, 0, 0.9, -0.9, 0, 1, 0, 0, 0.9, 0, 0, 1), [2, 3]);
    const vertex = `
      layout(location = 0) in vec2 xy;
      layout(location = 1) in vec4 rgba;
      out vec4 tint;
      void main() { tint = rgba; gl_Position = vec4(xy, 0.0, 1.0); }`;
    buildProgram(gl, vertex, PLAIN_FRAGMENT);
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
      },
    };
  },
};

const uniformBuffers: Scene = {
  name: 'uniform-buffers',
  sizes: { small: 50, large: 5000 },
  webgl: true,
  describe: (size) => `${count(size)} draws, each with its range of a uniform buffer`,
  prepare(gl, size) {
    makeVertexArray(gl, SQUARE, [2]);
    buildProgram(gl, placedSquare('layout(std140) uniform Object { vec4 place; };'), PLAIN_FRAGMENT);
    const stride = 256;
    const all = places(size, 0.01);
    const records = new Float32Array((size * stride) / 4);
    for (let i = 0; i < size; i++) records.set(all.subarray(4 * i, 4 * i + 4), (i * stride) / 4);
    const buffer = makeBuffer(gl, gl.UNIFORM_BUFFER, records.byteLength, gl.DYNAMIC_DRAW);
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT);
        gl.bufferSubData(gl.UNIFORM_BUFFER, 0, records);
        for (let i = 0; i < size; i++) {
          gl.bindBufferRange(gl.UNIFORM_BUFFER, 0, buffer, i * stride, 16);
          gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
        }
      },
    };
  },
};

const indirect: Scene = {
  name: 'indirect-draws',
  sizes: { small: 200, large: 20_000 },
  describe: (size) => `${count(size)} commands in one indirect multi-draw`,
  prepare(gl, size) {
    makeVertexArray(gl, SQUARE, [2]);
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(0, 1, 2, 2, 1, 3));
    makeBuffer(gl, gl.ARRAY_BUFFER, places(size, 0.006));
    pointAttributes(gl, 1, [4], 1);
    buildProgram(gl, placedSquare('layout(location = 1) in vec4 place;'), PLAIN_FRAGMENT);
    const commands = Array.from({ length: size }, (_, i) => [6, 1, 0, 0, i]);
    makeBuffer(gl, gl.DRAW_INDIRECT_BUFFER, Uint32Array.from(commands.flat()));
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT);
        gl.multiDrawElementsIndirect(gl.TRIANGLES, gl.UNSIGNED_SHORT, 0, size, 0);
      },
    };
  },
};

const queries: Scene = {
  name: 'queries',
  sizes: { small: 10, large: 1000 },
  describe: (size) => `${count(size)} occlusion queries, read through a query buffer`,
  prepare(gl, size) {
    const drawSquare = squaresByUniform(gl, size, 0.04);
    const names = gl.genQueries(size);
    const counts = new Uint32Array(size);
    makeBuffer(gl, gl.QUERY_BUFFER, counts, gl.DYNAMIC_READ);
    gl.enable(gl.DEPTH_TEST);
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
        for (let i = 0; i < size; i++) {
          gl.beginQuery(gl.SAMPLES_PASSED, names[i]);
          drawSquare(i);
          gl.endQuery(gl.SAMPLES_PASSED);
        }
        for (let i = 0; i < size; i++) gl.getQueryObjectuiv(names[i], gl.QUERY_RESULT, 4 * i);
        gl.getBufferSubData(gl.QUERY_BUFFER, 0, counts);
      },
      result: () => Float32Array.of(counts.reduce((sum, value) => sum + value)),
    };
  },
};

const multisampling: Scene = {
  ...bySide,
  name: 'multisampling',
  target: 0.5,
  webgl: true,
  describe: (side) => `Mesh at 4 samples in ${side}×${side}, resolved`,
  prepare(gl, side) {
    const [framebuffer] = gl.genFramebuffers(1);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    for (const [attachment, format] of [
      [gl.COLOR_ATTACHMENT0, gl.RGBA8],
      [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24],
    ]) {
      const [renderbuffer] = gl.genRenderbuffers(1);
      gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, format, side, side);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, renderbuffer);
    }
    const drawMesh = litMesh(gl, 20 * side);
    return {
      frame() {
        gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
        drawMesh();
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, none(gl));
        gl.blitFramebuffer(0, 0, side, side, 0, 0, side, side, gl.COLOR_BUFFER_BIT, gl.NEAREST);
        gl.bindFramebuffer(gl.READ_FRAMEBUFFER, none(gl));
      },
    };
  },
};

const stencilAndBlend: Scene = {
  ...bySide,
  name: 'stencil-and-blend',
  webgl: true,
  describe: (side) => `200 blended squares through a stencil mask in ${side}×${side}`,
  prepare(gl) {
    const drawSquare = squaresByUniform(gl, 240, 0.2);
    gl.enable(gl.STENCIL_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
        gl.colorMask(false, false, false, false);
        gl.stencilFunc(gl.ALWAYS, 0, 255);
        gl.stencilOp(gl.KEEP, gl.KEEP, gl.INVERT);
        for (let i = 0; i < 40; i++) drawSquare(i);
        gl.colorMask(true, true, true, true);
        gl.stencilFunc(gl.EQUAL, 0, 255);
        gl.stencilOp(gl.KEEP, gl.KEEP, gl.KEEP);
        for (let i = 40; i < 240; i++) drawSquare(i);
      },
    };
  },
};

const overdraw: Scene = {
  ...bySide,
  name: 'overdraw',
  webgl: true,
  describe: (side) => `16 opaque shaded layers of ${side}×${side}, in no order`,
  prepare(gl) {
    const vertex = FULL_SCREEN_VERTEX.replace('0.0, 1.0', 'layer * 0.5 + 0.3 * sin(layer * 40.0) * uv.x / 2.0, 1.0');
    const fragment = `
      in vec2 uv;
      uniform float layer;
      out vec4 colour;
      void main() {
        vec3 normal = normalize(vec3(uv - 0.5, 0.6 + 0.4 * layer));
        colour = vec4(abs(normal) * 0.7 + pow(max(normal.z, 0.0), 20.0) * 0.3, 1.0);
      }`;
    const layer = gl.getUniformLocation(buildProgram(gl, `uniform float layer;${vertex}`, fragment), 'layer');
    const depths = signedRandoms(16, 8);
    gl.bindVertexArray(gl.genVertexArrays(1)[0]);
    gl.enable(gl.DEPTH_TEST);
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
        for (const depth of depths) {
          gl.uniform1f(layer, depth);
          gl.drawArrays(gl.TRIANGLES, 0, 3);
        }
      },
    };
  },
};

const png: Scene = {
  ...bySide,
  name: 'png',
  target: 0.5,
  describe: (side) => `PNG of ${side}×${side} (llvmpipe's by pngjs)`,
  prepare(gl) {
    litMesh(gl, 20_000)();
    return { frame: () => gl.toPNG() };
  },
};

export default [triangle, uniformBuffers, indirect, queries, multisampling, stencilAndBlend, overdraw, png];
