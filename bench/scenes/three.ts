// Scenes drawn by three.js, unchanged.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import { UnrealBloomPass } from 'three/addons/postprocessing/UnrealBloomPass.js';
import { count, randomFrom, type Scene } from '../scene';
import { rippledTorus } from '../shapes';
import { bySide, common, shadowedKnot, stage } from '../three-stage';

const shadowed: Scene = {
  ...common,
  ...bySide,
  name: 'three-shadows',
  cold: true,
  describe: (side) => `three.js: shadowed standard material in ${side}×${side}`,
  prepare: shadowedKnot,
};

const overdraw: Scene = {
  ...common,
  ...bySide,
  name: 'three-overdraw',
  target: 2,
  describe: (side) => `three.js: 400 overlapping instances in ${side}×${side}`,
  prepare(gl) {
    const set = stage(gl);
    const random = randomFrom(9);
    const boxes = new THREE.InstancedMesh(
      new THREE.BoxGeometry(),
      new THREE.MeshStandardMaterial({ roughness: 0.5 }),
      400,
    );
    const place = new THREE.Object3D();
    for (let i = 0; i < boxes.count; i++) {
      place.position.set(5 * random() - 2.5, 5 * random() - 3, 5 * random() - 3);
      place.rotation.set(3 * random(), 3 * random(), 0);
      place.updateMatrix();
      boxes.setMatrixAt(i, place.matrix);
      boxes.setColorAt(i, new THREE.Color().setHSL(random(), 0.6, 0.5));
    }
    set.scene.add(boxes);
    return set;
  },
};

/** A binary glTF of 25 nodes, which share a mesh and have this many triangles in all. */
function torusesGlb(triangles: number): ArrayBuffer {
  const { vertices, indices } = rippledTorus(triangles / 25);
  const nodes = Array.from({ length: 25 }, (_, i) => ({
    mesh: 0,
    translation: [0.85 * (i % 5) - 1.7, 0.85 * Math.floor(i / 5) - 1.7, 0],
    scale: [0.5, 0.5, 0.5],
  }));
  const triples = { bufferView: 0, componentType: 5126, type: 'VEC3', count: vertices.length / 6 };
  const json = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [...nodes.keys()] }],
    nodes,
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1 }, indices: 2, material: 0 }] }],
    materials: [
      { pbrMetallicRoughness: { baseColorFactor: [0.8, 0.4, 0.2, 1], metallicFactor: 0.2, roughnessFactor: 0.5 } },
    ],
    accessors: [
      { ...triples, min: [-1, -1, -1], max: [1, 1, 1] },
      { ...triples, byteOffset: 12 },
      { bufferView: 1, componentType: 5125, type: 'SCALAR', count: indices.length },
    ],
    bufferViews: [
      { buffer: 0, byteLength: vertices.byteLength, byteStride: 24 },
      { buffer: 0, byteLength: indices.byteLength, byteOffset: vertices.byteLength },
    ],
    buffers: [{ byteLength: vertices.byteLength + indices.byteLength }],
  });
  const text = new Uint32Array(new TextEncoder().encode(json.padEnd(4 * Math.ceil(json.length / 4))).buffer);
  const binary = [...new Uint32Array(vertices.buffer), ...indices];
  const chunks = [text.byteLength, 0x4e4f534a, ...text, 4 * binary.length, 0x4e4942, ...binary];
  return Uint32Array.from([0x46546c67, 2, 12 + 4 * chunks.length, ...chunks]).buffer;
}

const gltf: Scene = {
  ...common,
  name: 'three-gltf',
  sizes: { small: 50_000, large: 1_000_000 },
  side: (size) => (size < 1_000_000 ? 512 : 1024),
  describe: (size) => `three.js: glTF of ${count(size)} triangles`,
  async prepare(gl, size) {
    const set = stage(gl);
    set.scene.add((await new GLTFLoader().parseAsync(torusesGlb(size), '')).scene);
    return set;
  },
};

const postProcessing: Scene = {
  ...common,
  ...bySide,
  name: 'three-bloom',
  describe: (side) => `three.js: bloom and tone mapping in ${side}×${side}`,
  prepare(gl, side) {
    const { renderer, scene, camera } = shadowedKnot(gl);
    renderer.toneMapping = THREE.ACESFilmicToneMapping;
    const composer = new EffectComposer(renderer);
    composer.addPass(new RenderPass(scene, camera));
    composer.addPass(new UnrealBloomPass(new THREE.Vector2(side, side), 0.5, 0.4, 0.6));
    composer.addPass(new OutputPass());
    return { frame: () => composer.render(1 / 60) };
  },
};

export default [shadowed, overdraw, gltf, postProcessing];
