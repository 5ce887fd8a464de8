/** The code that a shader runs for a `TextureAccess`. */
import type { TextureAccess, Value } from '../../../glsl/ir/ir';
import { type FunctionBuilder, i32, type I32, i32x4, tableEntry, v128, type V128 } from '../../../kernel';
import {
  BATCHED_SIGNATURE,
  type BatchedOperands,
  Descriptor,
  lookupIndex,
  LOOKUPS,
  operandCounts,
  type Operands,
  returnedComponents,
  type SlotUse,
  lookupSignature,
} from './descriptor';
import { isBelow, levelsByLane, sharedLevel, sizeInShader } from './level-view';

/** Where in a shader an access stands. */
export interface AccessSite {
  readonly f: FunctionBuilder;
  /** The address that was given to `TextureUnits.write`. */
  readonly descriptors: I32;
  /** The sampler or image slot, within the access's own range. */
  readonly slot: number | I32;
  /** A local or a constant. Any lane may hold any bits. */
  operand(value: Value): V128;
  /** The lanes that may store. */
  readonly mask: V128;
}

function emitSize(site: AccessSite, descriptor: I32, use: SlotUse, access: TextureAccess): V128[] {
  const { f } = site;
  if (use.shape.buffer) return [v128.load32Splat(descriptor, Descriptor.BUFFER_TEXELS)];
  const table = i32.load(descriptor, Descriptor.TABLE);
  const lod =
    access.level && !(access.level.kind === 'constant' && access.level.bits === 0) && site.operand(access.level);
  const exists = lod && f.let(isBelow(lod, v128.load32Splat(descriptor, Descriptor.LEVELS)));
  const level = exists
    ? levelsByLane(f, table, v128.and(lod, exists), { hasDepth: use.shape.dimensions === 3 })
    : sharedLevel(f, table);
  return sizeInShader(level, use.shape).map((size) => v128.and(size, exists || v128.ones));
}

function callLookup(site: AccessSite, descriptor: I32, use: SlotUse, access: TextureAccess): V128[] {
  const index = lookupIndex(access);
  const lookup = LOOKUPS[index];
  const read = (values: readonly (Value | null)[]): V128[] =>
    values.map((value) => (value ? site.operand(value) : v128.zero));
  const offsets = read(access.offsets);
  const operands: Operands<V128> = {
    coordinates: read(access.coordinates).map((value, axis) =>
      lookup.kind === 'fetch' && offsets[axis] ? i32x4.add(value, offsets[axis]) : value,
    ),
    reference: read([access.reference]),
    level: read([access.level]),
    gradients: read(access.gradients),
    offsets,
  };
  const passed = operandCounts(use, lookup).flatMap(([sort, count]) => operands[sort].slice(0, count));
  const components = returnedComponents(use, lookup);
  const slot = i32.load(descriptor, Descriptor.FUNCTIONS + 4 * index);
  const callee = tableEntry(slot, lookupSignature(passed.length, components.length));
  const results = site.f.call(callee, descriptor, ...passed);
  return [0, 1, 2, 3].map((component) => results[components.indexOf(component)] ?? v128.zero);
}

export type BatchSite = Pick<AccessSite, 'f' | 'descriptors'>;

export function emitBatchedLookup(
  { f, descriptors }: BatchSite,
  access: TextureAccess,
  operands: BatchedOperands,
): void {
  const descriptor = f.let(i32.add(descriptors, access.sampler.first * Descriptor.BYTES));
  const slot = i32.load(descriptor, Descriptor.FUNCTIONS + 4 * lookupIndex(access, true));
  const { from, to, pitch, carried } = operands;
  f.call(tableEntry(slot, BATCHED_SIGNATURE), descriptor, from, to, pitch, carried);
}

export function emitTextureAccess(site: AccessSite, use: SlotUse, access: TextureAccess): V128[] {
  const { f, slot } = site;
  const offset = typeof slot === 'number' ? slot * Descriptor.BYTES : i32.mul(slot, Descriptor.BYTES);
  const descriptor = f.let(i32.add(site.descriptors, offset));
  switch (access.mode) {
    case 'size':
      return emitSize(site, descriptor, use, access).map((size) => f.let(size));
    case 'levels':
      return [f.let(v128.load32Splat(descriptor, Descriptor.LEVELS))];
    case 'samples':
      return [f.let(v128.load32Splat(descriptor, Descriptor.SAMPLES))];
    default:
      return callLookup(site, descriptor, use, access);
  }
}
