export { dispatch } from './dispatch';
