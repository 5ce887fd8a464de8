// Text and gradients, which pixi.js draws on 2D canvases, and images that it decodes in workers.
import { Application, Assets, FillGradient, Graphics, Sprite, Text } from 'pixi.js';
import { loadFont, madeFile, SIDE } from './parts/page.js';

export async function draw() {
  const app = new Application();
  await app.init({ width: SIDE, height: SIDE, background: '#182030', preference: 'webgl', autoStart: false });
  const colorStops = ['gold', 'deeppink', 'royalblue'].map((color, index) => ({ color, offset: index / 2 }));
  const linear = new FillGradient({ type: 'linear', end: { x: 1, y: 1 }, colorStops });
  const radial = new FillGradient({ type: 'radial', colorStops });
  const style = { fontFamily: await loadFont(), fontSize: 36, fill: linear, stroke: { color: 'white', width: 2 } };
  const sprite = async (name, x) =>
    new Sprite({ texture: await Assets.load(madeFile(name)), x, y: 172, width: 72, height: 72 });
  app.stage.addChild(
    new Text({ text: 'Level 12', style, x: SIDE / 2, y: 36, anchor: 0.5 }),
    new Graphics().roundRect(16, 80, 120, 80, 12).fill(linear).circle(196, 120, 42).fill(radial),
    await sprite('cloth.jpg', 10),
    await sprite('woven cloth.webp', 92),
    await sprite('badge.svg', 174),
  );
  app.render();
  return app.canvas.toDataURL();
}
