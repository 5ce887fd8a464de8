import { openContext } from './context';

/** A compatibility context whose coordinates are pixels. */
export function inPixels(width: number, height: number) {
  const gl = openContext({ profile: 'compatibility', width, height });
  gl.matrixMode(gl.PROJECTION);
  gl.ortho(0, width, 0, height, -1, 1);
  gl.matrixMode(gl.MODELVIEW);
  return gl;
}

/** Each vertex is x, y and perhaps z. */
export function primitive(gl, mode: number, vertices: number[][]): void {
  gl.begin(mode);
  for (const [x, y, z = 0] of vertices) gl.vertex3f(x, y, z);
  gl.end();
}
