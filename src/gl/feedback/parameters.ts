import * as GL from '../../constants.generated';
import type { ParameterTable } from '../parameter-table';

export const parameters: ParameterTable = {
  [GL.TRANSFORM_FEEDBACK_BINDING]: ({ feedback }) => feedback.bound.name,
  [GL.TRANSFORM_FEEDBACK_ACTIVE]: ({ feedback }) => feedback.bound.active,
  [GL.TRANSFORM_FEEDBACK_PAUSED]: ({ feedback }) => feedback.bound.paused,
};
