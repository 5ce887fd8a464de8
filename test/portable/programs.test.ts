import { describe, expect, test } from 'vitest';
import {
  buildProgram,
  drawFullScreen,
  expectGLError,
  expectPixel,
  FULL_SCREEN_VERTEX,
  makeBuffer,
  openContext,
  readBuffer,
} from '../support/context';
import { linkSources } from '../support/linking';

const solid = (colour: string) => `out vec4 colour; void main() { colour = vec4(${colour}); }`;

describe('lifetime', () => {
  test('a deleted shader lasts while it is attached, and a deleted program while it is in use', () => {
    const gl = openContext();
    const program = buildProgram(gl, FULL_SCREEN_VERTEX, solid('0, 1, 0, 1'));
    const shaders = gl.getAttachedShaders(program);
    expect(shaders.map((shader) => gl.getShaderParameter(shader, gl.DELETE_STATUS))).toEqual([true, true]);
    gl.detachShader(program, shaders[0]);
    expect(shaders.map((shader) => gl.isShader(shader))).toEqual([false, true]);

    gl.deleteProgram(program);
    expect(gl.getProgramParameter(program, gl.DELETE_STATUS)).toBe(true);
    drawFullScreen(gl);
    expectPixel(gl, 3, 3, [0, 255, 0, 255]);
    gl.useProgram(0);
    expect([gl.isProgram(program), gl.isShader(shaders[1])]).toEqual([false, false]);
  });

  test('shaders and programs share one namespace', () => {
    const gl = openContext();
    const [shader, program] = [gl.createShader(gl.VERTEX_SHADER), gl.createProgram()];
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.linkProgram(shader), /names a shader/);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.compileShader(program), /names a program/);
    expectGLError(gl, gl.INVALID_VALUE, () => gl.useProgram(999));
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.useProgram(program), /has not been linked/);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.detachShader(program, shader));
    gl.attachShader(program, shader);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.attachShader(program, shader));
  });

  test('a program in use changes at a successful link, and survives a failed one', () => {
    const gl = openContext();
    const program = buildProgram(gl, FULL_SCREEN_VERTEX, solid('1, 0, 0, 1'));
    const fragment = gl
      .getAttachedShaders(program)
      .find((shader) => gl.getShaderParameter(shader, gl.SHADER_TYPE) === gl.FRAGMENT_SHADER);
    const relink = (source: string) => {
      gl.shaderSource(fragment, `#version 450\n${source}`);
      gl.compileShader(fragment);
      gl.linkProgram(program);
      gl.clear(gl.COLOR_BUFFER_BIT);
      drawFullScreen(gl);
      return gl.getProgramParameter(program, gl.LINK_STATUS);
    };
    drawFullScreen(gl);
    expect(relink(solid('0, 0, 1, 1'))).toBe(true);
    expectPixel(gl, 3, 3, [0, 0, 255, 255]);
    expect(relink('void notMain() {}')).toBe(false);
    expectPixel(gl, 3, 3, [0, 0, 255, 255]);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.useProgram(program), /failed to link.*main/);
  });

  test('a sharing context sees a program and its uniform values', () => {
    const first = openContext();
    const second = openContext({ share: first });
    const program = buildProgram(first, FULL_SCREEN_VERTEX, `uniform float green; ${solid('0, green, 0, 1')}`);
    first.uniform1f(first.getUniformLocation(program, 'green'), 1);
    first.finish();
    second.useProgram(program);
    drawFullScreen(second);
    expectPixel(second, 3, 3, [0, 255, 0, 255]);
  });
});

