// Getters return their value, under WebGL's name where it has one.
import { ARRAYS, callSource, type Method } from './commands';
import { capabilities, commands, constants } from './registry';

const RENAMED = {
  GetParameter: 'GetDoublev',
  GetIndexedParameter: 'GetDoublei_v',
  GetQueryParameter: 'GetQueryObjectui64v',
  GetVertexAttribOffset: 'GetVertexAttribPointerv',
  GetActiveUniforms: 'GetActiveUniformsiv',
  GetVertexArrayIndexedParameter: 'GetVertexArrayIndexediv',
  GetTransformFeedbackIndexedParameter: 'GetTransformFeedbacki64_v',
};

const BOOLEANS = new Set([
  ...capabilities,
  ...`BUFFER_MAPPED BUFFER_IMMUTABLE_STORAGE COMPILE_STATUS LINK_STATUS VALIDATE_STATUS DELETE_STATUS COLOR_WRITEMASK
  DEPTH_WRITEMASK SAMPLE_COVERAGE_INVERT TRANSFORM_FEEDBACK_ACTIVE TRANSFORM_FEEDBACK_PAUSED QUERY_RESULT_AVAILABLE
  VERTEX_ATTRIB_ARRAY_ENABLED VERTEX_ATTRIB_ARRAY_NORMALIZED VERTEX_ATTRIB_ARRAY_INTEGER VERTEX_ATTRIB_ARRAY_LONG
  TEXTURE_IMMUTABLE_FORMAT UNIFORM_IS_ROW_MAJOR UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER IMAGE_BINDING_LAYERED
  UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER UNIFORM_BLOCK_REFERENCED_BY_COMPUTE_SHADER PROGRAM_SEPARABLE
  PACK_SWAP_BYTES UNPACK_SWAP_BYTES PACK_LSB_FIRST UNPACK_LSB_FIRST DOUBLEBUFFER STEREO SHADER_COMPILER`
    .split(/\s+/)
    .map((name) => constants[name]),
]);

const LISTS = new Set([constants.UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, constants.COMPRESSED_TEXTURE_FORMATS]);
const ALWAYS_LISTS = /^Get(AttachedShaders|ActiveUniformsiv|UniformIndices|ProgramResourceiv)$/;

const CAPACITY = 4096;
const UNWRITTEN = 0xa5;
const output = Buffer.alloc(CAPACITY * 8);

/** C does not say how many values it wrote, so the output starts as a pattern that no answer has. */
function valuesOf(View, pname: number | undefined, isList: boolean) {
  const all = new View(output.buffer, output.byteOffset, CAPACITY);
  const values = Array.from(all.subarray(0, all.indexOf(all[CAPACITY - 1])), (value) =>
    BOOLEANS.has(pname!) ? Boolean(value) : Number(value),
  );
  output.fill(UNWRITTEN, 0, values.length * View.BYTES_PER_ELEMENT);
  return isList || values.length > 1 || LISTS.has(pname!) ? values : (values[0] ?? null);
}
output.fill(UNWRITTEN);

function textMethod(command: string, textName: string): Method {
  const described = commands[command].parameters.some(({ name }) => name === 'size');
  const given = { bufSize: 'text.length', length: 'length', size: 'size', type: 'type', [textName]: 'text' };
  const { names, call } = callSource(command, given);
  const body = `
    const text = Buffer.allocUnsafe(1 << 18), length = Int32Array.of(-1), size = new Int32Array(1), type = size.slice();
    ${call};
    if (length[0] < 0) return null;
    const answer = text.toString('utf8', 0, length[0]);
    return ${described ? '{ name: answer, size: size[0], type: type[0] }' : 'answer'};`;
  return { command, names, body };
}

/** Null when `name` is not a getter with an output parameter. */
export function getterMethod(name: string): Method | null {
  if (!name.startsWith('Get')) return null;
  const stem = name.replace(/Parameter$/, '');
  const candidates = [RENAMED[name], name, `${name}i64v`, `${name}fv`, `${name}iv`, `${stem}iv`];
  const command = candidates.find((each) => each in commands);
  const parameters = commands[command]?.parameters ?? [];
  const last = parameters.at(-1);
  if (!last || last.constant || last.stars === 0 || (last.type === 'void' && last.stars === 1)) return null;
  if (last.type === 'GLchar') return textMethod(command, last.name);

  const given = { [last.name]: 'destination ?? output' };
  for (const { name: each, stars, constant } of parameters.slice(0, -1)) {
    if (stars > 0 && !constant) given[each] = 'null';
    else if (/^(count|maxCount|bufSize)$/.test(each)) given[each] = String(CAPACITY - 1);
  }
  const { names, call } = callSource(command, given);
  const pname = names.includes('pname') ? 'pname' : 'undefined';
  return {
    command,
    // A query result may go to an offset in the query buffer.
    names: [...names, 'destination'],
    body: `${call}; if (destination === undefined) return valuesOf(View, ${pname}, ${ALWAYS_LISTS.test(command)});`,
    scope: { output, valuesOf, View: ARRAYS[last.type] ?? BigInt64Array },
  };
}
