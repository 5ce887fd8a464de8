// Runs a `.shader_test` file.
import { bindUniformBuffers, BUFFER_COMMANDS } from './buffer-commands';
import { DRAW_COMMANDS, loadVertexData } from './draw-commands';
import { PROBE_COMMANDS } from './probe-commands';
import { build, Failure } from './programs';
import { Session, type Commands } from './session';
import type { TestFile } from './suite';
import { TEXTURE_COMMANDS } from './texture-commands';

const LONGEST_NAME = 5;

const COMMANDS: Commands = {
  ...DRAW_COMMANDS,
  ...PROBE_COMMANDS,
  ...BUFFER_COMMANDS,
  ...TEXTURE_COMMANDS,
  'link success': (session) => session.checkLinked(),
  'link error'(session) {
    if (session.programs.every(({ linkLog }) => linkLog === null)) throw new Failure('linked, and should not have');
    session.linkErrorExpected = true;
  },
  'active shader program'(session, [type]) {
    const { gl, pipeline, programs } = session;
    const program = gl.getProgramPipelineParameter(pipeline, session.enumOf(type));
    gl.activeShaderProgram(pipeline, program);
    session.active = programs.find((built) => built.program === program);
  },
};

function runCommand(session: Session, line: string): void {
  const words = line.replace(/;.*/, '').match(/[^\s(),]+/g) ?? [];
  for (let length = Math.min(LONGEST_NAME, words.length); length > 0; length--) {
    const command = COMMANDS[words.slice(0, length).join(' ')];
    if (command) return command(session, words.slice(length));
  }
  throw new Failure('the runner lacks this command');
}

function buildPrograms(session: Session, { shaders, sections }: TestFile): void {
  const { gl } = session;
  const required = sections!.get('require') ?? [];
  const inPipeline = required.includes('SSO ENABLED');
  const separable = inPipeline || required.includes('SEPARABLE PROGRAM ENABLED');
  const stages = [...new Set(shaders.map(({ stage }) => stage))];
  const groups = inPipeline ? stages.map((stage) => shaders.filter((shader) => shader.stage === stage)) : [shaders];
  session.programs = shaders.length === 0 ? [] : groups.map((group) => build(gl, group, { separable }));
  session.active = session.programs.at(-1);

  const uncompiled = session.programs.find(({ compileLog }) => compileLog !== null);
  if (uncompiled) throw new Failure(`did not compile: ${uncompiled.compileLog}`);
  if (!session.active || session.programs.some(({ linkLog }) => linkLog !== null)) return;
  if (inPipeline) {
    gl.bindProgramPipeline((session.pipeline = gl.genProgramPipelines(1)[0]));
    stages.forEach((stage, i) =>
      gl.useProgramStages(session.pipeline, session.enumOf(`${stage}_SHADER_BIT`), session.programs[i].program),
    );
    gl.activeShaderProgram(session.pipeline, session.program);
  } else gl.useProgram(session.program);
  bindUniformBuffers(session);
  if (sections!.has('vertex data')) loadVertexData(session, sections!.get('vertex data')!);
}

export function windowSizeOf({ sections }: TestFile): [number, number] {
  const [, width = 250, height = 250] = /^SIZE\s+(\d+)\s+(\d+)/m.exec(sections!.get('require')?.join('\n') ?? '') ?? [];
  return [Number(width), Number(height)];
}

export function runShaderTest(gl, test: TestFile): void {
  const { compatibility, es } = test.requirements;
  const session = new Session(gl, compatibility, windowSizeOf(test));
  // OpenGL ES has no switch for this.
  if (es) gl.enable(gl.PROGRAM_POINT_SIZE);
  buildPrograms(session, test);
  for (const line of test.sections!.get('test') ?? []) {
    try {
      runCommand(session, line);
    } catch (error) {
      (error as Error).message += ` [${line}]`;
      throw error;
    }
  }
  if (!session.linkErrorExpected) session.checkLinked();
}
