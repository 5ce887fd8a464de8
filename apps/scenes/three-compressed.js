// Draco and KTX2, each decoded in classic workers that are started from blobs.
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { madeFile, packageFile } from './parts/page.js';
import { openStudio } from './parts/studio.js';

export async function draw() {
  const { renderer, photograph } = openStudio();
  const decoders = packageFile('three/examples/jsm/libs/');
  const loader = new GLTFLoader()
    .setDRACOLoader(new DRACOLoader().setDecoderPath(`${decoders}draco/`))
    .setKTX2Loader(new KTX2Loader().setTranscoderPath(`${decoders}basis/`).detectSupport(renderer));
  return photograph((await loader.loadAsync(madeFile('knot-compressed.glb'))).scene);
}
