// The bundle gets this list as data, so that each name can be defined before WebGL is loaded.
import { webglClasses } from './webgl-contexts';

export const WEBGL_NAMES: string[] = Object.keys(webglClasses());
