/** Rules about names that several kinds of object share. */
import { checkList, checkUint } from './arguments';
import type { Context } from './context';
import { describeValue, invalidOperation } from './errors';
import type { Names } from './names';

/** For the first bind of a name. Only the compatibility profile takes one that was never generated. */
export function checkBindable(gl: Context, names: Names<unknown>, name: number, noun: string): void {
  if (names.isInUse(name)) return;
  if (gl.api.name !== 'compatibility')
    invalidOperation(`${describeValue(name)} was not generated as a ${noun}, or has been deleted`);
  checkUint(name, `the ${noun}`);
}

export function createNamed<Item>(names: Names<Item>, make: (name: number) => Item): number {
  const name = names.reserve();
  names.set(name, make(name));
  return name;
}

/** The argument of a `delete…` call. */
export function checkNames(names: ArrayLike<number>): void {
  checkList(names, 'the names');
  for (let i = 0; i < names.length; i++) checkUint(names[i], 'each name');
}

/** Names that are not in use are ignored. */
export function deleteNamed<Item>(names: Names<Item>, list: ArrayLike<number>, drop: (item: Item) => void): void {
  checkNames(list);
  for (let index = 0; index < list.length; index++) {
    const item = names.get(list[index]);
    if (item) drop(item);
    names.release(list[index]);
  }
}
