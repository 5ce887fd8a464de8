// Draws a triangle with the fresh build.
const gl = require('../../dist/webgl.js').createCanvas(64, 64).getContext('webgl2', { antialias: false, threads: 1 });
const program = gl.createProgram();
for (const [stage, source] of [
  [gl.VERTEX_SHADER, 'layout(location = 0) in vec2 p; out vec2 q; void main() { q = p; gl_Position = vec4(p, 0, 1); }'],
  [gl.FRAGMENT_SHADER, 'uniform vec4 tint; in vec2 q; out vec4 colour; void main() { colour = q.xyxy * tint; }'],
]) {
  const shader = gl.createShader(stage);
  gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${source}`);
  gl.compileShader(shader);
  gl.attachShader(program, shader);
}
gl.linkProgram(program);
gl.useProgram(program);
gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 1, -1, 0, 1), gl.STATIC_DRAW);
gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
gl.enableVertexAttribArray(0);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.drawArrays(gl.TRIANGLES, 0, 3);
gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
