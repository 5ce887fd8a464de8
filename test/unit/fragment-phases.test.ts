import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import '../support/from-source';
import { createContext } from '../../src/entries/index';
import { shaderSeeds } from '../support/generated-shaders';
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, makeBuffer } from '../support/helpers';
import { bindNewFramebuffer } from '../support/images';
import { makeTexture, randomNumbers } from '../support/lookups';
import { samplingShader } from '../support/sampling-shaders';

const splitter = vi.hoisted(() => ({ enabled: true, phases: [] as { batches: { lookups: unknown[] }[] }[] }));
vi.mock('../../src/device/software/phases/fragment-phases', async (original) => {
  const real = await original<typeof import('../../src/device/software/phases/fragment-phases')>();
  const splitFragmentShader = (shader) => {
    if (!splitter.enabled) return { phases: [{ shader, batches: [] }], frameVectors: 0, inPieces: false };
    const split = real.splitFragmentShader(shader);
    splitter.phases = [...split.phases];
    return split;
  };
  return { ...real, splitFragmentShader };
});
beforeEach(() => void (splitter.enabled = true));

const SIDE = 37;
const gl = createContext({ threads: 1 });
afterAll(() => gl.destroy());
gl.viewport(0, 0, SIDE, SIDE);
const [single, multisampled] = [0, 4].map((samples) =>
  bindNewFramebuffer(gl, SIDE, [[gl.COLOR_ATTACHMENT0, gl.RGBA32F]], samples),
);

const random = randomNumbers(1);
const noise = () => [random(), random(), random(), random()];
const linear = { MIN_FILTER: gl.LINEAR, MAG_FILTER: gl.LINEAR };
const clamped = { ...linear, WRAP_S: gl.CLAMP_TO_EDGE, WRAP_T: gl.CLAMP_TO_EDGE, WRAP_R: gl.CLAMP_TO_EDGE };
const TEXTURES = {
  plain: makeTexture(gl, { size: [8, 8] }, noise, linear),
  mipmapped: makeTexture(gl, { size: [32, 16], levels: 6 }, noise, { MIN_FILTER: gl.LINEAR_MIPMAP_LINEAR }),
  halves: makeTexture(gl, { size: [5, 3], format: gl.RGBA16F }, noise, clamped),
  'several[0]': makeTexture(gl, { size: [4, 4] }, noise, { MIN_FILTER: gl.NEAREST, MAG_FILTER: gl.NEAREST }),
  'several[1]': makeTexture(gl, { size: [6, 6] }, noise, { ...linear, WRAP_S: gl.CLAMP_TO_BORDER }),
  volume: makeTexture(gl, { size: [4, 4, 4], target: gl.TEXTURE_3D }, noise, clamped),
};
// Both are shorter than their blocks, so each is read from a padded copy.
for (const binding of [0, 1]) {
  const buffer = makeBuffer(gl, gl.UNIFORM_BUFFER, Float32Array.from([noise(), noise(), noise()].flat()));
  gl.bindBufferBase(gl.UNIFORM_BUFFER, binding, buffer);
}

const VERTEX = FULL_SCREEN_VERTEX.replace('void main() {', 'flat out int side; void main() { side = gl_VertexID;');

