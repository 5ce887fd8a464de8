import type { Context } from '../context';
import { reportShortBlock } from '../programs/for-draw';

const MOST_WAITING = 16;

/** For validation, during which a debug callback must not run: it could delete what the draw is about to use. */
export function warnAfterDraw(gl: Context, type: number, id: number, severity: number, text: string): void {
  const { warnings } = gl.draws;
  if (warnings.length < MOST_WAITING && !warnings.some((each) => each[3] === text))
    warnings.push([type, id, severity, text]);
}

/** Once a draw or dispatch has done its work. */
export function reportWarnings(gl: Context): void {
  reportShortBlock(gl);
  const { warnings } = gl.draws;
  while (warnings.length > 0) gl.debug.report(...warnings.shift()!);
}
