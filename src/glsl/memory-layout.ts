/** Where the parts of a type lie in memory. */
import type { MemoryLayout } from './lower/placement';
import type { Packing } from './qualifiers';
import { LinkError } from './shader';
import type { ArrayType, NumericType, StructType, Type } from './types';

/** `tight` leaves no gaps. The default block uses it, so that setting a uniform is a plain copy. */
export type LayoutRule = Packing | 'tight';

export interface SizedLayout extends MemoryLayout {
  /** An unsized array counts as empty. */
  readonly bytes: number;
  readonly alignment: number;
  readonly element: SizedLayout | null;
  readonly members: readonly { readonly offset: number; readonly layout: SizedLayout }[];
}

const EMPTY: SizedLayout = { bytes: 0, alignment: 4, stride: 0, rowMajor: false, element: null, members: [] };

export const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;

function vectorAlignment(size: number, rule: LayoutRule): number {
  return rule === 'tight' ? 4 : 4 * (size === 3 ? 4 : size);
}

/** The least alignment of arrays, matrices and structures. */
function aggregateAlignment(rule: LayoutRule): number {
  return rule === 'tight' || rule === 'std430' ? 4 : 16;
}

function layoutNumeric({ rows, columns }: NumericType, rule: LayoutRule, rowMajor: boolean): SizedLayout {
  if (columns === 1) return { ...EMPTY, bytes: 4 * rows, alignment: vectorAlignment(rows, rule) };
  const [size, count] = rowMajor ? [columns, rows] : [rows, columns];
  const alignment = Math.max(vectorAlignment(size, rule), aggregateAlignment(rule));
  const stride = roundUp(4 * size, alignment);
  return { ...EMPTY, bytes: stride * count, alignment, stride, rowMajor };
}

function layoutArray(type: ArrayType, rule: LayoutRule, rowMajor: boolean): SizedLayout {
  const element = layoutType(type.element, rule, rowMajor);
  const alignment = Math.max(element.alignment, aggregateAlignment(rule));
  const stride = roundUp(element.bytes, alignment);
  return { ...EMPTY, bytes: stride * type.length, alignment, stride, element };
}

function layoutStruct(type: StructType, rule: LayoutRule, rowMajor: boolean, blockAlign = 1): SizedLayout {
  let end = 0;
  let alignment = aggregateAlignment(rule);
  const members = type.members.map(({ name, type: memberType, qualifiers: { layout: stated } }) => {
    const layout = layoutType(memberType, rule, stated.rowMajor ?? rowMajor);
    const start = stated.offset ?? end;
    if (start < end) {
      throw new LinkError(`'${name}' has offset ${start}, but the member before it in '${type.name}' ends at ${end}`);
    }
    if (stated.offset !== undefined && start % layout.alignment !== 0) {
      throw new LinkError(`'${name}' has offset ${start}, which is no multiple of its alignment, ${layout.alignment}`);
    }
    const offset = roundUp(start, Math.max(layout.alignment, stated.align ?? blockAlign));
    end = offset + layout.bytes;
    alignment = Math.max(alignment, layout.alignment);
    return { offset, layout };
  });
  return { ...EMPTY, bytes: roundUp(end, alignment), alignment, members };
}

/** Samplers and images take no room; an atomic counter takes one word. */
export function layoutType(type: Type, rule: LayoutRule, rowMajor = false): SizedLayout {
  if (type.kind === 'numeric') return layoutNumeric(type, rule, rowMajor);
  if (type.kind === 'array') return layoutArray(type, rule, rowMajor);
  if (type.kind === 'struct') return layoutStruct(type, rule, rowMajor);
  return type.kind === 'counter' ? { ...EMPTY, bytes: 4 } : EMPTY;
}

/** Throws a `LinkError` when stated offsets overlap or are misaligned. `align` is the block's own qualifier. */
export function layoutBlock(members: StructType, packing: Packing, align?: number): SizedLayout {
  return layoutStruct(members, packing, false, align);
}
