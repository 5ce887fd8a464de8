export * from './labels';
export {
  debugMessageCallback,
  debugMessageControl,
  debugMessageInsert,
  getDebugMessageLog,
  popDebugGroup,
  pushDebugGroup,
} from './output';
