import type { GLContext } from 'anygl';

export interface Mesh {
  /** A position and a normal for each vertex. */
  vertices: Float32Array;
  indices: Uint32Array;
}

export interface Way {
  draw(): void;
  /** The vertex and index data that the program hands over in each frame. */
  bytesPerFrame: number;
}

const STRIDE = 24;

/** A torus of about this many triangles. */
export function torus(triangles: number): Mesh {
  const rings = Math.max(3, Math.round(Math.sqrt(triangles)));
  const sides = Math.max(3, Math.round(triangles / rings / 2));
  const mesh = { vertices: new Float32Array(6 * rings * sides), indices: new Uint32Array(6 * rings * sides) };
  const at = (ring: number, side: number): number => (ring % rings) * sides + (side % sides);
  for (let ring = 0; ring < rings; ring++) {
    for (let side = 0; side < sides; side++) {
      const [u, v] = [(2 * Math.PI * ring) / rings, (2 * Math.PI * side) / sides];
      const normal = [Math.cos(u) * Math.cos(v), Math.sin(u) * Math.cos(v), Math.sin(v)];
      const position = [Math.cos(u), Math.sin(u), 0].map((centre, axis) => 0.65 * centre + 0.27 * normal[axis]);
      const [a, b, c, d] = [at(ring, side), at(ring + 1, side), at(ring + 1, side + 1), at(ring, side + 1)];
      mesh.vertices.set([...position, ...normal], 6 * a);
      mesh.indices.set([a, b, c, a, c, d], 6 * a);
    }
  }
  return mesh;
}

export function setUpScene(gl: GLContext): void {
  gl.clearColor(0.1, 0.1, 0.15, 1);
  for (const capability of [gl.DEPTH_TEST, gl.CULL_FACE, gl.LIGHTING, gl.LIGHT0]) gl.enable(capability);
  gl.lightfv(gl.LIGHT0, gl.POSITION, [0.4, 0.6, 0.7, 0]);
  gl.materialfv(gl.FRONT, gl.AMBIENT_AND_DIFFUSE, [0.9, 0.6, 0.3, 1]);
  gl.materialfv(gl.FRONT, gl.SPECULAR, [0.6, 0.6, 0.6, 1]);
  gl.materialf(gl.FRONT, gl.SHININESS, 40);
  gl.matrixMode(gl.PROJECTION);
  gl.frustum(-0.35, 0.35, -0.35, 0.35, 1, 5);
  gl.matrixMode(gl.MODELVIEW);
  gl.translatef(0, 0.1, -3);
  gl.rotatef(-40, 1, 0, 0);
}

function sendVertices(gl: GLContext, { vertices, indices }: Mesh): void {
  gl.begin(gl.TRIANGLES);
  for (let i = 0; i < indices.length; i++) {
    const at = 6 * indices[i];
    gl.normal3f(vertices[at + 3], vertices[at + 4], vertices[at + 5]);
    gl.vertex3f(vertices[at], vertices[at + 1], vertices[at + 2]);
  }
  gl.end();
}

function enableArrays(gl: GLContext, positions: Float32Array | number, normals: Float32Array | number): void {
  gl.enableClientState(gl.VERTEX_ARRAY);
  gl.enableClientState(gl.NORMAL_ARRAY);
  gl.vertexPointer(3, gl.FLOAT, STRIDE, positions);
  gl.normalPointer(gl.FLOAT, STRIDE, normals);
}

export const fourWays: Record<string, (gl: GLContext, mesh: Mesh) => Way> = {
  // Two calls for each corner of each triangle, in every frame.
  'begin-end': (gl, mesh) => ({ draw: () => sendVertices(gl, mesh), bytesPerFrame: mesh.indices.length * STRIDE }),

  // One call, and shared vertices are sent once, but still in every frame.
  'client-arrays': (gl, { vertices, indices }) => {
    enableArrays(gl, vertices, vertices.subarray(3));
    return {
      draw: () => gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, indices),
      bytesPerFrame: vertices.byteLength + indices.byteLength,
    };
  },

  // Sent once, and can never be changed.
  'display-list': (gl, mesh) => {
    const list = gl.genLists(1);
    gl.newList(list, gl.COMPILE);
    sendVertices(gl, mesh);
    gl.endList();
    return { draw: () => gl.callList(list), bytesPerFrame: 0 };
  },

  // Sent once, and can still be changed or mapped.
  'vertex-buffer': (gl, { vertices, indices }) => {
    const [vertexBuffer, indexBuffer] = gl.genBuffers(2);
    gl.bindBuffer(gl.ARRAY_BUFFER, vertexBuffer);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indexBuffer);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    enableArrays(gl, 0, 12);
    return { draw: () => gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, 0), bytesPerFrame: 0 };
  },
};
