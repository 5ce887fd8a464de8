import * as twgl from 'twgl.js';
import type { LibraryScene } from './scene';

const VERTEX = `#version 300 es
uniform Placing { mat4 transform; vec3 sun; };
in vec4 position; in vec3 normal; in vec2 texcoord;
out vec2 uv; out float light;
void main() { uv = texcoord; light = 0.6 + 0.4 * dot(normal, sun); gl_Position = transform * position; }`;

const FRAGMENT = `#version 300 es
precision highp float;
uniform sampler2D picture;
in vec2 uv; in float light;
out vec4 colour;
void main() { colour = vec4(light * texture(picture, uv).rgb, 1.0); }`;

/** A vertex array, a uniform block, and a texture that twgl loads itself. */
export const uniformBlock: LibraryScene = async (canvas, assets) => {
  const gl = canvas.getContext('webgl2')!;
  const { texture } = await twgl.createTextureAsync(gl, { src: assets.png });
  const program = twgl.createProgramInfo(gl, [VERTEX, FRAGMENT]);
  const torus = twgl.createVertexArrayInfo(gl, program, twgl.primitives.createTorusBufferInfo(gl, 1, 0.45, 32, 16));
  const { m4 } = twgl;
  const transform = m4.multiply(
    m4.perspective(0.7, 1, 1, 10),
    m4.inverse(m4.lookAt([0, 3, 3.5], [0, 0, 0], [0, 1, 0])),
  );
  const block = twgl.createUniformBlockInfo(gl, program, 'Placing');
  twgl.setBlockUniforms(block, { transform, sun: [0.6, 0.8, 0] });
  gl.enable(gl.DEPTH_TEST);
  gl.useProgram(program.program);
  twgl.setUniformBlock(gl, program, block);
  twgl.setUniforms(program, { picture: texture });
  twgl.setBuffersAndAttributes(gl, program, torus);
  twgl.drawBufferInfo(gl, torus);
};
