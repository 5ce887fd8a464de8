// A glTF in several files, whose WebP texture has a space in its name, under a Radiance HDR sky.
import { ACESFilmicToneMapping, EquirectangularReflectionMapping } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js';
import { openStudio } from './parts/studio.js';

export async function draw() {
  const { renderer, scene, photograph } = openStudio();
  const [sky, model] = await Promise.all([
    new HDRLoader().loadAsync('apps/made/sky.hdr'),
    new GLTFLoader().setPath('apps/made/').loadAsync('knot.gltf?version=2'),
  ]);
  sky.mapping = EquirectangularReflectionMapping;
  scene.background = scene.environment = sky;
  renderer.toneMapping = ACESFilmicToneMapping;
  return photograph(model.scene);
}
