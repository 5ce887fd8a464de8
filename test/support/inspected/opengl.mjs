// Debugging jobs in OpenGL and WebGL. The first argument names one.
import { draw, faulty, filled, FRAGMENT, start, startWebGL, VERTEX } from './setup.mjs';

const PLACED = `layout(location = 0) in vec2 position; layout(location = 0) uniform vec4 place;
  void main() { gl_Position = vec4(position * place.w + place.xy, place.z, 1.0); }`;
const TINTED = 'layout(location = 1) uniform vec4 tint; out vec4 colour; void main() { colour = tint; }';

function interleaved(stride) {
  const gl = start(
    `layout(location = 0) in vec3 position; layout(location = 1) in vec3 tint; out vec3 shade;
    void main() { shade = tint; gl_Position = vec4(position, 1.0); }`,
    'in vec3 shade; out vec4 colour; void main() { colour = vec4(shade, 1.0); }',
  );
  gl.bufferData(
    gl.ARRAY_BUFFER,
    Float32Array.of(-1, -1, 0, 1, 0, 0, 1, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1),
    gl.STATIC_DRAW,
  );
  gl.vertexAttribPointer(0, 3, gl.FLOAT, false, faulty ? stride : 24, 0);
  gl.vertexAttribPointer(1, 3, gl.FLOAT, false, faulty ? stride : 24, 12);
  gl.enableVertexAttribArray(1);
  draw(gl);
}

