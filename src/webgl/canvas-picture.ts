/** The drawing buffer as the canvas's picture. It is the picture that was drawn, at the size asked for, or an error. */
import * as GL from '../constants.generated';
import { checkWorking, readPicture, readPictureAsync } from '../gl/pixels/png';
import { Picture } from '../gl/pixels/webgl-unpack';
import { keepWithinBudget, withRoom } from './budget';
import type { Session } from './session';

export const LOST_ON_REQUEST = 'loseContext was called';

/** The program gave the picture up itself, so this loss is no surprise to it. */
export class PictureGivenUp extends Error {}

export function checkPicture(session: Session): void {
  session.noteUse();
  if (session.gl.lostReason === LOST_ON_REQUEST) {
    throw new PictureGivenUp(`There is no picture, because the context is lost: ${LOST_ON_REQUEST}`);
  }
  if (session.isLost) checkWorking(session.gl);
  if (session.blankedBy !== null) {
    throw new Error(`There is no picture, because nothing was drawn since the context was lost: ${session.blankedBy}`);
  }
  // A program that has read the error knows what is missing from its picture.
  if (session.gl.errors.includes(GL.OUT_OF_MEMORY)) {
    throw new Error(`There is no picture, because a call ran out of memory: ${session.shortage}`);
  }
  if (session.shortfall !== null) throw new RangeError(`There is no picture of the canvas: ${session.shortfall}`);
}

/** Takes the size now, which may change while the bytes are awaited. */
function framing(session: Session): (bytes: Uint8Array) => Picture {
  checkPicture(session);
  keepWithinBudget();
  const { width, height } = session.size;
  const { premultipliedAlpha, alpha } = session.attributes;
  return (bytes) => new Picture(width, height, bytes, premultipliedAlpha && alpha, false);
}

export function takePicture(session: Session): Picture {
  return framing(session)(withRoom(session.claim, () => readPicture(session.gl)));
}

/** It throws at once if there is sure to be no picture. */
export function takePictureAsync(session: Session, signal?: AbortSignal): Promise<Picture> {
  const frame = framing(session);
  const { claim, gl } = session;
  const bytes = withRoom(claim, () => readPictureAsync(gl, signal));
  claim.waiters++;
  return bytes.then(frame).finally(() => claim.waiters--);
}

/** WebGL leaves pixels outside the drawing buffer unwritten, which would pass for a picture of the whole canvas. */
export function checkReadArea({ gl, shortfall }: Session, right: number, top: number): void {
  const { read, drawingBuffer } = gl.framebuffers;
  if (shortfall !== null && read === drawingBuffer && (right > drawingBuffer.width || top > drawingBuffer.height)) {
    throw new RangeError(`readPixels reaches past the drawing buffer: ${shortfall}`);
  }
}
