export { readPixels } from './read-pixels';
export { pixelStoref, pixelStorei } from './store';
