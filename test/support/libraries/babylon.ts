import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { CreateTorusKnot } from '@babylonjs/core/Meshes/Builders/torusKnotBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import type { LibraryScene } from './scene';

/** A physically based material casts a filtered shadow on a textured standard one. */
export const shadowedScene: LibraryScene = async (canvas, assets) => {
  const engine = new Engine(canvas, true);
  const scene = new Scene(engine);
  scene.activeCamera = new ArcRotateCamera('camera', 1, 1.1, 8, new Vector3(0, 1, 0), scene);
  Object.assign(new HemisphericLight('sky', Vector3.Up(), scene), { intensity: 0.4 });
  const sun = Object.assign(new DirectionalLight('sun', new Vector3(-1, -3, 1), scene), {
    position: new Vector3(3, 9, -3),
  });
  const knot = CreateTorusKnot('knot', { radius: 1, tube: 0.3, radialSegments: 96, tubularSegments: 16 }, scene);
  knot.position.y = 2;
  knot.material = Object.assign(new PBRMaterial('paint', scene), {
    albedoColor: new Color3(1, 0.4, 0.1),
    metallic: 0,
    roughness: 0.3,
  });
  const ground = CreateGround('ground', { width: 7, height: 7 }, scene);
  ground.material = Object.assign(new StandardMaterial('tiles', scene), {
    diffuseTexture: new Texture(assets.png, scene),
  });
  ground.receiveShadows = true;
  Object.assign(new ShadowGenerator(256, sun), { usePercentageCloserFiltering: true }).addShadowCaster(knot);
  await scene.whenReadyAsync(true);
  scene.render();
  return () => engine.dispose();
};
