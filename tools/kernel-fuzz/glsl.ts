// Random GLSL that keeps to no rule: any value may be infinite or NaN, and any index or coordinate out of range.
import type { Choices } from '../buffer-model/choices';

export interface Sampler {
  name: string;
  /** What follows `sampler`, such as `2DArrayShadow`. */
  kind: string;
  /** `i`, `u` or nothing. */
  prefix: string;
}

export interface Setting {
  stage: 'vertex' | 'fragment' | 'compute';
  samplers: Sampler[];
  /** Further expressions of type `vec4`, and further statements, that the stage has. */
  values: ((writer: Writer) => string)[];
  statements: ((writer: Writer) => string)[];
}

const words = (text: string): string[] => text.split(/\s+/);
const UNARY = words(`sin cos tan asin acos atan sinh tanh exp exp2 log log2 sqrt inversesqrt abs sign floor ceil trunc
  round roundEven fract fract fract normalize - 1.0-`);
const BINARY = words('min max mod pow atan step reflect');
const TERNARY = words('mix clamp smoothstep fma faceforward');
const DERIVATIVES = words('dFdx dFdy fwidth dFdxFine dFdyCoarse');
const PACKINGS = words('Unorm4x8 Snorm4x8 Unorm2x16 Snorm2x16 Half2x16');
const LITERALS = words('0.0 -0.0 0.5 1.0 -1.0 2.0 0.3 0.7 3.7 17.0 1e-3 1e-39 1e9 3e38');
const INTEGERS = words('0 1 -1 2 3 4 7 -7 10 16 31 33 255 641 65536 2147483647 (-2147483647-1)');
const SWIZZLES = words('xyzw wzyx yzwx xxyy zwzw yxwz');
const COORDINATES = { '2D': 2, '2DArray': 3, '3D': 3, Cube: 3 };

export const DECLARATIONS = `
layout(location = 0) uniform vec4 given[4];
layout(location = 4) uniform ivec4 counts;
layout(std140, binding = 0) uniform Block { vec4 block[8]; };
layout(std430, binding = 1) readonly buffer Source { vec4 source[]; };
vec4 a, b, c;
ivec4 n;`;

export class Writer {
  private counters: string[] = [];
  private names = 0;
  private inLoop = false;
  private readonly arrayLength: number;

  constructor(
    readonly choices: Choices,
    private readonly setting: Setting,
  ) {
    this.arrayLength = choices.pick([0, 0, 0, 3, 20, 300]);
  }

  private oneOf(...ways: (() => string)[]): string {
    return this.choices.pick(ways)();
  }

  private variable(): string {
    return this.choices.pick(['a', 'b', 'c']);
  }

  private component(): string {
    return this.choices.pick([...'xyzw']);
  }

  float(depth = 0): string {
    if (depth > 0 && this.choices.chance(0.2)) return `dot(${this.vector(depth - 1)}, ${this.vector(0)})`;
    return `${depth > 0 ? this.vector(depth) : this.variable()}.${this.component()}`;
  }

  /** Mostly within the length. */
  index(length: number): string {
    return this.choices.chance(0.25) ? `(${this.integer(1)} + n.x)` : `int(uint(${this.integer(1)}) % ${length}u)`;
  }

  integer(depth = 0): string {
    const { choices } = this;
    const named = [`n.${this.component()}`, `n.${this.component()}`, `counts.${this.component()}`, ...this.counters];
    if (depth <= 0) return choices.pick(named);
    const [x, constant] = [() => this.integer(depth - 1), () => choices.pick(INTEGERS)];
    const right = () => (choices.chance(0.5) ? x() : constant());
    const divisor = () => (choices.chance(0.5) ? x() : choices.pick(INTEGERS.slice(1)));
    return this.oneOf(
      x,
      () => `(${x()} ${choices.pick([...'+-*&|^'])} ${right()})`,
      () => `(${x()} ${choices.pick([...'/%'])} ${divisor()})`,
      () => `int(uint(${x()}) ${choices.pick([...'/%'])} uint(${divisor()}))`,
      () => `(${x()} ${choices.pick(['<<', '>>'])} ${x()})`,
      () => `int(${this.float(depth - 1)} * ${choices.pick(['4.0', '100.0', '1e10'])})`,
      () => `int(uint(${this.float(depth - 1)} * 3e9))`,
      () => `${choices.pick(words('abs sign bitCount findLSB findMSB bitfieldReverse'))}(${x()})`,
      () => `bitfieldExtract(${x()}, ${x()}, ${x()})`,
      () => `(${this.condition()} ? ${x()} : ${right()})`,
    );
  }