const JOBS = {
  state() {
    const gl = start(
      VERTEX,
      `layout(std140, row_major) uniform Look { vec3 tint; mat2 turn; }; uniform sampler2D wood; out vec4 colour;
      void main() { colour = texture(wood, turn[0]) * vec4(tint, 1.0); }`,
    );
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, filled(gl, Float32Array.of(1, 0.5, 0.25, 0, 1, 2, 0, 0, 3, 4, 0, 0)));
    gl.bindTexture(gl.TEXTURE_2D, gl.genTextures(1)[0]);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(16).fill(255));
    if (!faulty) gl.generateMipmap(gl.TEXTURE_2D);
    gl.enable(gl.CULL_FACE);
    draw(gl);
  },

  // A compressed cube map array, and a view of an array's layer whose texels change between the draws.
  textureKinds() {
    const gl = start(
      VERTEX,
      `layout(binding = 0) uniform samplerCubeArray skies; layout(binding = 1) uniform sampler2D layer; out vec4 colour;
      void main() { colour = texture(skies, vec4(1)) + texture(layer, vec2(0)); }`,
    );
    const [[skies], [array], [view]] = [
      gl.createTextures(gl.TEXTURE_CUBE_MAP_ARRAY, 1),
      gl.createTextures(gl.TEXTURE_2D_ARRAY, 1),
      gl.genTextures(1),
    ];
    gl.textureStorage3D(skies, 1, gl.COMPRESSED_RED_RGTC1, 4, 4, 6);
    gl.compressedTextureSubImage3D(
      skies,
      0,
      0,
      0,
      0,
      4,
      4,
      6,
      gl.COMPRESSED_RED_RGTC1,
      48,
      new Uint8Array(48).fill(200, 0, 2),
    );
    gl.textureStorage3D(array, 1, gl.RGBA8, 1, 1, 2);
    gl.textureView(view, gl.TEXTURE_2D, array, gl.RGBA8, 0, 1, 1, 1);
    gl.bindTextures(0, [skies, view]);
    for (const value of [10, 20]) {
      gl.textureSubImage3D(array, 0, 0, 0, 1, 1, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4).fill(value));
      draw(gl);
    }
  },

  // Four frames of 250 objects, of which one vanishes in the third.
  thousandDraws() {
    const gl = start(PLACED, TINTED);
    gl.uniform4f(1, 1, 1, 1, 1);
    for (let number = 1; number <= 1000; number++) {
      if (number % 250 === 1) gl.clear(gl.COLOR_BUFFER_BIT);
      if (number % 50 === 1) gl.pushDebugGroup(gl.DEBUG_SOURCE_APPLICATION, 0, `row${Math.ceil(number / 50)}`);
      const [column, row] = [number % 16, (number >> 4) % 16];
      gl.uniform4f(
        0,
        (column - 7.5) / 8,
        (row - 7.5) / 8,
        0,
        faulty && number % 250 === 237 && number >= 737 ? 0 : 1 / 16,
      );
      gl.uniform4f(1, 1, 1, 1, number);
      draw(gl);
      if (number % 50 === 0) gl.popDebugGroup();
    }
  },

  // Each draw covers the middle, and in the faulty program only the first is kept there.
  pixel() {
    const gl = start(PLACED, TINTED.replace('{', '{ if (tint.a == 0.0) discard;'));
    const paint = (name, z, tint, cap) => {
      gl.objectLabel(gl.VERTEX_ARRAY, 1, name);
      gl.uniform4f(0, 0, 0, z, 1);
      gl.uniform4fv(1, tint);
      if (faulty && cap) gl.enable(cap);
      draw(gl);
      if (cap) gl.disable(cap);
    };
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.cullFace(gl.FRONT);
    gl.scissor(0, 0, 2, 2);
    gl.stencilFunc(gl.NEVER, 0, 0);
    paint('near', 0.5, [1, 0, 0, 1]);
    paint('far', faulty ? 0.75 : 0.25, [0, 1, 0, 1]);
    paint('turned', 0, [0, 0, 1, 1], gl.CULL_FACE);
    paint('boxed', -0.1, [0, 1, 0, 1], gl.SCISSOR_TEST);
    paint('clear', -0.2, [0, 0, 1, faulty ? 0 : 1]);
    paint('stencilled', -0.3, [0, 1, 0, 1], gl.STENCIL_TEST);
    paint('beyond', faulty ? 2 : -0.5, [0, 0, 1, 1]);
  },

  exception() {
    const gl = start();
    const options = faulty ? undefined : { count: 3 };
    gl.drawArrays(gl.TRIANGLES, 0, options.count);
  },

  shader() {
    const source = `out vec4 colour;
      void main() {
        colour = vec4(brightness);
      }`;
    draw(start(VERTEX, faulty ? source : FRAGMENT));
  },

  rejected() {
    const gl = start(VERTEX, FRAGMENT, 'throw');
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, filled(gl, Uint16Array.of(2, 0, 1)));
    gl.drawElements(gl.TRIANGLES, faulty ? 6 : 3, gl.UNSIGNED_SHORT, 0);
  },

  noCount() {
    const gl = startWebGL();
    gl.drawArrays(gl.TRIANGLES, 0, faulty ? 0 : 3);
  },

  strideOf12: () => interleaved(12),
  strideOf0: () => interleaved(0),

  waits() {
    const gl = start();
    const waits = [
      () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)),
      () => gl.finish(),
      () => gl.clientWaitSync(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0), gl.SYNC_FLUSH_COMMANDS_BIT, 1e9),
      () => [gl.mapBuffer(gl.ARRAY_BUFFER, gl.READ_WRITE), gl.unmapBuffer(gl.ARRAY_BUFFER)],
      () => gl.toPNG(),
    ];
    for (const wait of waits) {
      gl.clear(gl.COLOR_BUFFER_BIT);
      draw(gl);
      if (faulty) wait();
    }
  },

  // The corrected program runs the fix that the page gave, which follows the word "corrected".
  fixInWebGL() {
    const gl = startWebGL();
    const array = gl.getParameter(gl.VERTEX_ARRAY_BINDING);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 1, 2), gl.STATIC_DRAW);
    if (!faulty) new Function('gl', process.argv.at(-1))(gl);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, null);
    gl.bindVertexArray(array);
    gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, 0);
  },
};

JOBS[process.argv[2]]();
