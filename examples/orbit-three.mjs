// A three.js program as it would be in a browser, after one import: npx anygl view examples/orbit-three.mjs
import 'anygl/register';
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

const renderer = new THREE.WebGLRenderer({ antialias: true });
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(40).translateZ(7);
const controls = new OrbitControls(camera, renderer.domElement);

const gold = new THREE.MeshStandardMaterial({ color: 'darkorange', roughness: 0.4 });
const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(1, 0.36, 192, 32), gold);
const sun = new THREE.DirectionalLight('white', 2.5).translateX(1).translateZ(1);
const scene = new THREE.Scene().add(knot, sun, new THREE.HemisphereLight('skyblue', 'darkmagenta', 1.5));
scene.background = new THREE.Color('#171a24');

function fit() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
fit();
addEventListener('resize', fit);

renderer.setAnimationLoop((time) => {
  knot.rotation.y = time / 2000;
  controls.update();
  renderer.render(scene, camera);
});
