// Builds a test's programs, and runs compile tests.
import { versionLine, type TestFile } from './suite';

export class Failure extends Error {}

type Shader = TestFile['shaders'][number];

/** A null log means success. */
export interface Built {
  program: number;
  compileLog: string | null;
  linkLog: string | null;
}

export function build(gl, shaders: Shader[], { link = true, separable = false } = {}): Built {
  const built: Built = { program: gl.createProgram(), compileLog: null, linkLog: null };
  for (const { stage, source } of shaders) {
    const shader = gl.createShader(gl[`${stage.toUpperCase()}_SHADER`]);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) built.compileLog ??= gl.getShaderInfoLog(shader);
    gl.attachShader(built.program, shader);
    gl.deleteShader(shader);
  }
  if (!link || built.compileLog !== null) return built;
  if (separable) gl.programParameteri(built.program, gl.PROGRAM_SEPARABLE, 1);
  gl.bindAttribLocation(built.program, 0, 'piglit_vertex');
  gl.bindAttribLocation(built.program, 1, 'piglit_texcoord');
  gl.linkProgram(built.program);
  if (!gl.getProgramParameter(built.program, gl.LINK_STATUS)) built.linkLog = gl.getProgramInfoLog(built.program);
  return built;
}

export function runCompileTest(gl, { shaders, requirements, config }: TestFile): void {
  const [{ stage }] = shaders;
  const link = config.check_link === 'true';
  // GLSL ES links no stage alone.
  const other = {
    stage: stage === 'vertex' ? 'fragment' : 'vertex',
    source: `${versionLine(requirements)}void main() {}`,
  };
  const needsOther = link && requirements.es && stage !== 'compute';
  const { program, compileLog, linkLog } = build(gl, needsOther ? [...shaders, other] : shaders, { link });
  gl.deleteProgram(program);
  const log = compileLog ?? linkLog;
  if (config.expect_result === 'pass' && log !== null) throw new Failure(`rejected: ${log}`);
  if (config.expect_result !== 'pass' && log === null) throw new Failure('accepted, and should not be');
}
