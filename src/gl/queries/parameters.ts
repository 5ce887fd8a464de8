import * as GL from '../../constants.generated';
import type { ParameterTable } from '../parameter-table';

export const parameters: ParameterTable = {
  [GL.TIMESTAMP]: ({ device }) => {
    const clock = device.createQuery('timestamp');
    clock.end();
    const time = clock.result();
    clock.destroy();
    return time;
  },
};
