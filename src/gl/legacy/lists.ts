import * as GL from '../../constants.generated';
import { checkCount, checkList, checkRange, checkUint } from '../arguments';
import type { Context } from '../context';
import { Detour } from '../detour';
import { reportWarnings } from '../draw/warnings';
import { enumName, invalidEnum, invalidOperation, Rejection } from '../errors';
import { DisplayList, ListCompiler, runStep } from './list-compiler';
import { checkOneOf } from './settings';
import { legacyOf, type SharedLegacy } from './state';

export const LIST_NESTING = 64;
const LAST_NAME = 2 ** 32 - 1;
const MOST_LISTS_AT_ONCE = 2 ** 20;

function define(shared: SharedLegacy, name: number, list: DisplayList): void {
  shared.lists.get(name)?.destroy();
  shared.lists.set(name, list);
}

/** Reserves `range` consecutive names for display lists, and gives the first. */
export function genLists(gl: Context, range: number): number {
  checkRange(range, 0, MOST_LISTS_AT_ONCE, 'the range');
  if (range === 0) return 0;
  const { shared } = legacyOf(gl);
  let first = shared.nextList;
  for (let name = first; name < first + range; name++) if (shared.lists.has(name)) first = name + 1;
  for (let name = first; name < first + range; name++) define(shared, name, new DisplayList());
  shared.nextList = first + range;
  return first;
}

/** Whether a name is a display list. */
export function isList(gl: Context, list: number): boolean {
  return legacyOf(gl).shared.lists.has(list);
}

/** Deletes `range` display lists with consecutive names. */
export function deleteLists(gl: Context, list: number, range: number): void {
  checkUint(list, 'the list');
  checkCount(range, 'the range');
  const { lists } = legacyOf(gl).shared;
  const names = range < lists.size ? Array.from({ length: range }, (_, i) => list + i) : [...lists.keys()];
  for (const name of names.filter((each) => each >= list && each < list + range)) {
    lists.get(name)?.destroy();
    lists.delete(name);
  }
}

/** Starts recording commands into a display list, with or without running them too. */
export function newList(gl: Context, list: number, mode: number): void {
  const legacy = legacyOf(gl);
  checkRange(list, 1, LAST_NAME, 'the list');
  checkOneOf(mode, [GL.COMPILE, GL.COMPILE_AND_EXECUTE], 'the mode');
  if (gl.detours & Detour.COMPILING) invalidOperation('another list is being compiled');
  legacy.compiler = new ListCompiler(gl, list, mode === GL.COMPILE_AND_EXECUTE);
  gl.detours |= Detour.COMPILING;
}

/** Ends the recording. From now on the list is frozen, and replaces any earlier one of its name. */
export function endList(gl: Context): void {
  const legacy = legacyOf(gl);
  const compiler = legacy.compiler ?? invalidOperation('no list is being compiled');
  compiler.closeTape();
  define(legacy.shared, compiler.name, compiler.list);
  legacy.compiler = null;
  gl.detours &= ~Detour.COMPILING;
}

/** A step that is rejected does not stop the others; the first such is reported at the end. */
function runLists(gl: Context, names: readonly number[]): void {
  const legacy = legacyOf(gl);
  if (legacy.listDepth === LIST_NESTING) return;
  let fault: Rejection | null = null;
  legacy.listDepth++;
  try {
    for (const name of names) {
      for (const step of legacy.shared.lists.get(name)?.steps ?? []) {
        try {
          runStep(gl, step);
        } catch (thrown) {
          if (!(thrown instanceof Rejection)) throw thrown;
          fault ??= new Rejection(thrown.code, `${step.call} in list ${name}: ${thrown.rule}`);
        }
      }
    }
  } finally {
    legacy.listDepth--;
  }
  if (legacy.listDepth === 0) reportWarnings(gl);
  if (fault !== null) throw fault;
}

/** Runs a display list; a name that is none does nothing. */
export function callList(gl: Context, list: number): void {
  checkUint(list, 'the list');
  runLists(gl, [list]);
}

/** Runs the display lists whose names are the list base plus each number. */
export function callLists(gl: Context, type: number, lists: ArrayLike<number>): void {
  if (!(Number.isInteger(type) && type >= GL.BYTE && type <= GL.FLOAT))
    invalidEnum(`${enumName(type)} is not a type of list names`);
  checkList(lists, 'the lists');
  for (let i = 0; i < lists.length; i++) checkRange(lists[i], -(2 ** 31), LAST_NAME, 'each list');
  const offsets = Array.from(lists);
  const { listBase: base } = legacyOf(gl);
  runLists(
    gl,
    offsets.map((offset) => (base + offset) >>> 0),
  );
}

/** Sets the number that `callLists` adds to each name. */
export function listBase(gl: Context, base: number): void {
  checkUint(base, 'the base');
  legacyOf(gl).listBase = base;
}
