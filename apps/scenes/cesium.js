// A globe with imagery from files, and shapes and terrain that module workers build.
import * as Cesium from 'cesium';
import { addElement, madeFile, nextFrame, packageFile } from './parts/page.js';

const { Cartesian3, Color } = Cesium;

export async function draw() {
  globalThis.CESIUM_BASE_URL = packageFile('cesium/Build/Cesium/');
  const sheet = document.createElement('style');
  sheet.textContent = '.cesium-widget, .cesium-widget canvas { width: 100%; height: 100% }';
  document.head.append(sheet);
  const widget = new Cesium.CesiumWidget(addElement('div'), {
    baseLayer: new Cesium.ImageryLayer(await Cesium.SingleTileImageryProvider.fromUrl(madeFile('cloth.jpg'))),
    skyBox: false,
    useDefaultRenderLoop: false,
  });
  widget.scene.rethrowRenderErrors = true;
  widget.clock.currentTime = Cesium.JulianDate.fromIso8601('2024-06-01T09:00:00Z');
  widget.camera.setView({ destination: Cartesian3.fromDegrees(30, 10, 1.1e7) });
  const { entities } = widget;
  const hierarchy = Cartesian3.fromDegreesArray([5, -15, 25, -20, 20, 5]);
  entities.add({ polygon: { hierarchy, extrudedHeight: 8e5, material: Color.ORANGE } });
  const positions = Cartesian3.fromDegreesArrayHeights([0, 30, 2e5, 60, 35, 2e5]);
  entities.add({ polyline: { positions, width: 4, material: Color.WHITE } });
  entities.add({ position: Cartesian3.fromDegrees(28, 22, 5e5), point: { pixelSize: 12, color: Color.CRIMSON } });
  const model = await Cesium.Model.fromGltfAsync({
    url: madeFile('knot.glb'),
    modelMatrix: Cesium.Transforms.northUpEastToFixedFrame(Cartesian3.fromDegrees(45, 0, 1.5e6)),
    scale: 7e5,
    environmentMapOptions: { enabled: false },
  });
  widget.scene.primitives.add(model);

  for (let settledFrames = 0; settledFrames < 5; settledFrames++) {
    await nextFrame();
    widget.resize();
    widget.render();
    if (!widget.scene.globe.tilesLoaded || !widget.dataSourceDisplay.ready || !model.ready) settledFrames = 0;
  }
  return widget.canvas.toDataURL();
}
