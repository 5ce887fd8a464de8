import createRegl from 'regl';
import { imageFrom, type LibraryScene } from './scene';

/** WebGL 1 with extensions: instances of a textured square, drawn into a float texture and shown from there. */
export const instancedTextures: LibraryScene = async (canvas, assets) => {
  const image = await imageFrom(assets.png);
  const extensions = [
    'angle_instanced_arrays',
    'oes_texture_float',
    'oes_standard_derivatives',
    'webgl_color_buffer_float',
  ];
  const regl = createRegl({ canvas, extensions });
  const framebuffer = regl.framebuffer({ radius: canvas.width, colorType: 'float' });
  const square = { primitive: 'triangle strip', count: 4 } as const;
  const corner = [-1, -1, 1, -1, -1, 1, 1, 1];
  regl.clear({ framebuffer, color: [0.2, 0.4, 0.6, 2], depth: 1 });
  regl({
    ...square,
    framebuffer,
    instances: 3,
    attributes: { corner, turn: { buffer: regl.buffer([0.3, 2.4, 4.5]), divisor: 1 } },
    uniforms: { picture: regl.texture({ data: image, flipY: true, min: 'mipmap', mag: 'linear' }) },
    vert: `attribute vec2 corner; attribute float turn; varying vec2 uv;
      void main() {
        uv = 0.5 + 0.5 * corner;
        gl_Position = vec4(mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * (0.3 * corner + vec2(0.55, 0.0)), 0.0, 1.0);
      }`,
    frag: `#extension GL_OES_standard_derivatives : enable
      precision highp float; uniform sampler2D picture; varying vec2 uv;
      void main() { gl_FragColor = vec4(2.0 * texture2D(picture, uv).rgb + 10.0 * fwidth(uv.x), 2.0); }`,
  })();
  regl({
    ...square,
    attributes: { corner },
    uniforms: { picture: framebuffer },
    vert: 'attribute vec2 corner; varying vec2 uv; void main() { uv = 0.5 + 0.5 * corner; gl_Position = vec4(corner, 0.0, 1.0); }',
    frag: 'precision highp float; uniform sampler2D picture; varying vec2 uv; void main() { gl_FragColor = 0.5 * texture2D(picture, uv); }',
  })();
  return () => regl.destroy();
};
