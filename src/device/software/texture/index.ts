export type { AccessSite } from './access';
export { blit } from './blit';
export { SoftwareTexture } from './texture';
export { TextureUnits } from './units';
export { emitBatchedLookup } from './access';
