import { viewOf } from './format';

const ORIENTATION_TAG = 0x112;

/** `exif` starts at its TIFF header. As in browsers, data that makes no sense leaves the picture as it is. */
export function orientationIn(exif: Uint8Array | undefined): number {
  if (!exif || exif.length < 8) return 1;
  const tiff = viewOf(exif);
  const little = exif[0] === 0x49;
  const directory = tiff.getUint32(4, little);
  const count = directory + 2 <= exif.length ? tiff.getUint16(directory, little) : 0;
  for (let index = 0, at = directory + 2; index < count && at + 12 <= exif.length; index++, at += 12) {
    if (tiff.getUint16(at, little) === ORIENTATION_TAG) return tiff.getUint16(at + 8, little);
  }
  return 1;
}
