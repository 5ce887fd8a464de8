// Renders a three.js scene to three-scene.png: npx tsx examples/three-scene.ts
import { createCanvas } from 'anygl/webgl';
import { writeFileSync } from 'node:fs';
import * as THREE from 'three';

const canvas = createCanvas(480, 300);
const camera = new THREE.PerspectiveCamera(35, 480 / 300).translateZ(6.5);
const gold = new THREE.MeshPhysicalMaterial({ color: 'darkorange', roughness: 0.45, clearcoat: 1 });
const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(1, 0.36, 256, 48), gold);
const sun = new THREE.DirectionalLight('white', 2.5).translateX(1).translateZ(1);
const scene = new THREE.Scene().add(knot, sun, new THREE.HemisphereLight('skyblue', 'darkmagenta', 1.5));
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
renderer.render(scene, camera);
writeFileSync('three-scene.png', canvas.toBuffer('image/png'));
renderer.dispose();
canvas[Symbol.dispose]();
