// How closely a library's picture on anygl must follow Chromium's.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { comparePictures } from '../helpers';

/** Out of 255 a channel. A pixel beyond it is an edge pixel if it lies within the range of the other's neighbours. */
const TOLERANCE = 8;
const WRONG_SHARE = 0.001;
const EDGE_SHARE = 0.02;
const MEAN_DIFFERENCE = 1;

export const pictureIn = (url: string) => PNG.sync.read(Buffer.from(url.split(',')[1], 'base64'));

export const countColours = ({ data }: PNG): number => new Set(new Uint32Array(Uint8Array.from(data).buffer)).size;

export function keepPicture(name: string, picture: PNG): void {
  const folder = process.env.ANYGL_PICTURES;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, `${name}.png`), PNG.sync.write(picture));
}

/** Empty when the two agree. ANYGL_PICTURES prints the figures. */
export function differences(name: string, ours: PNG, theirs: PNG): string[] {
  const { wrong, edges } = comparePictures(ours, theirs, TOLERANCE);
  const mean = ours.data.reduce((sum, value, at) => sum + Math.abs(value - theirs.data[at]), 0) / ours.data.length;
  if (process.env.ANYGL_PICTURES) console.log(name, { wrong, edges, mean });
  const area = ours.width * ours.height;
  return [
    countColours(theirs) <= 100 && "Chromium's picture has too few colours to tell anything",
    wrong > WRONG_SHARE * area && `${wrong} pixels differ away from any edge`,
    edges > EDGE_SHARE * area && `${edges} pixels differ on edges`,
    mean > MEAN_DIFFERENCE && `the mean difference is ${mean}`,
  ].filter((difference) => difference !== false);
}
