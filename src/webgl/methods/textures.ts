import * as run from '../../gl/commands';
import type { Implementations } from '../facade';
import { SAMPLERS, TEXTURES } from '../objects';
import { creator, deleter, tester } from './lifetime';

export const webgl1 = {
  createTexture: creator(TEXTURES, run.genTextures),
  deleteTexture: deleter(TEXTURES, run.deleteTextures),
  isTexture: tester(TEXTURES),
  activeTexture: ({ gl }, unit) => run.activeTexture(gl, unit >>> 0),
  bindTexture: ({ gl }, target, texture) => run.bindTexture(gl, target >>> 0, TEXTURES.nameOrZero(gl, texture)),
  texParameterf: ({ gl }, target, pname, param) => run.texParameterf(gl, target >>> 0, pname >>> 0, +param),
  texParameteri: ({ gl }, target, pname, param) => run.texParameteri(gl, target >>> 0, pname >>> 0, param | 0),
  getTexParameter: ({ gl }, target, pname) => run.getTexParameter(gl, target >>> 0, pname >>> 0),
  generateMipmap: ({ gl }, target) => run.generateMipmap(gl, target >>> 0),
  copyTexImage2D: ({ gl }, target, level, format, x, y, width, height, border) =>
    run.copyTexImage2D(gl, target >>> 0, level | 0, format >>> 0, x | 0, y | 0, width | 0, height | 0, border | 0),
  copyTexSubImage2D: ({ gl }, target, level, toX, toY, x, y, width, height) =>
    run.copyTexSubImage2D(gl, target >>> 0, level | 0, toX | 0, toY | 0, x | 0, y | 0, width | 0, height | 0),
} satisfies Implementations<WebGLRenderingContext>;

export const webgl2 = {
  texStorage2D: ({ gl }, target, levels, format, width, height) =>
    run.texStorage2D(gl, target >>> 0, levels | 0, format >>> 0, width | 0, height | 0),
  texStorage3D: ({ gl }, target, levels, format, width, height, depth) =>
    run.texStorage3D(gl, target >>> 0, levels | 0, format >>> 0, width | 0, height | 0, depth | 0),
  copyTexSubImage3D: ({ gl }, target, level, toX, toY, toZ, x, y, width, height) =>
    run.copyTexSubImage3D(gl, target >>> 0, level | 0, toX | 0, toY | 0, toZ | 0, x | 0, y | 0, width | 0, height | 0),

  createSampler: creator(SAMPLERS, run.genSamplers),
  deleteSampler: deleter(SAMPLERS, run.deleteSamplers),
  isSampler: tester(SAMPLERS),
  bindSampler: ({ gl }, unit, sampler) => run.bindSampler(gl, unit >>> 0, SAMPLERS.nameOrZero(gl, sampler)),
  samplerParameterf: ({ gl }, sampler, pname, param) =>
    run.samplerParameterf(gl, SAMPLERS.nameOf(gl, sampler), pname >>> 0, +param),
  samplerParameteri: ({ gl }, sampler, pname, param) =>
    run.samplerParameteri(gl, SAMPLERS.nameOf(gl, sampler), pname >>> 0, param | 0),
  getSamplerParameter: ({ gl }, sampler, pname) =>
    run.getSamplerParameter(gl, SAMPLERS.nameOf(gl, sampler), pname >>> 0),
} satisfies Implementations<WebGL2RenderingContext>;
