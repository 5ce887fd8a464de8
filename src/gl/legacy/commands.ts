/** The commands that only the compatibility profile has. Many differ only in C's types. */
export {
  clientActiveTexture,
  colorPointer,
  disableClientState,
  enableClientState,
  fogCoordPointer,
  normalPointer,
  secondaryColorPointer,
  texCoordPointer,
  vertexPointer,
} from './arrays';
export { popAttrib, pushAttrib } from './attribute-stack';
export * from './left-out';
export { alphaFunc, clipPlane, fogf, fogf as fogi, fogfv, fogiv, getClipPlane } from './effects';
export {
  colorMaterial,
  getLight,
  getMaterial,
  lightf,
  lightf as lighti,
  lightfv,
  lightiv,
  lightModelf,
  lightModelf as lightModeli,
  lightModelfv,
  lightModeliv,
  materialf,
  materialf as materiali,
  materialfv,
  materialiv,
  shadeModel,
} from './lighting';
export { callList, callLists, deleteLists, endList, genLists, isList, listBase, newList } from './lists';
export {
  frustum,
  loadIdentity,
  loadMatrixf,
  loadMatrixf as loadMatrixd,
  loadTransposeMatrixf,
  loadTransposeMatrixf as loadTransposeMatrixd,
  matrixMode,
  multMatrixf,
  multMatrixf as multMatrixd,
  multTransposeMatrixf,
  multTransposeMatrixf as multTransposeMatrixd,
  ortho,
  popMatrix,
  pushMatrix,
  rotatef,
  rotatef as rotated,
  scalef,
  scalef as scaled,
  translatef,
  translatef as translated,
} from './matrices';
export {
  getTexEnv,
  getTexGen,
  texGenf,
  texGenf as texGeni,
  texGenf as texGend,
  texGenfv,
  texGenfv as texGeniv,
  texGenfv as texGendv,
  texEnvf,
  texEnvf as texEnvi,
  texEnvfv,
  texEnviv,
} from './texturing';
export * from './vertex-commands';
