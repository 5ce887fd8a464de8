// Lit shapes, one with a loaded texture and one with a 2D drawing.
import p5 from 'p5';
import { addElement, madeFile, SIDE } from './parts/page.js';

function drawTarget(p) {
  const target = p.createGraphics(64, 64);
  target.background('ivory');
  target.noStroke();
  for (const ring of [3, 2, 1]) {
    target.fill(ring % 2 ? 'tomato' : 'ivory');
    target.circle(32, 32, 20 * ring);
  }
  return target;
}

function paint(p, cloth) {
  p.background(30, 40, 60);
  p.noStroke();
  p.ambientLight(90);
  p.pointLight(255, 240, 220, -100, -150, 250);
  const shapes = [
    [-60, -60, () => p.texture(cloth), () => p.box(70)],
    [60, -60, () => p.texture(drawTarget(p)), () => p.plane(90)],
    [-60, 60, () => p.specularMaterial('seagreen'), () => p.torus(34, 14)],
    [60, 60, () => p.normalMaterial(), () => p.cone(38, 80)],
  ];
  for (const [x, y, chooseMaterial, drawShape] of shapes) {
    p.push();
    p.translate(x, y);
    p.rotateX(0.5);
    p.rotateY(0.4);
    chooseMaterial();
    drawShape();
    p.pop();
  }
}

export function draw() {
  return new Promise((resolve) => {
    const sketch = (p) => {
      let cloth;
      p.setup = async () => {
        p.createCanvas(SIDE, SIDE, p.WEBGL);
        // Left to itself, p5 decides this from the browser's name.
        p.setAttributes('antialias', true);
        cloth = await p.loadImage(madeFile('cloth.jpg'));
        p.noLoop();
      };
      p.draw = () => {
        paint(p, cloth);
        resolve(p.drawingContext.canvas.toDataURL());
      };
    };
    new p5(sketch, addElement('div'));
  });
}
