export * from './barrier';
export * from './captured';
export * from './compute';
export {
  drawArrays,
  drawArraysInstanced,
  drawArraysInstancedBaseInstance,
  drawElements,
  drawElementsBaseVertex,
  drawElementsInstanced,
  drawElementsInstancedBaseInstance,
  drawElementsInstancedBaseVertex,
  drawElementsInstancedBaseVertexBaseInstance,
  drawRangeElements,
  drawRangeElementsBaseVertex,
} from './direct';
export {
  drawArraysIndirect,
  drawElementsIndirect,
  multiDrawArraysIndirect,
  multiDrawArraysIndirectCount,
  multiDrawElementsIndirect,
  multiDrawElementsIndirectCount,
} from './indirect';
export { multiDrawArrays, multiDrawElements, multiDrawElementsBaseVertex } from './multi';
