/** Fixed state, draws, queries, fences and transform feedback. */
import * as GL from '../../constants.generated';
import * as run from '../../gl/commands';
import { enumName, invalidEnum } from '../../gl/errors';
import type { Implementations } from '../facade';
import { toLong } from '../idl';
import { FEEDBACKS, QUERIES, SYNCS } from '../objects';
import { creator, deleter, tester } from './lifetime';

export const webgl1 = {
  enable: ({ gl }, cap) => run.enable(gl, cap >>> 0),
  disable: ({ gl }, cap) => run.disable(gl, cap >>> 0),
  isEnabled: ({ gl }, cap) => run.isEnabled(gl, cap >>> 0),
  hint: ({ gl }, target, mode) => run.hint(gl, target >>> 0, mode >>> 0),

  blendColor: ({ gl }, red, green, blue, alpha) => run.blendColor(gl, +red, +green, +blue, +alpha),
  blendEquation: ({ gl }, mode) => run.blendEquation(gl, mode >>> 0),
  blendEquationSeparate: ({ gl }, rgb, alpha) => run.blendEquationSeparate(gl, rgb >>> 0, alpha >>> 0),
  blendFunc: ({ gl }, source, destination) => run.blendFunc(gl, source >>> 0, destination >>> 0),
  blendFuncSeparate: ({ gl }, srcRGB, dstRGB, srcAlpha, dstAlpha) =>
    run.blendFuncSeparate(gl, srcRGB >>> 0, dstRGB >>> 0, srcAlpha >>> 0, dstAlpha >>> 0),
  colorMask: ({ gl }, red, green, blue, alpha) => run.colorMask(gl, !!red, !!green, !!blue, !!alpha),

  depthFunc: ({ gl }, func) => run.depthFunc(gl, func >>> 0),
  depthMask: ({ gl }, flag) => run.depthMask(gl, !!flag),
  depthRange: ({ gl }, near, far) => run.depthRange(gl, Math.fround(near), Math.fround(far)),
  stencilFunc: ({ gl }, func, ref, mask) => run.stencilFunc(gl, func >>> 0, ref | 0, mask >>> 0),
  stencilFuncSeparate: ({ gl }, face, func, ref, mask) =>
    run.stencilFuncSeparate(gl, face >>> 0, func >>> 0, ref | 0, mask >>> 0),
  stencilMask: ({ gl }, mask) => run.stencilMask(gl, mask >>> 0),
  stencilMaskSeparate: ({ gl }, face, mask) => run.stencilMaskSeparate(gl, face >>> 0, mask >>> 0),
  stencilOp: ({ gl }, fail, zfail, zpass) => run.stencilOp(gl, fail >>> 0, zfail >>> 0, zpass >>> 0),
  stencilOpSeparate: ({ gl }, face, fail, zfail, zpass) =>
    run.stencilOpSeparate(gl, face >>> 0, fail >>> 0, zfail >>> 0, zpass >>> 0),

  cullFace: ({ gl }, mode) => run.cullFace(gl, mode >>> 0),
  frontFace: ({ gl }, mode) => run.frontFace(gl, mode >>> 0),
  lineWidth: (session, width) => {
    const { gl, widestLine } = session;
    run.lineWidth(gl, +width);
    session.lineWidth = gl.state.lineWidth;
    if (session.lineWidth > widestLine) run.lineWidth(gl, widestLine);
  },
  polygonOffset: ({ gl }, factor, units) => run.polygonOffset(gl, +factor, +units),
  sampleCoverage: ({ gl }, value, invert) => run.sampleCoverage(gl, +value, !!invert),
  scissor: ({ gl }, x, y, width, height) => run.scissor(gl, x | 0, y | 0, width | 0, height | 0),
  viewport: ({ gl }, x, y, width, height) => run.viewport(gl, x | 0, y | 0, width | 0, height | 0),

  drawArrays: ({ glToDraw: gl }, mode, first, count) => run.drawArrays(gl, mode >>> 0, first | 0, count | 0),
  drawElements: ({ glToDraw: gl }, mode, count, type, offset) =>
    run.drawElements(gl, mode >>> 0, count | 0, type >>> 0, toLong(offset)),
  flush: ({ gl }) => run.flush(gl),
  finish: ({ gl }) => run.finish(gl),
} satisfies Implementations<WebGLRenderingContext>;

export const webgl2 = {
  drawArraysInstanced: ({ glToDraw: gl }, mode, first, count, instances) =>
    run.drawArraysInstanced(gl, mode >>> 0, first | 0, count | 0, instances | 0),
  drawElementsInstanced: ({ glToDraw: gl }, mode, count, type, offset, instances) =>
    run.drawElementsInstanced(gl, mode >>> 0, count | 0, type >>> 0, toLong(offset), instances | 0),
  drawRangeElements: ({ glToDraw: gl }, mode, start, end, count, type, offset) =>
    run.drawRangeElements(gl, mode >>> 0, start >>> 0, end >>> 0, count | 0, type >>> 0, toLong(offset)),

  createQuery: creator(QUERIES, run.genQueries),
  deleteQuery: deleter(QUERIES, run.deleteQueries),
  isQuery: tester(QUERIES),
  beginQuery: ({ gl }, target, query) => run.beginQuery(gl, target >>> 0, QUERIES.nameOf(gl, query)),
  endQuery: ({ gl }, target) => run.endQuery(gl, target >>> 0),
  getQuery: ({ gl }, target, pname) => {
    if (pname >>> 0 !== GL.CURRENT_QUERY) invalidEnum(`${enumName(pname >>> 0)} is not CURRENT_QUERY`);
    return QUERIES.named(gl, run.getQuery(gl, target >>> 0, GL.CURRENT_QUERY));
  },
  getQueryParameter: ({ gl }, query, pname) => run.getQueryParameter(gl, QUERIES.nameOf(gl, query), pname >>> 0),

  fenceSync: ({ gl }, condition, flags) => SYNCS.wrap(gl, run.fenceSync(gl, condition >>> 0, flags >>> 0)),
  deleteSync: deleter(SYNCS, (gl, [name]) => run.deleteSync(gl, name)),
  isSync: tester(SYNCS),
  clientWaitSync: ({ gl }, sync, flags, timeout) =>
    run.clientWaitSync(gl, SYNCS.nameOf(gl, sync), flags >>> 0, Math.abs(toLong(timeout))),
  waitSync: ({ gl }, sync, flags, timeout) => run.waitSync(gl, SYNCS.nameOf(gl, sync), flags >>> 0, toLong(timeout)),
  getSyncParameter: ({ gl }, sync, pname) => run.getSyncParameter(gl, SYNCS.nameOf(gl, sync), pname >>> 0),

  createTransformFeedback: creator(FEEDBACKS, run.genTransformFeedbacks),
  deleteTransformFeedback: deleter(FEEDBACKS, run.deleteTransformFeedbacks),
  isTransformFeedback: tester(FEEDBACKS),
  bindTransformFeedback: ({ gl }, target, feedback) =>
    run.bindTransformFeedback(gl, target >>> 0, FEEDBACKS.nameOrZero(gl, feedback)),
  beginTransformFeedback: ({ gl }, mode) => run.beginTransformFeedback(gl, mode >>> 0),
  endTransformFeedback: ({ gl }) => run.endTransformFeedback(gl),
  pauseTransformFeedback: ({ gl }) => run.pauseTransformFeedback(gl),
  resumeTransformFeedback: ({ gl }) => run.resumeTransformFeedback(gl),
} satisfies Implementations<WebGL2RenderingContext>;
