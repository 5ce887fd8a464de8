/** Reads a call that has more arguments than its command: as C would, or else as a mistake. */
import * as GL from '../constants.generated';
import { cForms, type Translation } from './c-forms/forms';
import { NUMBER_GETTERS } from './c-forms/getter-names';
import { numbersOf, type Output, scaledForIntegers, store } from './c-forms/outputs';
import { USAGES } from './command-table/table.evaluated';
import { invalidValue, Rejection } from './errors';

type Form = (...args: never[]) => Translation;

function numberGetter(kind: keyof typeof NUMBER_GETTERS): Form {
  const type = kind === 'scaledInt' ? 'int' : kind === 'scaledInt64' ? 'int64' : kind;
  return (...args: unknown[]) => {
    const output = args.pop() as Output;
    const scale = (values: number[]): number[] => (type === kind ? values : scaledForIntegers(values, args.at(-1)));
    return { args, deliver: (result) => store(output, type, scale(numbersOf(result))) };
  };
}

function usageOf(name: string): string | undefined {
  const start = USAGES.indexOf(`;${name}(`);
  return start < 0 ? undefined : USAGES.slice(start + 1, USAGES.indexOf(';', start + 1));
}

function cUsageOf(name: string): string | undefined {
  return usageOf(`C ${name}`)?.slice(2);
}

function allForms(): Map<string, { form: Form; argumentCount?: number }> {
  const getters = Object.entries(NUMBER_GETTERS).flatMap(([kind, names]) =>
    Object.keys(names).map((name): [string, Form] => [name, numberGetter(kind as keyof typeof NUMBER_GETTERS)]),
  );
  return new Map([...Object.entries<Form>(cForms()), ...getters].map(([name, form]) => [name, { form }]));
}

let forms: ReturnType<typeof allForms> | undefined;

/** `runs` is the command that does the work, which has another name if `name` carries one of C's types. */
export function translate(name: string, runs: string, args: readonly unknown[]): Translation {
  const known = (forms ??= allForms()).get(name);
  try {
    if (known) known.argumentCount ??= cUsageOf(name)!.split(',').length;
    if (known?.argumentCount === args.length) return known.form(...(args as never[]));
    invalidValue(`it was given ${args.length} argument${args.length === 1 ? '' : 's'}`);
  } catch (thrown) {
    if (!(thrown instanceof Rejection)) throw thrown;
    const asInC = known ? `, or as in C, ${cUsageOf(name)}` : '';
    throw new Rejection(GL.INVALID_VALUE, `${thrown.rule}. Write ${usageOf(runs)}${asInC}`);
  }
}