describe('linking', () => {
  const vertex = (declarations: string, body = '') => `${declarations} void main() { ${body} gl_Position = vec4(0); }`;
  const fragment = (declarations: string, value: string) => `${declarations} ${solid(value)}`;

  test.each([
    ['an input with no output', vertex(''), fragment('in float a;', 'a')],
    ['varyings of different types', vertex('out vec2 a;', 'a = vec2(1);'), fragment('in float a;', 'a')],
    ['uniforms of different types', vertex('uniform int u; out float a;', 'a = u;'), fragment('uniform float u;', 'u')],
    ['different initial values', vertex('uniform float u = 1;'), fragment('uniform float u = 2;', 'u')],
    ['blocks with different members', vertex('uniform B { float a; };'), fragment('uniform B { float b; };', 'b')],
    [
      'overlapping uniform locations',
      vertex('layout(location = 1) uniform float a[2];'),
      fragment('layout(location = 2) uniform float b;', 'b'),
    ],
    ['too many attributes', vertex('in mat4 m[5]; out vec4 a;', 'a = m[gl_VertexID][0];'), fragment('in vec4 a;', 'a')],
    ['too many samplers', vertex(''), fragment('uniform sampler2D s[200]; uniform int i;', 'texture(s[i], vec2(0))')],
  ])('refuses %s', (_, vertexSource, fragmentSource) => {
    const gl = openContext();
    const program = linkSources(gl, { VERTEX_SHADER: vertexSource, FRAGMENT_SHADER: fragmentSource });
    expect(gl.getProgramParameter(program, gl.LINK_STATUS)).toBe(false);
    expect(gl.getProgramInfoLog(program)).not.toBe('');
  });

  test('varyings of every kind arrive, whatever their order and whichever are unused', () => {
    const gl = openContext();
    buildProgram(
      gl,
      `struct S { float a; vec2 b[2]; };
      flat out int whole; out mat2 matrix; out vec4 unused; out S record;
      layout(location = 20, component = 2) out float placed;
      out Block { float member; flat uint bits; } block;
      void main() {
        whole = 51; matrix = mat2(0, 0, 0.2, 0); unused = vec4(1); record = S(0, vec2[](vec2(0), vec2(0, 0.4)));
        placed = 0.6; block.member = 0.2; block.bits = 102u;
        gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1);
      }`,
      `struct S { float a; vec2 b[2]; };
      in Block { float member; flat uint bits; } other;
      layout(location = 20, component = 2) in float renamed;
      in S record; in mat2 matrix; flat in int whole;
      ${solid('whole / 255.0, matrix[1].x + record.b[1].y, renamed, other.member + other.bits / 255.0')}`,
    );
    drawFullScreen(gl);
    expectPixel(gl, 3, 3, [51, 153, 153, 153]);
  });

  test('a stated location beats a bound one, and the rest fill the gaps', () => {
    const gl = openContext();
    const sources = {
      VERTEX_SHADER: `layout(location = 1) in vec4 stated; in vec4 bound; in mat3 matrix; in float unused;
        void main() { gl_Position = stated + bound + vec4(matrix * bound.xyz, 0); }`,
      FRAGMENT_SHADER: 'out vec4 first, second; void main() { first = vec4(1); second = vec4(0.5); }',
    };
    const program = linkSources(gl, sources, (name) => {
      gl.bindAttribLocation(name, 9, 'stated');
      gl.bindAttribLocation(name, 3, 'bound');
      gl.bindFragDataLocation(name, 0, 'second');
    });
    expect(['stated', 'bound', 'matrix', 'unused'].map((name) => gl.getAttribLocation(program, name))).toEqual([
      1, 3, 4, -1,
    ]);
    expect(['first', 'second'].map((name) => gl.getFragDataLocation(program, name))).toEqual([1, 0]);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.bindAttribLocation(program, 0, 'gl_Vertex'));
    expectGLError(gl, gl.INVALID_VALUE, () => gl.bindAttribLocation(program, 1000, 'bound'));
  });

  test('a second colour output feeds dual-source blending', () => {
    const gl = openContext();
    buildProgram(
      gl,
      FULL_SCREEN_VERTEX,
      `layout(location = 0, index = 1) out vec4 weight; layout(location = 0) out vec4 colour;
      void main() { colour = vec4(1); weight = vec4(0.2, 0.4, 0.6, 1); }`,
    );
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC1_COLOR, gl.ZERO);
    drawFullScreen(gl);
    expectPixel(gl, 3, 3, [51, 102, 153, 255]);
  });

  test('samplers of different types cannot share a unit', () => {
    const gl = openContext();
    const program = buildProgram(
      gl,
      FULL_SCREEN_VERTEX,
      fragment('uniform sampler2D a; uniform samplerCube b;', 'texture(a, vec2(0)) + texture(b, vec3(1))'),
    );
    const isValid = (unit: number) => {
      gl.uniform1i(gl.getUniformLocation(program, 'a'), 2);
      gl.uniform1i(gl.getUniformLocation(program, 'b'), unit);
      gl.validateProgram(program);
      return gl.getProgramParameter(program, gl.VALIDATE_STATUS);
    };
    expect([isValid(1), isValid(2)]).toEqual([true, false]);
    expectGLError(
      gl,
      gl.INVALID_OPERATION,
      () => drawFullScreen(gl),
      /'a' \(sampler2D\) and 'b' \(samplerCube\).*unit 2/,
    );
  });
});

