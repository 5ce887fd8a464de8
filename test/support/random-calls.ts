// Random calls that often get past validation, and then the same calls with one argument that should not.
import { runInNewContext } from 'node:vm';
import { buildCompute, buildProgram, makeBuffer } from './helpers';
import type { Signature } from './signatures';

const COMMON = `POINTS TRIANGLES UNSIGNED_BYTE UNSIGNED_SHORT UNSIGNED_INT FLOAT RGBA RGBA8 TEXTURE_2D TEXTURE_2D_ARRAY
  TEXTURE_1D  ARRAY_BUFFER FRAMEBUFFER RENDERBUFFER COLOR_ATTACHMENT0 FRONT LESS`.split(/\s+/);
const ENUM =
  /target|pname|mode|type$|format|usage|func|face|cap|attachment|interface|factor|fail|pass$|^(src|dst)(RGB|Alpha)?$|^(buf|op|array|light|coord|plane|source|severity|identifier|filter|condition|origin|access|props?)$/i;
const NOT_COMMANDS = /^(constructor|destroy|resize|toPNG|toPNGAsync|finishAsync|swapBuffers|inspect)$/;

export function callsOf(gl): string[] {
  const names: string[] = [];
  for (let object = gl; object !== Object.prototype; object = Object.getPrototypeOf(object)) {
    names.push(...Object.getOwnPropertyNames(object).filter((name) => typeof gl[name] === 'function'));
  }
  return names.filter((name) => !NOT_COMMANDS.test(name));
}

/** What C could not have passed, or should not have. */
export function oddValues(): unknown[] {
  const memory = new ArrayBuffer(64);
  const detached = [new Float32Array(memory), new DataView(memory), memory];
  structuredClone(memory, { transfer: [memory] });
  const numbers = [NaN, Infinity, -Infinity, -0, -1, 0.5, -(2 ** 31), 2 ** 32 - 1, 2 ** 32, 2 ** 53, 1e300];
  const others = [undefined, null, true, '', '1', 'length', 1n, Symbol('odd'), {}, Object.create(null), () => 1];
  const lists = [
    [],
    [NaN],
    [-1, 2 ** 40],
    [null, undefined],
    ['a', {}],
    [1n],
    [Symbol('odd')],
    Array(5),
    { length: 3 },
  ];
  const views = [
    new Uint8Array(0),
    new Uint8Array(99).subarray(1),
    new DataView(new ArrayBuffer(7)),
    new BigInt64Array(16),
  ];
  return [...numbers, ...others, ...lists, ...views, ...detached, ...runInNewContext('[new Float32Array(64), [1, 1]]')];
}

const UNIFORMS = ['float', 'vec2', 'vec3', 'vec4', 'int', 'ivec2', 'ivec3', 'ivec4', 'mat2', 'mat3', 'mat4'];
const LATER_UNIFORMS = 'uint uvec2 uvec3 uvec4 mat2x3 mat2x4 mat3x2 mat3x4 mat4x2 mat4x3'.split(' ');

/** A program with a uniform of each type, and their locations. */
function buildVariedProgram(gl, version: string) {
  const old = version === '100';
  const types = old ? UNIFORMS : [...UNIFORMS, ...LATER_UNIFORMS];
  const program = buildProgram(
    gl,
    `#version ${version}
     ${old ? 'attribute vec4 at; varying' : 'in vec4 at; out'} vec4 c;
     ${types.map((type, i) => `uniform ${type} u${i};`).join('')}
     void main() { c = at; gl_Position = at + ${types.map((_, i) => `float(u${i})`).join('+')}; }`,
    `#version ${version}
     precision highp float; uniform sampler2D d;
     ${
       old
         ? 'varying vec4 c; void main() { gl_FragColor = texture2D(d, c.xy); }'
         : 'in vec4 c; out vec4 f; void main() { f = texture(d, c.xy); }'
     }`,
    old ? {} : { varyings: ['c'] },
  );
  return { program, locations: types.map((_, i) => gl.getUniformLocation(program, `u${i}`)) };
}

