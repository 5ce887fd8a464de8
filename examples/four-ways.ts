// Draws one mesh in the four ways that OpenGL has had, and shows what each costs for the same picture.
// Usage: tsx examples/four-ways.ts [out.png] [triangles]
import { createContext, type GLContext } from 'anygl';
import { writeFileSync } from 'node:fs';
import { fourWays, setUpScene, torus } from './four-ways/ways';

const FRAMES = 10;
const [file = 'four-ways.png', triangles = '200000'] = process.argv.slice(2);
const mesh = torus(Number(triangles));

function millisecondsPerFrame(gl: GLContext, draw: () => void): number {
  let best = Infinity;
  for (let frame = 0; frame < FRAMES; frame++) {
    const start = performance.now();
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    draw();
    gl.finish();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

const pictures: Buffer[] = [];
console.log(`${mesh.indices.length / 3} triangles, the best of ${FRAMES} frames`);
for (const [name, prepare] of Object.entries(fourWays)) {
  const gl = createContext({ width: 512, height: 512, profile: 'compatibility' });
  setUpScene(gl);
  const { draw, bytesPerFrame } = prepare(gl, mesh);
  const time = millisecondsPerFrame(gl, draw).toFixed(1);
  console.log(`${name.padEnd(14)} ${time.padStart(7)} ms ${String(bytesPerFrame).padStart(10)} bytes sent per frame`);
  pictures.push(Buffer.from(gl.toPNG()));
  gl.destroy();
}

if (!pictures.every((picture) => picture.equals(pictures[0]))) throw new Error('The pictures differ');
writeFileSync(file, pictures[0]);
console.log(`All four pictures are the same: ${file}`);
