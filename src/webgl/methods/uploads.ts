/** The calls that move pixels, whose overloads differ in their number of arguments. */
import * as run from '../../gl/commands';
import type { Context } from '../../gl/context';
import { describeValue, invalidOperation, invalidValue } from '../../gl/errors';
import type { Pixels } from '../../gl/pixels/transfer';
import type { Picture } from '../../gl/pixels/webgl-unpack';
import { uploadImage, uploadRegion, type Source } from '../../gl/textures/upload';
import * as GL from '../../constants.generated';
import { byteLengthOf } from '../../platform/views';
import { LOST_ON_REQUEST, PictureGivenUp } from '../canvas-picture';
import { WEBGL1_CONSTANTS as WEBGL } from '../constants.generated';
import { partOfView, toLong, toView, toViewOrNull } from '../idl';
import type { Session } from '../session';

/** The last one or two arguments: a view and an offset in it, null, or in WebGL 2 an offset into a buffer. */
function toPixels({ api }: Session, [pixels, ...offset]: unknown[]): Pixels {
  if (api === 'webgl1') return toViewOrNull(pixels);
  if (pixels == null) return null;
  if (offset[0] !== undefined) return partOfView(pixels, offset[0] as number, 0);
  return typeof pixels === 'object' ? toViewOrNull(pixels) : toLong(pixels);
}

/** No browser throws for a canvas that the program has lost. Any other missing picture would spoil this one unnoticed. */
function pictureOfSource(session: Session, source: unknown): Picture {
  try {
    return session.host.pictureOf(source);
  } catch (error) {
    if (error instanceof PictureGivenUp) invalidOperation(`the source's context is lost: ${LOST_ON_REQUEST}`);
    throw error;
  }
}

function toPicture(session: Session, source: unknown): Picture {
  const picture = pictureOfSource(session, source);
  if (picture.bytes.length === 0)
    invalidValue('the source has no pixels: it is empty, closed, broken or still loading');
  return (session.colourSpaceConversion === GL.NONE && picture.unconverted) || picture;
}

/** In WebGL 2, an image may stand where pixels do. */
function toSource(session: Session, last: unknown[]): Source {
  const [value, offset] = last;
  const isImage = session.api === 'webgl2' && typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);
  if (isImage) return toPicture(session, value);
  // An upload from past the end of its array fails as one from an array that is too short does.
  const pastEnd = ArrayBuffer.isView(value) && toLong(offset) > (value as Uint8Array).length;
  return toPixels(session, pastEnd ? [value, (value as Uint8Array).length] : last);
}

function checkCount(call: string, count: number, short: number): void {
  if (count !== short && count < 9) throw new TypeError(`${call} takes ${short} or 9 arguments, and got ${count}`);
}

function texImage2D(session: Session, ...args: number[]): void {
  checkCount('texImage2D', args.length, 6);
  const [target, level, internalformat] = args;
  const picture = args.length === 6 ? toPicture(session, args[5]) : null;
  const [width, height, border, format, type] = picture
    ? [picture.width, picture.height, 0, args[3], args[4]]
    : args.slice(3);
  const source = picture ?? toSource(session, args.slice(8));
  const extent = { width: width | 0, height: height | 0, depth: 1, dimensions: 2 } as const;
  uploadImage(
    session.gl,
    target >>> 0,
    level | 0,
    internalformat | 0,
    extent,
    border | 0,
    format >>> 0,
    type >>> 0,
    source,
  );
}

function texSubImage2D(session: Session, ...args: number[]): void {
  checkCount('texSubImage2D', args.length, 7);
  const [target, level, x, y] = args;
  const picture = args.length === 7 ? toPicture(session, args[6]) : null;
  const [width, height, format, type] = picture ? [picture.width, picture.height, args[4], args[5]] : args.slice(4);
  const source = picture ?? toSource(session, args.slice(8));
  const box = { x: x | 0, y: y | 0, z: 0, width: width | 0, height: height | 0, depth: 1 };
  uploadRegion(session.gl, target >>> 0, level | 0, box, 2, format >>> 0, type >>> 0, source);
}

