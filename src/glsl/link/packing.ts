/** GLSL ES's rule for whether variables fit in a number of four-component rows. WebGL refuses what does not. */
import type { NumericType, Type } from '../types';
import { leavesOf } from './leaves';

interface Shape {
  readonly width: number;
  readonly height: number;
}

function shapesOf(type: Type): Shape[] {
  return leavesOf('', type).flatMap((leaf) => {
    if (leaf.type.kind !== 'numeric') return [];
    const { rows, columns }: NumericType = leaf.type;
    const side = Math.max(rows, columns);
    // The rule widens mat2 to whole rows, and makes other matrices square.
    const width = columns > 1 && side === 2 ? 4 : side;
    return [{ width, height: (columns > 1 ? side : 1) * leaf.arraySize }];
  });
}

export function fitsRows(types: readonly Type[], rowCount: number): boolean {
  const shapes = types.flatMap(shapesOf).sort((a, b) => b.height - a.height);
  const heightsOf = (width: number): number[] => shapes.filter((shape) => shape.width === width).map((s) => s.height);
  const total = (width: number): number => heightsOf(width).reduce((sum, height) => sum + height, 0);

  const belowFours = rowCount - total(4);
  const belowThrees = belowFours - total(3);
  if (belowThrees < 0) return false;

  // Pairs fill the left two columns from the top, and then the right two from the bottom.
  const pairs = [belowThrees, belowThrees];
  for (const height of heightsOf(2)) {
    const side = pairs.findIndex((free) => free >= height);
    if (side < 0) return false;
    pairs[side] -= height;
  }

  const columns = [pairs[0], pairs[0], pairs[1], pairs[1] + total(3)];
  for (const height of heightsOf(1)) {
    const tightest = Math.min(...columns.filter((free) => free >= height));
    if (tightest === Infinity) return false;
    columns[columns.indexOf(tightest)] -= height;
  }
  return true;
}
