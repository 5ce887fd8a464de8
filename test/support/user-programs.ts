// Pieces of the programs that the tests of the package run, as text.

/** Draws until a worker has started, then once more while this thread only waits, and never destroys the context. */
export const DRAW_ON_WORKERS = `
async function draw(createContext, process) {
  const online = new Promise((resolve) => process.once('worker', (worker) => worker.once('online', resolve)));
  const gl = createContext({ width: 256, height: 256, threads: 2 });
  const program = gl.createProgram();
  const sources = [
    [gl.VERTEX_SHADER, 'void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }'],
    [gl.FRAGMENT_SHADER, 'out vec4 c; void main() { c = vec4(0, 1, 0, 1); for (int i = 0; i < 2000; i++) c.b = c.b * 0.5 + gl_FragCoord.x; }'],
  ];
  for (const [type, source] of sources) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, '#version 450\\n' + source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindVertexArray(gl.genVertexArrays(1)[0]);
  let started = false;
  online.then(() => (started = true));
  for (let after = 0; after < 4; after += started ? 1 : 0) {
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    await gl.finishAsync();
  }
  const pixel = new Uint8Array(4);
  gl.readPixels(200, 200, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return pixel.join() + ' ' + String.fromCharCode(...gl.toPNG().subarray(1, 4));
}`;
export const DRAWN = '0,255,255,255 PNG';
