// Random fragment shaders whose lookups stand in branches and loops, depend on one another, and follow discards.
import { randomNumbers } from './lookups';

const DECLARATIONS = `
  uniform sampler2D plain, mipmapped, halves;
  uniform sampler2D several[2];
  uniform sampler3D volume;
  uniform int rounds;
  uniform float scale;
  layout(std140, binding = 0) uniform First { vec4 first[4]; };
  layout(std140, binding = 1) uniform Second { vec4 second[4]; };
  in vec2 uv;
  flat in int side;
  out vec4 colour;
  vec4 early(vec4 x) {
    for (int i = 0; i < rounds; i++) if (x[i & 3] > 0.8) return textureLod(plain, x.xy, 0.0);
    return x.wzyx;
  }`;

const VARIABLES = ['a', 'b', 'c', 'd'];

/** No value is a NaN, and only lookups that every lane reaches take derivatives. */
export function samplingShader(seed: number): string {
  const random = randomNumbers(seed);
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
  const variable = () => pick(VARIABLES);
  const scalar = () => pick([`${variable()}.x`, `${variable()}.w`, 'uv.x', 'uv.y', 'fract(gl_FragCoord.x / 7.0)']);
  const point = () => pick([`${variable()}.xy`, `${variable()}.zw * 3.0 - 1.0`, `uv * ${(1 + random()).toFixed(2)}`]);
  const condition = () =>
    pick([
      `${scalar()} > ${random().toFixed(2)}`,
      `${scalar()} < ${scalar()}`,
      'scale > 1.0',
      'rounds == 0',
      'side > 0',
    ]);

  const value = (depth: number): string =>
    pick([
      () => (depth === 0 ? `texture(mipmapped, ${point()})` : `textureLod(mipmapped, ${point()}, 3.0 * ${scalar()})`),
      () => `textureLod(${pick(['plain', 'halves', 'several[1]', 'several[rounds & 1]'])}, ${point()}, 0.0)`,
      () => `textureLodOffset(plain, ${point()}, 0.0, ivec2(1, -2)).${pick(['xxyy', 'wzyx', 'zzzz'])}`,
      () => `textureGrad(mipmapped, ${point()}, vec2(0.3 * ${scalar()}), vec2(0.01))`,
      () => `textureLod(volume, ${variable()}.xyz, 0.0)`,
      () => `texelFetch(plain, ivec2(8.0 * fract(${point()})), 0)`,
      () => `textureGather(plain, ${point()}) / vec4(textureSize(plain, 0).x / 8)`,
      () => `abs(sin(${variable()} * scale + cos(${variable()}.yzwx * 5.0)))`,
      () => `mix(first[int(${scalar()} * 3.0) & 3], second[${pick([0, 3])}], ${variable()})`,
      () => (depth === 0 ? `min(fwidth(${variable()}), 1.0)` : `${variable()}.yxwz`),
      () => `early(${variable()})`,
      () => `kept[int(${scalar()} * 2.0) & 1]`,
    ])();

  const statements = (depth: number, count: number): string =>
    Array.from({ length: count }, () => {
      const kind = random() * (depth < 3 ? 1 : 0.7);
      const inner = () => `{ ${statements(depth + 1, 1 + Math.floor(3 * random()))} }`;
      if (kind < 0.3) return `${variable()} = ${value(depth)};`;
      if (kind < 0.64) return `${variable()} = 0.5 * (${variable()} + ${value(depth)});`;
      if (kind < 0.67) return `kept[int(${scalar()} * 2.0) & 1] = ${variable()};`;
      if (kind < 0.7) return `if (${scalar()} > 0.9) discard;`;
      if (kind < 0.85) return `if (${condition()}) ${inner()}`;
      if (kind < 0.95) return `if (${condition()}) ${inner()} else ${inner()}`;
      return `for (int i${depth} = 0; i${depth} < rounds && ${condition()}; i${depth}++) ${inner()}`;
    }).join('\n');

  return `${DECLARATIONS}
    void main() {
      vec4 a = uv.xyxy, b = 1.0 - uv.yxxy, c = vec4(0.25), d = second[1];
      vec4 kept[2] = vec4[](a, b);
      ${statements(0, 3 + Math.floor(20 * random()))}
      colour = a + 2.0 * b + 4.0 * c + 8.0 * d;
    }`;
}
