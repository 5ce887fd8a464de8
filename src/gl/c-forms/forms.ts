/** Each form takes C's arguments, and gives those of the command. Its parameters are also its type and its usage. */
import { inputForms } from './input-forms';
import { outputForms } from './output-forms';

export interface Translation {
  readonly args: readonly unknown[];
  /** Writes the command's result into the outputs. */
  readonly deliver?: (result: never) => void;
}

export type CForms = ReturnType<typeof inputForms> & ReturnType<typeof outputForms>;

export const cForms = (): CForms => ({ ...inputForms(), ...outputForms() });
