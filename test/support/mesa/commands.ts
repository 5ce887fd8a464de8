// The rules that turn a C signature into anygl's calling convention, for commands that return no output parameter.
import koffi from 'koffi';
import { nativeFunction } from './egl';
import { commands, type Parameter } from './registry';

export const ARRAYS = {
  GLboolean: Uint8Array,
  GLbyte: Int8Array,
  GLubyte: Uint8Array,
  GLshort: Int16Array,
  GLushort: Uint16Array,
  GLint: Int32Array,
  GLsizei: Int32Array,
  GLuint: Uint32Array,
  GLenum: Uint32Array,
  GLfloat: Float32Array,
  GLdouble: Float64Array,
  GLint64: BigInt64Array,
  GLuint64: BigUint64Array,
};

const SCALARS = {
  void: 'void',
  GLboolean: 'bool',
  GLuint: 'uint32',
  GLenum: 'uint32',
  GLbitfield: 'uint32',
  GLfloat: 'float',
  GLdouble: 'double',
  GLint64: 'int64',
  GLuint64: 'uint64',
  GLintptr: 'intptr',
  GLsizeiptr: 'intptr',
  GLsync: 'intptr',
  GLDEBUGPROC: 'void *',
};

function koffiType({ type, stars, constant }: Parameter): string {
  if (stars === 0) return SCALARS[type] ?? 'int32';
  return type === 'GLchar' && constant ? ['str', 'str *'][stars - 1] : 'void *';
}

const functions = new Map<string, (...args: unknown[]) => unknown>();

/** The C function itself, by its name without `gl`. */
export function raw(name: string) {
  if (!functions.has(name)) {
    const { result, parameters } = commands[name];
    const resultType = result.type === 'GLubyte' ? 'str' : koffiType(result);
    functions.set(name, nativeFunction(`gl${name}`, resultType, parameters.map(koffiType)));
  }
  return functions.get(name)!;
}

const helpers = {
  koffi,
  ARRAYS,
  array: (View, values) =>
    values instanceof View ? values : typeof values === 'object' ? values && View.from(values) : null,
  pointers: (values) => (typeof values === 'object' && values ? BigInt64Array.from(values, BigInt) : null),
};

const isInputArray = ({ type, stars, constant }: Parameter) =>
  constant && stars === (type === 'void' || type === 'GLchar' ? 2 : 1);

/** How one C argument is made: the expression, and whether the caller supplies it. */
function argument(command: string, parameter: Parameter, all: Parameter[]): [string, boolean] {
  const { name, type, stars } = parameter;
  const next = all[all.indexOf(parameter) + 1];
  const array = all.find(isInputArray);
  if (stars === 0 && array && /^(n|count|numAttachments|drawcount|uniformCount|propCount)$/.test(name)) {
    return [`(typeof ${array.name} === 'number' ? ${array.name} : ${array.name}.length / ${array.width})`, false];
  }
  if (name === 'n' && command === 'CallLists') return ['lists.length', false];
  if (name === 'size' && next?.name === 'data') return [`(typeof data === 'number' ? data : data.byteLength)`, false];
  if (name === 'data' && /^(Named)?Buffer(Data|Storage)$/.test(command)) {
    return [`(typeof data === 'number' ? null : data)`, true];
  }
  if (name === 'bufSize' && next?.type === 'void') return [`(${next.name}.byteLength ?? 0x7fffffff)`, false];
  if (name === 'length' && next?.type === 'GLchar') return ['-1', false];
  // These may be offsets into a pixel buffer.
  if (/^(Bitmap|PolygonStipple)$/.test(command) && stars === 1) return [name, true];
  if (isInputArray(parameter) && type !== 'GLchar') {
    return [type in ARRAYS ? `array(ARRAYS.${type}, ${name})` : `pointers(${name})`, true];
  }
  // The driver reads client arrays later, at the draw.
  if (name === 'pointer' && parameter.constant) return [`this.keep(pointer)`, true];
  if (type === 'GLuint64' && stars === 0) return [`(${name} >= 2 ** 63 ? 2n ** 64n - 1n : ${name})`, true];
  if (stars === 0) return [type === 'GLboolean' ? `!!${name}` : `+${name}`, true];
  return [name, true];
}

/** JavaScript for a method that calls `c`, with `given` in place of the named parameters. */
export function callSource(command: string, given: Record<string, string> = {}) {
  const { parameters } = commands[command];
  const made = parameters.map((each): [string, boolean] =>
    each.name in given ? [given[each.name], false] : argument(command, each, parameters),
  );
  return {
    names: parameters.filter((_, index) => made[index][1]).map(({ name }) => name),
    call: `c(${made.map(([expression]) => expression).join(', ')})`,
  };
}

/** The names and statements of a method. It is source text so that a call costs what a hand-written one would. */
export interface Method {
  command: string;
  names: string[];
  body: string;
  scope?: Record<string, unknown>;
}

export function plainMethod(command: string): Method {
  const last = commands[command].parameters.at(-1);
  if (/^(Gen|Create)/.test(command) && last?.stars === 1) {
    const { names, call } = callSource(command, { [last.name]: 'made' });
    const body = `const made = new Uint32Array(Math.max(0, ${names.at(-1)})); ${call}; return [...made];`;
    return { command, names, body };
  }
  const { names, call } = callSource(command);
  if (/^Map(Named)?Buffer/.test(command)) {
    const size = `this.get${command.slice(3).replace('Range', '')}Parameter(${names[0]}, this.BUFFER_SIZE)`;
    const view = `new View(koffi.view(address, ${names.includes('length') ? 'length' : size}))`;
    return {
      command,
      names: [...names, 'View = Uint8Array'],
      body: `const address = ${call}; return address && ${view};`,
    };
  }
  if (command === 'ShaderSource') return { command, names: ['shader', 'text'], body: 'c(shader, 1, [text], null);' };
  return { command, names, body: `return ${call};` };
}

export function compile({ command, names, body, scope }: Method, extra: Record<string, unknown>, prologue: string) {
  const all = { ...helpers, ...extra, ...scope, c: raw(command) };
  const source = `return function (${names.join(', ')}) { ${prologue} ${body} };`;
  return new Function(...Object.keys(all), source)(...Object.values(all));
}
