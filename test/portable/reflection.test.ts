import { expect, test } from 'vitest';
import { buildCompute, buildProgram, expectGLError, openContext } from '../support/context';
import { linkSources } from '../support/linking';

/** Each resource's properties, by its name. */
function describeAll(gl, program: number, programInterface: string, ...properties: string[]) {
  const length = gl.getProgramInterfaceParameter(program, gl[programInterface], gl.ACTIVE_RESOURCES);
  return Object.fromEntries(
    Array.from({ length }, (_, index) => [
      gl.getProgramResourceName(program, gl[programInterface], index),
      gl.getProgramResource(
        program,
        gl[programInterface],
        index,
        properties.map((name) => gl[name]),
      ),
    ]),
  );
}

function buildExample(gl) {
  return buildProgram(
    gl,
    `layout(location = 2) in mat2x3 frame; layout(location = 5) in ivec2 cells[2]; in float unused;
    struct Light { vec3 colour; bool on[2]; }; uniform Light lights[2]; uniform float idle;
    layout(std140, binding = 4) uniform Camera { float near; layout(row_major) mat3 turn[2]; } camera;
    void main() {
      Light light = lights[gl_VertexID];
      gl_Position = vec4(frame * cells[gl_VertexID] * camera.turn[1] + light.colour, light.on[gl_VertexID]);
    }`,
    `uniform usampler2DArray layers; layout(location = 1) out vec3 colours[2];
    void main() { colours[0] = colours[1] = texture(layers, vec3(0)).xyz; }`,
  );
}

test('inputs, outputs and uniforms', () => {
  const gl = openContext();
  const program = buildExample(gl);
  expect(describeAll(gl, program, 'PROGRAM_INPUT', 'TYPE', 'ARRAY_SIZE', 'LOCATION')).toEqual({
    frame: [gl.FLOAT_MAT2x3, 1, 2],
    'cells[0]': [gl.INT_VEC2, 2, 5],
    gl_VertexID: [gl.INT, 1, -1],
  });
  expect(describeAll(gl, program, 'PROGRAM_OUTPUT', 'TYPE', 'ARRAY_SIZE', 'LOCATION', 'LOCATION_INDEX')).toEqual({
    'colours[0]': [gl.FLOAT_VEC3, 2, 1, 0],
  });
  expect(
    describeAll(
      gl,
      program,
      'UNIFORM',
      'TYPE',
      'ARRAY_SIZE',
      'OFFSET',
      'ARRAY_STRIDE',
      'MATRIX_STRIDE',
      'IS_ROW_MAJOR',
      'REFERENCED_BY_FRAGMENT_SHADER',
    ),
  ).toEqual({
    'lights[0].colour': [gl.FLOAT_VEC3, 1, -1, -1, -1, 0, 0],
    'lights[0].on[0]': [gl.BOOL, 2, -1, -1, -1, 0, 0],
    'lights[1].colour': [gl.FLOAT_VEC3, 1, -1, -1, -1, 0, 0],
    'lights[1].on[0]': [gl.BOOL, 2, -1, -1, -1, 0, 0],
    'Camera.near': [gl.FLOAT, 1, 0, 0, 0, 0, 0],
    'Camera.turn[0]': [gl.FLOAT_MAT3, 2, 16, 48, 16, 1, 0],
    layers: [gl.UNSIGNED_INT_SAMPLER_2D_ARRAY, 1, -1, -1, -1, 0, 1],
  });
  expect([gl.getAttribLocation(program, 'cells[1]'), gl.getFragDataLocation(program, 'colours[1]')]).toEqual([6, 2]);
  expect(gl.getUniformLocation(program, 'Camera.near')).toBe(-1);
});

test('the older calls tell the same', () => {
  const gl = openContext();
  const program = buildExample(gl);
  const infosOf = (count: number, get: string) =>
    Array.from({ length: gl.getProgramParameter(program, count) }, (_, index) => gl[get](program, index));
  const uniforms = infosOf(gl.ACTIVE_UNIFORMS, 'getActiveUniform');
  expect(Object.fromEntries(uniforms.map(({ name, type, size }) => [name, [type, size]]))).toEqual(
    describeAll(gl, program, 'UNIFORM', 'TYPE', 'ARRAY_SIZE'),
  );
  expect(gl.getProgramParameter(program, gl.ACTIVE_UNIFORM_MAX_LENGTH)).toBe('lights[0].colour'.length + 1);
  expect(infosOf(gl.ACTIVE_ATTRIBUTES, 'getActiveAttrib')).toContainEqual({
    name: 'frame',
    type: gl.FLOAT_MAT2x3,
    size: 1,
  });
  const block = gl.getUniformBlockIndex(program, 'Camera');
  const parameter = (name: string) => gl.getActiveUniformBlockParameter(program, block, gl[`UNIFORM_BLOCK_${name}`]);
  expect(['BINDING', 'DATA_SIZE', 'ACTIVE_UNIFORMS', 'REFERENCED_BY_VERTEX_SHADER'].map(parameter)).toEqual([
    4,
    112,
    2,
    true,
  ]);
  expect(parameter('ACTIVE_UNIFORM_INDICES')).toEqual(gl.getUniformIndices(program, ['Camera.near', 'Camera.turn']));
  expect(gl.getUniformBlockIndex(program, 'camera')).toBe(gl.INVALID_INDEX);
});

