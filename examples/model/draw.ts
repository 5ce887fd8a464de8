// Draws a model on a floor, with a shadow map and 4× multisampling.
import type { createContext } from 'anygl';
import { mat3, mat4, vec3 } from 'gl-matrix';
import type { Part } from './load';

type GL = ReturnType<typeof createContext>;

const SHADOW_SIDE = 1024;
const EYE: vec3 = [0.9, 1.15, 3.75];
const LIGHT = vec3.normalize(vec3.create(), [-0.55, 0.9, 0.5]);

const VERTEX = `#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
uniform mat4 model, camera;
uniform mat3 normalMatrix;
out vec3 worldPosition, worldNormal, vertexColour;
void main() {
  worldPosition = (model * vec4(position, 1.0)).xyz;
  worldNormal = normalMatrix * normal;
  vertexColour = colour;
  gl_Position = camera * vec4(worldPosition, 1.0);
  gl_PointSize = 3.0;
}`;

const FRAGMENT = `#version 450
in vec3 worldPosition, worldNormal, vertexColour;
uniform mat4 lightCamera;
uniform vec3 eye, light, tint, backdrop;
uniform bool isSurface, isFloor;
uniform sampler2DShadow shadowMap;
out vec4 result;

float lightAt(vec3 point) {
  vec3 place = (lightCamera * vec4(point, 1.0)).xyz * 0.5 + 0.5;
  return 0.25 * (textureOffset(shadowMap, place, ivec2(-1, -1)) + textureOffset(shadowMap, place, ivec2(1, -1)) +
                 textureOffset(shadowMap, place, ivec2(-1, 1)) + textureOffset(shadowMap, place, ivec2(1, 1)));
}

void main() {
  vec3 colour = tint * vertexColour;
  vec3 toEye = normalize(eye - worldPosition);
  vec3 face = cross(dFdx(worldPosition), dFdy(worldPosition));
  // A model without normals is shaded flat, and either side of a surface may show.
  vec3 normal = normalize(worldNormal == vec3(0.0) ? face : faceforward(worldNormal, -face, worldNormal));
  float lit = lightAt(worldPosition + 0.012 * normal);
  if (isFloor) {
    float pool = 1.0 - smoothstep(0.2, 2.0, length(worldPosition.xz));
    colour = backdrop + pool * vec3(0.11, 0.11, 0.12) * (0.2 + 0.8 * lit);
  } else if (isSurface) {
    float diffuse = lit * max(dot(normal, light), 0.0);
    float shine = lit * pow(max(dot(normal, normalize(light + toEye)), 0.0), 70.0);
    float rim = pow(clamp(1.0 - dot(normal, toEye), 0.0, 1.0), 4.0);
    vec3 sky = mix(vec3(0.04), vec3(0.2, 0.24, 0.32), 0.5 + 0.5 * normal.y);
    colour = colour * (sky + vec3(1.1, 1.0, 0.85) * diffuse) + 0.4 * shine + vec3(0.07, 0.1, 0.14) * rim;
  }
  result = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}`;

function buildProgram(gl: GL, fragment: string): number {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, fragment],
  ] as const) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  return program;
}

/** A vertex array that remembers a vertex buffer for each attribute, and the element buffer. */
function upload(gl: GL, part: Part): number {
  const [vao] = gl.genVertexArrays(1);
  gl.bindVertexArray(vao);
  for (const [location, data] of [part.positions, part.normals, part.colours].entries()) {
    if (!data) continue;
    const [vbo] = gl.genBuffers(1);
    gl.bindBuffer(gl.ARRAY_BUFFER, vbo);
    gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
    gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 0, 0);
    gl.enableVertexAttribArray(location);
  }
  if (part.indices) {
    const [ebo] = gl.genBuffers(1);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, ebo);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, part.indices, gl.STATIC_DRAW);
  }
  return vao;
}

const cornerCount = (part: Part): number => part.indices?.length ?? part.positions.length / 3;

function drawPart(gl: GL, program: number, part: Part, vao: number, placement: mat4): void {
  const at = (name: string) => gl.getUniformLocation(program, name);
  gl.bindVertexArray(vao);
  gl.uniform3fv(at('tint'), part.tint);
  gl.uniform1i(at('isSurface'), Number(part.mode >= gl.TRIANGLES));
  for (const transform of part.transforms) {
    const model = mat4.multiply(mat4.create(), placement, transform);
    gl.uniformMatrix4fv(at('model'), false, model);
    gl.uniformMatrix3fv(at('normalMatrix'), false, mat3.normalFromMat4(mat3.create(), model) ?? mat3.create());
    if (part.indices) gl.drawElements(part.mode, cornerCount(part), gl.UNSIGNED_INT, 0);
    else gl.drawArrays(part.mode, 0, cornerCount(part));
  }
}