/** Likely values, by a parameter's name in OpenGL and by its type in WebGL. */
export type Furniture = Record<string, unknown[]>;

/** Gives the context an object or two of each kind, and a state in which draws work. */
export function furnish(gl): Furniture {
  gl.bindVertexArray(gl.createVertexArrays(2)[0]);
  for (const name of ['DRAW_INDIRECT', 'DISPATCH_INDIRECT', 'PARAMETER', 'ELEMENT_ARRAY', 'COPY_READ', 'ARRAY']) {
    makeBuffer(gl, gl[`${name}_BUFFER`], new Uint32Array(64).fill(1));
  }
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 4, gl.UNSIGNED_BYTE, false, 0, 0);
  const compute = buildCompute(
    gl,
    `layout(local_size_x = 2) in; buffer B { int b[]; }; uniform U { int e; }; layout(binding = 0) uniform atomic_uint n;
     void main() { b[atomicCounterIncrement(n)] = e; }`,
  );
  const { program, locations } = buildVariedProgram(gl, '450');
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, 5);
  for (const kind of ['Samplers', 'Framebuffers', 'Renderbuffers', 'TransformFeedbacks', 'ProgramPipelines'])
    gl[`create${kind}`](2);
  gl.bindRenderbuffer(gl.RENDERBUFFER, 1);
  gl.createQueries(gl.SAMPLES_PASSED, 2);
  gl.beginQuery(gl.SAMPLES_PASSED, 1);
  gl.endQuery(gl.SAMPLES_PASSED);
  for (const target of [gl.TEXTURE_2D, gl.TEXTURE_2D_ARRAY, gl.TEXTURE_CUBE_MAP, gl.TEXTURE_2D_MULTISAMPLE])
    gl.bindTexture(target, gl.genTextures(1)[0]);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.RGBA8, 8, 8, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  const [line, compressed] = [gl.TEXTURE_1D, gl.TEXTURE_2D].map((target) => gl.createTextures(target, 1)[0]);
  gl.bindTexture(gl.TEXTURE_1D, line);
  gl.texImage1D(gl.TEXTURE_1D, 0, gl.RGBA8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  gl.textureStorage2D(compressed, 1, gl.COMPRESSED_RGBA_BPTC_UNORM, 4, 4);
  return {
    texture: [0, 1, 1, 1, 2, 2, 3, 4, line, line, compressed],
    origtexture: [compressed],
    program: [program, program, compute],
    shader: [gl.createShader(gl.VERTEX_SHADER), ...gl.getAttachedShaders(program)],
    location: locations,
    sync: [gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)],
  };
}

export function furnishWebGL(gl, version: 1 | 2): Furniture {
  for (const name of gl.getSupportedExtensions()) gl.getExtension(name);
  const kinds = ['Buffer', 'Texture', 'Framebuffer', 'Renderbuffer'];
  if (version === 2) kinds.push('Sampler', 'Query', 'TransformFeedback', 'VertexArray');
  const made = Object.fromEntries(kinds.map((kind) => [`WebGL${kind}`, [0, 1].map(() => gl[`create${kind}`]())]));
  for (const [i, target] of [gl.ELEMENT_ARRAY_BUFFER, gl.ARRAY_BUFFER].entries()) {
    gl.bindBuffer(target, made.WebGLBuffer[i]);
    gl.bufferData(target, 256, gl.STATIC_DRAW);
  }
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 4, gl.UNSIGNED_BYTE, false, 0, 0);
  gl.bindRenderbuffer(gl.RENDERBUFFER, made.WebGLRenderbuffer[0]);
  gl.bindTexture(gl.TEXTURE_2D, made.WebGLTexture[0]);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  if (version === 2) {
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, made.WebGLTexture[1]);
    gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.RGBA, 8, 8, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  }
  const { program, locations } = buildVariedProgram(gl, version === 2 ? '300 es' : '100');
  return {
    ...made,
    WebGLVertexArrayObject: made.WebGLVertexArray,
    WebGLProgram: [program],
    WebGLShader: [gl.createShader(gl.VERTEX_SHADER), ...gl.getAttachedShaders(program)],
    WebGLUniformLocation: locations,
    WebGLSync: version === 2 ? [gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)] : [],
    TexImageSource: [gl.canvas],
  };
}

