export * from './attach';
export * from './blit';
export {
  clear,
  clearBufferfi,
  clearBufferfv,
  clearBufferiv,
  clearBufferuiv,
  clearColor,
  clearDepth,
  clearDepthf,
  clearNamedFramebufferfi,
  clearNamedFramebufferfv,
  clearNamedFramebufferiv,
  clearNamedFramebufferuiv,
  clearStencil,
} from './clear';
export * from './copy-to-texture';
export {
  getFramebufferAttachmentParameter,
  getFramebufferParameter,
  getMultisample,
  getNamedFramebufferAttachmentParameter,
  getNamedFramebufferParameter,
} from './get';
export {
  bindFramebuffer,
  checkFramebufferStatus,
  checkNamedFramebufferStatus,
  createFramebuffers,
  deleteFramebuffers,
  framebufferParameteri,
  genFramebuffers,
  isFramebuffer,
  namedFramebufferParameteri,
} from './objects';
export { readPixels } from './read-pixels';
export {
  bindRenderbuffer,
  createRenderbuffers,
  deleteRenderbuffers,
  genRenderbuffers,
  getNamedRenderbufferParameter,
  getRenderbufferParameter,
  isRenderbuffer,
  namedRenderbufferStorage,
  namedRenderbufferStorageMultisample,
  renderbufferStorage,
  renderbufferStorageMultisample,
} from './renderbuffers';
export {
  drawBuffer,
  drawBuffers,
  invalidateFramebuffer,
  invalidateNamedFramebufferData,
  invalidateNamedFramebufferSubData,
  invalidateSubFramebuffer,
  namedFramebufferDrawBuffer,
  namedFramebufferDrawBuffers,
  namedFramebufferReadBuffer,
  readBuffer,
} from './selection';
