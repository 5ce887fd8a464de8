export * from './buffer-textures';
export * from './compressed';
export * from './contents';
export * from './copy-image';
export {
  getInternalformatParameter,
  getSamplerParameter,
  getTexLevelParameter,
  getTexParameter,
  getTextureLevelParameter,
  getTextureParameter,
} from './get';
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
export {
  texImage1D,
  texImage2D,
  texImage3D,
  texSubImage1D,
  texSubImage2D,
  texSubImage3D,
  textureSubImage1D,
  textureSubImage2D,
  textureSubImage3D,
} from './upload';
export * from './views';
