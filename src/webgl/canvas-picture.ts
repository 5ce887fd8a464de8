/** The drawing buffer as the canvas's picture. It is the picture that was drawn, at the size asked for, or an error. */
import { checkWorking, readPicture, readPictureAsync } from '../gl/pixels/png';
import { Picture } from '../gl/pixels/webgl-unpack';
import type { Session } from './session';

export function checkPicture(session: Session): void {
  if (session.isLost) checkWorking(session.gl);
  if (session.blankedBy !== null) {
    throw new Error(`There is no picture, because nothing was drawn since the context was lost: ${session.blankedBy}`);
  }
  if (session.shortfall !== null) throw new RangeError(`There is no picture of the canvas: ${session.shortfall}`);
}

/** Takes the size now, which may change while the bytes are awaited. */
function framing(session: Session): (bytes: Uint8Array) => Picture {
  checkPicture(session);
  const { width, height } = session.size;
  const { premultipliedAlpha, alpha } = session.attributes;
  return (bytes) => new Picture(width, height, bytes, premultipliedAlpha && alpha, false);
}

export function takePicture(session: Session): Picture {
  return framing(session)(readPicture(session.gl));
}

export async function takePictureAsync(session: Session): Promise<Picture> {
  return framing(session)(await readPictureAsync(session.gl));
}

/** WebGL leaves pixels outside the drawing buffer unwritten, which would pass for a picture of the whole canvas. */
export function checkReadArea({ gl, shortfall }: Session, right: number, top: number): void {
  const { read, drawingBuffer } = gl.framebuffers;
  if (shortfall !== null && read === drawingBuffer && (right > drawingBuffer.width || top > drawingBuffer.height)) {
    throw new RangeError(`readPixels reaches past the drawing buffer: ${shortfall}`);
  }
}
