import { CanvasTexture, Mesh, MeshBasicMaterial, PlaneGeometry, SRGBColorSpace } from 'three';
import { loadFont } from './parts/page.js';
import { openStudio } from './parts/studio.js';

export async function draw() {
  const sign = Object.assign(document.createElement('canvas'), { width: 256, height: 256 }).getContext('2d');
  sign.fillStyle = '#fff4d6';
  sign.fillRect(0, 0, 256, 128);
  const glow = sign.createRadialGradient(128, 190, 4, 128, 190, 70);
  glow.addColorStop(0, 'gold');
  glow.addColorStop(1, 'rgb(200 0 80 / 40%)');
  sign.fillStyle = glow;
  sign.fill(new Path2D('M20 140 H236 L200 240 Q128 200 56 240 Z'));
  Object.assign(sign, { font: `48px "${await loadFont()}"`, textAlign: 'center', textBaseline: 'middle' });
  sign.fillStyle = 'navy';
  sign.fillText('Quay 7', 128, 64);

  const map = Object.assign(new CanvasTexture(sign.canvas), { colorSpace: SRGBColorSpace });
  return openStudio().photograph(new Mesh(new PlaneGeometry(4, 4), new MeshBasicMaterial({ map, transparent: true })));
}
