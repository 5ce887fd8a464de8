export { createContext } from '../gl/create-context';
export type * from '../gl/create-context';
export { GLError } from '../gl/errors';
