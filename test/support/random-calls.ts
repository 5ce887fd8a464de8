// Random calls that often get past validation: arguments are guessed from the names of each command's parameters.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { buildCompute, buildProgram, makeBuffer } from './helpers';

const ROOT = fileURLToPath(new URL('../../src/gl', import.meta.url));
const parameters = new Map<string, { names: string[]; types: string[]; folder: string }>();
const aliases = new Map<string, string>();
const constantsByFolder = new Map<string, Set<string>>();

for (const file of readdirSync(ROOT, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'))) {
  const [text, folder] = [readFileSync(join(ROOT, file), 'utf8'), dirname(file)];
  for (const [, name, list] of text.matchAll(/export function (\w+)(?:<.*>)?\(\s*_?gl: Context,?([^)]*)\)/g)) {
    const found = [...list.matchAll(/(\w+)\??: ([^,]+)/g)];
    if (folder !== 'legacy' || !parameters.has(name)) {
      parameters.set(name, { names: found.map((each) => each[1]), types: found.map((each) => each[2]), folder });
    }
  }
  for (const [, name, alias] of text.matchAll(/(\w+) as (\w+)/g)) aliases.set(alias, name);
  const constants = [...text.matchAll(/GL\.(\w+)/g)].map((each) => each[1]);
  constantsByFolder.set(folder, new Set([...(constantsByFolder.get(folder) ?? []), ...constants]));
}

const COMMON = `POINTS LINE_STRIP TRIANGLES QUADS UNSIGNED_BYTE UNSIGNED_SHORT UNSIGNED_INT FLOAT RGBA RGBA8 R32F RED
  DEPTH_COMPONENT TEXTURE_2D FRONT LESS`.split(/\s+/);
const ENUM =
  /target|pname|mode$|type|format|usage|func|face|cap|attachment|interface|^(src|dst|buf|op|array|light|plane|source|severity|identifier|filter|condition|origin)/i;
const NOT_COMMANDS = /^(constructor|destroy|toPNG|toPNGAsync|finishAsync|inspect)$/;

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

/** Gives the context an object or two of each kind, and a state in which draws work. */
export function furnish(gl): void {
  gl.bindVertexArray(gl.createVertexArrays(2)[0]);
  for (const name of ['DRAW_INDIRECT', 'DISPATCH_INDIRECT', 'PARAMETER', 'ELEMENT_ARRAY', 'COPY_READ', 'ARRAY']) {
    makeBuffer(gl, gl[`${name}_BUFFER`], new Uint32Array(64).fill(1));
  }
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 4, gl.UNSIGNED_BYTE, false, 0, 0);
  buildCompute(gl, 'layout(local_size_x = 2) in; buffer B { int b[]; }; void main() { b[gl_WorkGroupID.x] = 1; }');
  buildProgram(
    gl,
    'in vec4 at; uniform vec4 a; uniform mat4 b; out vec4 c; void main() { c = a; gl_Position = b * at; }',
    'in vec4 c; uniform sampler2D d; uniform U { vec4 e; }; out vec4 f; void main() { f = texture(d, c.xy) + e; }',
    { varyings: ['c'] },
  );
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, 5);
  for (const kind of ['Samplers', 'Framebuffers', 'Renderbuffers', 'TransformFeedbacks', 'ProgramPipelines'])
    gl[`create${kind}`](2);
  gl.createQueries(gl.SAMPLES_PASSED, 2);
  gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  for (const target of [gl.TEXTURE_2D, gl.TEXTURE_2D_ARRAY, gl.TEXTURE_CUBE_MAP])
    gl.bindTexture(target, gl.genTextures(1)[0]);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 2, gl.RGBA8, 8, 8, 4);
}

export class CallMaker {
  /** The last arguments of each command whose enums were all accepted. */
  private readonly enums = new Map<string, unknown[]>();

  constructor(private readonly random: () => number) {}

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.random() * items.length)];
  }

  /** Mostly keeps the enums that have been accepted, and tries others in place of some. */
  argumentsFor(gl, name: string): unknown[] {
    const {
      names = ['a', 'b', 'c', 'd'],
      types = [],
      folder = 'state',
    } = parameters.get(name) ?? parameters.get(aliases.get(name)!) ?? {};
    const known = this.enums.get(name);
    return names.map((parameter, i) => {
      const type = types[i] ?? 'number';
      if (type === 'number' && ENUM.test(parameter)) {
        if (known && this.random() < 0.8) return known[i];
        return gl[this.pick(this.random() < 0.3 ? COMMON : [...constantsByFolder.get(folder)!])];
      }
      return this.valueOf(this.pick(type.split('|')).trim());
    });
  }

  accept(name: string, args: unknown[]): void {
    this.enums.set(name, args);
  }

  private valueOf(type: string): unknown {
    const small = () => this.pick([0, 0, 0, 1, 1, 1, 2, 3, 4, 4, 16]);
    if (type.includes('string')) return type === 'string' ? this.pick(['a', 'c', 'U']) : ['c'];
    if (/ArrayLike|\[\]|Values|List/.test(type)) return Array.from({ length: this.pick([1, 4, 16]) }, small);
    if (type.includes('ViewClass')) return this.pick([Uint8Array, Float32Array, DataView]);
    if (/View|Pixels/.test(type)) return new (this.pick([Uint8Array, Float32Array]))(this.pick([4, 1024]));
    return type === 'null' ? null : type === 'boolean' ? this.random() < 0.5 : small();
  }
}
