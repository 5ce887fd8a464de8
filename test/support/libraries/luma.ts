import { Buffer } from '@luma.gl/core';
import { CubeGeometry, Model } from '@luma.gl/engine';
import { webgl2Adapter } from '@luma.gl/webgl';
import { mat4 } from 'gl-matrix';
import { imageFrom, type LibraryScene } from './scene';

const vs = `#version 300 es
uniform placingUniforms { mat4 transform; } placing;
in vec3 positions; in vec2 texCoords;
out vec2 uv;
void main() { uv = texCoords; gl_Position = placing.transform * vec4(positions, 1.0); }`;

const fs = `#version 300 es
precision highp float;
uniform sampler2D picture;
in vec2 uv;
out vec4 colour;
void main() { colour = texture(picture, uv); }`;

/** A model with a reflected uniform block, and a texture from a bitmap. */
export const model: LibraryScene = async (canvas, assets) => {
  const data = await createImageBitmap(await imageFrom(assets.png));
  const device = await webgl2Adapter.attach(canvas.getContext('webgl2')!, { debug: false });
  const view = mat4.lookAt(mat4.create(), [3, 2.5, 4], [0, 0, 0], [0, 1, 0]);
  const transform = mat4.multiply(mat4.create(), mat4.perspective(mat4.create(), 0.7, 1, 1, 10), view);
  const cube = new Model(device, {
    vs,
    fs,
    geometry: new CubeGeometry(),
    parameters: { depthWriteEnabled: true, depthCompare: 'less' },
    bindings: {
      placingUniforms: device.createBuffer({ usage: Buffer.UNIFORM, data: transform as Float32Array }),
      picture: device.createTexture({ data, sampler: { magFilter: 'linear', minFilter: 'linear' } }),
    },
  });
  // Programs link in the background, and draw nothing until they have.
  for (let drawn = false; !drawn;) {
    await new Promise(requestAnimationFrame);
    const pass = device.beginRenderPass({ clearColor: [0.1, 0.2, 0.3, 1], clearDepth: 1 });
    drawn = cube.draw(pass);
    pass.end();
  }
  return () => device.destroy();
};
