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

export const WITHOUT_KOFFI = `require.cache[require.resolve('koffi')] = { loaded: true, get exports() { throw new Error('absent'); } }`;

/** `hotPicture` gives the hash of a draw that goes on until it is promoted, with lookups and blending. */
export const HOT_DRAWS = `
const mappings = () =>
  require('node:fs').readFileSync('/proc/self/maps', 'utf8').trim().split('\\n').map((line) => {
    const [range, rights, , , , file] = line.split(/ +/), [start, end] = range.split('-').map((hex) => BigInt('0x' + hex));
    return { start, end, rights, file };
  });
// V8's own code is writable too, or comes from a file.
const codeBytes = () =>
  mappings().reduce((sum, { start, end, rights, file }) => sum + (rights === 'r-xp' && !file ? Number(end - start) : 0), 0);

function hotPicture(createContext, options) {
  const gl = createContext({ width: 301, height: 299, ...options });
  const program = gl.createProgram();
  for (const [stage, body] of [
    [gl.VERTEX_SHADER, 'void main() { gl_Position = vec4(sin(vec2(1.7, 2.9) * gl_VertexID) * 1.5, 0, 1); }'],
    [gl.FRAGMENT_SHADER, \`uniform sampler2D t; out vec4 c; void main() {
      c = texture(t, gl_FragCoord.xy / 90.0);
      for (int i = 0; i < 20 + int(40.0 * c.x); i++) c = fract(sin(c.yzwx) + textureLod(t, c.xy, 0.0));
    }\`],
  ]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, '#version 330\\n' + body);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindTexture(gl.TEXTURE_2D, gl.genTextures(1)[0]);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(256).map((_, i) => i * i * 7 + i));
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  gl.bindVertexArray(gl.genVertexArrays(1)[0]);
  const pixels = new Uint8Array(4 * 301 * 299), hashes = new Set();
  // A kernel turns hot by the clock, so a fast machine draws more often.
  const end = process.uptime() + (process.env.ANYGL_KERNELS ? 0 : 0.6);
  do {
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, 30);
    gl.readPixels(0, 0, 301, 299, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    hashes.add(require('node:crypto').createHash('md5').update(pixels).digest('hex'));
  } while (process.uptime() < end);
  return [...hashes].join();
}`;
