/** Joins the declarations with the commands' own parameter lists, when the package is built. */
import { cForms } from '../c-forms/forms';
import { NUMBER_GETTERS, OTHER_GETTERS } from '../c-forms/getter-names';
import * as core from '../commands';
import * as legacy from '../legacy/commands';
import * as onDemand from '../legacy/on-demand/commands';
import { spellingsOf } from '../spellings';
import { DECLARATIONS } from './declarations';
import type { CommandGroup, Traits } from './traits';

const commands: Record<string, Function | undefined> = { ...core, ...legacy, ...onDemand };
const forms: Record<string, Function | undefined> = cForms();

function parametersOf(implementation: Function): string[] {
  const [, list] = /\(([^)]*)\)/.exec(String(implementation))!;
  // A compiler puts a 2 after a parameter that has the name of something else in its file.
  return list.match(/(?<=^|,)\s*\w+/g)?.map((name) => name.trim().replace(/(?<=[a-z]{3})2$/, '')) ?? [];
}

const declared = new Map<string, Traits>();
for (const [traits, patterns] of DECLARATIONS) {
  for (const name of spellingsOf(patterns)) {
    if (declared.has(name)) throw new Error(`${name} is declared twice`);
    if (!traits.leftOut && !commands[name]) throw new Error(`${name} is declared, but is no command`);
    declared.set(name, traits);
  }
}
const undeclared = Object.keys(commands).filter((name) => !declared.has(name));
if (undeclared.length > 0) throw new Error(`command-table/declarations.ts lacks ${undeclared.join(', ')}`);

const groups = new Map<string, CommandGroup>();
const usages: string[] = [];

function add(name: string, shared: Omit<CommandGroup, 'names'>, cParameters?: string[]): void {
  const key = JSON.stringify(shared);
  if (!groups.has(key)) groups.set(key, { ...shared, names: [] });
  groups.get(key)!.names.push(name);
  if (cParameters) usages.push(`C ${name}(${cParameters.join(', ')})`);
}

const ownParameters = (name: string): string[] => parametersOf(commands[name]!).slice(1);

for (const [name, traits] of declared) {
  if (traits.leftOut) {
    add(name, { ...traits, mostArguments: 0 });
    continue;
  }
  const parameters = ownParameters(name);
  add(name, { ...traits, mostArguments: parameters.length }, forms[name] && parametersOf(forms[name]));
  usages.push(`${name}(${parameters.join(', ')})`);
}
for (const getters of [...Object.values(NUMBER_GETTERS), OTHER_GETTERS]) {
  for (const [name, runs] of Object.entries(getters)) {
    const form = forms[name];
    const parameters = form
      ? parametersOf(form)
      : getters === OTHER_GETTERS
        ? undefined
        : [...ownParameters(runs), 'params'];
    add(name, { ...declared.get(runs), mostArguments: -1, runs }, parameters);
  }
}

export const COMMAND_GROUPS: readonly CommandGroup[] = [...groups.values()];

/** Such as `;deleteBuffers(buffers);C deleteBuffers(n, names);`. As one string, it costs the start of a process nothing. */
export const USAGES = `;${usages.join(';')};`;
