// Work in pieces too small to share. A second thread must not slow it: --peers anygl,one-thread.
import { buildProgram, count, type Scene } from '../scene';

const SPECK = `uniform vec2 place; out vec2 uv;
void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(place + uv / 16.0, 0, 1); }`;

function useSpecks(gl, fragment: string): (index: number) => void {
  const place = gl.getUniformLocation(buildProgram(gl, SPECK, `in vec2 uv; out vec4 colour; ${fragment}`), 'place');
  gl.bindVertexArray(gl.genVertexArrays(1)[0]);
  return (index) => {
    gl.uniform2f(place, (index % 29) / 16 - 1, (index % 31) / 16 - 1);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
}

const common = { sizes: { small: 50, large: 2000 }, side: () => 256 };

const flushed: Scene = {
  ...common,
  name: 'batches-flushed',
  describe: (size) => `${count(size)} specks, each flushed`,
  prepare(gl, size) {
    const draw = useSpecks(gl, 'void main() { colour = vec4(uv, 1, 1); }');
    return { frame: () => Array.from({ length: size }, (_, index) => (draw(index), gl.flush())) };
  },
};

const readBack: Scene = {
  ...common,
  name: 'batches-read',
  describe: (size) => `${count(size)} specks, each followed by a read of one pixel`,
  prepare(gl, size) {
    const draw = useSpecks(gl, 'void main() { colour = vec4(uv, 1, 1); }');
    const pixel = new Uint8Array(4);
    const read = () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return { frame: () => Array.from({ length: size }, (_, index) => (draw(index), read())) };
  },
};

const pingPong: Scene = {
  ...common,
  name: 'batches-ping-pong',
  describe: (size) => `${count(size)} specks, each sampling the target of the last`,
  prepare(gl, size, side) {
    const draw = useSpecks(
      gl,
      'uniform sampler2D last; void main() { colour = vec4(uv, 1, 1) - texture(last, uv) / 2.0; }',
    );
    const [textures, framebuffers] = [gl.createTextures(gl.TEXTURE_2D, 2), gl.createFramebuffers(2)];
    for (const [index, texture] of textures.entries()) {
      gl.textureStorage2D(texture, 1, gl.RGBA8, side, side);
      gl.clearTexImage(texture, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
      gl.namedFramebufferTexture(framebuffers[index], gl.COLOR_ATTACHMENT0, texture, 0);
    }
    return {
      frame() {
        for (let index = 0; index < size; index++) {
          gl.bindFramebuffer(gl.FRAMEBUFFER, index === size - 1 ? 0 : framebuffers[index & 1]);
          gl.bindTextureUnit(0, textures[~index & 1]);
          draw(index);
        }
      },
    };
  },
};

export default [flushed, readBack, pingPong];
