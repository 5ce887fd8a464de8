/**
 * Links shaders, given by the names of their types, and leaves the verdict to the caller. They must compile.
 * A source with no `#version` is GLSL 4.50.
 */
export function linkSources(gl, sources: Record<string, string>, beforeLink?: (program: number) => void): number {
  const program = gl.createProgram();
  for (const [type, source] of Object.entries(sources)) {
    const shader = gl.createShader(gl[type]);
    gl.shaderSource(shader, source.startsWith('#version') ? source : `#version 450\n${source}`);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  beforeLink?.(program);
  gl.linkProgram(program);
  return program;
}
