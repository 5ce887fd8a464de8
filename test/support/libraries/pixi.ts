import { Application, Assets, BlurFilter, Graphics, Sprite } from 'pixi.js';
import { type LibraryScene, SIDE } from './scene';

/** Batched sprites, shapes, a stencil mask and a filter. */
export const sprites: LibraryScene = async (canvas, assets) => {
  const app = new Application();
  await app.init({ canvas, width: SIDE, height: SIDE, background: 0x203040, preference: 'webgl', autoStart: false });
  const texture = await Assets.load(assets.png);
  const turned = new Sprite({ texture, anchor: 0.5, x: 52, y: 52, rotation: 0.4, alpha: 0.8 });
  const masked = new Sprite({ texture, x: 108, y: 16 });
  const circle = new Graphics().circle(140, 48, 30).fill(0xffffff);
  masked.mask = circle;
  const star = new Graphics().star(52, 140, 5, 36).fill(0xffcc33).stroke({ width: 3, color: 0xffffff });
  const blurred = new Graphics({ filters: [new BlurFilter({ strength: 4 })] })
    .roundRect(112, 112, 56, 56, 10)
    .fill(0x44ddaa);
  app.stage.addChild(turned, masked, circle, star, blurred);
  app.render();
  return () => app.destroy();
};
