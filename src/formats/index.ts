export type { Channel, Format, StorageFormat, TransferFormat, VertexFormat } from './format';
export { imageFormat, storageFormat, texelBufferFormat } from './storage';
export { isPixelFormat, naturalTransferFormat, pixelTypeBytes, transferFormat } from './transfer';
export { vertexFormat } from './vertex';