  condition(): string {
    const { choices } = this;
    const relation = choices.pick(words('< <= > >= !='));
    return this.oneOf(
      () => `(${this.float()} ${relation} ${this.float()})`,
      () => `(fract(${this.float()} * 3.0) > 0.${1 + choices.below(9)})`,
      () => `((${this.integer()} & 3) ${relation} 1)`,
      () => `(counts.${this.component()} ${relation} 2)`,
      () => `(${this.float()} > 0.5 ${choices.pick(['&&', '||'])} !isnan(${this.float()}))`,
    );
  }

  vector(depth = 0): string {
    const { choices, setting } = this;
    if (depth <= 0) {
      const own = () => `${this.variable()}.${choices.pick(SWIZZLES)}`;
      const literal = () => `vec4(${choices.pick(LITERALS)})`;
      return this.oneOf(own, own, own, own, literal, () => `given[${choices.below(4)}]`);
    }
    const x = () => this.vector(depth - 1 - choices.below(2));
    const arithmetic = () => `(${x()} ${choices.pick([...'+-**/'])} ${x()})`;
    const lookup = () => this.lookup(choices.pick(setting.samplers), depth - 1);
    const packing = choices.pick(PACKINGS);
    const [taken, rest] = packing.includes('2x16') ? ['.xy', '.xyxy'] : ['', ''];
    return this.oneOf(
      arithmetic,
      arithmetic,
      () => `(${choices.pick(UNARY)}(${x()}))`,
      () => `(${choices.pick(UNARY)}(${x()}))`,
      () => `${choices.pick(BINARY)}(${x()}, ${x()})`,
      () => `${choices.pick(TERNARY)}(${x()}, ${x()}, ${x()})`,
      () => `(${this.condition()} ? ${x()} : ${x()})`,
      () => `unpack${packing}(pack${packing}(${x()}${taken}))${rest}`,
      () => `(vec4(${choices.pick(['', 'uint'])}(${this.integer(depth)})) / 8.0)`,
      () => `${choices.pick(['given', 'block', 'source'])}[${this.index(4)}]`,
      ...(this.arrayLength > 0 ? [() => `kept[${this.index(this.arrayLength)}]`] : []),
      ...(setting.stage === 'fragment' ? [() => `${choices.pick(DERIVATIVES)}(${x()})`] : []),
      ...(setting.samplers.length > 0 ? [lookup, lookup, lookup] : []),
      ...setting.values.map((value) => () => value(this)),
    );
  }

  lookup({ name, kind }: Sampler, depth: number): string {
    const { choices } = this;
    const [shape, isShadow] = [kind.replace('Shadow', ''), kind.endsWith('Shadow')];
    const [size, axes] = [COORDINATES[shape], shape.startsWith('2D') ? 2 : 3];
    const first = (count: number, vector: string): string => `${vector}.${'xyzw'.slice(0, count)}`;
    const point = first(size + Number(isShadow), this.vector(depth));
    const gradient = (): string => first(axes, `(0.2 * ${this.vector()})`);
    const offset = shape === 'Cube' || choices.chance(0.7) ? [] : [`ivec${axes}(ivec3(3, -8, 7))`];
    const call = (form: string, before: string[] = [], after: string[] = []): string =>
      `texture${form}${offset.length > 0 ? 'Offset' : ''}(${[name, point, ...before, ...offset, ...after].join(', ')})`;
    const ways = [() => call('Grad', [gradient(), gradient()])];
    if (kind !== '2DArrayShadow') ways.push(() => call(''));
    if (!isShadow) {
      ways.push(() => call('Lod', [choices.pick(['0.0', `3.0 * ${this.float()}`])]));
      if (this.setting.stage === 'fragment') ways.push(() => call('', [], [this.float()]));
      if (shape !== '3D') ways.push(() => call('Gather', [], [String(choices.below(4))]));
      const texel = `ivec${size}(${point} * ${choices.pick(['8.0', '1e9'])})`;
      if (shape !== 'Cube') ways.push(() => `texelFetch(${name}, ${texel}, ${choices.pick(['0', this.index(3)])})`);
    }
    return `vec4(${this.oneOf(...ways)})`;
  }

