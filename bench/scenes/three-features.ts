// One scene for each of three.js's other costly features.
import * as THREE from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { FXAAPass } from 'three/addons/postprocessing/FXAAPass.js';
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import { BokehPass } from 'three/addons/postprocessing/BokehPass.js';
import { randomFrom, type Scene, type Workload } from '../scene';
import { wavePixels } from '../shapes';
import { bySide, common, shadowedKnot, stage } from '../three-stage';

const feature = (name: string, what: string, prepare: (gl, side: number) => Workload): Scene => ({
  ...common,
  ...bySide,
  name: `three-${name}`,
  describe: (side) => `three.js: ${what} in ${side}×${side}`,
  prepare,
});

function waves(settings = {}): THREE.DataTexture {
  const texture = new THREE.DataTexture(wavePixels(512), 512, 512);
  const filters = { generateMipmaps: true, magFilter: THREE.LinearFilter, minFilter: THREE.LinearMipmapLinearFilter };
  const wraps = { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping };
  return Object.assign(texture, { ...filters, ...wraps, ...settings, needsUpdate: true });
}

function inRoom(gl, material: THREE.Material) {
  const set = stage(gl);
  set.scene.environment = new THREE.PMREMGenerator(set.renderer).fromScene(new RoomEnvironment()).texture;
  set.scene.background = set.scene.environment;
  set.renderer.toneMapping = THREE.ACESFilmicToneMapping;
  set.scene.add(new THREE.Mesh(new THREE.SphereGeometry(2, 64, 32), material));
  return set;
}

function composed(gl, passesFor: (set) => object[], target?: THREE.WebGLRenderTarget): Workload {
  const set = shadowedKnot(gl);
  const composer = new EffectComposer(set.renderer, target);
  for (const pass of [new RenderPass(set.scene, set.camera), ...passesFor(set)]) composer.addPass(pass);
  return { frame: () => composer.render(1 / 60) };
}

function scattered(points: number, seed: number): THREE.BufferGeometry {
  const random = randomFrom(seed);
  const positions = Float32Array.from({ length: 3 * points }, () => 5 * random() - 2.5);
  return new THREE.BufferGeometry().setAttribute('position', new THREE.BufferAttribute(positions, 3));
}

const VOLUME_FRAGMENT = `
  uniform highp sampler3D cloud;
  uniform int steps;
  varying vec3 entry;
  void main() {
    vec3 stride = normalize(entry - cameraPosition) / float(steps);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < steps && sum.a < 0.95; i++) {
      float density = texture(cloud, entry / 3.0 + 0.5 + float(i) * stride).r;
      sum += (1.0 - sum.a) * 0.06 * density * vec4(density, 0.6, 1.0 - density, 1.0);
    }
    gl_FragColor = vec4(sum.rgb, 1.0);
  }`;

export default [
  feature('environment', 'a mapped material under an environment', (gl) => {
    const map = waves({ colorSpace: THREE.SRGBColorSpace });
    const maps = { map, roughnessMap: waves(), emissiveMap: map, emissive: 0x202020 };
    return inRoom(gl, new THREE.MeshStandardMaterial({ ...maps, metalness: 0.7 }));
  }),
  feature('glass', 'transmission and a clear coat', (gl) =>
    inRoom(gl, new THREE.MeshPhysicalMaterial({ transmission: 1, thickness: 1, roughness: 0.2, clearcoat: 1 })),
  ),
  feature('point-lights', 'eight point lights, one with a shadow', (gl) => {
    const set = shadowedKnot(gl);
    for (let i = 0; i < 8; i++) {
      const light = new THREE.PointLight(new THREE.Color().setHSL(i / 8, 0.8, 0.6), 6);
      light.position.set(3 * Math.cos(i), 1.5, 3 * Math.sin(i));
      light.castShadow = i === 0;
      set.scene.add(light);
    }
    return set;
  }),
  feature('multisampled', 'a half-float target of four samples', (gl) => {
    const target = new THREE.WebGLRenderTarget(gl.canvas.width, gl.canvas.height, {
      type: THREE.HalfFloatType,
      samples: 4,
    });
    return composed(gl, () => [new OutputPass()], target);
  }),
  feature('fxaa', 'FXAA', (gl) => composed(gl, () => [new OutputPass(), new FXAAPass()])),
  feature('bokeh', 'depth of field', (gl) =>
    composed(gl, ({ scene, camera }) => [new BokehPass(scene, camera, { focus: 6, maxblur: 0.01 }), new OutputPass()]),
  ),
  feature('sprites', '20,000 additive textured points', (gl) => {
    const set = stage(gl);
    const look = { size: 0.2, color: 0x0c0804, map: waves(), blending: THREE.AdditiveBlending, depthWrite: false };
    set.scene.add(new THREE.Points(scattered(20_000, 3), new THREE.PointsMaterial(look)));
    return set;
  }),
  feature('wireframe', 'a wireframe of 100,000 triangles', (gl) => {
    const set = stage(gl);
    const knot = new THREE.TorusKnotGeometry(1.3, 0.4, 1000, 50);
    set.scene.add(new THREE.Mesh(knot, new THREE.MeshBasicMaterial({ wireframe: true })));
    return set;
  }),
  feature('meshes', '3,000 separate meshes', (gl) => {
    const set = stage(gl);
    const places = scattered(3000, 5).getAttribute('position');
    const box = new THREE.BoxGeometry(0.15, 0.15, 0.15);
    const materials = [0xcc4433, 0x33aa66, 0x3366cc].map((color) => new THREE.MeshPhongMaterial({ color }));
    for (let i = 0; i < places.count; i++) {
      const mesh = new THREE.Mesh(box, materials[i % 3]);
      mesh.position.fromBufferAttribute(places, i);
      set.scene.add(mesh);
    }
    return set;
  }),
  feature('morphs', 'four morph targets on 200,000 triangles', (gl) => {
    const set = stage(gl);
    const [base, ...targets] = [0.3, 0.1, 0.2, 0.4, 0.5].map(
      (tube) => new THREE.TorusKnotGeometry(1.2, tube, 2000, 50),
    );
    for (const name of ['position', 'normal'])
      base.morphAttributes[name] = targets.map((each) => each.attributes[name]);
    const mesh = new THREE.Mesh(base, new THREE.MeshLambertMaterial());
    mesh.morphTargetInfluences!.fill(0.2);
    set.scene.add(mesh);
    return set;
  }),
  feature('volume', 'a ray-marched 3D texture', (gl) => {
    const set = stage(gl);
    const density = (i: number) => 128 + 127 * Math.sin((i & 63) / 5) * Math.sin(((i >> 6) & 63) / 7 + (i >> 12) / 6);
    const cloud = new THREE.Data3DTexture(
      Uint8Array.from({ length: 64 ** 3 }, (_, i) => density(i)),
      64,
      64,
      64,
    );
    const filters = { minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter };
    Object.assign(cloud, { format: THREE.RedFormat, ...filters, needsUpdate: true });
    const material = new THREE.ShaderMaterial({
      uniforms: { cloud: { value: cloud }, steps: { value: 32 } },
      vertexShader: `varying vec3 entry;
        void main() { entry = position; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`,
      fragmentShader: VOLUME_FRAGMENT,
    });
    set.scene.add(new THREE.Mesh(new THREE.BoxGeometry(3, 3, 3), material));
    return set;
  }),
] satisfies Scene[];
