export { absentComponent, decodeChannel, decodeColour } from './decode';
export { elementStores, gatherElements, loadRun, storeRun } from './elements';
export { encodeColour, encodeDepth, wordCount } from './encode';
export { linearToSrgb, mapRgb, srgbToLinear } from './srgb';
