export {
  bindVertexBuffer,
  bindVertexBuffers,
  vertexArrayAttribBinding,
  vertexArrayBindingDivisor,
  vertexArrayElementBuffer,
  vertexArrayVertexBuffer,
  vertexArrayVertexBuffers,
  vertexAttribBinding,
  vertexBindingDivisor,
} from './bindings';
export * from './constants';
export {
  disableVertexArrayAttrib,
  disableVertexAttribArray,
  enableVertexArrayAttrib,
  enableVertexAttribArray,
  vertexArrayAttribFormat,
  vertexArrayAttribIFormat,
  vertexAttribFormat,
  vertexAttribIFormat,
  vertexAttribLFormat,
  vertexAttribLFormat as vertexArrayAttribLFormat,
  vertexAttribLFormat as vertexAttribLPointer,
} from './formats';
export { bindVertexArray, createVertexArrays, deleteVertexArrays, genVertexArrays, isVertexArray } from './lifetime';
export { vertexAttribDivisor, vertexAttribIPointer, vertexAttribPointer } from './pointers';
export {
  getVertexArrayIndexedParameter,
  getVertexArrayParameter,
  getVertexAttrib,
  getVertexAttribOffset,
} from './queries';
