import { Camera, GLTFLoader, Program, Renderer, Transform } from 'ogl';
import { madeFile, SIDE } from './parts/page.js';

const vertex = `attribute vec3 position, normal;
attribute vec2 uv;
uniform mat4 modelViewMatrix, projectionMatrix;
varying vec3 lightAndPlace;
void main() {
  lightAndPlace = vec3(0.6 + 0.4 * normal.z, uv);
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1);
}`;

const fragment = `precision highp float;
uniform sampler2D cloth;
varying vec3 lightAndPlace;
void main() {
  gl_FragColor = vec4(lightAndPlace.x * texture2D(cloth, lightAndPlace.yz).rgb, 1);
}`;

export async function draw() {
  const renderer = new Renderer({ width: SIDE, height: SIDE });
  const { gl } = renderer;
  const { images, meshes, textures } = await GLTFLoader.load(gl, madeFile('knot.glb'));
  await images[0].ready;
  const [mesh] = meshes[0].primitives;
  mesh.program = new Program(gl, { vertex, fragment, uniforms: { cloth: { value: textures[0] } } });
  const scene = new Transform();
  mesh.setParent(scene);
  const camera = new Camera(gl, { fov: 35 });
  camera.position.z = 6.5;
  renderer.render({ scene, camera });
  return gl.canvas.toDataURL();
}
