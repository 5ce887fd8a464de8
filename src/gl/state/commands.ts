export {
  blendColor,
  blendEquation,
  blendEquationi,
  blendEquationSeparate,
  blendEquationSeparatei,
  blendFunc,
  blendFunci,
  blendFuncSeparate,
  blendFuncSeparatei,
  clampColor,
  colorMask,
  colorMaski,
  logicOp,
} from './blending';
export { disable, disablei, enable, enablei, hint, isEnabled, isEnabledi } from './capabilities';
export {
  depthFunc,
  depthMask,
  stencilFunc,
  stencilFuncSeparate,
  stencilMask,
  stencilMaskSeparate,
  stencilOp,
  stencilOpSeparate,
} from './depth-stencil';
export {
  cullFace,
  frontFace,
  lineWidth,
  minSampleShading,
  pointParameterf,
  pointParameterf as pointParameteri,
  pointParameterfv,
  pointParameterfv as pointParameteriv,
  pointSize,
  polygonMode,
  polygonOffset,
  polygonOffsetClamp,
  primitiveRestartIndex,
  provokingVertex,
  sampleCoverage,
  sampleMaski,
} from './raster';
export { clipControl, depthRange, depthRangef, scissor, viewport } from './view';
export * from './left-out';
