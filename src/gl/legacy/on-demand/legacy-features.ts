export * as commands from './commands';
export { STEERING } from './steering';
