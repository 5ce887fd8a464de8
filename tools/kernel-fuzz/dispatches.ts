// One dispatch of a random compute shader. No invocation writes where another reads or writes, but by an atomic.
import { buildCompute, makeBuffer, readBuffer } from '../../test/support/helpers';
import type { Choices } from '../buffer-model/choices';
import { type Setting, Writer } from './glsl';
import { bindSamplers, floats, giveUniforms, noise, readFloats, readTexture, type Results, words } from './resources';

const GROUP_SHAPES = [[16], [32], [64], [8, 8], [1], [5], [4, 3], [3, 2, 2], [16, 2], [100], [2, 16]];
const IMAGE_FORMATS = words('rgba8 rgba8_snorm rgba16f rgba32f r32f rg16 r8 rgb10_a2 r11f_g11f_b10f');
const IMAGE_SIDE = 13;
const TOTALS = 8;

function bindImage(gl, choices: Choices, unit: number): [texture: number, declaration: string] {
  const [[texture], format] = [gl.createTextures(gl.TEXTURE_2D, 1), choices.pick(IMAGE_FORMATS)];
  gl.textureStorage2D(texture, 1, gl[format.toUpperCase()], IMAGE_SIDE, IMAGE_SIDE);
  const values = floats(4 * IMAGE_SIDE ** 2, noise(choices));
  gl.textureSubImage2D(texture, 0, 0, 0, IMAGE_SIDE, IMAGE_SIDE, gl.RGBA, gl.FLOAT, values);
  gl.bindImageTexture(unit, texture, 0, false, 0, gl.READ_WRITE, gl[format.toUpperCase()]);
  return [texture, `layout(${format}, binding = ${unit}) uniform image2D image${unit};`];
}

export function computeCase(gl, choices: Choices, results: Results): void {
  const [x, y = 1, z = 1] = choices.pick(GROUP_SHAPES);
  const [size, groups] = [x * y * z, 1 + choices.below(5)];
  const images = choices.chance(0.3) ? [0, 1].map((unit) => bindImage(gl, choices, unit)) : [];
  const setting: Setting = {
    stage: 'compute',
    samplers: bindSamplers(gl, choices),
    values: [() => 'results[at]', () => 'vec4(gl_GlobalInvocationID, gl_LocalInvocationID.y)'],
    statements: [
      (writer) => {
        const far = choices.pick(['', '', ` + (${writer.condition()} ? 0 : 1 << ${12 + choices.below(16)})`]);
        return `results[at${far}]${choices.pick(['', '.y', '.zx'])} += ${writer.float(1)};`;
      },
    ],
  };
  const operator = choices.pick(['', '', 'Add', 'Max', 'Xor']);
  if (operator) setting.statements.push((writer) => `atomic${operator}(totals[${writer.index(TOTALS)}], n.y);`);
  if (images.length > 0) {
    const own = `ivec2(at % ${IMAGE_SIDE + 2} - 1, at / ${IMAGE_SIDE + 2})`;
    setting.values.push((writer) => `imageLoad(image0, ivec2(${writer.index(IMAGE_SIDE)}, ${writer.index(4)}))`);
    setting.statements.push((writer) => `imageStore(image1, ${own}, ${writer.vector(1)});`);
  }
  const turn = `start.z += float(atomic${choices.pick(['Add', 'Exchange'])}(turns[at & 1], at)) / 64.0;`;
  const share = `exchanged[gl_LocalInvocationIndex] = result; barrier();
    result += exchanged[(gl_LocalInvocationIndex * 3u + uint(n.y)) % ${choices.pick([size, size + 9])}u];`;
  const program = buildCompute(
    gl,
    `layout(local_size_x = ${x}, local_size_y = ${y}, local_size_z = ${z}) in;
layout(std430, binding = 0) buffer Results { vec4 results[]; };
layout(std430, binding = 2) buffer Totals { int totals[]; };
layout(std430, binding = 4) buffer Turns { int turns[2]; };
${images.map(([, declaration]) => declaration).join('\n')}
shared vec4 exchanged[${size}];
int at;
${new Writer(choices, setting).code()}
void main() {
  at = int(gl_WorkGroupID.x * ${size}u + gl_LocalInvocationIndex);
  vec4 start = results[at];
  ${choices.chance(0.2) ? turn : ''}
  vec4 result = work(start, at);
  ${choices.chance(0.25) ? share : ''}
  results[at] += result;
}`,
  );
  giveUniforms(gl, choices, program);
  // The last invocations may find no room.
  const count = 4 * Math.max(1, size * groups - choices.pick([0, 0, 3]));
  const [output, totals] = [floats(count, noise(choices)), new Int32Array(TOTALS), new Int32Array(2)].map(
    (data, index) => {
      const buffer = makeBuffer(gl, gl.SHADER_STORAGE_BUFFER, data);
      gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 2 * index, buffer);
      return buffer;
    },
  );
  gl.dispatchCompute(groups, 1, 1);
  gl.memoryBarrier(gl.ALL_BARRIER_BITS);
  results.set('results', readFloats(gl, output, count));
  results.set('totals', readBuffer(gl, totals, Int32Array));
  if (images.length > 0) results.set('image', readTexture(gl, images[1][0], gl.RGBA));
}
