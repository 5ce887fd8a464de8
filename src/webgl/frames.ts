/** How many animation frames have ended. A context compares it with the frame in which it last drew. */
export const frames = { ended: 0 };

/**
 * Stands for a browser's compositing (WebGL 1.0, section 2.2): each drawing buffer that is not preserved is cleared at
 * its next draw. Until then it keeps its picture, so that it can still be read.
 */
export function endAnimationFrame(): void {
  frames.ended++;
}
