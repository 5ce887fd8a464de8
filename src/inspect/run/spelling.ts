/** A fix is spelled so that it runs in the script's own API. */
import type { Context } from '../../gl/context';

const OPENGL = {
  bindScreen: 'gl.bindFramebuffer(gl.FRAMEBUFFER, 0)',
  unbindVertexArray: 'gl.bindVertexArray(0)',
  deleteVertexArray: 'gl.deleteVertexArrays([array])',
  deleteBuffer: 'gl.deleteBuffers([buffer])',
};

const WEBGL2: typeof OPENGL = {
  bindScreen: 'gl.bindFramebuffer(gl.FRAMEBUFFER, null)',
  unbindVertexArray: 'gl.bindVertexArray(null)',
  deleteVertexArray: 'gl.deleteVertexArray(array)',
  deleteBuffer: 'gl.deleteBuffer(buffer)',
};

const WEBGL1: typeof OPENGL = {
  ...WEBGL2,
  unbindVertexArray: "gl.getExtension('OES_vertex_array_object').bindVertexArrayOES(null)",
  deleteVertexArray: "gl.getExtension('OES_vertex_array_object').deleteVertexArrayOES(array)",
};

const BY_API = { core: OPENGL, compatibility: OPENGL, webgl1: WEBGL1, webgl2: WEBGL2 };

export const spellingIn = ({ api }: Context): typeof OPENGL => BY_API[api.name];

export const isWebGL = ({ api }: Context): boolean => BY_API[api.name] !== OPENGL;
