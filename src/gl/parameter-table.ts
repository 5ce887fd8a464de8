import type { Context } from './context';

export type ParameterValue = number | boolean | string | number[] | boolean[];

/** Each topic lists the `getParameter` names that it answers. */
export type ParameterTable = Readonly<Record<number, (gl: Context) => ParameterValue>>;

/** Likewise for `getIndexedParameter`. The getter checks the index. */
export type IndexedParameterTable = Readonly<Record<number, (gl: Context, index: number) => ParameterValue>>;
