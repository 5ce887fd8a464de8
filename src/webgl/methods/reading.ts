import { checkReadArea } from '../canvas-picture';
import type { Session } from '../session';
import * as uploads from './uploads';

function readPixels(
  session: Session,
  x: number,
  y: number,
  width: number,
  height: number,
  format: number,
  type: number,
  pixels: unknown,
  ...offset: unknown[]
): void {
  if (session.shortfall !== null) checkReadArea(session, (x | 0) + (width | 0), (y | 0) + (height | 0));
  uploads.webgl1.readPixels(session, x, y, width, height, format, type, pixels, ...offset);
}

export const webgl1 = { readPixels };
