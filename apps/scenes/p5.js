// Lit shapes, one with a loaded texture and one with a 2D drawing.
import p5 from 'p5';
import { addElement, madeFile, SIDE } from './parts/page.js';

function paint(p, cloth) {
  const target = p.createGraphics(64, 64);
  target.background('ivory').noStroke();
  for (const ring of [3, 2, 1]) target.fill(ring % 2 ? 'tomato' : 'ivory').circle(32, 32, 20 * ring);
  p.background(30, 40, 60).noStroke().ambientLight(90).pointLight(255, 240, 220, -100, -150, 250);
  const shapes = [
    [-60, -60, () => p.texture(cloth).box(70)],
    [60, -60, () => p.texture(target).plane(90)],
    [-60, 60, () => p.fill('seagreen').specularMaterial(200).shininess(30).torus(34, 14)],
    [60, 60, () => p.normalMaterial().cone(38, 80)],
  ];
  for (const [x, y, drawShape] of shapes) {
    p.push();
    p.translate(x, y).rotateX(0.5).rotateY(0.4);
    drawShape();
    p.pop();
  }
}

export function draw() {
  return new Promise((resolve) => {
    const sketch = (p) => {
      let cloth, canvas;
      p.setup = async () => {
        canvas = p.createCanvas(SIDE, SIDE, p.WEBGL).elt;
        cloth = await p.loadImage(madeFile('cloth.jpg'));
        p.noLoop();
      };
      p.draw = () => {
        paint(p, cloth);
        resolve(canvas.toDataURL());
      };
    };
    new p5(sketch, addElement('div'));
  });
}