function draw(fragment: string, perSample = false): Float32Array {
  const program = buildProgram(gl, VERTEX, fragment);
  for (const [unit, [name, texture]] of Object.entries(TEXTURES).entries()) {
    gl.bindTextureUnit(unit, texture);
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
  }
  gl.uniform1i(gl.getUniformLocation(program, 'rounds'), 3);
  gl.uniform1f(gl.getUniformLocation(program, 'scale'), 1.5);
  gl.bindFramebuffer(gl.FRAMEBUFFER, perSample ? multisampled : single);
  gl.enable(gl.SAMPLE_SHADING);
  gl.minSampleShading(1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  drawFullScreen(gl);
  if (perSample)
    gl.blitNamedFramebuffer(multisampled, single, 0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  const pixels = new Float32Array(4 * SIDE * SIDE);
  gl.bindFramebuffer(gl.FRAMEBUFFER, single);
  gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.FLOAT, pixels);
  gl.deleteProgram(program);
  return pixels;
}

// In the last two, a loop is left with only discarded lanes, whose values then reach a derivative.
test.each([...shaderSeeds(60), 1482, 1763])('generated shader %i gives the same pixels in phases as whole', (seed) => {
  const source = samplingShader(seed);
  const [whole, inPhases] = [false, true].map((enabled) => {
    splitter.enabled = enabled;
    return draw(source, seed % 4 === 0);
  });
  expect(
    inPhases.findIndex((value, index) => value !== whole[index]),
    source,
  ).toBe(-1);
});

const shader = (body: string) =>
  `uniform sampler2D plain; uniform int rounds; in vec2 uv; out vec4 c; void main() { ${body} }`;

test.each([
  ['c = uv.xyxy;', [0]],
  ['c = texture(plain, uv) + texture(plain, uv.yx);', [2, 0]],
  ['c = texture(plain, texture(plain, uv).xy) + texture(plain, uv.yx);', [2, 1, 0]],
  ['if (uv.x > 0.5) c = textureLod(plain, uv, 0.0); else c = textureLod(plain, uv.yx, 0.0);', [2, 0]],
  ['for (int i = 0; i < rounds; i++) c += texture(plain, uv * float(i));', [0]],
])('%s batches %j lookups after its phases', (body, counts) => {
  draw(shader(body));
  expect(splitter.phases.map(({ batches }) => batches.flatMap(({ lookups }) => lookups).length)).toEqual(counts);
});

test('a long shader is cut into pieces, up to a bound', () => {
  const piecesOf = (steps: number) => {
    draw(shader(`c = vec4(uv, gl_FragCoord.xy); ${'c = fract(c.yzwx * 1.5 + c);'.repeat(steps)}`));
    return splitter.phases.length;
  };
  expect([piecesOf(4), piecesOf(32), piecesOf(400)]).toEqual([1, 8, 24]);
});

test('a shader whose phases would each repeat thousands of discards stays whole', () => {
  const discards = Array.from({ length: 2000 }, (_, i) => `if (uv.x == ${i}.5) discard;`).join('');
  const pixels = draw(
    shader(`${discards} c = vec4(uv, gl_FragCoord.xy); ${'c = fract(c.yzwx * 1.5 + c);'.repeat(200)} c.a = 1.0;`),
  );
  expect([splitter.phases.length, pixels[3]]).toEqual([1, 1]);
});

test('a loop that would be endless for discarded fragments is not run ahead of their discard', () => {
  const pixels = draw(
    shader(`if (texture(plain, uv).x < 2.0 && uv.x < 0.5) discard;
      float x = 0.0;
      while (uv.x < 0.5 || x < 1.0) x += 0.25;
      c = vec4(texture(plain, vec2(x)).x + 1.0);`),
  );
  expect([pixels[0] === 0, pixels[4 * (SIDE - 1)] >= 1]).toEqual([true, true]);
});

test.each([
  [400, false],
  [600, true],
])('two loops of %i rounds, in different phases, share a fuel of 1000', (rounds, lost) => {
  const limited = createContext({ width: 4, height: 4, threads: 1, fuel: 1000, errors: 'record' });
  const loop = 'for (int i = 0; i < rounds; i++) p = fract(p * 1.5);';
  const body = `vec2 p = uv; ${loop} p = texture(plain, p).xy; ${loop} c = p.xyxy;`;
  limited.uniform1i(
    limited.getUniformLocation(buildProgram(limited, FULL_SCREEN_VERTEX, shader(body)), 'rounds'),
    rounds,
  );
  drawFullScreen(limited);
  limited.finish();
  expect([splitter.phases.length, limited.getError()]).toEqual([2, lost ? gl.CONTEXT_LOST : gl.NO_ERROR]);
  limited.destroy();
});
