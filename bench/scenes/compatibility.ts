// The compatibility profile: one lit mesh in each of the four ways, and many small objects under the matrix stack.
import { fourWays, setUpScene, torus } from '../../examples/four-ways/ways';
import { count, type Scene } from '../scene';

const ways = Object.entries(fourWays).map(([name, prepare]): Scene => ({
  name: `legacy-${name}`,
  sizes: { small: 2000, large: 200_000 },
  describe: (size) => `${count(size)} lit triangles by ${name}`,
  target: 1,
  profile: 'compatibility',
  prepare(gl, size) {
    setUpScene(gl);
    const { draw } = prepare(gl, torus(size));
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
        draw();
      },
    };
  },
}));

const matrixStack: Scene = {
  name: 'legacy-matrix-stack',
  sizes: { small: 100, large: 10_000 },
  describe: (size) => `${count(size)} quads, each under its own matrix`,
  profile: 'compatibility',
  prepare(gl, size) {
    const side = Math.sqrt(size);
    gl.ortho(0, side, 0, side, -1, 1);
    return {
      frame() {
        gl.clear(gl.COLOR_BUFFER_BIT);
        for (let i = 0; i < size; i++) {
          gl.pushMatrix();
          gl.translatef((i % side) + 0.5, Math.floor(i / side) + 0.5, 0);
          gl.rotatef(i, 0, 0, 1);
          gl.color3f(i / size, 0.5, 1 - i / size);
          gl.rectf(-0.3, -0.3, 0.3, 0.3);
          gl.popMatrix();
        }
      },
    };
  },
};

export default [...ways, matrixStack] satisfies Scene[];
