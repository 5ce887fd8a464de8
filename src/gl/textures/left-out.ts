/** Calls for kinds of texture that anygl does not have. Each fails, and says so. */
import type { Context } from '../context';
import { invalidEnum, invalidOperation } from '../errors';

type LeftOut = (gl: Context, ...args: unknown[]) => never;

const oneDimensional: LeftOut = () => invalidEnum('anygl leaves out 1D textures: use a 2D texture of height 1');
const compressed: LeftOut = () => invalidEnum('anygl leaves out compressed textures');
const multisampleArray: LeftOut = () => invalidEnum('anygl leaves out multisample array textures');

export const textureView: LeftOut = () => invalidOperation('anygl leaves out texture views');

export {
  compressed as compressedTexImage1D,
  compressed as compressedTexImage2D,
  compressed as compressedTexImage3D,
  compressed as compressedTexSubImage1D,
  compressed as compressedTexSubImage2D,
  compressed as compressedTexSubImage3D,
  compressed as compressedTextureSubImage1D,
  compressed as compressedTextureSubImage2D,
  compressed as compressedTextureSubImage3D,
  compressed as getCompressedTexImage,
  compressed as getCompressedTextureImage,
  compressed as getCompressedTextureSubImage,
  multisampleArray as texImage3DMultisample,
  multisampleArray as texStorage3DMultisample,
  multisampleArray as textureStorage3DMultisample,
  oneDimensional as copyTexImage1D,
  oneDimensional as copyTexSubImage1D,
  oneDimensional as copyTextureSubImage1D,
  oneDimensional as framebufferTexture1D,
  oneDimensional as texImage1D,
  oneDimensional as texStorage1D,
  oneDimensional as texSubImage1D,
  oneDimensional as textureStorage1D,
  oneDimensional as textureSubImage1D,
};
