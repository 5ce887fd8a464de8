// One draw of random shaders, into random targets, with random state.
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, makeBuffer } from '../../test/support/helpers';
import { storedTexture } from '../../test/support/images';
import type { Choices } from '../buffer-model/choices';
import { DECLARATIONS, Writer } from './glsl';
import { bindSampler, bindSamplers, COLOURS, DEPTHS, floats, giveUniforms, noise, readFloats } from './resources';
import { readTexture, type Results, words } from './resources';

const COMPARISONS = words('LESS LEQUAL LEQUAL GREATER NOTEQUAL ALWAYS');
const STENCIL_OPERATIONS = words('KEEP REPLACE INCR INVERT INCR_WRAP DECR_WRAP');
const EQUATIONS = words('FUNC_ADD FUNC_ADD FUNC_ADD FUNC_SUBTRACT FUNC_REVERSE_SUBTRACT MIN MAX');
const FACTORS = words(`ONE ZERO SRC_ALPHA ONE_MINUS_SRC_ALPHA DST_COLOR ONE_MINUS_SRC_COLOR DST_ALPHA CONSTANT_COLOR
  SRC_ALPHA_SATURATE`);
const ATTRIBUTE_TYPES = words(`BYTE UNSIGNED_BYTE SHORT UNSIGNED_SHORT INT UNSIGNED_INT FIXED INT_2_10_10_10_REV
  HALF_FLOAT DOUBLE FLOAT`);

/** Gives a function that reads the targets. */
function bindTargets(gl, choices: Choices, size: number[], count: number, results: Results): () => void {
  const formats = Array.from({ length: count }, () => choices.pick(COLOURS));
  const depth = choices.pick(['', ...DEPTHS]);
  const hasStencil = depth.includes('STENCIL');
  const attachments = formats.map((_, index) => gl.COLOR_ATTACHMENT0 + index);
  const make = (samples: number) => {
    const [framebuffer] = gl.createFramebuffers(1);
    const textures = [...formats, ...(depth ? [depth] : [])].map((format, index) => {
      const [texture] = gl.createTextures(samples > 1 ? gl.TEXTURE_2D_MULTISAMPLE : gl.TEXTURE_2D, 1);
      if (samples > 1) gl.textureStorage2DMultisample(texture, samples, gl[format], ...size, true);
      else gl.textureStorage2D(texture, 1, gl[format], ...size);
      const attachment = attachments[index] ?? (hasStencil ? gl.DEPTH_STENCIL_ATTACHMENT : gl.DEPTH_ATTACHMENT);
      gl.namedFramebufferTexture(framebuffer, attachment, texture, 0);
      return texture;
    });
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    return { framebuffer, textures };
  };
  const single = make(1);
  const drawn = choices.chance(0.25) ? make(4) : single;
  gl.drawBuffers(attachments);
  gl.viewport(0, 0, ...size);
  gl.clearColor(0.2, 0.4, 0.6, 0.8);
  gl.clearDepth(0.7);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);

  return () => {
    gl.disable(gl.SCISSOR_TEST);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, single.framebuffer);
    for (const attachment of drawn === single ? [] : attachments) {
      gl.readBuffer(attachment);
      gl.drawBuffer(attachment);
      const all = gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT;
      gl.blitFramebuffer(0, 0, ...size, 0, 0, ...size, all, gl.NEAREST);
    }
    for (const [index, texture] of single.textures.entries()) {
      const format = index < count ? gl.RGBA : gl.DEPTH_COMPONENT;
      results.set(`target ${index}, ${formats[index] ?? depth}`, readTexture(gl, texture, format));
    }
    if (!hasStencil) return;
    const stencil = new Uint32Array(size[0] * size[1]);
    gl.getTextureImage(single.textures[count], 0, gl.STENCIL_INDEX, gl.UNSIGNED_INT, stencil);
    results.set('stencil', stencil);
  };
}

