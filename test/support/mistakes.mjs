// One small program for each of the inspector's findings. With the argument "corrected", each does the right thing.
// A comment that begins with "finds" marks the line that a finding should point to.
import { createContext } from 'anygl';

const faulty = process.argv[2] !== 'corrected';
const TRIANGLE = Float32Array.of(-0.8, -0.8, 0.8, -0.8, 0, 0.8);
const VERTEX = 'layout(location = 0) in vec2 position; void main() { gl_Position = vec4(position, 0.0, 1.0); }';
const FRAGMENT = 'out vec4 colour; void main() { colour = vec4(1.0); }';

function start(vertex = VERTEX, fragment = FRAGMENT) {
  const gl = createContext({ width: 32, height: 32, errors: 'record' });
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, `#version 460\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindVertexArray(gl.createVertexArrays(1)[0]);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffers(1)[0]);
  gl.bufferData(gl.ARRAY_BUFFER, TRIANGLE, gl.DYNAMIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  return gl;
}

function filled(gl, data) {
  const [buffer] = gl.createBuffers(1);
  gl.namedBufferData(buffer, data, gl.STATIC_DRAW);
  return buffer;
}

const draw = (gl) => gl.drawArrays(gl.TRIANGLES, 0, 3);

const PROGRAMS = {
  unboundElements(gl = start()) {
    const array = gl.getParameter(gl.VERTEX_ARRAY_BINDING);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, filled(gl, Uint8Array.of(0, 1, 2)));
    if (!faulty) gl.bindVertexArray(0);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, 0); // finds element-buffer: was unbound here
    gl.bindVertexArray(array);
    gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, 0);
  },

  replacedElements(gl = start()) {
    const [array, other] = [gl.getParameter(gl.VERTEX_ARRAY_BINDING), ...gl.createVertexArrays(1)];
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, filled(gl, Uint8Array.of(0, 1, 2)));
    const second = filled(gl, Uint8Array.of(2, 1, 0));
    if (!faulty) gl.bindVertexArray(other);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, second); // finds element-buffer: replaced by buffer 3
    gl.bindVertexArray(other);
    gl.bindVertexArray(array);
    gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, 0);
  },

  stalePointer(gl = start()) {
    gl.bindBuffer(gl.ARRAY_BUFFER, filled(gl, TRIANGLE)); // finds stale-pointer: still read buffer 1
    if (!faulty) gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    draw(gl);
  },

  stalePointerAfterUpload(gl = start()) {
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.genBuffers(1)[0]); // finds stale-pointer: buffer 2 was bound
    gl.bufferData(gl.ARRAY_BUFFER, TRIANGLE, gl.STATIC_DRAW);
    draw(gl);
    if (!faulty) gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  },

  wideStride(gl = start()) {
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, faulty ? 16 : 8, 0); // finds overrun: needs 40 bytes
    draw(gl);
  },

  wideType(gl = start()) {
    gl.bufferData(gl.ARRAY_BUFFER, Int16Array.of(-1, -1, 1, -1, 0, 1), gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 2, faulty ? gl.INT : gl.SHORT, false, 0, 0); // finds overrun: 2 × INT
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, filled(gl, Uint16Array.of(2, 0, 1)));
    gl.drawElements(gl.POINTS, 3, gl.UNSIGNED_SHORT, 0);
  },

  strideInFloats(gl = start()) {
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, faulty ? 2 : 8, 0); // finds overrun: overlap
    gl.drawArrays(gl.POINTS, 0, 3);
  },

  missingAttribute(gl = start(`layout(location = 1) in float lift; ${VERTEX.replace('0.0', 'lift')}`)) {
    if (!faulty) gl.vertexAttrib1f(1, 0.5);
    gl.drawArrays(gl.TRIANGLES, 0, 3); // finds missing-attribute: reads lift at location 1
  },

  staticRewritten(gl = start()) {
    gl.bufferData(gl.ARRAY_BUFFER, TRIANGLE, faulty ? gl.STATIC_DRAW : gl.DYNAMIC_DRAW);
    for (let frame = 0; frame < 6; frame++) {
      gl.bufferSubData(gl.ARRAY_BUFFER, 0, TRIANGLE); // finds static-rewritten: STATIC_DRAW
      draw(gl);
    }
  },

  avoidableWait(gl = start()) {
    const access = gl.MAP_WRITE_BIT | (faulty ? 0 : gl.MAP_INVALIDATE_BUFFER_BIT);
    draw(gl);
    gl.mapBufferRange(gl.ARRAY_BUFFER, 0, 24, access, Float32Array).set(TRIANGLE); // finds avoidable-wait: stalls
    gl.unmapBuffer(gl.ARRAY_BUFFER);
  },

  unsynchronisedRace(gl = start()) {
    const access = gl.MAP_WRITE_BIT | gl.MAP_UNSYNCHRONIZED_BIT;
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(...TRIANGLE, 0, 0), gl.STREAM_DRAW);
    draw(gl);
    gl.mapBufferRange(gl.ARRAY_BUFFER, 0, 32, access, Float32Array)[faulty ? 5 : 6] = 0.5;
    gl.unmapBuffer(gl.ARRAY_BUFFER); // finds race: Byte 20 of buffer 1 was changed through an unsynchronised
  },

  persistentRace(gl = start()) {
    const flags = gl.MAP_WRITE_BIT | gl.MAP_PERSISTENT_BIT | gl.MAP_COHERENT_BIT;
    gl.bufferStorage(gl.ARRAY_BUFFER, TRIANGLE, flags);
    const view = gl.mapBufferRange(gl.ARRAY_BUFFER, 0, 24, flags, Float32Array);
    gl.drawArrays(gl.TRIANGLES, 0, 3); // finds race: through a persistent mapping
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (!faulty) gl.clientWaitSync(fence, gl.SYNC_FLUSH_COMMANDS_BIT, gl.TIMEOUT_IGNORED);
    view[0] = -0.5;
    draw(gl);
  },

  unflushed(gl = start()) {
    const access = gl.MAP_WRITE_BIT | gl.MAP_FLUSH_EXPLICIT_BIT;
    gl.mapBufferRange(gl.ARRAY_BUFFER, 8, 16, access).fill(1); // finds unflushed: Byte 8 of this mapping
    gl.flushMappedBufferRange(gl.ARRAY_BUFFER, 0, faulty ? 8 : 16);
    gl.unmapBuffer(gl.ARRAY_BUFFER);
  },

  incoherent(gl = start()) {
    const flags = gl.MAP_WRITE_BIT | gl.MAP_PERSISTENT_BIT;
    gl.bufferStorage(gl.ARRAY_BUFFER, 24, flags);
    gl.mapBufferRange(gl.ARRAY_BUFFER, 0, 24, flags, Float32Array).set(TRIANGLE); // finds unflushed: never flushed
    if (!faulty) gl.memoryBarrier(gl.CLIENT_MAPPED_BUFFER_BARRIER_BIT);
    draw(gl);
  },

  leaks(gl = start()) {
    for (let frame = 0; frame < 10; frame++) {
      gl.clear(gl.COLOR_BUFFER_BIT);
      const [[array], [buffer]] = [gl.genVertexArrays(1), gl.genBuffers(1)];
      gl.bindVertexArray(array); // finds leak: vertex arrays from this line
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, TRIANGLE, gl.STREAM_DRAW); // finds leak: buffers from this line
      gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
      gl.enableVertexAttribArray(0);
      draw(gl);
      const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0); // finds leak: fences from this line
      if (faulty) continue;
      gl.deleteSync(fence);
      gl.deleteBuffers([buffer]);
      gl.deleteVertexArrays([array]);
    }
    gl.destroy();
  },

  lostAtEachStage() {
    const spoiled = (spoil, ...shaders) => {
      const gl = faulty ? start(...shaders) : start();
      if (faulty) spoil(gl);
      return gl;
    };
    const enabling = (cap, set = () => {}) => spoiled((gl) => [gl.enable(gl[cap]), set(gl)]);
    const moved = (position) => spoiled(() => {}, VERTEX.replace('position, 0.0', position));
    const [TRIANGLES, discarding] = [4, FRAGMENT.replace('{', '{ if (gl_FragCoord.x > 0.0) discard;')];
    let gl = enabling('RASTERIZER_DISCARD');
    gl.drawArrays(TRIANGLES, 0, 3); // finds no-pixel: RASTERIZER_DISCARD
    start().drawArrays(TRIANGLES, 0, faulty ? 1 : 3); // finds no-pixel: too few
    moved('position + 5.0, 0.0').drawArrays(TRIANGLES, 0, 3); // finds no-pixel: outside the view
    moved('position, 2.0').drawArrays(TRIANGLES, 0, 3); // finds no-pixel: near or far plane
    moved('position.xx, 0.0').drawArrays(TRIANGLES, 0, 3); // finds no-pixel: no area
    gl = enabling('CULL_FACE', (each) => each.frontFace(each.CW));
    gl.drawArrays(TRIANGLES, 0, 3); // finds no-pixel: culled
    spoiled((each) => each.viewport(0, 0, 0, 0)).drawArrays(TRIANGLES, 0, 3); // finds no-pixel: viewport
    gl = enabling('SCISSOR_TEST', (each) => each.scissor(0, 0, 1, 1));
    gl.drawArrays(TRIANGLES, 0, 3); // finds no-pixel: scissor
    spoiled(() => {}, VERTEX, discarding).drawArrays(TRIANGLES, 0, 3); // finds no-pixel: discarded
    gl = enabling('STENCIL_TEST', (each) => each.stencilFunc(each.EQUAL, 1, 255));
    gl.drawArrays(TRIANGLES, 0, 3); // finds no-pixel: stencil test
    gl = enabling('DEPTH_TEST', (each) => each.depthFunc(each.NEVER));
    gl.drawArrays(TRIANGLES, 0, 3); // finds no-pixel: depth test
    spoiled((each) => each.colorMask(0, 0, 0, 0)).drawArrays(TRIANGLES, 0, 3); // finds no-pixel: masked off
  },
};

for (const run of Object.values(PROGRAMS)) run();
