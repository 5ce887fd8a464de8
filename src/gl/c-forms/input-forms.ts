/** The calls to which C passes the size of an array, of data or of a string. */
/* oxlint-disable typescript/explicit-function-return-type -- The tables' inferred types are the public overloads. */
import type { GLboolean } from '../arguments';
import { named } from '../spellings';
import type { Translation } from './forms';
import { bindingLists, dataOrSize, firstBytes, firstCharacters, firstOf, firstStrings, isNull } from './inputs';

type Numbers = ArrayLike<number>;
type Indices = ArrayLike<number | ArrayBufferView>;
type Data = ArrayBufferView | null;
type Strings = string | readonly string[];

const call = (...args: unknown[]): Translation => ({ args });

function vectors<Size extends 1 | 2 | 3 | 4>(size: Size) {
  return {
    ...named(`uniform${size}{f,i,ui}v`, (location: number, count: number, value: Numbers) =>
      call(location, firstOf(value, count, size)),
    ),
    ...named(`programUniform${size}{f,i,ui}v`, (program: number, location: number, count: number, value: Numbers) =>
      call(program, location, firstOf(value, count, size)),
    ),
  };
}

function matrices<Shapes extends string>(shapes: Shapes, size: number) {
  return {
    ...named(`uniformMatrix${shapes}fv`, (location: number, count: number, transpose: GLboolean, value: Numbers) =>
      call(location, transpose, firstOf(value, count, size)),
    ),
    ...named(
      `programUniformMatrix${shapes}fv`,
      (program: number, location: number, count: number, transpose: GLboolean, value: Numbers) =>
        call(program, location, transpose, firstOf(value, count, size)),
    ),
  };
}

const labelOf = (label: string | null, length: number): string | null =>
  isNull(label) ? null : firstCharacters(label, length);

export const inputForms = () => ({
  ...named(
    'delete{Buffers,Framebuffers,ProgramPipelines,Queries,Renderbuffers,Samplers,Textures,TransformFeedbacks,VertexArrays}',
    (n: number, names: Numbers) => call(firstOf(names, n)),
  ),

  bufferData: (target: number, size: number, data: Data, usage: number) => call(target, dataOrSize(data, size), usage),
  namedBufferData: (buffer: number, size: number, data: Data, usage: number) =>
    call(buffer, dataOrSize(data, size), usage),
  bufferStorage: (target: number, size: number, data: Data, flags: number) =>
    call(target, dataOrSize(data, size), flags),
  namedBufferStorage: (buffer: number, size: number, data: Data, flags: number) =>
    call(buffer, dataOrSize(data, size), flags),
  ...named('{buffer,getBuffer}SubData', (target: number, offset: number, size: number, data: ArrayBufferView) =>
    call(target, offset, firstBytes(data, size)),
  ),
  ...named('{named,getNamed}BufferSubData', (buffer: number, offset: number, size: number, data: ArrayBufferView) =>
    call(buffer, offset, firstBytes(data, size)),
  ),

  ...named('bind{Textures,Samplers,ImageTextures}', (first: number, count: number, names: Numbers | null) =>
    call(first, ...bindingLists(count, names)),
  ),
  bindBuffersBase: (target: number, first: number, count: number, buffers: Numbers | null) =>
    call(target, first, ...bindingLists(count, buffers)),
  bindBuffersRange: (
    target: number,
    first: number,
    count: number,
    buffers: Numbers | null,
    offsets: Numbers | null,
    sizes: Numbers | null,
  ) => call(target, first, ...bindingLists(count, buffers, offsets, sizes)),
  bindVertexBuffers: (
    first: number,
    count: number,
    buffers: Numbers | null,
    offsets: Numbers | null,
    strides: Numbers | null,
  ) => call(first, ...bindingLists(count, buffers, offsets, strides)),
  vertexArrayVertexBuffers: (
    vaobj: number,
    first: number,
    count: number,
    buffers: Numbers | null,
    offsets: Numbers | null,
    strides: Numbers | null,
  ) => call(vaobj, first, ...bindingLists(count, buffers, offsets, strides)),

  shaderSource: (shader: number, count: number, strings: Strings, lengths: Numbers | null) =>
    call(shader, firstStrings(strings, count, lengths)),
  createShaderProgramv: (type: number, count: number, strings: Strings) =>
    call(type, firstStrings(strings, count, null)),
  transformFeedbackVaryings: (program: number, count: number, varyings: Strings, bufferMode: number) =>
    call(program, firstStrings(varyings, count, null), bufferMode),
  ...vectors(1),
  ...vectors(2),
  ...vectors(3),
  ...vectors(4),
  ...matrices('2', 4),
  ...matrices('3', 9),
  ...matrices('4', 16),
  ...matrices('{2x3,3x2}', 6),
  ...matrices('{2x4,4x2}', 8),
  ...matrices('{3x4,4x3}', 12),

  drawBuffers: (n: number, bufs: Numbers) => call(firstOf(bufs, n)),
  namedFramebufferDrawBuffers: (framebuffer: number, n: number, bufs: Numbers) => call(framebuffer, firstOf(bufs, n)),
  invalidateFramebuffer: (target: number, n: number, attachments: Numbers) => call(target, firstOf(attachments, n)),
  invalidateNamedFramebufferData: (framebuffer: number, n: number, attachments: Numbers) =>
    call(framebuffer, firstOf(attachments, n)),
  invalidateSubFramebuffer: (
    target: number,
    n: number,
    attachments: Numbers,
    x: number,
    y: number,
    width: number,
    height: number,
  ) => call(target, firstOf(attachments, n), x, y, width, height),
  invalidateNamedFramebufferSubData: (
    framebuffer: number,
    n: number,
    attachments: Numbers,
    x: number,
    y: number,
    width: number,
    height: number,
  ) => call(framebuffer, firstOf(attachments, n), x, y, width, height),

  multiDrawArrays: (mode: number, first: Numbers, count: Numbers, drawcount: number) =>
    call(mode, firstOf(first, drawcount), firstOf(count, drawcount)),
  multiDrawElements: (mode: number, count: Numbers, type: number, indices: Indices, drawcount: number) =>
    call(mode, firstOf(count, drawcount), type, firstOf(indices, drawcount)),
  multiDrawElementsBaseVertex: (
    mode: number,
    count: Numbers,
    type: number,
    indices: Indices,
    drawcount: number,
    basevertex: Numbers,
  ) => call(mode, firstOf(count, drawcount), type, firstOf(indices, drawcount), firstOf(basevertex, drawcount)),
  callLists: (n: number, type: number, lists: Numbers) => call(type, firstOf(lists, n)),

  debugMessageControl: (
    source: number,
    type: number,
    severity: number,
    count: number,
    ids: Numbers | null,
    enabled: GLboolean,
  ) => call(source, type, severity, firstOf(ids, count), enabled),
  debugMessageInsert: (source: number, type: number, id: number, severity: number, length: number, message: string) =>
    call(source, type, id, severity, firstCharacters(message, length)),
  pushDebugGroup: (source: number, id: number, length: number, message: string) =>
    call(source, id, firstCharacters(message, length)),
  objectLabel: (identifier: number, name: number, length: number, label: string | null) =>
    call(identifier, name, labelOf(label, length)),
  objectPtrLabel: (sync: number, length: number, label: string | null) => call(sync, labelOf(label, length)),
});
