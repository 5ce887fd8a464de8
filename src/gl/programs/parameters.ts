import * as GL from '../../constants.generated';
import type { ParameterTable } from '../parameter-table';

export const parameters: ParameterTable = {
  [GL.CURRENT_PROGRAM]: (gl) => gl.programs.current?.name ?? 0,
  [GL.PROGRAM_PIPELINE_BINDING]: (gl) => gl.programs.pipeline?.name ?? 0,
};
