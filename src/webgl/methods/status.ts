/** The calls about the context itself. */
import * as GL from '../../constants.generated';
import { invalidEnum, invalidOperation, invalidValue, enumName } from '../../gl/errors';
import { getError } from '../../gl/get/commands';
import { findRenderableFormat } from '../../gl/images/renderable';
import { LIMITS } from '../../limits';
import { alsoWhenLost } from '../facade';
import type { Session } from '../session';

function drawingBufferStorage(session: Session, sizedFormat: number, givenWidth: number, givenHeight: number): void {
  const [format, width, height] = [sizedFormat >>> 0, givenWidth >>> 0, givenHeight >>> 0];
  if (!session.attributes.alpha) invalidOperation('the context must have been made with alpha');
  const offered = (format === GL.SRGB8_ALPHA8 || format === GL.RGBA16F) && findRenderableFormat(session.gl, format);
  if (format !== GL.RGBA8 && !offered)
    invalidEnum(`${enumName(format)} is not a format for the drawing buffer, or needs an extension`);
  if (Math.max(width, height) > LIMITS.textureSize)
    invalidValue(`${width}×${height} is more than ${LIMITS.textureSize} a side`);
  session.reallocate(width, height, format);
}

export const webgl1 = {
  getError: alsoWhenLost(
    ({ gl }: Session) => getError(gl),
    ({ errorsWhileLost }) => errorsWhileLost.shift() ?? GL.NO_ERROR,
  ),
  isContextLost: alsoWhenLost((session: Session) => session.isLost),
  getContextAttributes: ({ attributes }: Session): WebGLContextAttributes => ({ ...attributes }),
  drawingBufferStorage,
};
