// Debugging jobs in three.js. The first argument names one.
import { createCanvas } from 'anygl/webgl';
import * as THREE from 'three';
import { faulty } from './setup.mjs';

const renderer = new THREE.WebGLRenderer({ canvas: createCanvas(96, 64), antialias: true });
const camera = new THREE.PerspectiveCamera(50, 1.5, 0.1, 20).translateZ(5);
const light = new THREE.HemisphereLight('white', 'gray', 3);
const scene = new THREE.Scene().add(light);
scene.background = new THREE.Color('steelblue');
const geometry = new THREE.BoxGeometry();

function add(name, x, material = new THREE.MeshLambertMaterial({ name: 'clay', color: 'orange' })) {
  const mesh = Object.assign(new THREE.Mesh(geometry, material), { name }).translateX(x);
  scene.add(mesh);
  return mesh;
}

const JOBS = {
  black() {
    add('crate', 0).rotateY(0.5);
    if (faulty) scene.remove(light);
  },

  texture() {
    const map = new THREE.DataTexture(new Uint8Array(4 * 4 * 4).fill(200), 4, 4);
    if (!faulty) map.needsUpdate = true;
    add('crate', 0, new THREE.MeshStandardMaterial({ map }));
  },

  // All have one geometry and one program, and are drawn by one line.
  invisible() {
    const early = add('early', -2);
    add('left', 0);
    add('right', 2);
    const [late, flat, distant] = [
      add('late', -2).translateY(1.5),
      add('flat', 0).translateY(1.5),
      add('distant', 2).translateY(1.5),
    ];
    if (!faulty) return;
    early.position.set(0, 0, 0);
    late.position.set(2, 0, 0);
    for (const mesh of [early, late]) mesh.scale.setScalar(0.4);
    flat.scale.setScalar(0);
    distant.position.z = -50;
  },
};

JOBS[process.argv[2]]();
renderer.render(scene, camera);
