import * as GL from '../../constants.generated';
import * as run from '../../gl/commands';
import { attachmentAt } from '../../gl/framebuffers/get';
import { boundFramebuffer } from '../../gl/framebuffers/lookup';
import type { Implementations } from '../facade';
import { partOfList, toEnums } from '../idl';
import { FRAMEBUFFERS, RENDERBUFFERS, TEXTURES } from '../objects';
import type { Session } from '../session';
import { creator, deleter, tester } from './lifetime';

function getFramebufferAttachmentParameter({ gl }: Session, target: number, point: number, pname: number): unknown {
  const value = run.getFramebufferAttachmentParameter(gl, target >>> 0, point >>> 0, pname >>> 0);
  if (pname >>> 0 !== GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) return value;
  const attachment = attachmentAt(gl, boundFramebuffer(gl, target >>> 0), point >>> 0);
  return (attachment?.texture ? TEXTURES : RENDERBUFFERS).holding(gl, attachment?.owner);
}

export const webgl1 = {
  createFramebuffer: creator(FRAMEBUFFERS, run.genFramebuffers),
  deleteFramebuffer: deleter(FRAMEBUFFERS, run.deleteFramebuffers),
  isFramebuffer: tester(FRAMEBUFFERS),
  bindFramebuffer: ({ gl }, target, framebuffer) =>
    run.bindFramebuffer(gl, target >>> 0, FRAMEBUFFERS.nameOrZero(gl, framebuffer)),
  checkFramebufferStatus: ({ gl }, target) => run.checkFramebufferStatus(gl, target >>> 0),
  framebufferRenderbuffer: ({ gl }, target, point, kind, renderbuffer) =>
    run.framebufferRenderbuffer(gl, target >>> 0, point >>> 0, kind >>> 0, RENDERBUFFERS.nameOrZero(gl, renderbuffer)),
  framebufferTexture2D: ({ gl }, target, point, kind, texture, level) =>
    run.framebufferTexture2D(gl, target >>> 0, point >>> 0, kind >>> 0, TEXTURES.nameOrZero(gl, texture), level | 0),
  getFramebufferAttachmentParameter,

  createRenderbuffer: creator(RENDERBUFFERS, run.genRenderbuffers),
  deleteRenderbuffer: deleter(RENDERBUFFERS, run.deleteRenderbuffers),
  isRenderbuffer: tester(RENDERBUFFERS),
  bindRenderbuffer: ({ gl }, target, renderbuffer) =>
    run.bindRenderbuffer(gl, target >>> 0, RENDERBUFFERS.nameOrZero(gl, renderbuffer)),
  renderbufferStorage: ({ gl }, target, format, width, height) =>
    run.renderbufferStorage(gl, target >>> 0, format >>> 0, width | 0, height | 0),
  getRenderbufferParameter: ({ gl }, target, pname) => run.getRenderbufferParameter(gl, target >>> 0, pname >>> 0),

  clear: ({ glToDraw: gl }, mask) => run.clear(gl, mask >>> 0),
  clearColor: ({ gl }, red, green, blue, alpha) => run.clearColor(gl, +red, +green, +blue, +alpha),
  clearDepth: ({ gl }, depth) => run.clearDepth(gl, Math.fround(depth)),
  clearStencil: ({ gl }, value) => run.clearStencil(gl, value | 0),
} satisfies Implementations<WebGLRenderingContext>;

export const webgl2 = {
  framebufferTextureLayer: ({ gl }, target, point, texture, level, layer) =>
    run.framebufferTextureLayer(gl, target >>> 0, point >>> 0, TEXTURES.nameOrZero(gl, texture), level | 0, layer | 0),
  renderbufferStorageMultisample: ({ gl }, target, samples, format, width, height) =>
    run.renderbufferStorageMultisample(gl, target >>> 0, samples | 0, format >>> 0, width | 0, height | 0),
  getInternalformatParameter: ({ gl }, target, format, pname) =>
    new Int32Array(run.getInternalformatParameter(gl, target >>> 0, format >>> 0, pname >>> 0) as number[]),
  drawBuffers: ({ gl }, buffers) => run.drawBuffers(gl, toEnums(buffers)),
  readBuffer: ({ gl }, buffer) => run.readBuffer(gl, buffer >>> 0),
  blitFramebuffer: ({ glToDraw: gl }, x0, y0, x1, y1, toX0, toY0, toX1, toY1, mask, filter) =>
    run.blitFramebuffer(
      gl,
      x0 | 0,
      y0 | 0,
      x1 | 0,
      y1 | 0,
      toX0 | 0,
      toY0 | 0,
      toX1 | 0,
      toY1 | 0,
      mask >>> 0,
      filter >>> 0,
    ),
  invalidateFramebuffer: ({ gl }, target, points) => run.invalidateFramebuffer(gl, target >>> 0, toEnums(points)),
  invalidateSubFramebuffer: ({ gl }, target, points, x, y, width, height) =>
    run.invalidateSubFramebuffer(gl, target >>> 0, toEnums(points), x | 0, y | 0, width | 0, height | 0),

  clearBufferfv: ({ glToDraw: gl }, buffer, index, values, offset = 0) =>
    run.clearBufferfv(gl, buffer >>> 0, index | 0, partOfList(values, offset, 0)),
  clearBufferiv: ({ glToDraw: gl }, buffer, index, values, offset = 0) =>
    run.clearBufferiv(gl, buffer >>> 0, index | 0, partOfList(values, offset, 0)),
  clearBufferuiv: ({ glToDraw: gl }, buffer, index, values, offset = 0) =>
    run.clearBufferuiv(gl, buffer >>> 0, index | 0, partOfList(values, offset, 0)),
  clearBufferfi: ({ glToDraw: gl }, buffer, index, depth, stencil) =>
    run.clearBufferfi(gl, buffer >>> 0, index | 0, +depth, stencil | 0),
} satisfies Implementations<WebGL2RenderingContext>;
