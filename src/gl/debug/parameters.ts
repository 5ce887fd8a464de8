import * as GL from '../../constants.generated';
import type { ParameterTable } from '../parameter-table';

export const parameters: ParameterTable = {
  [GL.DEBUG_GROUP_STACK_DEPTH]: (gl) => gl.debug.groups.length,
  [GL.DEBUG_LOGGED_MESSAGES]: (gl) => gl.debug.log.length,
  // C counts the terminating zero.
  [GL.DEBUG_NEXT_LOGGED_MESSAGE_LENGTH]: (gl) => (gl.debug.log[0]?.message.length ?? -1) + 1,
};
