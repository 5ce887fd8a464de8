/// <reference lib="dom" preserve="true" />
export { createHeadlessContext as default } from '../webgl/dom/headless';
