// Frames of many draws with random changes of state between them, which any OpenGL must draw to the same bytes: the
// rectangles lie on pixel boundaries, each has one depth and one colour, and no blend needs rounding.
import { randomFrom } from '../../bench/scene';
import { buildProgram, makeBuffer, readBuffer, readPicture } from './helpers';

export interface FrameOptions {
  seed: number;
  steps: number;
  /** Adds what implementations may round differently: loose vertices, lines, points and every blend factor. */
  inexact?: boolean;
  /** Waits after every step, so that no two can be confused. */
  stepwise?: boolean;
  afterStep?(): void;
}

const RECTANGLES = 3000;
const RECTANGLE_BYTES = 6 * 32;
const SIZES = [
  [96, 80],
  [131, 77],
  [33, 520],
  [16384, 3],
  [2, 16384],
];

const VERTEX = `
layout(location = 0) in vec4 at; layout(location = 1) in vec4 colour;
layout(location = 0) uniform vec4 place;
out vec4 capturedAt, capturedColour; flat out ivec4 paint; out vec4 wide[28];
void main() {
  capturedAt = at; capturedColour = colour.gbra; paint = ivec4(colour);
  for (int i = 0; i < 28; i++) wide[i] = colour;
  vec2 pixel = at.xy + place.zw + vec2(3, 2) * gl_InstanceID;
  gl_Position = vec4(pixel / place.xy * 2.0 - 1.0, at.z, 1.0) * at.w;
}`;

const fragment = (body: string, head = '') => `${head}
flat in ivec4 paint; in vec4 wide[28]; out vec4 colours[8];
layout(binding = 0) uniform sampler2D picture; layout(std140, binding = 0) uniform Tint { ivec4 tint; };
void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  ivec3 c = paint.rgb + tint.rgb;
  ${body}
  for (int i = 0; i < 8; i++) colours[i] = vec4(vec3((c + 16 * i) & 255) / 255.0, paint.a);
}`;

const DISCARD = 'if ((pixel.x + 2 * pixel.y + paint.r) % 3 == 0) discard;';
const FRAGMENTS = [
  fragment(DISCARD, 'layout(early_fragment_tests) in;'),
  fragment(''),
  fragment(DISCARD),
  fragment('gl_FragDepth = float((pixel.x + paint.g) & 15) / 16.0 + 1.0 / 64.0;'),
  fragment('c += ivec3(texelFetch(picture, pixel % textureSize(picture, 0), 0).rgb * 255.0 + 0.5);'),
  fragment('c += ivec3(wide[paint.b % 28].rgb + 0.5);'),
];

const words = (text: string) => text.split(' ');
const COMPARISONS = words('LESS LEQUAL LEQUAL GREATER GEQUAL EQUAL NOTEQUAL ALWAYS ALWAYS');
const STENCIL_OPERATIONS = words('KEEP KEEP ZERO REPLACE INCR DECR INVERT INCR_WRAP DECR_WRAP');
const EQUATIONS = words('FUNC_ADD FUNC_ADD FUNC_SUBTRACT FUNC_REVERSE_SUBTRACT MIN MAX');
const EXACT_FACTORS = words('ONE ONE ZERO SRC_ALPHA ONE_MINUS_SRC_ALPHA');
const FACTORS = [...EXACT_FACTORS, ...words('DST_COLOR ONE_MINUS_SRC_COLOR DST_ALPHA')];

