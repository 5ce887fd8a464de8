// A lit stage for the scenes of three.js's loaders.
import { Color, DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { SIDE } from './page.js';

export function openStudio(side = SIDE) {
  const renderer = new WebGLRenderer({ antialias: true });
  renderer.setSize(side, side);
  const scene = new Scene();
  scene.background = new Color('#d8dde6');
  const sun = new DirectionalLight('white', 2);
  sun.position.set(2, 3, 4);
  scene.add(sun, new HemisphereLight('white', '#554433', 1));
  const camera = new PerspectiveCamera(35, 1, 0.1, 20).translateZ(6.5);

  function photograph(object) {
    scene.add(object);
    renderer.render(scene, camera);
    scene.remove(object);
    return renderer.domElement.toDataURL();
  }
  return { renderer, scene, photograph };
}
