/** Most of a draw's state is that of other draws too. The page holds each part once, and so opens sooner. */
import type { DrawRecord, Report } from './report';

const SHARED_LISTS = ['uniforms', 'blocks', 'samplers', 'attributes', 'buffers', 'callers'] as const;
const SHARED_VALUES = ['state', 'elementBuffer', 'place'] as const;

/** In its draws, those fields hold places in `parts`. */
export interface SharedReport extends Omit<Report, 'draws'> {
  readonly draws: object[];
  readonly parts: unknown[];
}

function mapParts(draw: object, map: (part: unknown) => unknown): object {
  const copy: Record<string, unknown> = { ...draw };
  for (const field of SHARED_LISTS) copy[field] = (copy[field] as unknown[]).map(map);
  for (const field of SHARED_VALUES) copy[field] = map(copy[field]);
  return copy;
}

export function share(report: Report): SharedReport {
  const parts: unknown[] = [];
  const places = new Map<string, number>();
  function placeOf(part: unknown): number {
    const key = JSON.stringify(part);
    if (!places.has(key)) places.set(key, parts.push(part) - 1);
    return places.get(key)!;
  }
  return { ...report, draws: report.draws.map((draw) => mapParts(draw, placeOf)), parts };
}

export function unshare({ draws, parts, ...rest }: SharedReport): Report {
  return { ...rest, draws: draws.map((draw) => mapParts(draw, (place) => parts[place as number]) as DrawRecord) };
}
