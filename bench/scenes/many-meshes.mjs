// 100 frames of 1,000 lit meshes at 1280×720, for bench/inspector-page.ts.
import { createCanvas } from 'anygl/webgl';
import * as THREE from 'three';

const canvas = createCanvas(1280, 720);
const renderer = new THREE.WebGLRenderer({ canvas });
const camera = new THREE.PerspectiveCamera(50, 1280 / 720).translateZ(30);
const scene = new THREE.Scene().add(new THREE.HemisphereLight('white', 'gray', 3));
const geometry = new THREE.BoxGeometry(0.6, 0.6, 0.6);
for (let at = 0; at < 1000; at++) {
  const material = new THREE.MeshLambertMaterial({ color: `hsl(${at % 360}, 70%, 50%)` });
  scene.add(new THREE.Mesh(geometry, material).translateX((at % 40) - 19.5).translateY(Math.floor(at / 40) - 12));
}
for (let frame = 0; frame < 100; frame++) {
  for (const mesh of scene.children.slice(1)) mesh.rotateY(0.05).rotateX(0.03);
  renderer.render(scene, camera);
}
canvas.toBuffer('image/png');
