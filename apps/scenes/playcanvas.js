// A model from the engine's own loader, with its shadow.
import * as pc from 'playcanvas';
import { addElement, madeFile } from './parts/page.js';

export async function draw() {
  const canvas = addElement('canvas');
  const app = new pc.Application(canvas);
  function add(component, options) {
    const entity = new pc.Entity();
    entity.addComponent(component, options);
    app.root.addChild(entity);
    return entity;
  }
  const camera = add('camera', { clearColor: new pc.Color(0.5, 0.65, 0.8) });
  camera.setPosition(0, 3, 6);
  camera.lookAt(0, -0.4, 0);
  const shadows = { castShadows: true, shadowDistance: 14, shadowBias: 0.3, normalOffsetBias: 0.1 };
  add('light', shadows).setEulerAngles(35, 30, 0);
  app.scene.ambientLight = new pc.Color(0.4, 0.4, 0.4);
  const floor = add('render', { type: 'plane' });
  floor.setPosition(0, -1.8, 0);
  floor.setLocalScale(7, 1, 7);
  const model = await new Promise((resolve, reject) =>
    app.assets.loadFromUrl(madeFile('knot.glb'), 'container', (error, asset) =>
      error ? reject(new Error(error)) : resolve(asset.resource),
    ),
  );
  app.root.addChild(model.instantiateRenderEntity());
  const picture = new Promise((resolve) => app.once('frameend', () => resolve(canvas.toDataURL())));
  app.start();
  return picture;
}
