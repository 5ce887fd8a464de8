// Random geometry under many raster states. The same scenes are compared with Mesa and across thread counts.
import { buildProgram, makeBuffer, type Picture, readPicture } from './helpers';

export function seededRandom(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export const WIDTH = 203;
export const HEIGHT = 157;

interface RasterScene {
  mode?: string;
  vertices?: number;
  /** How far a primitive's corners stray from its centre, in device coordinates. */
  size?: number;
  /** How far centres reach; above 1 they leave the view. */
  reach?: number;
  /** Some w are negative. */
  behind?: boolean;
  indexed?: 'restart' | 'plain';
  instances?: number;
  qualifier?: string;
  vertex?: string;
  fragment?: string;
  target?: { colour: string; depth: string; samples?: number };
  state?: (gl) => void;
}

const depth = (gl) => gl.enable(gl.DEPTH_TEST);
const blend = (gl) => (gl.enable(gl.BLEND), gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA));
const COSTLY = 'for (int i = 0; i < 6; i++) colour.rgb = 0.5 + 0.45 * sin(colour.gbr * 2.0 + float(i));';
const MULTISAMPLED = { colour: 'RGBA8', depth: 'DEPTH24_STENCIL8', samples: 4 };

function countInStencil(gl) {
  depth(gl);
  gl.enable(gl.STENCIL_TEST);
  gl.stencilFunc(gl.GREATER, 3, 0xff);
  gl.stencilOpSeparate(gl.FRONT, gl.KEEP, gl.INCR, gl.INCR);
  gl.stencilOpSeparate(gl.BACK, gl.DECR, gl.KEEP, gl.INVERT);
  gl.stencilMask(0x7);
}

export const RASTER_SCENES: Record<string, RasterScene> = {
  'large triangles': { vertices: 60, size: 1, state: depth },
  'tiny triangles': { vertices: 90_000, size: 0.02, state: depth },
  'blended triangles': { vertices: 3000, size: 0.12, state: blend },
  'hidden costly fragments': { vertices: 900, size: 0.7, fragment: COSTLY },
  'clipped triangles': { vertices: 150, size: 1.5, reach: 1.5, behind: true, state: depth },
  'triangles past the guard band': {
    vertices: 30,
    size: 0.8,
    vertex: 'if (gl_VertexID % 3 == 0) gl_Position.xy *= 900.0;',
    state: blend,
  },
  'clip distances': {
    vertices: 150,
    size: 0.8,
    vertex: 'gl_ClipDistance[0] = position.x + 0.3 * position.w; gl_ClipDistance[1] = tint.r - 0.2;',
    state: (gl) => (gl.enable(gl.CLIP_DISTANCE0), gl.enable(gl.CLIP_DISTANCE1)),
  },
  'depth clamp': { vertices: 60, size: 1.6, state: (gl) => (depth(gl), gl.enable(gl.DEPTH_CLAMP)) },
  'culled strip': { mode: 'TRIANGLE_STRIP', vertices: 200, size: 0.3, state: (gl) => gl.enable(gl.CULL_FACE) },
  'flat fan': { mode: 'TRIANGLE_FAN', vertices: 30, size: 0.8, qualifier: 'flat', behind: true },
  'flat strip, first vertex': {
    mode: 'TRIANGLE_STRIP',
    vertices: 60,
    size: 0.5,
    qualifier: 'flat',
    state: (gl) => gl.provokingVertex(gl.FIRST_VERTEX_CONVENTION),
  },
  noperspective: { vertices: 60, size: 0.6, reach: 0.4, qualifier: 'noperspective' },
  'restarted strips': { mode: 'TRIANGLE_STRIP', vertices: 20_000, size: 0.03, indexed: 'restart', state: blend },
  'restarted triangles': { vertices: 20_000, size: 0.03, indexed: 'restart', state: blend },
  'shuffled indices': { vertices: 30_000, size: 0.03, indexed: 'plain', state: depth },
  instances: {
    vertices: 6,
    size: 0.05,
    instances: 3000,
    vertex:
      'gl_Position.xy = gl_Position.xy * 0.1 + (vec2(gl_InstanceID % 55, gl_InstanceID / 55) / 28.0 - 1.0) * position.w;',
  },
  'primitive ids and facing': {
    vertices: 15_000,
    size: 0.05,
    fragment:
      'colour = vec4(float(gl_PrimitiveID & 255) / 255.0, float(gl_PrimitiveID >> 8) / 32.0, gl_FrontFacing, 1);',
  },
  'viewport and scissor': {
    vertices: 90,
    size: 1,
    state: (gl) => (gl.viewport(-21, 13, 170, 111), gl.enable(gl.SCISSOR_TEST), gl.scissor(7, 3, 171, 100)),
  },
  'discard with depth': { vertices: 300, size: 0.6, fragment: 'if (colour.g > 0.5) discard;', state: depth },
  'written depth': { vertices: 150, size: 0.6, fragment: 'gl_FragDepth = colour.r;', state: depth },
  derivatives: { vertices: 30, size: 1, fragment: 'colour.rg = 0.5 + 8.0 * vec2(dFdx(shade.r), dFdy(shade.g));' },
  stencil: { vertices: 150, size: 0.7, state: countInStencil },
  'float targets': {
    vertices: 150,
    size: 0.7,
    target: { colour: 'RGBA32F', depth: 'DEPTH32F_STENCIL8' },
    state: countInStencil,
  },
  'half-float blending': {
    vertices: 150,
    size: 0.7,
    target: { colour: 'RGBA16F', depth: 'DEPTH24_STENCIL8' },
    state: blend,
  },
  'small targets': { vertices: 150, size: 0.7, target: { colour: 'R8', depth: 'DEPTH_COMPONENT16' }, state: depth },
  'masked channels': { vertices: 150, size: 0.7, state: (gl) => gl.colorMask(true, false, true, false) },
  multisampling: { vertices: 90, size: 0.7, target: MULTISAMPLED, state: depth },
  'multisampled small triangles': { vertices: 3000, size: 0.05, target: MULTISAMPLED, state: blend },
  points: {
    mode: 'POINTS',
    vertices: 300,
    vertex: 'gl_PointSize = floor(1.0 + tint.r * 12.0);',
    fragment: 'colour.rg = gl_PointCoord;',
    reach: 0.9,
    state: (gl) => (depth(gl), gl.enable(gl.PROGRAM_POINT_SIZE)),
  },
  lines: { mode: 'LINES', vertices: 60, size: 0.9, qualifier: 'flat' },
  'restarted loops': { mode: 'LINE_LOOP', vertices: 90, size: 0.3, indexed: 'restart', qualifier: 'flat' },
  'wide clipped lines': {
    mode: 'LINES',
    vertices: 40,
    size: 1.5,
    behind: true,
    state: (gl) => gl.lineWidth(3),
  },
  outlines: {
    vertices: 45,
    size: 0.5,
    reach: 0.5,
    qualifier: 'flat',
    state: (gl) => gl.polygonMode(gl.FRONT_AND_BACK, gl.LINE),
  },
};

