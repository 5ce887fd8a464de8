// One small program for each of the inspector's findings.
// A comment that begins with "finds" marks the line that a finding should point to.
import { draw, faulty, filled, FRAGMENT, start, TRIANGLE, VERTEX } from './setup.mjs';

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

  offsetInFloats(gl = start(`layout(location = 1) in float lift; ${VERTEX.replace('0.0', 'lift')}`)) {
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 0, 1, -1, 0, 0, 1, 0), gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 12, 0);
    gl.vertexAttribPointer(1, 1, gl.FLOAT, false, 12, faulty ? 4 : 8); // finds overlap: as position of vertex 0 and as lift
    gl.enableVertexAttribArray(1);
    draw(gl);
  },

  nextVertexOnPurpose(gl = start(`layout(location = 1) in vec2 next; ${VERTEX.replace('0.0', 'next.x')}`)) {
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(...TRIANGLE, 0, 0), gl.STATIC_DRAW);
    gl.vertexAttribPointer(1, 2, gl.FLOAT, false, 0, 8);
    gl.enableVertexAttribArray(1);
    draw(gl);
  },

  floatsForIntegers(gl = start(`layout(location = 1) in int lift; ${VERTEX.replace('0.0', 'lift')}`)) {
    gl.bindBuffer(gl.ARRAY_BUFFER, filled(gl, new Int32Array(3)));
    if (faulty)
      gl.vertexAttribPointer(1, 1, gl.INT, false, 0, 0); // finds data-type: as int
    else gl.vertexAttribIPointer(1, 1, gl.INT, 0, 0);
    gl.enableVertexAttribArray(1);
    draw(gl);
  },

  doubles(gl = start()) {
    gl.bufferData(gl.ARRAY_BUFFER, faulty ? Float64Array.from(TRIANGLE) : TRIANGLE, gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0); // finds data-type: from a Float64Array
    gl.drawArrays(gl.POINTS, 0, 3); // finds no-pixel: outside the view
  },

  wideIndices(gl = start()) {
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, filled(gl, (faulty ? Uint32Array : Uint16Array).of(1, 2, 0)));
    gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 0); // finds data-type: from a Uint32Array
  },

  tetrahedra() {
    const solid = (cap) => {
      const gl = start(VERTEX.replace('vec2', 'vec3').replace('0.0, ', ''));
      gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 0, -0.5), gl.STATIC_DRAW);
      gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, filled(gl, Uint8Array.of(0, 1, 3, 1, 2, 3, 2, 0, 3, 2, 1, 0)));
      gl.enable(gl[cap]);
      return gl;
    };
    let gl = solid(faulty ? 'DITHER' : 'DEPTH_TEST');
    gl.drawElements(gl.TRIANGLES, 12, gl.UNSIGNED_BYTE, 0); // finds depth: neither the depth test nor culling
    gl = solid('CULL_FACE');
    gl.frontFace(faulty ? gl.CW : gl.CCW);
    gl.drawElements(gl.TRIANGLES, 12, gl.UNSIGNED_BYTE, 0); // finds inside-out: near side is culled
  },

  noAlpha(gl = start(VERTEX, FRAGMENT.replace('1.0', `vec3(1), ${Number(!faulty)}`))) {
    gl.drawArrays(gl.TRIANGLES, 0, 3); // finds no-pixel: an alpha of 0
  },

  unsetTint(gl = start(VERTEX, `uniform vec3 tint; ${FRAGMENT.replace('1.0', 'tint, 1.0')}`)) {
    if (!faulty) gl.uniform3f(0, 1, 0, 0);
    gl.drawArrays(gl.TRIANGLES, 0, 3); // finds black: the uniform tint is all zeros
  },

  undefinedTint(gl = start(VERTEX, `uniform vec3 tint; ${FRAGMENT.replace('1.0', 'tint, 1.0')}`)) {
    gl.uniform3fv(0, Float32Array.of(faulty ? undefined : 1, 0, 0));
    gl.drawArrays(gl.TRIANGLES, 0, 3); // finds uniform: NaN in tint
  },

  wrongUnit(gl = start(VERTEX, `uniform sampler2D wood; ${FRAGMENT.replace('1.0', 'texture(wood, vec2(0))')}`)) {
    gl.activeTexture(faulty ? gl.TEXTURE1 : gl.TEXTURE0);
    gl.bindTexture(gl.TEXTURE_2D, gl.genTextures(1)[0]);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(9, 9, 9, 9));
    gl.drawArrays(gl.TRIANGLES, 0, 3); // finds texture: unit 0 has no texture
  },

  staleDepth(gl = start()) {
    gl.enable(gl.DEPTH_TEST);
    for (let frame = 0; frame < 2; frame++) {
      gl.clear(gl.COLOR_BUFFER_BIT | (faulty ? 0 : gl.DEPTH_BUFFER_BIT)); // finds depth: but not the depth buffer
      draw(gl);
    }
  },

  leftInFramebuffer(gl = start()) {
    const [[framebuffer], [renderbuffer]] = [gl.createFramebuffers(1), gl.createRenderbuffers(1)];
    gl.namedRenderbufferStorage(renderbuffer, gl.RGBA8, 16, 16);
    gl.namedFramebufferRenderbuffer(framebuffer, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, renderbuffer);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    if (!faulty) gl.viewport(0, 0, 16, 16);
    gl.drawArrays(gl.TRIANGLES, 0, 3); // finds viewport: still 32×32
    if (!faulty) gl.blitNamedFramebuffer(framebuffer, 0, 0, 0, 16, 16, 0, 0, 32, 32, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.toPNG(); // finds no-pixel: every draw went elsewhere
  },

  clearedLast(gl = start()) {
    draw(gl);
    if (faulty) gl.clear(gl.COLOR_BUFFER_BIT); // finds no-pixel: wipes the screen
    gl.toPNG();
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
    moved('position, 2.0').drawArrays(TRIANGLES, 0, 3); // finds no-pixel: the far plane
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
