// Each picture loads the model anew, as a service that is sent one model after another would.
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { madeFile } from './parts/page.js';
import { openStudio } from './parts/studio.js';

let studio;

export async function draw(turn) {
  studio ??= openStudio(512);
  const { scene: model } = await new GLTFLoader().loadAsync(madeFile('knot.glb'));
  model.rotation.y = 0.3 + turn / 10;
  const picture = studio.photograph(model);
  model.traverse(({ geometry, material }) => {
    geometry?.dispose();
    material?.map.source.data.close();
    material?.map.dispose();
  });
  return picture;
}
