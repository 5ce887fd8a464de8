import { createContext } from 'anygl';
import { expect, onTestFinished, test } from 'vitest';
import { buildProgram, drawFullScreen, expectSamePicture, FULL_SCREEN_VERTEX, readPicture } from '../support/context';
import { createMesaContext } from '../support/mesa';
import { bindNew } from '../support/texture-reading';

const [SIDE, VOXELS] = [96, 32];

const RAY_CASTER = `
in vec2 uv;
out vec4 colour;
layout(binding = 0) uniform sampler3D density;
layout(binding = 1) uniform sampler1D transfer;
void main() {
  vec3 direction = normalize(vec3(uv - 0.5, 1.6));
  colour = vec4(0.0);
  for (float distance = 1.0; distance < 2.3 && colour.a < 0.99; distance += 1.0 / 64.0) {
    vec4 seen = texture(transfer, texture(density, vec3(0.5, 0.5, -1.1) + distance * direction).r);
    colour += (1.0 - colour.a) * seen.a * vec4(seen.rgb, 1.0);
  }
}`;

/** A rippled ball: a faint blue skin round an orange core. */
function drawVolume(gl) {
  onTestFinished(() => gl.destroy());
  const voxels = Uint8Array.from({ length: VOXELS ** 3 }, (_, index) => {
    const [x, y, z] = [1, VOXELS, VOXELS ** 2].map((step) => (Math.floor(index / step) % VOXELS) / (VOXELS - 1) - 0.5);
    return 255 * Math.max(0, 0.9 - 2 * Math.hypot(x, y, z) + 0.09 * Math.sin(18 * x) * Math.cos(14 * y));
  });
  bindNew(gl, gl.TEXTURE_3D);
  gl.texImage3D(gl.TEXTURE_3D, 0, gl.R8, VOXELS, VOXELS, VOXELS, 0, gl.RED, gl.UNSIGNED_BYTE, voxels);
  gl.texParameteri(gl.TEXTURE_3D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  for (const axis of 'STR') gl.texParameteri(gl.TEXTURE_3D, gl[`TEXTURE_WRAP_${axis}`], gl.CLAMP_TO_BORDER);

  gl.activeTexture(gl.TEXTURE1);
  bindNew(gl, gl.TEXTURE_1D);
  const transfer = Float32Array.of(0, 0, 0, 0, 0.1, 0.4, 1, 0.03, 0, 0, 0, 0, 1, 0.5, 0.1, 0.3, 1, 1, 0.8, 0.6);
  gl.texImage1D(gl.TEXTURE_1D, 0, gl.RGBA16F, 5, 0, gl.RGBA, gl.FLOAT, transfer);
  gl.texParameteri(gl.TEXTURE_1D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_1D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);

  buildProgram(gl, FULL_SCREEN_VERTEX, RAY_CASTER);
  drawFullScreen(gl);
  return readPicture(gl, SIDE, SIDE);
}

test.each(['software', 'native'] as const)(
  'a volume with a 1D transfer function matches Mesa on the %s device',
  (device) => {
    const size = { width: SIDE, height: SIDE };
    const ours = drawVolume(createContext({ ...size, device }));
    expectSamePicture(ours, drawVolume(createMesaContext(size)), { tolerance: 4 });
    const [red, , blue] = ours.data.subarray(4 * (SIDE + 1) * (SIDE / 2));
    expect(red).toBeGreaterThan(blue + 50);
  },
);
