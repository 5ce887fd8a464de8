import { version } from '../../../package.json';
import * as GL from '../../constants.generated';
import { checkIndex } from '../arguments';
import * as buffers from '../buffers/parameters';
import type { Context } from '../context';
import * as debug from '../debug/parameters';
import { enumName, invalidEnum } from '../errors';
import * as feedback from '../feedback/parameters';
import * as framebuffers from '../framebuffers/parameters';
import type { IndexedParameterTable, ParameterTable, ParameterValue } from '../parameter-table';
import * as pixels from '../pixels/parameters';
import * as programs from '../programs/parameters';
import * as queries from '../queries/parameters';
import { noticeLoss } from '../record-error';
import * as state from '../state/parameters';
import * as textures from '../textures/parameters';
import * as vertexArrays from '../vertex-arrays/parameters';
import { EXTENSIONS, GLSL_VERSIONS } from './extensions';
import { constantParameters } from './limits';

const STRINGS: Readonly<Record<number, (gl: Context) => string>> = {
  [GL.VENDOR]: () => 'anygl',
  [GL.RENDERER]: (gl) => gl.device.description,
  [GL.VERSION]: () => `4.6 (subset) anygl ${version}`,
  [GL.SHADING_LANGUAGE_VERSION]: () => '4.60',
};

const TOPICS: { parameters: ParameterTable; indexedParameters?: IndexedParameterTable }[] = [
  state,
  buffers,
  vertexArrays,
  programs,
  textures,
  framebuffers,
  pixels,
  queries,
  feedback,
  debug,
];

let plain: ParameterTable | undefined;
let indexed: IndexedParameterTable | undefined;

function mergeParameters(): ParameterTable {
  const constants = constantParameters().map(([name, value]) => [
    name,
    () => (Array.isArray(value) ? value.slice() : value),
  ]);
  const counts = {
    [GL.NUM_EXTENSIONS]: () => EXTENSIONS.length,
    [GL.NUM_SHADING_LANGUAGE_VERSIONS]: () => GLSL_VERSIONS.length,
  };
  return Object.assign(Object.fromEntries(constants), STRINGS, counts, ...TOPICS.map((topic) => topic.parameters));
}

function lookUp<Getter>(table: Readonly<Record<number, Getter>>, name: number, noun: string): Getter {
  return (typeof name === 'number' ? table[name] : undefined) ?? invalidEnum(`${enumName(name)} is not ${noun}`);
}

/** The value of a piece of state or a limit. It stands for all of C's `glGet…v` calls. */
export function getParameter(gl: Context, pname: number): ParameterValue {
  return lookUp((plain ??= mergeParameters()), pname, 'a parameter')(gl);
}

/** The value of state that has an index. It stands for all of C's `glGet…i_v` calls. */
export function getIndexedParameter(gl: Context, target: number, index: number): ParameterValue {
  indexed ??= Object.assign({}, ...TOPICS.map((topic) => topic.indexedParameters)) as IndexedParameterTable;
  return lookUp(indexed, target, 'a parameter with an index')(gl, index);
}

/** VENDOR, RENDERER, VERSION or SHADING_LANGUAGE_VERSION. */
export function getString(gl: Context, name: number): string {
  if (name === GL.EXTENSIONS && gl.api.name === 'compatibility') return EXTENSIONS.join(' ');
  return lookUp(STRINGS, name, 'the name of a string')(gl);
}

/** One entry of EXTENSIONS or SHADING_LANGUAGE_VERSION. */
export function getStringi(_gl: Context, name: number, index: number): string {
  const lists = { [GL.EXTENSIONS]: EXTENSIONS, [GL.SHADING_LANGUAGE_VERSION]: GLSL_VERSIONS };
  const list = lookUp<readonly string[]>(lists, name, 'the name of a list of strings');
  checkIndex(index, list.length, 'the index');
  return list[index];
}

/** The code of the first error since the last call, or NO_ERROR. */
export function getError(gl: Context): number {
  noticeLoss(gl, 'getError');
  return gl.errors.shift() ?? GL.NO_ERROR;
}

/** NO_ERROR while the context works, and UNKNOWN_CONTEXT_RESET once it is lost. */
export function getGraphicsResetStatus(gl: Context): number {
  return gl.lostReason === null ? GL.NO_ERROR : GL.UNKNOWN_CONTEXT_RESET;
}

/** What `debugMessageCallback` was given: DEBUG_CALLBACK_FUNCTION or DEBUG_CALLBACK_USER_PARAM. */
export function getPointer(gl: Context, pname: number): unknown {
  if (pname === GL.DEBUG_CALLBACK_FUNCTION) return gl.debug.callback;
  if (pname === GL.DEBUG_CALLBACK_USER_PARAM) return gl.debug.userParam ?? null;
  invalidEnum(`${enumName(pname)} is not DEBUG_CALLBACK_FUNCTION or DEBUG_CALLBACK_USER_PARAM`);
}
