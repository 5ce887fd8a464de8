export * from './contents';
export {
  getInternalformatParameter,
  getSamplerParameter,
  getTexLevelParameter,
  getTexParameter,
  getTextureLevelParameter,
  getTextureParameter,
} from './get';
export * from './left-out';
export { generateMipmap, generateTextureMipmap } from './mipmaps';
export * from './objects';
export {
  samplerParameterIiv,
  samplerParameterIuiv,
  samplerParameterf,
  samplerParameterfv,
  samplerParameteri,
  samplerParameteriv,
  texParameterIiv,
  texParameterIuiv,
  texParameterf,
  texParameterfv,
  texParameteri,
  texParameteriv,
  textureParameterIiv,
  textureParameterIuiv,
  textureParameterf,
  textureParameterfv,
  textureParameteri,
  textureParameteriv,
} from './set-parameters';
export * from './storage';
export { texImage2D, texImage3D, texSubImage2D, texSubImage3D, textureSubImage2D, textureSubImage3D } from './upload';