/** Makes a call, and gives its error code. */
export type Attempt = (name: string, args: unknown[]) => number;

const [NO_ERROR, INVALID_ENUM] = [0, 0x500];
const UNKNOWN: Signature = { parameters: [...'abcd'].map((name) => ({ name, type: 'number' })), constants: [[], []] };

export class CallSearch {
  /** The commands that have got past validation. */
  readonly accepted = new Set<string>();
  /** Enums that have been accepted, by the parameter's name. */
  private readonly enums = new Map<string, unknown[]>();
  private readonly odd = oddValues();

  constructor(
    private readonly random: () => number,
    private readonly signatures: Map<string, Signature[]>,
  ) {}

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.random() * items.length)];
  }

  /** Changes a few arguments at a time until the call is accepted, and then puts odd values in each place. */
  explore(gl, furniture: Furniture, name: string, tries: number, attempt: Attempt): void {
    const signature = this.pick(this.signatures.get(name) ?? [UNKNOWN]);
    const { parameters } = signature;
    const fresh = (i: number) => this.valueFor(gl, furniture, signature, i);
    let [args, error] = [parameters.map((_, i) => fresh(i)), INVALID_ENUM];
    for (; tries > 0 && error !== NO_ERROR; tries--) {
      const changed = args.map((value, i) => (this.random() < 0.5 ? fresh(i) : value));
      const outcome = attempt(name, changed);
      if (outcome !== INVALID_ENUM || error === INVALID_ENUM) [args, error] = [changed, outcome];
    }
    if (error === NO_ERROR) {
      this.accepted.add(name);
      parameters.forEach(({ name: key }, i) => this.enums.set(key, [...(this.enums.get(key) ?? []), args[i]]));
    }
    const others = Object.values(furniture).flat();
    for (let i = 0; i < 4 * args.length; i++)
      attempt(name, args.with(i % args.length, this.pick(this.random() < 0.9 ? this.odd : others)));
  }

  private valueFor(gl, furniture: Furniture, { parameters, constants }: Signature, position: number): unknown {
    const { name, type: types } = parameters[position];
    const type = this.pick(types.split('|')).trim();
    const likely = furniture[type] ?? furniture[name];
    if (likely) return this.pick(likely);
    if (type === 'GLenum' || (/^(number|GLint)$/.test(type) && ENUM.test(name))) {
      if (this.enums.has(name) && this.random() < 0.3) return this.pick(this.enums.get(name)!);
      return gl[this.pick(this.pick([COMMON, ...constants].filter((names) => names.length > 0)))] ?? 0;
    }
    const small = () => this.pick([0, 0, 0, 0, 1, 1, 1, 1, 2, 3, 4, 4, 16]);
    if (type.includes('string')) return type === 'string' ? this.pick(['at', 'c', 'U', 'u1']) : ['c'];
    if (/ArrayLike|\[\]|Values|List/.test(type))
      return Array.from({ length: this.pick([1, 2, 3, 4, 4, 6, 8, 9, 12, 16]) }, small);
    if (type.includes('ViewClass')) return this.pick([Uint8Array, Float32Array, DataView]);
    if (/View|Pixels|BufferSource/.test(type)) return new (this.pick([Uint8Array, Float32Array]))(this.pick([4, 1024]));
    if (/border|offset|level$|^(src|dst)?length$/i.test(name) && this.random() < 0.7) return 0;
    return type === 'null' ? null : type.endsWith('boolean') ? this.random() < 0.5 : small();
  }
}
