import type { Context } from '../context';
import type { ParameterTable } from '../parameter-table';
import { BYTE_ORDER_FLAGS, STORE_FIELDS } from './store';

export const parameters: ParameterTable = Object.fromEntries([
  ...[...STORE_FIELDS].map(([pname, [direction, field]]) => [pname, (gl: Context) => gl.pixels[direction][field]]),
  ...BYTE_ORDER_FLAGS.map((pname) => [pname, () => false]),
]);