  private loop(depth: number): string {
    const { choices, counters, inLoop } = this;
    const counter = `i${this.names++}`;
    const bound = choices.pick(['3', '40', `counts.${this.component()}`, `(${this.integer()} & 7)`]);
    const more = choices.chance(0.2) ? ` && ${this.condition()}` : '';
    [this.counters, this.inLoop] = [[...counters, counter], true];
    const body = this.body(depth - 1);
    [this.counters, this.inLoop] = [counters, inLoop];
    if (choices.chance(0.8)) return `for (int ${counter} = 0; ${counter} < ${bound}${more}; ${counter}++) ${body}`;
    return `{ int ${counter} = 0; do ${body} while (++${counter} < ${bound}${more}); }`;
  }

  private statement(depth: number): string {
    const { choices, setting, arrayLength } = this;
    const assign = () => `${this.variable()} ${choices.pick(['=', '+=', '+='])} ${this.vector(1 + choices.below(2))};`;
    const ways = [assign, assign, assign, () => `n.${this.component()} ^= ${this.integer(2)};`];
    const exits = [...(this.inLoop ? ['break', 'continue'] : []), ...(setting.stage === 'fragment' ? ['discard'] : [])];
    if (exits.length > 0) ways.push(() => `if ${this.condition()} ${choices.pick([...exits, 'return'])};`);
    if (arrayLength > 0) ways.push(() => `kept[${this.index(arrayLength)}] = ${this.vector(1)};`);
    if (depth > 0) {
      const otherwise = () => (choices.chance(0.3) ? ` else ${this.body(depth - 1)}` : '');
      ways.push(
        () => `if ${this.condition()} ${this.body(depth - 1)}${otherwise()}`,
        () => this.loop(depth),
      );
    }
    return this.oneOf(...ways, ...setting.statements.map((statement) => () => statement(this)));
  }

  private body(depth: number, most = 3): string {
    return `{\n${Array.from({ length: 1 + this.choices.below(most) }, () => this.statement(depth)).join('\n')}\n}`;
  }

  /** Declares `vec4 work(vec4 start, int id)`. */
  code(): string {
    const { choices, setting, arrayLength } = this;
    const samplers = setting.samplers.map(
      ({ name, kind, prefix }, unit) => `layout(binding = ${unit}) uniform ${prefix}sampler${kind} ${name};`,
    );
    const statements = choices.chance(0.2)
      ? [this.loop(2), this.statement(0), this.loop(1)]
      : [this.body(choices.pick([0, 1, 2]), choices.pick([2, 4, 8]))];
    const fill = `for (int i = 0; i < ${arrayLength}; i += 1 + ${arrayLength} / 8) kept[i] = start + float(i);`;
    return `${DECLARATIONS}
${samplers.join('\n')}
${arrayLength > 0 ? `vec4 kept[${arrayLength}];` : ''}
void change() { ${statements.join('\n')} }
vec4 work(vec4 start, int id) {
  a = start; b = 1.0 - start.yzwx * 1.5; c = given[0] * start.x; n = ivec4(id, id * 77 - 300, counts.x, id >> 2);
  ${arrayLength > 0 ? fill : ''}
  change();
  return vec4(a.x + b.y, a.y + c.z, a.z - b.w, 0.5 * a.w + float((n.x ^ n.y ^ n.z ^ n.w) % 251) / 512.0);
}`;
  }
}
