export type { AccessSite } from './access';
export { blit } from './blit';
export { SoftwareTexture } from './texture';
export { type TextureUnits, textureUnitsOf } from './units';
export { emitBatchedLookup } from './access';
