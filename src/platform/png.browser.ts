import { zlibSync } from 'fflate';
import { assemblePNG, filterRows } from './png-file';

type InNode = typeof import('./png');

export const encodePNG: InNode['encodePNG'] = (width, height, rgba) =>
  assemblePNG(width, height, zlibSync(filterRows(width, height, rgba), { level: 3 })) as Buffer;

export const encodePNGAsync: InNode['encodePNGAsync'] = async (...picture) => encodePNG(...picture);
