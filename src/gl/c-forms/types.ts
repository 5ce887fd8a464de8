/** The types of C's forms, made from those of the functions that read them. */
import type { CForms } from './forms';
import type { NUMBER_GETTERS, OTHER_GETTERS } from './getter-names';
import type { Output } from './outputs';

type Groups = typeof NUMBER_GETTERS;
type NumberGetters = { [Kind in keyof Groups as keyof Groups[Kind]]: Groups[Kind] };

type ArgumentsOf<Method> = Method extends (...args: infer Args) => unknown ? Args : never;

/** In C, only this one has a result. */
type InC<Name extends keyof CForms> = (
  ...args: ArgumentsOf<CForms[Name]>
) => Name extends 'createShaderProgramv' ? number : void;

/** Gives methods C's form as an overload. Their own comes last, so that it is the one that `Parameters` finds. */
export type WithCForms<Methods> = {
  [Name in keyof Methods]: Name extends keyof CForms ? InC<Name> & Methods[Name] : Methods[Name];
};

/** The getters that carry a type in their names, and write into an output. */
export type CGetters<Methods> = {
  readonly [Name in keyof NumberGetters]: (
    ...args: [
      ...ArgumentsOf<Methods[NumberGetters[Name][Name & keyof NumberGetters[Name]] & keyof Methods]>,
      params: Output,
    ]
  ) => void;
} & { readonly [Name in keyof typeof OTHER_GETTERS & keyof CForms]: InC<Name> };