function texImage3D(
  session: Session,
  target: number,
  level: number,
  internalformat: number,
  width: number,
  height: number,
  depth: number,
  border: number,
  format: number,
  type: number,
  pixels: unknown,
  ...offset: unknown[]
): void {
  const source = toSource(session, [pixels, ...offset]);
  const extent = { width: width | 0, height: height | 0, depth: depth | 0, dimensions: 3 } as const;
  uploadImage(
    session.gl,
    target >>> 0,
    level | 0,
    internalformat | 0,
    extent,
    border | 0,
    format >>> 0,
    type >>> 0,
    source,
  );
}

function texSubImage3D(
  session: Session,
  target: number,
  level: number,
  x: number,
  y: number,
  z: number,
  width: number,
  height: number,
  depth: number,
  format: number,
  type: number,
  pixels: unknown,
  ...offset: unknown[]
): void {
  const source = toSource(session, [pixels, ...offset]);
  const box = { x: x | 0, y: y | 0, z: z | 0, width: width | 0, height: height | 0, depth: depth | 0 };
  uploadRegion(session.gl, target >>> 0, level | 0, box, 3, format >>> 0, type >>> 0, source);
}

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
  const into = toPixels(session, [pixels, ...offset]);
  run.readPixels(session.gl, x | 0, y | 0, width | 0, height | 0, format >>> 0, type >>> 0, into);
}

function pixelStorei(session: Session, pname: number, param: number | boolean): void {
  const { gl } = session;
  const value = (param as number) | 0;
  if (pname >>> 0 === WEBGL.UNPACK_FLIP_Y_WEBGL) gl.pixels.flipY = value !== 0;
  else if (pname >>> 0 === WEBGL.UNPACK_PREMULTIPLY_ALPHA_WEBGL) gl.pixels.premultiplyAlpha = value !== 0;
  else if (pname >>> 0 !== WEBGL.UNPACK_COLORSPACE_CONVERSION_WEBGL) run.pixelStorei(gl, pname >>> 0, value);
  else if (value === GL.NONE || value === WEBGL.BROWSER_DEFAULT_WEBGL) session.colourSpaceConversion = value;
  else invalidValue(`the conversion must be NONE or BROWSER_DEFAULT_WEBGL, and is ${describeValue(value)}`);
}

/** The last arguments: a view, perhaps with an offset and a length, or in WebGL 2 a size and an offset into a buffer. */
function toBlocks({ api }: Session, [data, ...rest]: unknown[]): [imageSize: number, data: Pixels] {
  if (api === 'webgl2' && rest.length === 1 && !ArrayBuffer.isView(data))
    return [(data as number) | 0, toLong(rest[0])];
  const view = api === 'webgl1' ? toView(data) : partOfView(data, rest[0] as number, rest[1] as number);
  return [byteLengthOf(view), view];
}

/** All of the call's first `count` arguments are integers. */
function compressed(
  command: (gl: Context, ...args: never[]) => void,
  count: number,
): (session: Session, ...args: number[]) => void {
  return (session, ...args) => {
    const integers = args.slice(0, count).map((value) => value | 0);
    command(session.gl, ...([...integers, ...toBlocks(session, args.slice(count))] as never[]));
  };
}

export const webgl1 = {
  pixelStorei,
  readPixels,
  texImage2D,
  texSubImage2D,
  compressedTexImage2D: compressed(run.compressedTexImage2D, 6),
  compressedTexSubImage2D: compressed(run.compressedTexSubImage2D, 7),
};

export const webgl2 = {
  texImage3D,
  texSubImage3D,
  compressedTexImage3D: compressed(run.compressedTexImage3D, 7),
  compressedTexSubImage3D: compressed(run.compressedTexSubImage3D, 9),
};
