/** Every command of the core profile. */
export * from './buffers/commands';
export * from './debug/commands';
export * from './draw/commands';
export * from './feedback/commands';
export * from './framebuffers/commands';
export * from './get/commands';
export * from './pixels/commands';
export * from './programs/commands';
export * from './queries/commands';
export * from './state/commands';
export * from './sync/commands';
export * from './textures/commands';
export * from './vertex-arrays/commands';

// A view carries its size, so the short forms of the calls that add one in C are the plain calls.
export { readPixels as readnPixels } from './framebuffers/commands';
export { getUniform as getnUniform } from './programs/commands';
export { getCompressedTexImage as getnCompressedTexImage, getTexImage as getnTexImage } from './textures/commands';

export {
  vertexAttribLFormat as vertexAttribL1d,
  vertexAttribLFormat as vertexAttribL2d,
  vertexAttribLFormat as vertexAttribL3d,
  vertexAttribLFormat as vertexAttribL4d,
  vertexAttribLFormat as vertexAttribL1dv,
  vertexAttribLFormat as vertexAttribL2dv,
  vertexAttribLFormat as vertexAttribL3dv,
  vertexAttribLFormat as vertexAttribL4dv,
} from './vertex-arrays/commands';