/** The transform that puts the model inside the unit sphere, and the height of its lowest point there. */
function fit(parts: Part[]): { placement: mat4; bottom: number } {
  const low: vec3 = [Infinity, Infinity, Infinity];
  const high: vec3 = [-Infinity, -Infinity, -Infinity];
  const point: vec3 = [0, 0, 0];
  for (const { positions, transforms } of parts) {
    for (const transform of transforms) {
      for (let i = 0; i < positions.length; i += 3) {
        vec3.transformMat4(point, vec3.set(point, positions[i], positions[i + 1], positions[i + 2]), transform);
        vec3.min(low, low, point);
        vec3.max(high, high, point);
      }
    }
  }
  const scale = 2 / (vec3.distance(low, high) || 1);
  const centre = vec3.lerp(point, low, high, 0.5);
  const placement = mat4.fromScaling(mat4.create(), [scale, scale, scale]);
  mat4.translate(placement, placement, [-centre[0], -centre[1], -centre[2]]);
  return { placement, bottom: (low[1] - centre[1]) * scale };
}

function cameraAt(eye: vec3, projection: mat4): mat4 {
  return mat4.multiply(projection, projection, mat4.lookAt(mat4.create(), eye, [0, 0, 0], [0, 1, 0]));
}

function bindShadowMap(gl: GL): void {
  const [texture] = gl.createTextures(gl.TEXTURE_2D, 1);
  gl.textureStorage2D(texture, 1, gl.DEPTH_COMPONENT24, SHADOW_SIDE, SHADOW_SIDE);
  gl.textureParameteri(texture, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.textureParameteri(texture, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.textureParameteri(texture, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  gl.textureParameteri(texture, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.bindTextureUnit(0, texture);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.genFramebuffers(1)[0]);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  gl.viewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
}

function bindMultisampled(gl: GL, side: number): void {
  const [colour, depth] = gl.createRenderbuffers(2);
  gl.namedRenderbufferStorageMultisample(colour, 4, gl.RGBA8, side, side);
  gl.namedRenderbufferStorageMultisample(depth, 4, gl.DEPTH_COMPONENT24, side, side);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.genFramebuffers(1)[0]);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, colour);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, depth);
  gl.viewport(0, 0, side, side);
}

function floorAt(gl: GL, y: number): Part {
  const positions = Float32Array.of(-2, y, -2, 2, y, -2, -2, y, 2, 2, y, 2);
  const plain = { normals: null, colours: null, indices: null, tint: [1, 1, 1] };
  return { ...plain, mode: gl.TRIANGLE_STRIP, positions, transforms: [mat4.create()] };
}

/** Draws into the default framebuffer, which is `side` pixels square. Gives the model's number of triangles. */
export function drawModel(gl: GL, parts: Part[], side: number): number {
  const { placement, bottom } = fit(parts);
  const arrays = parts.map((part) => upload(gl, part));
  const drawParts = (program: number, camera: mat4) => {
    gl.uniformMatrix4fv(gl.getUniformLocation(program, 'camera'), false, camera);
    for (const [index, part] of parts.entries()) drawPart(gl, program, part, arrays[index], placement);
  };
  // What a part with no normals, or no colours, reads.
  gl.vertexAttrib3f(1, 0, 0, 0);
  gl.vertexAttrib3f(2, 1, 1, 1);
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.PROGRAM_POINT_SIZE);

  const lightCamera = cameraAt(LIGHT, mat4.ortho(mat4.create(), -1.05, 1.05, -1.05, 1.05, -0.1, 4));
  const depthOnly = buildProgram(gl, '#version 450\nvoid main() {}');
  bindShadowMap(gl);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  gl.useProgram(depthOnly);
  drawParts(depthOnly, lightCamera);

  const lit = buildProgram(gl, FRAGMENT);
  const at = (name: string) => gl.getUniformLocation(lit, name);
  const backdrop = [0.012, 0.014, 0.02];
  const [red, green, blue] = backdrop.map((linear) => linear ** (1 / 2.2));
  bindMultisampled(gl, side);
  gl.clearColor(red, green, blue, 1);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.useProgram(lit);
  gl.uniformMatrix4fv(at('lightCamera'), false, lightCamera);
  gl.uniform3fv(at('eye'), EYE);
  gl.uniform3fv(at('light'), LIGHT);
  gl.uniform3fv(at('backdrop'), backdrop);
  drawParts(lit, cameraAt(EYE, mat4.perspective(mat4.create(), 0.5, 1, 1, 10)));
  const floor = floorAt(gl, bottom - 0.002);
  gl.uniform1i(at('isFloor'), 1);
  drawPart(gl, lit, floor, upload(gl, floor), mat4.create());

  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, 0);
  gl.blitFramebuffer(0, 0, side, side, 0, 0, side, side, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  gl.bindFramebuffer(gl.FRAMEBUFFER, 0);

  const trianglesIn = (part: Part) =>
    part.mode === gl.TRIANGLES ? Math.floor(cornerCount(part) / 3) : Math.max(0, cornerCount(part) - 2);
  const surfaces = parts.filter(({ mode }) => mode >= gl.TRIANGLES);
  return surfaces.reduce((sum, part) => sum + trianglesIn(part) * part.transforms.length, 0);
}
