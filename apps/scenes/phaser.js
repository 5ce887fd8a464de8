// Images that come through XMLHttpRequest and blobs, shapes, text, and the game's own snapshot.
import Phaser from 'phaser';
import { addElement, loadFont, madeFile, SIDE } from './parts/page.js';

export async function draw() {
  const fontFamily = `"${await loadFont()}"`;
  return new Promise((resolve) => {
    const scene = {
      preload() {
        this.load.image('cloth', madeFile('cloth.jpg'));
        this.load.svg('badge', madeFile('badge.svg'), { width: 96, height: 96 });
      },
      create() {
        this.add.text(SIDE / 2, 36, 'Game over', { fontFamily, fontSize: 32, color: '#ffe' }).setOrigin(0.5);
        this.add.image(72, 140, 'cloth').setDisplaySize(96, 96).setAngle(15);
        this.add.image(190, 130, 'badge').setAlpha(0.8);
        this.add.star(150, 210, 6, 16, 36, 0x44ddaa).setBlendMode(Phaser.BlendModes.ADD);
        this.renderer.snapshot((image) => resolve(image.src));
      },
    };
    const size = { width: SIDE, height: SIDE };
    new Phaser.Game({ type: Phaser.WEBGL, parent: addElement('div'), backgroundColor: '#402030', scene, ...size });
  });
}
