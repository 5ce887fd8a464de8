/** The page round WebGL loads only when a program asks for it. */
import type * as page from './install';
import type { PageOptions } from './settings';

export type { PageOptions };

const loadPage = (): typeof page => require('./install');

/**
 * Gives a window, or Node's globals, what libraries expect of a browser: a DOM, canvases, images, workers and loading.
 * It replaces nothing that works, and calling it again does nothing.
 */
export function install(window: object = globalThis): void {
  loadPage().install(window as typeof globalThis);
}

/** Sets what a page may load, and its viewport. Options that are left out keep their values. */
export function configure(options: PageOptions): void {
  loadPage().configure(options);
}
