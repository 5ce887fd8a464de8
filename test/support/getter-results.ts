import { buildCompute, makeBuffer } from './helpers';

/** For each getter whose type follows its enum, the arguments that come before it. */
function leadingArguments(gl) {
  const program = buildCompute(
    gl,
    `layout(local_size_x = 1) in; uniform Block { uint word; }; layout(binding = 0) uniform atomic_uint counter;
    void main() { if (word > 0u) atomicCounterIncrement(counter); }`,
  );
  const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, 4);
  const [[array], [texture], [sampler]] = [
    gl.createVertexArrays(1),
    gl.createTextures(gl.TEXTURE_2D, 1),
    gl.createSamplers(1),
  ];
  return {
    getParameter: [],
    getBufferParameter: [gl.ARRAY_BUFFER],
    getNamedBufferParameter: [buffer],
    getVertexAttrib: [1],
    getVertexArrayIndexedParameter: [array, 0],
    getShaderParameter: [gl.createShader(gl.VERTEX_SHADER)],
    getProgramParameter: [program],
    getProgramPipelineParameter: gl.createProgramPipelines(1),
    getActiveUniformBlockParameter: [program, 0],
    getActiveAtomicCounterBufferParameter: [program, 0],
    getTexParameter: [gl.TEXTURE_2D],
    getTextureParameter: [texture],
    getSamplerParameter: [sampler],
    getLight: [gl.LIGHT0],
    getMaterial: [gl.FRONT],
    getTexEnv: [gl.TEXTURE_ENV],
    getTexGen: [gl.S],
  };
}

const typeOf = (value: unknown): string => (Array.isArray(value) ? `${typeof (value[0] ?? 0)}[]` : typeof value);

/** Asks every getter for every constant, and gives a statement for each answer that compiles if its type is exact. */
export function resultAssertions(gl, constantNames: string[]): string[] {
  const calls = Object.entries(leadingArguments(gl)).map(([getter, before]) => ({ getter, before, after: [] }));
  return [...calls, { getter: 'getIndexedParameter', before: [], after: [0] }].flatMap(({ getter, before, after }) =>
    constantNames.flatMap((name) => {
      const value = gl[getter](...before, gl[name], ...after);
      const call = `gl.${getter}(${[...before, `gl.${name}`, ...after].join()})`;
      return value === null
        ? []
        : `{ let value = ${call}; value = value satisfies ${typeOf(value)} as ${typeOf(value)}; }`;
    }),
  );
}
