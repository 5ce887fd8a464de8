import type * as pngjs from 'pngjs';

type InNode = typeof import('./png');

export const encodePNG: InNode['encodePNG'] = (width, height, data) =>
  (require('pngjs/browser') as typeof pngjs).PNG.sync.write({ width, height, data } as pngjs.PNG);

export const encodePNGAsync: InNode['encodePNGAsync'] = async (...picture) => encodePNG(...picture);
