/// <reference lib="dom" preserve="true" />
export { createHeadlessContext as default } from '../web/html/canvas/headless';