function chooseState(gl, choices: Choices): void {
  const some = (names: string[], count: number) => Array.from({ length: count }, () => gl[choices.pick(names)]);
  const chances = { DEPTH_TEST: 0.5, STENCIL_TEST: 0.4, BLEND: 0.5, SAMPLE_SHADING: 0.3, FRAMEBUFFER_SRGB: 0.5 };
  const rare = words('SCISSOR_TEST SAMPLE_ALPHA_TO_COVERAGE COLOR_LOGIC_OP DEPTH_CLAMP CLIP_DISTANCE0 SAMPLE_MASK');
  for (const name of [...Object.keys(chances), ...rare]) if (choices.chance(chances[name] ?? 0.08)) gl.enable(gl[name]);
  gl.depthFunc(...some(COMPARISONS, 1));
  gl.stencilFunc(...some(words('ALWAYS NOTEQUAL GEQUAL'), 1), 2, choices.pick([255, 3]));
  gl.stencilOp(...some(STENCIL_OPERATIONS, 3));
  gl.blendColor(0.1, 0.3, 0.5, 0.9);
  if (choices.chance(0.5)) gl.blendFunc(gl[choices.pick(['ONE', 'SRC_ALPHA'])], gl.ONE_MINUS_SRC_ALPHA);
  else {
    gl.blendEquationSeparate(...some(EQUATIONS, 2));
    gl.blendFuncSeparate(...some(FACTORS, 4));
  }
  gl.logicOp(...some(words('XOR AND_REVERSE INVERT'), 1));
  if (choices.chance(0.15)) gl.colorMask(true, false, true, choices.chance(0.5));
  gl.minSampleShading(1);
  gl.sampleMaski(0, choices.below(16));
  gl.scissor(1, 1, 1 + choices.below(20), 1 + choices.below(20));
  gl.pointSize(1 + choices.below(5));
}

/** Tiny triangles that overlap, among some large ones. */
function giveVertices(gl, choices: Choices, count: number): void {
  gl.bindVertexArray(gl.createVertexArrays(1)[0]);
  const spread = (width: number): number => width * (choices.below(2001) / 1000 - 1);
  const width = choices.pick([0.2, 0.6, 2]);
  const positions = Array.from({ length: Math.ceil(count / 3) }, () => [spread(0.8), spread(0.8)]).flatMap(([x, y]) =>
    [0, 1, 2].flatMap(() => [x + spread(width), y + spread(width), spread(1.1), 1 + spread(0.3)]),
  );
  makeBuffer(gl, gl.ARRAY_BUFFER, Float32Array.from(positions));
  gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);
  const type = choices.chance(0.6) ? 'FLOAT' : choices.pick(ATTRIBUTE_TYPES);
  makeBuffer(gl, gl.ARRAY_BUFFER, type === 'FLOAT' ? floats(4 * count, noise(choices)) : choices.bytes(32 * count));
  gl.vertexAttribPointer(1, type.endsWith('REV') ? 4 : choices.pick([4, 4, 3, 1]), gl[type], true, 0, 0);
  for (const location of [0, 1]) gl.enableVertexAttribArray(location);
}

function writeFragmentShader(choices: Choices, samplers, targets: number): string {
  const sometimes = (chance: number, text: string): string => (choices.chance(chance) ? text : '');
  const inputs = words('gl_FragCoord/16.0 vec4(gl_FrontFacing) plain vec4(gl_PointCoord,0,1)');
  const perSample = ['vec4(gl_SamplePosition, gl_SampleID, gl_SampleMaskIn[0])', 'interpolateAtSample(start, 2)'];
  const values = [() => `(${choices.pick(choices.chance(0.2) ? perSample : inputs)})`];
  const qualifier = choices.pick(['', '', '', 'centroid', 'noperspective', 'sample']);
  return `${sometimes(0.1, 'layout(early_fragment_tests) in;')}
${qualifier} in vec4 start; flat in vec4 plain; out vec4 colours[${targets}];
${new Writer(choices, { stage: 'fragment', samplers, values, statements: [] }).code()}
void main() {
  vec4 result = work(start, int(gl_FragCoord.x) + 7 * int(gl_FragCoord.y));
  for (int i = 0; i < ${targets}; i++) colours[i] = i == 0 ? result : i == 1 ? b : c;
  ${sometimes(0.15, 'gl_FragDepth = fract(result.x);')} ${sometimes(0.05, 'gl_SampleMask[0] = n.y;')}
}`;
}

