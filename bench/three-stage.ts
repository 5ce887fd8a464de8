// What the three.js scenes share. They need a peer with WebGL: --peers webgl,chromium,native-webgl.
import * as THREE from 'three';
import { wavePixels } from './shapes';

export const common = { webgl: 'only', tolerance: 6, target: 1 } as const;
export const bySide = { sizes: { small: 512, large: 1024 }, side: (side: number) => side };

export function stage(gl) {
  const renderer = new THREE.WebGLRenderer({ canvas: gl.canvas, context: gl });
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x202530);
  const camera = new THREE.PerspectiveCamera(40, 1, 0.5, 50);
  camera.position.set(0, 2.5, 6);
  camera.lookAt(0, 0, 0);
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.position.set(3, 5, 2);
  scene.add(sun, new THREE.HemisphereLight(0xbbccff, 0x332211, 0.8));
  return { renderer, scene, camera, sun, frame: () => renderer.render(scene, camera) };
}

export function shadowedKnot(gl) {
  const set = stage(gl);
  const map = new THREE.DataTexture(wavePixels(256), 256, 256);
  Object.assign(map, {
    generateMipmaps: true,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
  });
  map.needsUpdate = true;
  const metal = new THREE.MeshStandardMaterial({ color: 0xdd8833, roughness: 0.35, metalness: 0.3 });
  const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(0.9, 0.3, 128, 24), metal);
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(10, 10), new THREE.MeshStandardMaterial({ map }));
  floor.rotation.x = -Math.PI / 2;
  floor.position.y = -1.6;
  set.renderer.shadowMap.enabled =
    set.sun.castShadow =
    knot.castShadow =
    knot.receiveShadow =
    floor.receiveShadow =
      true;
  set.scene.add(knot, floor);
  return set;
}
