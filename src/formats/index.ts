export { codecOf, type CompressedFormat, compressedFormats } from './compressed';
export type { Channel, Format, StorageFormat, TransferFormat, VertexFormat } from './format';
export { ALL_SHAPES, layerShape, SHAPES, storedShape, type TextureShape } from './shape';
export { imageFormat, storageFormat, texelBufferFormat } from './storage';
export { isPixelFormat, naturalTransferFormat, pixelTypeBytes, transferFormat } from './transfer';
export { vertexFormat } from './vertex';
