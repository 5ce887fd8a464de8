/** WebGL is most of anygl, so it loads on first use: many workers draw only in 2D, or only decode images. */
export { openWebGL, webglClasses } from '../../../webgl/index';