test('storage blocks, atomic counters and the work group size', () => {
  const gl = openContext();
  const program = buildCompute(
    gl,
    `layout(local_size_x = 4, local_size_z = 2) in; struct P { vec3 at; float weights[2]; };
    layout(std430, binding = 1) buffer Cloud { uint count; P points[]; } clouds[2];
    layout(binding = 3, offset = 8) uniform atomic_uint counters[2];
    void main() { clouds[gl_WorkGroupID.x].points[atomicCounter(counters[1])].at.x = 1; }`,
  );
  expect(describeAll(gl, program, 'SHADER_STORAGE_BLOCK', 'BUFFER_BINDING', 'BUFFER_DATA_SIZE')).toEqual({
    'Cloud[0]': [1, 48],
    'Cloud[1]': [2, 48],
  });
  expect(
    describeAll(
      gl,
      program,
      'BUFFER_VARIABLE',
      'OFFSET',
      'ARRAY_STRIDE',
      'TOP_LEVEL_ARRAY_SIZE',
      'TOP_LEVEL_ARRAY_STRIDE',
    ),
  ).toEqual({
    'Cloud.count': [0, 0, 1, 0],
    'Cloud.points[0].at': [16, 0, 0, 32],
    'Cloud.points[0].weights[0]': [28, 4, 0, 32],
  });
  expect(describeAll(gl, program, 'UNIFORM', 'TYPE', 'OFFSET', 'ARRAY_STRIDE', 'ATOMIC_COUNTER_BUFFER_INDEX')).toEqual({
    'counters[0]': [gl.UNSIGNED_INT_ATOMIC_COUNTER, 8, 4, 0],
  });
  expect(
    ['BINDING', 'DATA_SIZE'].map((name) =>
      gl.getActiveAtomicCounterBufferParameter(program, 0, gl[`ATOMIC_COUNTER_BUFFER_${name}`]),
    ),
  ).toEqual([3, 16]);
  expect(gl.getProgramParameter(program, gl.COMPUTE_WORK_GROUP_SIZE)).toEqual([4, 1, 2]);
});

const CAPTURED =
  'out vec3 a; out float b[3]; out Block { ivec2 c; } block; void main() { a = vec3(1); b = float[](1, 2, 3); block.c = ivec2(4); }';

test('captured varyings, with skips and a second buffer', () => {
  const gl = openContext();
  const program = buildProgram(gl, CAPTURED, null, {
    varyings: ['b[1]', 'gl_SkipComponents2', 'a', 'gl_NextBuffer', 'Block.c'],
  });
  expect(describeAll(gl, program, 'TRANSFORM_FEEDBACK_VARYING', 'TYPE', 'ARRAY_SIZE')).toEqual({
    'b[1]': [gl.FLOAT, 1],
    gl_SkipComponents2: [gl.NONE, 2],
    a: [gl.FLOAT_VEC3, 1],
    gl_NextBuffer: [gl.NONE, 0],
    'Block.c': [gl.INT_VEC2, 1],
  });
  const properties = [gl.BUFFER_BINDING, gl.TRANSFORM_FEEDBACK_BUFFER_STRIDE];
  expect(
    [0, 1].map((index) => gl.getProgramResource(program, gl.TRANSFORM_FEEDBACK_BUFFER, index, properties)),
  ).toEqual([
    [0, 24],
    [1, 8],
  ]);
  expect(gl.getProgramResource(program, gl.TRANSFORM_FEEDBACK_VARYING, 2, [gl.OFFSET])).toEqual([12]);
});

test.each([[['missing']], [['a', 'a']], [['b[3]']], [['block.c']]])('capturing %j does not link', (varyings) => {
  const gl = openContext();
  const program = linkSources(gl, { VERTEX_SHADER: CAPTURED }, (name) =>
    gl.transformFeedbackVaryings(name, varyings, gl.INTERLEAVED_ATTRIBS),
  );
  expect(gl.getProgramParameter(program, gl.LINK_STATUS)).toBe(false);
});

test('questions that make no sense', () => {
  const gl = openContext();
  const program = buildExample(gl);
  expectGLError(gl, gl.INVALID_ENUM, () => gl.getProgramResourceIndex(program, gl.ATOMIC_COUNTER_BUFFER, 'a'));
  expectGLError(gl, gl.INVALID_ENUM, () => gl.getProgramResourceLocation(program, gl.UNIFORM_BLOCK, 'Camera'));
  expectGLError(gl, gl.INVALID_ENUM, () => gl.getProgramResource(program, gl.UNIFORM, 0, [gl.RGBA]));
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.getProgramResource(program, gl.UNIFORM, 0, [gl.BUFFER_BINDING]));
  expectGLError(gl, gl.INVALID_VALUE, () => gl.getActiveUniform(program, 99));
  expectGLError(gl, gl.INVALID_VALUE, () => gl.uniformBlockBinding(program, 1, 0));
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.getProgramParameter(program, gl.COMPUTE_WORK_GROUP_SIZE));
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.getUniformLocation(gl.createProgram(), 'a'));
});
