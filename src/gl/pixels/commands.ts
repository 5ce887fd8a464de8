export { pixelStoref, pixelStorei } from './store';
