/** The calls of features that anygl leaves out. Each fails with an error that names its feature. */
import type { Context } from '../context';
import { invalidEnum, invalidOperation } from '../errors';

/** Always fails: 64-bit shader types are left out. */
function needsDoubles(_gl: Context, ..._values: unknown[]): never {
  invalidOperation('64-bit shader types are not supported');
}

/** Always fails: subroutines are left out. */
function needsSubroutines(_gl: Context, ..._values: unknown[]): never {
  invalidOperation('shader subroutines are not supported');
}

/** Always fails: tessellation is left out. */
function needsTessellation(_gl: Context, _pname: number, _value: number | ArrayLike<number>): never {
  invalidOperation('tessellation is not supported');
}

/** Always fails: SPIR-V is left out, and there is no other shader binary format. */
export function shaderBinary(
  _gl: Context,
  _shaders: ArrayLike<number>,
  _binaryFormat: number,
  _binary: ArrayBufferView,
): never {
  invalidEnum('SPIR-V and other shader binaries are not supported; pass GLSL to shaderSource');
}

/** Always fails: SPIR-V is left out. */
export function specializeShader(
  _gl: Context,
  _shader: number,
  _entryPoint: string,
  ..._constants: ArrayLike<number>[]
): never {
  invalidOperation('SPIR-V is not supported; pass GLSL to shaderSource');
}

/** Always fails: `NUM_PROGRAM_BINARY_FORMATS` is 0. */
export function getProgramBinary(_gl: Context, _program: number): never {
  invalidOperation('there are no program binary formats; link the program from its source');
}

/** Always fails: `NUM_PROGRAM_BINARY_FORMATS` is 0. */
export function programBinary(_gl: Context, _program: number, _binaryFormat: number, _binary: ArrayBufferView): never {
  invalidEnum('there are no program binary formats; link the program from its source');
}

export { needsTessellation as patchParameteri, needsTessellation as patchParameterfv };

export {
  needsSubroutines as getSubroutineIndex,
  needsSubroutines as getSubroutineUniformLocation,
  needsSubroutines as getActiveSubroutineName,
  needsSubroutines as getActiveSubroutineUniformName,
  needsSubroutines as getActiveSubroutineUniformParameter,
  needsSubroutines as getProgramStageParameter,
  needsSubroutines as getUniformSubroutine,
  needsSubroutines as getActiveSubroutineUniformiv,
  needsSubroutines as getProgramStageiv,
  needsSubroutines as getUniformSubroutineuiv,
  needsSubroutines as uniformSubroutinesuiv,
};

export {
  needsDoubles as uniform1d,
  needsDoubles as uniform1dv,
  needsDoubles as uniform2d,
  needsDoubles as uniform2dv,
  needsDoubles as uniform3d,
  needsDoubles as uniform3dv,
  needsDoubles as uniform4d,
  needsDoubles as uniform4dv,
  needsDoubles as uniformMatrix2dv,
  needsDoubles as uniformMatrix2x3dv,
  needsDoubles as uniformMatrix2x4dv,
  needsDoubles as uniformMatrix3x2dv,
  needsDoubles as uniformMatrix3dv,
  needsDoubles as uniformMatrix3x4dv,
  needsDoubles as uniformMatrix4x2dv,
  needsDoubles as uniformMatrix4x3dv,
  needsDoubles as uniformMatrix4dv,
  needsDoubles as programUniform1d,
  needsDoubles as programUniform1dv,
  needsDoubles as programUniform2d,
  needsDoubles as programUniform2dv,
  needsDoubles as programUniform3d,
  needsDoubles as programUniform3dv,
  needsDoubles as programUniform4d,
  needsDoubles as programUniform4dv,
  needsDoubles as programUniformMatrix2dv,
  needsDoubles as programUniformMatrix2x3dv,
  needsDoubles as programUniformMatrix2x4dv,
  needsDoubles as programUniformMatrix3x2dv,
  needsDoubles as programUniformMatrix3dv,
  needsDoubles as programUniformMatrix3x4dv,
  needsDoubles as programUniformMatrix4x2dv,
  needsDoubles as programUniformMatrix4x3dv,
  needsDoubles as programUniformMatrix4dv,
};
