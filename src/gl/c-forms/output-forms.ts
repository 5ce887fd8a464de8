/** The calls that write through a pointer in C, and return their result here. */
/* oxlint-disable typescript/explicit-function-return-type -- The tables' inferred types are the public overloads. */
import { checkCount } from '../arguments';
import { invalidOperation } from '../errors';
import type { Pixels } from '../pixels/transfer';
import type { ActiveInfo } from '../programs/active-variables';
import type { PrecisionFormat } from '../programs/shaders';
import { named } from '../spellings';
import type { Translation } from './forms';
import { atMost, firstOf, firstStrings } from './inputs';
import {
  checkOutput,
  type CType,
  integersOutput,
  numbersOf,
  optionalInteger,
  type Output,
  store,
  textOutput,
} from './outputs';

type Length = Output | null;
type Text = ArrayBufferView | null;

const call = <Result>(args: unknown[], deliver?: (result: Result) => void): Translation => ({ args, deliver });

const into =
  (output: Output, type: CType) =>
  (result: unknown): void =>
    store(output, type, numbersOf(result));

/** The output is checked first, so that a rejected call makes no objects. */
function newNames(args: unknown[], n: number, names: Output): Translation {
  checkCount(n, 'the count');
  checkOutput(names, 'uint', n);
  return call(args, into(names, 'uint'));
}

function boundedUniform(type: CType, bytesEach: number) {
  return (program: number, location: number, bufSize: number, params: Output): Translation => {
    checkCount(bufSize, 'bufSize');
    return call([program, location], (result) => {
      const values = numbersOf(result);
      const needed = values.length * bytesEach;
      if (bufSize < needed) invalidOperation(`bufSize is ${bufSize}, and the uniform needs ${needed} bytes`);
      store(params, type, values);
    });
  };
}

function activeVariable(
  program: number,
  index: number,
  bufSize: number,
  length: Length,
  size: Length,
  type: Length,
  name: Text,
): Translation {
  const [storeName, storeSize, storeType] = [
    textOutput(bufSize, length, name),
    optionalInteger(size),
    optionalInteger(type),
  ];
  return call([program, index], (info: ActiveInfo) => {
    storeName(info.name);
    storeSize(info.size);
    storeType(info.type);
  });
}

export const outputForms = () => ({
  ...named(
    '{gen,create}{Buffers,Framebuffers,ProgramPipelines,Renderbuffers,Samplers,TransformFeedbacks,VertexArrays}',
    (n: number, names: Output) => newNames([n], n, names),
  ),
  ...named('gen{Queries,Textures}', (n: number, names: Output) => newNames([n], n, names)),
  ...named('create{Queries,Textures}', (target: number, n: number, names: Output) => newNames([target, n], n, names)),

  ...named('getShader{InfoLog,Source}', (shader: number, bufSize: number, length: Length, text: Text) =>
    call([shader], textOutput(bufSize, length, text)),
  ),
  getProgramInfoLog: (program: number, bufSize: number, length: Length, text: Text) =>
    call([program], textOutput(bufSize, length, text)),
  getProgramPipelineInfoLog: (pipeline: number, bufSize: number, length: Length, text: Text) =>
    call([pipeline], textOutput(bufSize, length, text)),
  ...named(
    'getActiveUniform{,Block}Name',
    (program: number, index: number, bufSize: number, length: Length, name: Text) =>
      call([program, index], textOutput(bufSize, length, name)),
  ),
  getProgramResourceName: (
    program: number,
    programInterface: number,
    index: number,
    bufSize: number,
    length: Length,
    name: Text,
  ) => call([program, programInterface, index], textOutput(bufSize, length, name)),
  getObjectLabel: (identifier: number, name: number, bufSize: number, length: Length, label: Text) =>
    call([identifier, name], textOutput(bufSize, length, label)),
  getObjectPtrLabel: (sync: number, bufSize: number, length: Length, label: Text) =>
    call([sync], textOutput(bufSize, length, label)),
  ...named('get{ActiveAttrib,ActiveUniform,TransformFeedbackVarying}', activeVariable),

  getAttachedShaders: (program: number, maxCount: number, count: Length, shaders: Output) =>
    call([program], integersOutput(maxCount, count, shaders)),
  getUniformIndices: (program: number, count: number, names: string | readonly string[], indices: Output) =>
    call([program, firstStrings(names, count, null)], into(indices, 'uint')),
  getActiveUniformsiv: (program: number, count: number, indices: ArrayLike<number>, pname: number, params: Output) =>
    call([program, firstOf(indices, count), pname], into(params, 'int')),
  getProgramResourceiv: (
    program: number,
    programInterface: number,
    index: number,
    propCount: number,
    props: ArrayLike<number>,
    count: number,
    length: Length,
    params: Output,
  ) => call([program, programInterface, index, firstOf(props, propCount)], integersOutput(count, length, params)),
  getShaderPrecisionFormat(shaderType: number, precisionType: number, range: Output, precision: Output) {
    checkOutput(precision, 'int', 1);
    return call([shaderType, precisionType], (format: PrecisionFormat) => {
      store(range, 'int', [format.rangeMin, format.rangeMax]);
      store(precision, 'int', [format.precision]);
    });
  },
  getnUniformfv: boundedUniform('float', 4),
  getnUniformdv: boundedUniform('double', 8),
  getnUniformiv: boundedUniform('int', 4),
  getnUniformuiv: boundedUniform('uint', 4),
  ...named(
    'getInternalformati{,64}v',
    (target: number, internalformat: number, pname: number, count: number, params: Output) =>
      call([target, internalformat, pname], integersOutput(count, null, params)),
  ),
  getSynciv: (sync: number, pname: number, count: number, length: Length, values: Output) =>
    call([sync, pname], integersOutput(count, length, values)),
  getClipPlane: (plane: number, equation: Output) => call([plane], into(equation, 'double')),

  readnPixels: (
    x: number,
    y: number,
    width: number,
    height: number,
    format: number,
    type: number,
    bufSize: number,
    pixels: Pixels,
  ) => call([x, y, width, height, format, type, atMost(pixels, bufSize)]),
  getnPolygonStipple: (bufSize: number, pattern: Pixels) => call([atMost(pattern, bufSize)]),
  getnTexImage: (target: number, level: number, format: number, type: number, bufSize: number, pixels: Pixels) =>
    call([target, level, format, type, atMost(pixels, bufSize)]),
  getTextureImage: (texture: number, level: number, format: number, type: number, bufSize: number, pixels: Pixels) =>
    call([texture, level, format, type, atMost(pixels, bufSize)]),
  getnCompressedTexImage: (target: number, level: number, bufSize: number, pixels: Pixels) =>
    call([target, level, atMost(pixels, bufSize)]),
  getCompressedTextureImage: (texture: number, level: number, bufSize: number, pixels: Pixels) =>
    call([texture, level, atMost(pixels, bufSize)]),
  getCompressedTextureSubImage: (
    texture: number,
    level: number,
    x: number,
    y: number,
    z: number,
    width: number,
    height: number,
    depth: number,
    bufSize: number,
    pixels: Pixels,
  ) => call([texture, level, x, y, z, width, height, depth, atMost(pixels, bufSize)]),
  getTextureSubImage: (
    texture: number,
    level: number,
    x: number,
    y: number,
    z: number,
    width: number,
    height: number,
    depth: number,
    format: number,
    type: number,
    bufSize: number,
    pixels: Pixels,
  ) => call([texture, level, x, y, z, width, height, depth, format, type, atMost(pixels, bufSize)]),
});