function bindTarget(gl, { colour, depth: depthFormat, samples = 0 }: NonNullable<RasterScene['target']>) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.genFramebuffers(1)[0]);
  const depthAttachment = depthFormat.includes('STENCIL') ? gl.DEPTH_STENCIL_ATTACHMENT : gl.DEPTH_ATTACHMENT;
  for (const [format, attachment] of [
    [colour, gl.COLOR_ATTACHMENT0],
    [depthFormat, depthAttachment],
  ]) {
    const [renderbuffer] = gl.createRenderbuffers(1);
    gl.namedRenderbufferStorageMultisample(renderbuffer, samples, gl[format], WIDTH, HEIGHT);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, renderbuffer);
  }
}

function randomVertices(
  random: () => number,
  { vertices = 3, size = 0, reach = 1, behind }: RasterScene,
  group: number,
) {
  const data: number[] = [];
  let centre: number[] = [];
  for (let vertex = 0; vertex < vertices; vertex++) {
    if (vertex % group === 0) centre = [0, 1, 2].map((axis) => (2 * random() - 1) * (axis < 2 ? reach : 0.7));
    const w = behind && random() < 0.15 ? -random() : 0.5 + 2 * random();
    const place = centre.map((value, axis) => value + (2 * random() - 1) * (axis < 2 ? size : Math.min(size, 2) / 4));
    data.push(...place.map((value) => value * Math.abs(w)), w, random(), random(), random(), 0.3 + 0.6 * random());
  }
  return new Float32Array(data);
}

function drawIndexed(gl, random: () => number, mode: number, { vertices = 3, indexed }: RasterScene) {
  const indices: number[] = [];
  while (indices.length < vertices) {
    const first = 12 * Math.floor(random() * Math.floor(vertices / 12));
    const length = indexed === 'restart' ? 1 + Math.floor(random() * 11) : 9;
    for (let corner = 0; corner < length; corner++) indices.push(first + ((corner * 5) % 12));
    if (indexed === 'restart') indices.push(0xffff);
  }
  gl.enable(gl.PRIMITIVE_RESTART_FIXED_INDEX);
  makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices));
  gl.drawElements(mode, indices.length, gl.UNSIGNED_SHORT, 0);
}

/** For a fresh context of WIDTH × HEIGHT. */
export function drawRasterScene(gl, scene: RasterScene): Picture {
  const { qualifier = '', vertex = '', fragment = '' } = scene;
  const random = seededRandom(7);
  const mode = gl[scene.mode ?? 'TRIANGLES'];
  if (scene.target) bindTarget(gl, scene.target);
  buildProgram(
    gl,
    `layout(location = 0) in vec4 position; layout(location = 1) in vec4 tint; ${qualifier} out vec4 shade;
     void main() { gl_Position = position; shade = tint; ${vertex} }`,
    `${qualifier} in vec4 shade; out vec4 colour; void main() { colour = shade; ${fragment} }`,
  );
  gl.bindVertexArray(gl.genVertexArrays(1)[0]);
  const group = scene.indexed ? 12 : scene.mode === 'POINTS' ? 1 : scene.mode === 'LINES' ? 2 : 3;
  makeBuffer(gl, gl.ARRAY_BUFFER, randomVertices(random, scene, group));
  for (const location of [0, 1]) {
    gl.vertexAttribPointer(location, 4, gl.FLOAT, false, 32, 16 * location);
    gl.enableVertexAttribArray(location);
  }
  gl.clearColor(0.1, 0.2, 0.3, 1);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
  scene.state?.(gl);
  if (scene.indexed) drawIndexed(gl, random, mode, scene);
  else gl.drawArraysInstanced(mode, 0, scene.vertices, scene.instances ?? 1);

  if (scene.target?.samples) {
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, 0);
    gl.blitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
  }
  return readPicture(gl, WIDTH, HEIGHT);
}
