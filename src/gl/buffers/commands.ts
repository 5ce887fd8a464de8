export { bindBuffer, bindBufferBase, bindBufferRange, bindBuffersBase, bindBuffersRange } from './binding';
export * from './contents';
export { createBuffers, deleteBuffers, genBuffers, isBuffer } from './lifetime';
export {
  flushMappedBufferRange,
  flushMappedNamedBufferRange,
  mapBuffer,
  mapBufferRange,
  mapNamedBuffer,
  mapNamedBufferRange,
  unmapBuffer,
  unmapNamedBuffer,
} from './mapping';
export { getBufferParameter, getBufferPointer, getNamedBufferParameter, getNamedBufferPointer } from './queries';
export { bufferData, bufferStorage, namedBufferData, namedBufferStorage } from './storage';
