import type { RenderTarget } from '../../device/state';
import type { Context } from '../context';
import { completeTarget } from './completeness';

/** The same object for as long as the draw framebuffer stays as it is. */
export function targetForDraw(gl: Context): RenderTarget {
  return completeTarget(gl, gl.framebuffers.draw);
}