function writeVertexShader(choices: Choices, samplers, isRandom: boolean): string {
  const code = isRandom ? new Writer(choices, { stage: 'vertex', samplers, values: [], statements: [] }).code() : '';
  return `layout(location = 0) in vec4 position; layout(location = 1) in vec4 colour;
out vec4 start; flat out vec4 plain; out float gl_ClipDistance[1];
${code}
void main() {
  start = ${isRandom ? 'work(colour, gl_VertexID + gl_InstanceID)' : 'colour'};
  plain = colour.wzyx; gl_Position = position; gl_ClipDistance[0] = position.x + 0.5;
}`;
}

export function drawCase(gl, choices: Choices, results: Results): void {
  const samplers = bindSamplers(gl, choices);
  const targets = choices.pick([1, 1, 1, 2, 3]);
  const vertex = writeVertexShader(choices, samplers, choices.chance(0.2));
  const fragment = writeFragmentShader(choices, samplers, targets);
  const read = bindTargets(gl, choices, [1 + choices.below(40), 1 + choices.below(30)], targets, results);
  giveUniforms(gl, choices, buildProgram(gl, vertex, fragment));
  chooseState(gl, choices);
  const count = 3 * choices.pick([3, 15, 40]);
  giveVertices(gl, choices, count);
  const [query] = gl.genQueries(1);
  gl.beginQuery(gl.SAMPLES_PASSED, query);
  gl.drawArrays(gl[choices.chance(0.8) ? 'TRIANGLES' : choices.pick(words('POINTS LINES TRIANGLE_STRIP'))], 0, count);
  gl.endQuery(gl.SAMPLES_PASSED);
  read();
  results.set('samples passed', [gl.getQueryObjectuiv(query, gl.QUERY_RESULT)]);
}

export function vertexCase(gl, choices: Choices, results: Results): void {
  const source = writeVertexShader(choices, bindSamplers(gl, choices), true);
  giveUniforms(gl, choices, buildProgram(gl, source, null, { varyings: ['start'] }));
  const [count, instances] = [1 + choices.below(100), choices.pick([1, 1, 3])];
  giveVertices(gl, choices, count);
  const output = makeBuffer(gl, gl.TRANSFORM_FEEDBACK_BUFFER, 16 * count * instances);
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, output);
  gl.enable(gl.RASTERIZER_DISCARD);
  gl.beginTransformFeedback(gl.POINTS);
  if (choices.chance(0.5)) gl.drawArraysInstanced(gl.POINTS, 0, count, instances);
  else {
    const index = () => (choices.chance(0.03) ? choices.pick([count, 2 ** 28, -2]) : choices.below(count));
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint32Array.from({ length: count }, index));
    gl.drawElementsInstanced(gl.POINTS, count, gl.UNSIGNED_INT, 0, instances);
  }
  gl.endTransformFeedback();
  results.set('captured', readFloats(gl, output, 4 * count * instances));
}

/** One lookup, kept whole, in a picture whose quads differ: at centres or not, near an edge or not, in one level or two. */
export function lookupCase(gl, choices: Choices, results: Results): void {
  const sampler = bindSampler(gl, choices, 0);
  const lookup = new Writer(choices, { stage: 'fragment', samplers: [], values: [], statements: [] }).lookup(
    sampler,
    0,
  );
  const program = buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    `${DECLARATIONS} uniform ${sampler.prefix}sampler${sampler.kind} t0; out vec4 colour;
void main() {
  vec2 quad = floor(gl_FragCoord.xy / 2.0);
  a = vec4(gl_FragCoord.xy / vec2(textureSize(t0, 0)), quad / 8.0);
  if (mod(quad.x + quad.y, ${2 + choices.below(4)}.0) == 0.0) a = a * given[0] * 3.0 - given[1];
  b = a; c = exp2(floor(a.yxwz * 4.0)) / 8.0; n = ivec4(quad, quad);
  ${choices.pick(['', '', 'for (int i = 0; i <= counts.x * 0 + n.x % 2; i++)', 'colour = a; if (a.x < a.y)'])}
  colour = ${lookup};
}`,
  );
  giveUniforms(gl, choices, program);
  const [texture, [framebuffer]] = [storedTexture(gl, gl.RGBA32F, 19, 18), gl.createFramebuffers(1)];
  gl.namedFramebufferTexture(framebuffer, gl.COLOR_ATTACHMENT0, texture, 0);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.viewport(0, 0, 19, 18);
  drawFullScreen(gl);
  results.set('picture', readTexture(gl, texture, gl.RGBA));
}