/** Everything that was read back during the frame and at its end, by name. */
export function drawRandomFrame(
  gl,
  { seed, steps, inexact, stepwise, afterStep }: FrameOptions,
): Map<string, ArrayLike<number>> {
  const random = randomFrom(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  const pick = <Item>(items: readonly Item[]) => items[below(items.length)];
  const constant = (names: string[]) => gl[pick(names)];
  const toggle = (name: string, chance = 0.4) => gl[random() < chance ? 'enable' : 'disable'](gl[name]);
  const results = new Map<string, ArrayLike<number>>();
  const [width, height] = SIZES[seed % SIZES.length];

  const rectangles = (count: number) => {
    const values = new Float32Array((count * RECTANGLE_BYTES) / 4);
    for (let at = 0; at < values.length;) {
      const most = random() < 0.02 ? 40000 : random() < 0.1 ? 60 : 6;
      const [x, y] = [width, height].map((size) => below(size + 8) - 4 - below(most / 2));
      const [dx, dy] = [below(most), below(most) * pick([1, 1, -1])];
      const rest = [(below(15) + 1) / 8 - 1, 1, below(256), below(256), below(256), pick([0, 1, 1])];
      for (const corner of [0, 1, 2, 2, 1, 3]) {
        values.set([x + dx * (corner & 1), y + dy * (corner >> 1), ...rest], at);
        if (inexact) for (let i = 0; i < 4; i++) values[at + i] += (random() - 0.5) * 2.2;
        at += 8;
      }
    }
    return values;
  };

  const makeTarget = (count: number, depthFormat: number, samples: number) => {
    const [framebuffer] = gl.createFramebuffers(1);
    const attach = (attachment: number, format: number) => {
      const [texture] = gl.createTextures(samples > 1 ? gl.TEXTURE_2D_MULTISAMPLE : gl.TEXTURE_2D, 1);
      if (samples > 1) gl.textureStorage2DMultisample(texture, samples, format, width, height, true);
      else gl.textureStorage2D(texture, 1, format, width, height);
      gl.namedFramebufferTexture(framebuffer, attachment, texture, 0);
      return texture;
    };
    const attachments = Array.from({ length: count }, (_, i) => gl.COLOR_ATTACHMENT0 + i);
    const textures = attachments.map((attachment) => attach(attachment, gl.RGBA8));
    attach(gl.DEPTH_STENCIL_ATTACHMENT, depthFormat);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.drawBuffers(attachments);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    return { framebuffer, attachments, textures, samples };
  };
  const targets = [
    makeTarget(1, gl.DEPTH24_STENCIL8, 1),
    makeTarget(pick([2, 8]), gl.DEPTH32F_STENCIL8, 1),
    makeTarget(pick([1, 3]), gl.DEPTH24_STENCIL8, 4),
  ];
  let target = targets[0];

  const varyings = ['capturedAt', 'capturedColour'];
  const link = (source: string) => buildProgram(gl, VERTEX, source, { varyings });
  const programs = FRAGMENTS.map(link);
  const [array] = gl.createVertexArrays(1);
  gl.bindVertexArray(array);
  for (const location of [0, 1]) {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribFormat(location, 4, gl.FLOAT, false, 16 * location);
    gl.vertexAttribBinding(location, 0);
  }
  const buffers = [0, 1].map(() => makeBuffer(gl, gl.ARRAY_BUFFER, rectangles(RECTANGLES), gl.DYNAMIC_DRAW));
  const strips = (count: number) =>
    Uint16Array.from(
      Array.from({ length: count }, () => 6 * below(RECTANGLES)).flatMap((v) => [v, v + 1, v + 2, v + 5, 0xffff]),
    );
  makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, strips(RECTANGLES), gl.DYNAMIC_DRAW);
  gl.enable(gl.PRIMITIVE_RESTART_FIXED_INDEX);
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, makeBuffer(gl, gl.UNIFORM_BUFFER, new Int32Array(4), gl.DYNAMIC_DRAW));
  gl.viewport(0, 0, width, height);
  gl.disable(gl.DITHER);

  const bindTarget = () => {
    target = pick(targets);
    gl.bindFramebuffer(gl.FRAMEBUFFER, target.framebuffer);
    gl.bindTextureUnit(0, pick(targets[target === targets[0] ? 1 : 0].textures));
  };
  const move = () => gl.uniform4f(0, width, height, below(9) - 4, below(9) - 4);
  const useOneOf = (choices: number[]) => (gl.useProgram(pick(choices)), move());
  const use = () => useOneOf(programs);
  const bindVertices = () => gl.bindVertexBuffer(0, buffers[0], 0, 32);
  const span = () => {
    const count = 1 + below(pick([2, 2, 20, 20, 200, RECTANGLES / pick([1, 8, 8])]));
    return [below(RECTANGLES - count), count];
  };
  const area = () => {
    const [x, y] = [below(width), below(height)];
    return [x, y, 1 + below(width - x), 1 + below(height - y)];
  };
  const draw = () => {
    const [first, count] = span();
    const instances = count < 30 ? pick([1, 1, 3, 20]) : 1;
    const mode = inexact ? constant(words('TRIANGLES TRIANGLES POINTS LINES LINE_LOOP TRIANGLE_FAN')) : gl.TRIANGLES;
    if (random() < 0.5) gl.drawArraysInstanced(mode, 6 * first, mode === gl.TRIANGLES ? 6 * count : count, instances);
    else gl.drawElementsInstanced(gl.TRIANGLE_STRIP, 5 * count, gl.UNSIGNED_SHORT, 10 * first, instances);
  };
  const queries: number[] = [];
  const read = (name: string, framebuffer: number, attachment: number) => {
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.readBuffer(attachment);
    results.set(name, readPicture(gl, width, height).data);
  };

  const changes: ((step: number) => void)[] = [
    bindTarget,
    use,
    use,
    use,
    move,
    () => (toggle('DEPTH_TEST', 0.7), gl.depthFunc(constant(COMPARISONS)), gl.depthMask(random() < 0.7)),
    () => {
      const face = constant(words('FRONT BACK FRONT_AND_BACK'));
      toggle('STENCIL_TEST');
      gl.stencilFuncSeparate(face, constant(COMPARISONS), below(4), pick([255, 3, 1]));
      gl.stencilOpSeparate(face, ...[0, 1, 2].map(() => constant(STENCIL_OPERATIONS)));
      gl.stencilMaskSeparate(face, pick([255, 255, 0, 5]));
    },
    () => {
      toggle('BLEND');
      gl.blendEquationSeparate(constant(EQUATIONS), constant(EQUATIONS));
      gl.blendFuncSeparate(...[0, 1, 2, 3].map(() => constant(inexact ? FACTORS : EXACT_FACTORS)));
    },
    () => gl[pick(['enablei', 'disablei'])](gl.BLEND, below(2)),
    () => gl.colorMaski(below(2), ...[0, 1, 2, 3].map(() => random() < 0.85)),
    () => (toggle('SCISSOR_TEST', 0.3), gl.scissor(...area())),
    () => (toggle('CULL_FACE', 0.2), gl.frontFace(constant(['CW', 'CCW']))),
    () => (toggle('SAMPLE_MASK'), gl.sampleMaski(0, below(16))),
    () => {
      gl.clearColor(below(256) / 255, below(256) / 255, below(256) / 255, below(2));
      gl.clearDepth(below(16) / 16 + 1 / 32);
      gl.clearStencil(below(4));
      const colour = random() < 0.3 ? gl.COLOR_BUFFER_BIT : 0;
      gl.clear(colour | pick([0, gl.DEPTH_BUFFER_BIT]) | pick([0, gl.STENCIL_BUFFER_BIT]));
    },
    () => gl.bufferSubData(gl.UNIFORM_BUFFER, 4 * below(3), Int32Array.of(below(256))),
    () => {
      const [first, count] = span();
      gl.namedBufferSubData(pick(buffers), first * RECTANGLE_BYTES, rectangles(count));
    },
    () => {
      const [first, count] = span();
      gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, 10 * first, strips(count));
    },
    () => {
      const [first, count] = span();
      gl.copyNamedBufferSubData(buffers[1], buffers[0], 0, first * RECTANGLE_BYTES, count * RECTANGLE_BYTES);
    },
    () => {
      // Deleted while draws still read it.
      const [fresh] = gl.createBuffers(1);
      gl.namedBufferData(fresh, RECTANGLES * RECTANGLE_BYTES, gl.STREAM_DRAW);
      gl.copyNamedBufferSubData(buffers[0], fresh, 0, 0, RECTANGLES * RECTANGLE_BYTES);
      gl.deleteBuffers(buffers.splice(0, 1, fresh));
      bindVertices();
    },
    () => {
      const index = below(programs.length);
      if (random() < 0.1) gl.deleteProgram(programs.splice(index, 1, link(FRAGMENTS[index]))[0]);
      use();
    },
    () => {
      const [x, y, across, up] = area();
      const bytes = Uint8Array.from({ length: 4 * across * up }, (_, i) => (i % 4 === 3 ? 255 : 7 * i));
      gl.textureSubImage2D(pick(targets[below(2)].textures), 0, x, y, across, up, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    },
    () => {
      const [first, count] = span();
      const offset = below(RECTANGLES - count) * RECTANGLE_BYTES;
      gl.bindBufferRange(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffers[1], offset, count * RECTANGLE_BYTES);
      toggle('RASTERIZER_DISCARD');
      gl.beginTransformFeedback(gl.TRIANGLES);
      gl.drawArrays(gl.TRIANGLES, 6 * first, 6 * count);
      gl.endTransformFeedback();
      gl.disable(gl.RASTERIZER_DISCARD);
      buffers.reverse();
      bindVertices();
    },
    () => {
      queries.push(...gl.genQueries(1));
      gl.beginQuery(gl.SAMPLES_PASSED, queries.at(-1));
      // With early tests, samples count even if they are then discarded; Mesa does not always count them.
      for (let count = below(4); count > 0; count--) {
        useOneOf(programs.slice(inexact ? 0 : 1));
        draw();
      }
      gl.endQuery(gl.SAMPLES_PASSED);
    },
    (step) => random() < 0.3 && read(`step ${step}`, targets[0].framebuffer, gl.COLOR_ATTACHMENT0),
  ];

  for (const prepare of [bindTarget, use, bindVertices]) prepare();
  for (let step = 0; step < steps; step++) {
    if (random() < 0.5) draw();
    else pick(changes)(step);
    if (stepwise) gl.finish();
    afterStep?.();
  }

  gl.disable(gl.SCISSOR_TEST);
  for (const [index, { framebuffer, attachments, samples }] of targets.entries()) {
    for (const [position, attachment] of attachments.entries()) {
      const name = `${samples > 1 ? 'resolved' : 'colour'} ${position} of target ${index}`;
      if (samples === 1) {
        read(name, framebuffer, attachment);
        continue;
      }
      const resolved = targets[0].framebuffer;
      const box = [0, 0, width, height];
      gl.namedFramebufferReadBuffer(framebuffer, attachment);
      gl.blitNamedFramebuffer(framebuffer, resolved, ...box, ...box, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      read(name, resolved, gl.COLOR_ATTACHMENT0);
    }
    if (samples > 1) continue;
    const [stencil, depth] = [new Uint8Array(width * height), new Float32Array(width * height)];
    gl.pixelStorei(gl.PACK_ALIGNMENT, 1);
    gl.readPixels(0, 0, width, height, gl.STENCIL_INDEX, gl.UNSIGNED_BYTE, stencil);
    gl.readPixels(0, 0, width, height, gl.DEPTH_COMPONENT, gl.FLOAT, depth);
    results.set(`stencil of target ${index}`, stencil);
    results.set(`depth of target ${index}`, inexact ? depth : depth.map((value) => Math.round(value * 1024)));
  }
  results.set(
    'samples passed',
    queries.map((query) => gl.getQueryObjectuiv(query, gl.QUERY_RESULT)),
  );
  for (const [index, buffer] of buffers.entries()) results.set(`buffer ${index}`, readBuffer(gl, buffer, Uint32Array));
  results.set('error', [gl.getError()]);
  return results;
}
