// Geometry, textures and shaders that several scenes use.
import { buildProgram, makeBuffer, randomFrom } from './scene';

/** A unit square, as a triangle strip. */
export const SQUARE = Float32Array.of(-1, -1, 1, -1, -1, 1, 1, 1);

export const PLAIN_FRAGMENT = 'in vec4 tint; out vec4 colour; void main() { colour = tint; }';

/** Makes and binds a vertex array whose float attributes, from location 0, are interleaved in a new buffer. */
export function makeVertexArray(gl, data: Float32Array | number, sizes: number[], usage = gl.STATIC_DRAW) {
  const [vertexArray] = gl.genVertexArrays(1);
  gl.bindVertexArray(vertexArray);
  const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, data, usage);
  pointAttributes(gl, 0, sizes);
  return { vertexArray, buffer };
}

export function pointAttributes(gl, first: number, sizes: number[], divisor = 0): void {
  const stride = 4 * sizes.reduce((sum, size) => sum + size);
  let offset = 0;
  for (const [index, size] of sizes.entries()) {
    gl.enableVertexAttribArray(first + index);
    gl.vertexAttribPointer(first + index, size, gl.FLOAT, false, stride, offset);
    gl.vertexAttribDivisor(first + index, divisor);
    offset += 4 * size;
  }
}

/** Numbers from -1 to 1. */
export function signedRandoms(count: number, seed: number): Float32Array {
  const random = randomFrom(seed);
  return Float32Array.from({ length: count }, () => 2 * random() - 1);
}

/** A closed, rippled torus of about this many triangles: positions and normals, interleaved. */
export function rippledTorus(triangles: number): { vertices: Float32Array; indices: Uint32Array } {
  const rings = Math.round(Math.sqrt(triangles));
  const sides = Math.round(triangles / rings / 2);
  const pointAt = (ring: number, side: number) => {
    const [u, v] = [(2 * Math.PI * ring) / rings, (2 * Math.PI * side) / sides];
    const tube = 0.27 + 0.02 * Math.sin(12 * u) * Math.sin(6 * v);
    const radius = 0.65 + tube * Math.cos(v);
    return [radius * Math.cos(u), radius * Math.sin(u), tube * Math.sin(v)];
  };
  const vertices = new Float32Array(rings * sides * 6);
  const indices = new Uint32Array(rings * sides * 6);
  const indexOf = (ring: number, side: number) => (ring % rings) * sides + (side % sides);
  for (let ring = 0; ring < rings; ring++) {
    for (let side = 0; side < sides; side++) {
      const here = pointAt(ring, side);
      const [a, b] = [pointAt(ring + 0.01, side), pointAt(ring, side + 0.01)].map((p) => p.map((x, i) => x - here[i]));
      const normal = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
      const length = Math.hypot(...normal);
      const corners = [
        indexOf(ring, side),
        indexOf(ring + 1, side),
        indexOf(ring + 1, side + 1),
        indexOf(ring, side + 1),
      ];
      vertices.set([...here, ...normal.map((x) => x / length)], 6 * corners[0]);
      indices.set([corners[0], corners[1], corners[2], corners[0], corners[2], corners[3]], 6 * corners[0]);
    }
  }
  return { vertices, indices };
}

const MESH_VERTEX = `
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
uniform mat4 modelView, projection;
out vec3 viewNormal;
void main() {
  viewNormal = mat3(modelView) * normal;
  gl_Position = projection * (modelView * vec4(position, 1.0));
}`;

const MESH_FRAGMENT = `
in vec3 viewNormal;
uniform vec3 light;
out vec4 colour;
void main() {
  float diffuse = max(dot(normalize(viewNormal), light), 0.0);
  colour = vec4(vec3(0.9, 0.6, 0.3) * (0.15 + 0.85 * diffuse), 1.0);
}`;

/** Gives a function that clears, and draws the torus lit, culled and depth-tested. */
export function litMesh(gl, triangles: number): () => void {
  const { vertices, indices } = rippledTorus(triangles);
  makeVertexArray(gl, vertices, [3, 3]);
  makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, indices);
  const program = buildProgram(gl, MESH_VERTEX, MESH_FRAGMENT);
  const [cos, sin] = [Math.cos(0.7), Math.sin(0.7)];
  const set = (name: string, matrix: number[]) =>
    gl.uniformMatrix4fv(gl.getUniformLocation(program, name), false, matrix);
  set('modelView', [1, 0, 0, 0, 0, cos, -sin, 0, 0, sin, cos, 0, 0, 0.1, -3, 1]);
  set('projection', [2.9, 0, 0, 0, 0, 2.9, 0, 0, 0, 0, -1.5, -1, 0, 0, -2.5, 0]);
  gl.uniform3f(gl.getUniformLocation(program, 'light'), 0.36, 0.48, 0.8);
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.CULL_FACE);
  gl.clearColor(0.1, 0.1, 0.15, 1);
  return () => {
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, 0);
  };
}

/** RGBA8 waves that tile. */
export function wavePixels(side: number): Uint8Array {
  return Uint8Array.from({ length: side * side * 4 }, (_, i) => {
    const [x, y, channel] = [(i >> 2) % side, Math.floor((i >> 2) / side), i & 3];
    return 128 + 120 * Math.sin((2 * Math.PI * (x * (channel + 2) + y * (5 - channel))) / side);
  });
}
