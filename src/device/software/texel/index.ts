export { absentComponent, decodeChannel, decodeColour } from './decode';
export { elementStores, gatherElements, loadRun, storeRun } from './elements';
export { encodeChannel, encodeColour, encodeDepth, wordCount } from './encode';
export { floatToHalf, upperHalfToFloat } from './small-floats';
export { linearToSrgb, mapRgb, srgbToLinear } from './srgb';