describe('program pipelines', () => {
  const VERTEX = `#version 450
    out gl_PerVertex { vec4 gl_Position; };
    uniform float value; layout(binding = 1) uniform Extra { float extra; };
    layout(location = 3) out float sent;
    void main() { sent = value + extra; gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }`;
  const fragment = (value: string) => `#version 450
    uniform float value; layout(binding = 2) uniform Extra { float extra; }; layout(location = 3) in float received; ${solid(value)}`;

  test('stages of different programs run together, each with its own uniforms and blocks', () => {
    const gl = openContext();
    const vertex = gl.createShaderProgramv(gl.VERTEX_SHADER, [VERTEX]);
    const fragments = ['received, value, extra, 1', 'extra, received, value, 1'].map((value) =>
      gl.createShaderProgramv(gl.FRAGMENT_SHADER, [fragment(value)]),
    );
    [0.2, 0.8].forEach((extra, i) =>
      gl.bindBufferBase(gl.UNIFORM_BUFFER, 1 + i, makeBuffer(gl, gl.UNIFORM_BUFFER, Float32Array.of(extra, 0, 0, 0))),
    );
    const [pipeline] = gl.genProgramPipelines(1);
    expect(gl.isProgramPipeline(pipeline)).toBe(false);
    gl.bindProgramPipeline(pipeline);
    gl.useProgramStages(pipeline, gl.VERTEX_SHADER_BIT, vertex);
    gl.useProgramStages(pipeline, gl.FRAGMENT_SHADER_BIT, fragments[0]);
    gl.programUniform1f(fragments[0], gl.getUniformLocation(fragments[0], 'value'), 0.6);
    drawFullScreen(gl);
    expectPixel(gl, 3, 3, [51, 153, 204, 255]);

    gl.activeShaderProgram(pipeline, vertex);
    gl.uniform1f(gl.getUniformLocation(vertex, 'value'), 0.2);
    drawFullScreen(gl);
    expectPixel(gl, 3, 3, [102, 153, 204, 255]);

    gl.useProgramStages(pipeline, gl.FRAGMENT_SHADER_BIT, fragments[1]);
    gl.deleteProgram(fragments[1]);
    drawFullScreen(gl);
    expectPixel(gl, 3, 3, [204, 102, 0, 255]);
    gl.validateProgramPipeline(pipeline);
    expect(
      [gl.VALIDATE_STATUS, gl.FRAGMENT_SHADER].map((name) => Number(gl.getProgramPipelineParameter(pipeline, name))),
    ).toEqual([1, fragments[1]]);

    gl.deleteProgramPipelines([pipeline]);
    expect([gl.getParameter(gl.PROGRAM_PIPELINE_BINDING), gl.isProgram(fragments[1])]).toEqual([0, false]);
  });

  test('transform feedback captures from the vertex program', () => {
    const gl = openContext();
    const vertex = linkSources(gl, { VERTEX_SHADER: VERTEX }, (name) => {
      gl.programParameteri(name, gl.PROGRAM_SEPARABLE, 1);
      gl.transformFeedbackVaryings(name, ['sent'], gl.INTERLEAVED_ATTRIBS);
    });
    const [pipeline] = gl.createProgramPipelines(1);
    gl.useProgramStages(pipeline, gl.ALL_SHADER_BITS, vertex);
    gl.useProgramStages(
      pipeline,
      gl.FRAGMENT_SHADER_BIT,
      gl.createShaderProgramv(gl.FRAGMENT_SHADER, [fragment('received')]),
    );
    gl.bindProgramPipeline(pipeline);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 1, makeBuffer(gl, gl.UNIFORM_BUFFER, Float32Array.of(0.25, 0, 0, 0)));
    const captured = makeBuffer(gl, gl.TRANSFORM_FEEDBACK_BUFFER, 12);
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, captured);
    gl.beginTransformFeedback(gl.TRIANGLES);
    drawFullScreen(gl);
    gl.endTransformFeedback();
    expect(readBuffer(gl, captured, Float32Array)).toEqual([0.25, 0.25, 0.25]);
    expectPixel(gl, 3, 3, [64, 64, 64, 64]);
  });

  test('only separable programs join, and with all their stages', () => {
    const gl = openContext();
    const [pipeline] = gl.createProgramPipelines(1);
    const sources = { VERTEX_SHADER: VERTEX, FRAGMENT_SHADER: solid('1') };
    expectGLError(
      gl,
      gl.INVALID_OPERATION,
      () => gl.useProgramStages(pipeline, gl.ALL_SHADER_BITS, linkSources(gl, sources)),
      /PROGRAM_SEPARABLE/,
    );
    const separable = linkSources(gl, sources, (name) => gl.programParameteri(name, gl.PROGRAM_SEPARABLE, 1));
    gl.useProgramStages(pipeline, gl.VERTEX_SHADER_BIT, separable);
    gl.bindProgramPipeline(pipeline);
    expectGLError(gl, gl.INVALID_OPERATION, () => drawFullScreen(gl), /but not its fragment stage/);
  });
});
