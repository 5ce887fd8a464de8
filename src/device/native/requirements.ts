/** What a driver needs beyond OpenGL 4.5, so that it can honour the limits that every context reports. */
import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import { integerFrom, type OpenGL } from './functions';

const EXTENSIONS = [
  'GL_ARB_shader_draw_parameters',
  'GL_ARB_indirect_parameters',
  'GL_EXT_polygon_offset_clamp',
  'GL_EXT_texture_filter_anisotropic',
];

export const driverLimit = (gl: OpenGL, name: number): number => integerFrom((into) => gl.getIntegerv(name, into));

export function missingFeatures(gl: OpenGL): string[] {
  const present = Array.from({ length: driverLimit(gl, GL.NUM_EXTENSIONS) }, (_, i) => gl.getStringi(GL.EXTENSIONS, i));
  const atLeast: [string, number, number][] = [
    ['texels across a 3D texture', GL.MAX_3D_TEXTURE_SIZE, LIMITS.texture3DSize],
    ['bytes in a uniform block', GL.MAX_UNIFORM_BLOCK_SIZE, LIMITS.uniformBlockBytes],
    ['textures in a fragment shader', GL.MAX_TEXTURE_IMAGE_UNITS, LIMITS.texturesPerStage],
    ['storage blocks in a vertex shader', GL.MAX_VERTEX_SHADER_STORAGE_BLOCKS, LIMITS.storageBlocksPerStage],
    ['texels in a buffer texture', GL.MAX_TEXTURE_BUFFER_SIZE, LIMITS.textureBufferTexels],
    ['samples', GL.MAX_SAMPLES, LIMITS.samples],
  ];
  const aligned: [string, number, number][] = [
    ['uniform buffers', GL.UNIFORM_BUFFER_OFFSET_ALIGNMENT, LIMITS.uniformBufferAlignment],
    ['buffer textures', GL.TEXTURE_BUFFER_OFFSET_ALIGNMENT, LIMITS.textureBufferAlignment],
  ];
  return [
    ...EXTENSIONS.filter((name) => !present.includes(name)),
    ...atLeast.filter(([, name, need]) => driverLimit(gl, name) < need).map(([what, , need]) => `${need} ${what}`),
    ...aligned
      .filter(([, name, need]) => need % driverLimit(gl, name) !== 0)
      .map(([what, , need]) => `${what} at multiples of ${need} bytes`),
  ];
}
