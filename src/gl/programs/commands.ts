export {
  getActiveAtomicCounterBufferParameter,
  getActiveAttrib,
  getActiveUniform,
  getActiveUniformBlockName,
  getActiveUniformBlockParameter,
  getActiveUniformName,
  getActiveUniforms,
  getAttribLocation,
  getFragDataIndex,
  getFragDataLocation,
  getTransformFeedbackVarying,
  getUniform,
  getUniformBlockIndex,
  getUniformIndices,
  getUniformLocation,
} from './active-variables';
export * from './block-bindings';
export * from './left-out';
export * from './link-settings';
export {
  activeShaderProgram,
  bindProgramPipeline,
  createProgramPipelines,
  deleteProgramPipelines,
  genProgramPipelines,
  getProgramPipelineInfoLog,
  getProgramPipelineParameter,
  isProgramPipeline,
  useProgramStages,
  validateProgramPipeline,
} from './pipelines';
export { getProgramInfoLog, getProgramParameter } from './program-parameters';
export * from './program-uniforms';
export {
  attachShader,
  createProgram,
  createShaderProgramv,
  deleteProgram,
  detachShader,
  getAttachedShaders,
  isProgram,
  linkProgram,
  useProgram,
  validateProgram,
} from './programs';
export * from './resource-queries';
export {
  compileShader,
  createShader,
  deleteShader,
  getShaderInfoLog,
  getShaderParameter,
  getShaderPrecisionFormat,
  getShaderSource,
  isShader,
  releaseShaderCompiler,
  shaderSource,
} from './shaders';
export * from './uniforms';
