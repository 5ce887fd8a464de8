import type * as Skia from '@napi-rs/canvas';
import { skia } from './skia';

let context: Skia.SKRSContext2D | undefined;

export function measureText(font: string, text: string): TextMetrics {
  context ??= skia().createCanvas(1, 1).getContext('2d');
  context.font = font;
  return context.measureText(text.replace(/\s+/g, ' ')) as TextMetrics;
}

/** Left, top, right and bottom of SVG path data. */
export const measurePath = (data: string): number[] => new (skia().Path2D)(data).computeTightBounds();
