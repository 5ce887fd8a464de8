/** The OpenGL functions that the device calls. library.ts explains the letters. */
import { bindFunctions, type Functions } from './library';

export const SIGNATURES = {
  getError: 'u:',
  getGraphicsResetStatus: 'u:',
  getIntegerv: 'v:up',
  getString: 's:u',
  getStringi: 's:uu',
  enable: 'v:u',
  disable: 'v:u',
  enablei: 'v:uu',
  disablei: 'v:uu',
  flush: 'v:',
  finish: 'v:',
  memoryBarrier: 'v:u',
  fenceSync: 'p:uu',
  clientWaitSync: 'u:puU',
  deleteSync: 'v:p',

  createBuffers: 'v:ip',
  deleteBuffers: 'v:ip',
  bindBuffer: 'v:uu',
  bindBufferRange: 'v:uuuzz',
  namedBufferData: 'v:uzpu',
  namedBufferStorage: 'v:uzpu',
  namedBufferSubData: 'v:uzzp',
  getNamedBufferSubData: 'v:uzzp',
  copyNamedBufferSubData: 'v:uuzzz',
  clearNamedBufferSubData: 'v:uuzzuup',
  mapNamedBufferRange: 'p:uzzu',

  createVertexArrays: 'v:ip',
  deleteVertexArrays: 'v:ip',
  bindVertexArray: 'v:u',
  enableVertexAttribArray: 'v:u',
  disableVertexAttribArray: 'v:u',
  vertexAttribFormat: 'v:uiubu',
  vertexAttribIFormat: 'v:uiuu',
  bindVertexBuffer: 'v:uuzi',
  vertexBindingDivisor: 'v:uu',

  createTextures: 'v:uip',
  deleteTextures: 'v:ip',
  textureStorage2D: 'v:uiuii',
  textureStorage3D: 'v:uiuiii',
  textureStorage2DMultisample: 'v:uiuiib',
  textureBufferRange: 'v:uuuzz',
  textureParameteri: 'v:uui',
  textureParameteriv: 'v:uup',
  textureSubImage2D: 'v:uiiiiiuup',
  textureSubImage3D: 'v:uiiiiiiiuup',
  getTextureSubImage: 'v:uiiiiiiiuuip',
  copyImageSubData: 'v:uuiiiiuuiiiiiii',
  clearTexImage: 'v:uiuup',
  generateTextureMipmap: 'v:u',
  pixelStorei: 'v:ui',
  bindTextureUnit: 'v:uu',
  bindImageTexture: 'v:uuibiuu',
  createSamplers: 'v:ip',
  deleteSamplers: 'v:ip',
  bindSampler: 'v:uu',
  samplerParameteri: 'v:uui',
  samplerParameterf: 'v:uuf',
  samplerParameterfv: 'v:uup',
  samplerParameterIiv: 'v:uup',

  createFramebuffers: 'v:ip',
  deleteFramebuffers: 'v:ip',
  bindFramebuffer: 'v:uu',
  namedFramebufferTexture: 'v:uuui',
  namedFramebufferTextureLayer: 'v:uuuii',
  namedFramebufferDrawBuffers: 'v:uip',
  namedFramebufferReadBuffer: 'v:uu',
  namedFramebufferParameteri: 'v:uui',
  checkNamedFramebufferStatus: 'u:uu',
  blitNamedFramebuffer: 'v:uuiiiiiiiiuu',
  clearBufferfv: 'v:uip',
  clearBufferiv: 'v:uip',
  clearBufferuiv: 'v:uip',
  clearBufferfi: 'v:uifi',

  createShader: 'u:u',
  deleteShader: 'v:u',
  shaderSource: 'v:uiSp',
  compileShader: 'v:u',
  getShaderInfoLog: 'v:uipp',
  createProgram: 'u:',
  deleteProgram: 'v:u',
  attachShader: 'v:uu',
  linkProgram: 'v:u',
  getProgramiv: 'v:uup',
  getProgramInfoLog: 'v:uipp',
  useProgram: 'v:u',
  getUniformLocation: 'i:us',
  uniform3i: 'v:iiii',
  uniform4iv: 'v:iiz',
  uniform2uiv: 'v:iip',

  viewport: 'v:iiii',
  depthRange: 'v:dd',
  scissor: 'v:iiii',
  cullFace: 'v:u',
  frontFace: 'v:u',
  polygonMode: 'v:uu',
  polygonOffsetClampEXT: 'v:fff',
  lineWidth: 'v:f',
  pointSize: 'v:f',
  pointParameteri: 'v:ui',
  provokingVertex: 'v:u',
  clipControl: 'v:uu',
  minSampleShading: 'v:f',
  sampleMaski: 'v:uu',
  depthFunc: 'v:u',
  depthMask: 'v:b',
  stencilFuncSeparate: 'v:uuiu',
  stencilOpSeparate: 'v:uuuu',
  stencilMaskSeparate: 'v:uu',
  blendEquationSeparatei: 'v:uuu',
  blendFuncSeparatei: 'v:uuuuu',
  blendColor: 'v:ffff',
  colorMaski: 'v:ubbbb',
  logicOp: 'v:u',
  primitiveRestartIndex: 'v:u',

  drawArrays: 'v:uii',
  drawElements: 'v:uiuz',
  drawArraysInstancedBaseInstance: 'v:uiiiu',
  drawElementsInstancedBaseVertexBaseInstance: 'v:uiuziiu',
  multiDrawArraysIndirect: 'v:uzii',
  multiDrawElementsIndirect: 'v:uuzii',
  multiDrawArraysIndirectCountARB: 'v:uzzii',
  multiDrawElementsIndirectCountARB: 'v:uuzzii',
  dispatchCompute: 'v:uuu',
  dispatchComputeIndirect: 'v:z',
  beginTransformFeedback: 'v:u',
  endTransformFeedback: 'v:',

  genQueries: 'v:ip',
  deleteQueries: 'v:ip',
  beginQuery: 'v:uu',
  endQuery: 'v:u',
  queryCounter: 'v:uu',
  getQueryObjectui64v: 'v:uup',
  getQueryBufferObjectiv: 'v:uuuz',
  getQueryBufferObjectuiv: 'v:uuuz',
  getQueryBufferObjecti64v: 'v:uuuz',
  getQueryBufferObjectui64v: 'v:uuuz',
} as const;

export type OpenGL = Functions<typeof SIGNATURES>;

let bound: OpenGL | undefined;

export const openGL = (): OpenGL => (bound ??= bindFunctions('gl', SIGNATURES));

const word = new Int32Array(1);

/** Runs a call that writes one integer, such as a new name. */
export function integerFrom(call: (into: Int32Array) => void): number {
  word[0] = 0;
  call(word);
  return word[0];
}

export function deleteName(remove: (count: number, names: Int32Array) => void, name: number): void {
  word[0] = name;
  remove(1, word);
}
