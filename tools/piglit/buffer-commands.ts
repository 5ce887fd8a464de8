// Uniforms, the buffers that shaders read and write, and reflection.
import { Failure } from './programs';
import { intOf, valuesOf, type Commands, type Session } from './session';

function makeBuffer(gl, target: number, binding: number, bytes: number): number {
  const [buffer] = gl.genBuffers(1);
  gl.bindBufferBase(target, binding, buffer);
  gl.bufferData(target, new Uint8Array(bytes), gl.DYNAMIC_DRAW);
  return buffer;
}

/** Every uniform block gets a buffer, which `uniform` commands fill. */
export function bindUniformBuffers(session: Session): void {
  const { gl, program } = session;
  const length = gl.getProgramParameter(program, gl.ACTIVE_UNIFORM_BLOCKS);
  session.uniformBuffers = Array.from({ length }, (_, block) => {
    gl.uniformBlockBinding(program, block, block);
    return makeBuffer(
      gl,
      gl.UNIFORM_BUFFER,
      block,
      gl.getActiveUniformBlockParameter(program, block, gl.UNIFORM_BLOCK_DATA_SIZE),
    );
  });
}

/** Returns whether the uniform is in a block. */
function setBlockMember(session: Session, name: string, values, rows: number, columns: number): boolean {
  const { gl, program } = session;
  const [, array = name, element = '0'] = /^(.*)\[(\d+)\]$/.exec(name) ?? [];
  const [index] = gl.getUniformIndices(program, [array]);
  if (index === gl.INVALID_INDEX) return false;
  const properties = [gl.BLOCK_INDEX, gl.OFFSET, gl.ARRAY_STRIDE, gl.MATRIX_STRIDE, gl.IS_ROW_MAJOR];
  const [block, offset, arrayStride, matrixStride, rowMajor] = gl.getProgramResource(
    program,
    gl.UNIFORM,
    index,
    properties,
  );
  if (block < 0) return false;
  const [columnStride, rowStride] = rowMajor && columns > 1 ? [4, matrixStride] : [matrixStride, 4];
  for (let i = 0; i < rows * columns; i++) {
    const at = offset + Number(element) * arrayStride + Math.floor(i / rows) * columnStride + (i % rows) * rowStride;
    gl.namedBufferSubData(session.uniformBuffers[block + session.blockArrayIndex], at, values.subarray(i, i + 1));
  }
  return true;
}

function setUniform(session: Session, [type, name, ...words]: string[]): void {
  const { gl, program } = session;
  const matrix = /^mat(\d)(?:x(\d))?$/.exec(type);
  const columns = Number(matrix?.[1] ?? 1);
  const rows = Number(matrix ? (matrix[2] ?? columns) : (/\d/.exec(type)?.[0] ?? 1));
  const values = valuesOf(
    type,
    Array.from({ length: rows * columns }, (_, i) => words[i] ?? '0'),
  );
  if (session.uniformBuffers.length > 0 && setBlockMember(session, name, values, rows, columns)) return;
  // Tests also set uniforms that an implementation may have found to be unused.
  const location = /^\d/.test(name) ? Number(name) : gl.getUniformLocation(program, name);
  if (matrix) gl[`uniformMatrix${rows === columns ? rows : `${columns}x${rows}`}fv`](location, false, values);
  else gl[`uniform${rows}${{ i: 'i', u: 'ui' }[type[0]] ?? 'f'}v`](location, values);
}

const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

function probeBuffer(
  { gl }: Session,
  buffer: number | undefined,
  type: string,
  offset: number,
  [comparison, word]: string[],
): void {
  const [expected, actual] = [valuesOf(type, [word]), valuesOf(type, ['0'])];
  gl.memoryBarrier(gl.BUFFER_UPDATE_BARRIER_BIT);
  gl.getNamedBufferSubData(buffer, offset, actual);
  if (!COMPARISONS[comparison](actual[0], expected[0])) throw new Failure(`the buffer holds ${actual[0]}`);
}

function expectProperty(session: Session, actual: number | boolean, word: string): void {
  const expected = word.startsWith('GL_') ? session.enumOf(word) : intOf(word);
  if (Number(actual) !== expected) throw new Failure(`the value is ${actual}`);
}

function resourceIndex({ gl, program }: Session, programInterface: number, name: string): number {
  const index = gl.getProgramResourceIndex(program, programInterface, name);
  if (index === gl.INVALID_INDEX) throw new Failure(`${name} is not active`);
  return index;
}

function makeCounters({ gl, counterBuffers }: Session, binding: number, count: number): void {
  counterBuffers.set(binding, makeBuffer(gl, gl.ATOMIC_COUNTER_BUFFER, binding, 4 * count));
}

export const BUFFER_COMMANDS: Commands = {
  uniform: setUniform,
  'ubo array index'(session, [index]) {
    session.blockArrayIndex = Number(index);
  },
  ssbo({ gl, storageBuffers }, [index, sizeOrVerb, type, offset, ...words]) {
    const binding = Number(index);
    if (sizeOrVerb === 'subdata')
      gl.namedBufferSubData(storageBuffers.get(binding), Number(offset), valuesOf(type, words));
    else storageBuffers.set(binding, makeBuffer(gl, gl.SHADER_STORAGE_BUFFER, binding, Number(sizeOrVerb)));
  },
  'probe ssbo'(session, [type, binding, offset, ...words]) {
    probeBuffer(session, session.storageBuffers.get(Number(binding)), type, Number(offset), words);
  },
  'atomic counters': (session, [count]) => makeCounters(session, 0, Number(count)),
  'atomic counter buffer': (session, [binding, count]) => makeCounters(session, Number(binding), Number(count)),
  'atomic counter'({ gl, counterBuffers }, [binding, index, value]) {
    gl.namedBufferSubData(counterBuffers.get(Number(binding)), 4 * Number(index), valuesOf('uint', [value]));
  },
  'probe atomic counter'(session, [index, ...words]) {
    probeBuffer(session, session.counterBuffers.get(0), 'uint', 4 * Number(index), words);
  },

  'active uniform'(session, [name, parameter, expected]) {
    const { gl, program } = session;
    const index = resourceIndex(session, gl.UNIFORM, name);
    expectProperty(session, gl.getActiveUniforms(program, [index], session.enumOf(parameter))[0], expected);
  },
  'verify program_interface_query'(session, [interfaceName, name, property, expected]) {
    const programInterface = session.enumOf(interfaceName);
    const index = resourceIndex(session, programInterface, name);
    const [actual] = session.gl.getProgramResource(session.program, programInterface, index, [
      session.enumOf(property),
    ]);
    expectProperty(session, actual, expected);
  },
};
