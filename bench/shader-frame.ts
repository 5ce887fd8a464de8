// What the shader-bound scenes share: one full-screen triangle, whose fragment shader is nearly all of the work.
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, type Scene, type Workload } from './scene';

export interface ShaderFrame {
  /** Follows "shader " in the scene's name. */
  name: string;
  /** Follows "512×512 pixels of ". */
  what: string;
  /** The side of the large frame. The small one has a quarter of that side. */
  side: number;
  /** Has `uv` from 0 to 1, the uniforms `resolution` and `time`, and the output `colour` declared for it. */
  fragment: string;
  tolerance?: number;
  /** Makes the textures and sets the other uniforms. Returns `result` if the picture is not what to compare. */
  prepare?(gl, program, side: number): Pick<Workload, 'result'> | void;
}

const PREAMBLE = `
in vec2 uv;
uniform vec2 resolution;
uniform float time;
out vec4 colour;
`;

export const shaderFrame = ({ name, what, side, fragment, tolerance, prepare }: ShaderFrame): Scene => ({
  name: `shader ${name}`,
  sizes: { small: side / 4, large: side },
  side: (size) => size,
  describe: (size) => `${size}×${size} pixels of ${what}`,
  target: 1.5,
  tolerance,
  webgl: true,
  prepare(gl, size) {
    const program = buildProgram(gl, FULL_SCREEN_VERTEX, PREAMBLE + fragment);
    gl.uniform2f(gl.getUniformLocation(program, 'resolution'), size, size);
    gl.uniform1f(gl.getUniformLocation(program, 'time'), 1.7);
    return { frame: () => drawFullScreen(gl), ...prepare?.(gl, program, size) };
  },
});

export interface Texels {
  /** Two sides for a 2D texture, three for a 3D one. */
  size: number[];
  format: 'R8' | 'RGBA8' | 'R32F' | 'RGBA16F' | 'RGBA32F';
  data: Uint8Array | Float32Array;
  filter: 'NEAREST' | 'LINEAR';
  /** CLAMP_TO_EDGE unless given. */
  wrap?: 'REPEAT';
}

/** Makes a texture of one level, and leaves it bound to the active unit. */
export function makeTexture(gl, { size, format, data, filter, wrap }: Texels) {
  const kind = `${size.length}D`;
  const target = gl[`TEXTURE_${kind}`];
  const [texture] = gl.genTextures(1);
  const channels = format.startsWith('RGBA') ? gl.RGBA : gl.RED;
  const type = data instanceof Float32Array ? gl.FLOAT : gl.UNSIGNED_BYTE;
  gl.bindTexture(target, texture);
  gl[`texImage${kind}`](target, 0, gl[format], ...size, 0, channels, type, data);
  for (const which of ['MIN', 'MAG']) gl.texParameteri(target, gl[`TEXTURE_${which}_FILTER`], gl[filter]);
  for (const axis of 'STR') gl.texParameteri(target, gl[`TEXTURE_WRAP_${axis}`], gl[wrap ?? 'CLAMP_TO_EDGE']);
  return texture;
}

/** Gives each named sampler of the program in use a texture, on a unit of its own. */
export function bindSamplers(gl, program, samplers: Record<string, Texels>): void {
  for (const [unit, [name, texels]] of Object.entries(samplers).entries()) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    makeTexture(gl, texels);
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
  }
}

/** Sends the frame to a float texture, whose numbers are then the result. */
export function drawToFloats(gl, side: number): Pick<Workload, 'result'> {
  if ('canvas' in gl) gl.getExtension('EXT_color_buffer_float');
  const data = new Float32Array(4 * side * side);
  // A unit that no sampler reads, or the draw would be a feedback loop.
  gl.activeTexture(gl.TEXTURE15);
  const texture = makeTexture(gl, { size: [side, side], format: 'RGBA32F', data, filter: 'NEAREST' });
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.genFramebuffers(1)[0]);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return {
    result() {
      gl.readPixels(0, 0, side, side, gl.RGBA, gl.FLOAT, data);
      return data;
    },
  };
}
