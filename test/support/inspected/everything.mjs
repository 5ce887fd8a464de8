// Uses what the inspector could disturb, and prints all that it reads back.
import { createHash } from 'node:crypto';
import { draw, filled, start, useShaders, VERTEX } from './setup.mjs';

const gl = start(
  VERTEX,
  'out vec4 colour; void main() { if (gl_FragCoord.x < 12.0) discard; colour = vec4(0.3); }',
  'throw',
);
const results = [];

function readPixels(format, type) {
  const bytes = new Uint8Array(4 * 32 * 32);
  gl.readPixels(0, 0, 32, 32, format, type, bytes);
  results.push(createHash('sha1').update(bytes).digest('hex'));
}

const [samples, primitives] = gl.genQueries(2);
gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
for (const cap of [gl.BLEND, gl.DEPTH_TEST, gl.STENCIL_TEST, gl.CULL_FACE]) gl.enable(cap);
gl.blendFunc(gl.ONE, gl.ONE);
gl.stencilOp(gl.INCR, gl.INCR, gl.INCR);
gl.beginQuery(gl.SAMPLES_PASSED, samples);
gl.beginQuery(gl.PRIMITIVES_GENERATED, primitives);
draw(gl);
draw(gl);
gl.endQuery(gl.PRIMITIVES_GENERATED);
gl.endQuery(gl.SAMPLES_PASSED);
results.push([samples, primitives].map((query) => gl.getQueryParameter(query, gl.QUERY_RESULT)));
readPixels(gl.RGBA, gl.UNSIGNED_BYTE);
readPixels(gl.DEPTH_STENCIL, gl.UNSIGNED_INT_24_8);

gl.disable(gl.DEPTH_TEST);
const counts = filled(gl, new Uint32Array(2));
const COUNTS = 'layout(std430, binding = 0) buffer Counts { uint counts[]; };';
gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, counts);
useShaders(gl, VERTEX, `${COUNTS} out vec4 colour; void main() { atomicAdd(counts[0], 1u); colour = vec4(0.1); }`);
draw(gl);
useShaders(
  gl,
  COUNTS + VERTEX.replace('{', '{ atomicAdd(counts[1], 1u);'),
  'out vec4 colour; void main() { colour = vec4(0.1); }',
);
draw(gl);

const captured = filled(gl, new Float32Array(8));
gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, captured);
useShaders(
  gl,
  `layout(xfb_offset = 0) out float x; ${VERTEX.replace('{', '{ x = position.x;')}`,
  'out vec4 colour; void main() { colour = vec4(0.1); }',
);
gl.beginTransformFeedback(gl.TRIANGLES);
draw(gl);
draw(gl);
gl.endTransformFeedback();
gl.bindBuffer(gl.DRAW_INDIRECT_BUFFER, filled(gl, Uint32Array.of(3, 2, 0, 0)));
gl.drawArraysIndirect(gl.TRIANGLES, 0);

gl.memoryBarrier(gl.ALL_BARRIER_BITS);
for (const [buffer, into] of [
  [counts, new Uint32Array(2)],
  [captured, new Float32Array(8)],
]) {
  gl.getNamedBufferSubData(buffer, 0, into);
  results.push([...into]);
}
readPixels(gl.RGBA, gl.UNSIGNED_BYTE);
console.log(JSON.stringify(results));
