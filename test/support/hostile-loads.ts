// Legal work that would take from minutes to years, for a context of 512×512. Each only records it.
import { buildCompute, buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, makeBuffer } from './helpers';

export const HOSTILE_SIDE = 512;

const WHITE = 'out vec4 colour; void main() { colour = vec4(1); }';
const SPECKS = `void main() {
  gl_Position = vec4(vec2(gl_VertexID % 3 & 1, gl_VertexID % 3 >> 1) * 0.01 + float(gl_InstanceID & 63) / 64.0, 0, 1);
}`;
const LOOPS = `uniform int rounds;
vec2 churn(vec2 z) {
  for (int i = 0; i < rounds; i++) for (int j = 0; j < rounds; j++) z = fract(z.yx * 1.01 + 0.1);
  return z;
}`;

function useLoops(gl, vertex: string, fragment: string): void {
  gl.uniform1i(gl.getUniformLocation(buildProgram(gl, vertex, fragment), 'rounds'), 3000);
}

function useSpecks(gl): void {
  buildProgram(gl, SPECKS, WHITE);
  gl.bindVertexArray(gl.genVertexArrays(1)[0]);
}

export const HOSTILE_LOADS: Record<string, (gl) => void> = {
  '3000×3000 loop rounds for each pixel'(gl) {
    useLoops(gl, FULL_SCREEN_VERTEX, `${LOOPS} in vec2 uv; out vec4 colour; void main() { colour = churn(uv).xyxy; }`);
    drawFullScreen(gl);
  },
  '3000×3000 loop rounds for each vertex'(gl) {
    useLoops(gl, `${LOOPS} void main() { gl_Position = vec4(churn(vec2(gl_VertexID)), 0, 1); }`, WHITE);
    gl.bindVertexArray(gl.genVertexArrays(1)[0]);
    gl.drawArrays(gl.POINTS, 0, 100_000);
  },
  'a dispatch of 65535³'(gl) {
    buildCompute(
      gl,
      `layout(local_size_x = 64) in; layout(std430, binding = 0) buffer Out { uint words[]; };
       void main() { words[gl_LocalInvocationIndex] = gl_WorkGroupID.x; }`,
    );
    gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, makeBuffer(gl, gl.SHADER_STORAGE_BUFFER, 256));
    gl.dispatchCompute(65535, 65535, 65535);
  },
  '2³¹−1 instances'(gl) {
    useSpecks(gl);
    gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, 2 ** 31 - 1);
  },
  'an indirect command of all ones'(gl) {
    useSpecks(gl);
    makeBuffer(gl, gl.DRAW_INDIRECT_BUFFER, Int32Array.of(-1, -1, 0, 0));
    gl.drawArraysIndirect(gl.TRIANGLES, 0);
  },
  'a million blended layers'(gl) {
    buildProgram(gl, FULL_SCREEN_VERTEX, WHITE);
    gl.bindVertexArray(gl.genVertexArrays(1)[0]);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, 1_000_000);
  },
};
