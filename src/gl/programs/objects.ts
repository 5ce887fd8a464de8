import * as GL from '../../constants.generated';
import type { Stage } from '../../glsl/ir/ir';
import type { ColourBinding, LinkedProgram } from '../../glsl/link/linked-program';
import type { CompiledShader } from '../../glsl/shader';
import type { Context } from '../context';
import { describeValue, invalidOperation, invalidValue } from '../errors';
import { describeObject, type Labelled, type Names } from '../names';
import type { Executable } from './executable';
import type { Linkage } from './linkage';

/** A deleted shader or program keeps its name until nothing refers to it. */
abstract class CountedObject implements Labelled {
  label = '';
  infoLog = '';
  deleted = false;
  private references = 1;

  constructor(
    readonly name: number,
    private readonly names: Names<ProgramObject | ShaderObject>,
  ) {}

  retain(): void {
    this.references++;
  }

  release(): void {
    if (--this.references === 0) this.destroy();
  }

  delete(): void {
    if (this.deleted) return;
    this.deleted = true;
    this.release();
  }

  protected destroy(): void {
    this.names.release(this.name);
  }
}

export const SHADER_TYPES: Readonly<Record<Stage, number>> = {
  vertex: GL.VERTEX_SHADER,
  fragment: GL.FRAGMENT_SHADER,
  compute: GL.COMPUTE_SHADER,
};

export class ShaderObject extends CountedObject {
  source = '';
  /** Null until a compilation succeeds, and after one fails. */
  compiled: CompiledShader | null = null;

  constructor(
    name: number,
    names: Names<ProgramObject | ShaderObject>,
    readonly stage: Stage,
  ) {
    super(name, names);
  }
}

export class ProgramObject extends CountedObject {
  readonly shaders: ShaderObject[] = [];
  linkStatus = false;
  validateStatus = false;
  /** From the last link that succeeded: a program in use goes on running after a failed one. */
  linkage: Linkage | null = null;

  // These take effect at the next link.
  readonly attributeBindings = new Map<string, number>();
  readonly colourBindings = new Map<string, ColourBinding>();
  feedbackVaryings: readonly string[] = [];
  separateFeedback = false;
  separable = false;
  binaryRetrievable = false;

  /** What reflection describes: null unless the last link succeeded. */
  get linked(): LinkedProgram | null {
    return this.linkStatus ? this.linkage!.linked : null;
  }

  get executable(): Executable | null {
    return this.linkage?.executable ?? null;
  }

  install(linkage: Linkage | null): void {
    this.linkage?.destroy();
    this.linkage = linkage;
  }

  protected override destroy(): void {
    super.destroy();
    for (const shader of this.shaders.splice(0)) shader.release();
    this.linkStatus = false;
    this.install(null);
  }
}

export function lookUpShader(gl: Context, name: number): ShaderObject {
  const object = gl.shared.programs.get(name);
  if (object instanceof ShaderObject) return object;
  if (object) invalidOperation(`${name} names a program, not a shader`);
  invalidValue(`${describeValue(name)} is not the name of a shader`);
}

export function lookUpProgram(gl: Context, name: number): ProgramObject {
  const object = gl.shared.programs.get(name);
  if (object instanceof ProgramObject) return object;
  if (object) invalidOperation(`${name} names a shader, not a program`);
  invalidValue(`${describeValue(name)} is not the name of a program`);
}

/** The result of the program's last link, which must have succeeded. */
export function linkageOf(program: ProgramObject): Linkage {
  if (program.linkStatus) return program.linkage!;
  const cause = program.infoLog === '' ? 'has not been linked' : `failed to link: ${program.infoLog.trimEnd()}`;
  invalidOperation(`${describeObject('program', program)} ${cause}`);
}
