/** Gives the uniforms outside blocks their words, their sampler and image slots, and their locations. */
import { CONSTANTS } from '../../constants.evaluated';
import { imageFormat, type Format } from '../../formats';
import { LIMITS } from '../../limits';
import { layoutType, roundUp } from '../memory-layout';
import { LinkError } from '../shader';
import type { ImageType, SamplerType } from '../types';
import { countIn, leavesOf, type Leaf } from './leaves';
import { variableResource } from './reflection';
import type { SharedGlobal } from './shared-globals';
import type { StorageBuilder } from './storage-builder';

const locationsOf = ({ global }: SharedGlobal): number => countIn(global.type, () => 1);

/** Stated locations first, then the others in the lowest gaps that hold them. */
function assignLocations(uniforms: readonly SharedGlobal[]): Map<SharedGlobal, number> {
  const locations = new Map<SharedGlobal, number>();
  const stated = uniforms.filter(({ layout }) => layout.location !== undefined);
  const gaps: { start: number; end: number }[] = [];
  let end = 0;
  let previous = '';
  for (const uniform of stated.sort((a, b) => a.layout.location! - b.layout.location!)) {
    const { name } = uniform.global;
    const start = uniform.layout.location!;
    if (start < end) throw new LinkError(`the uniforms '${previous}' and '${name}' overlap at location ${start}`);
    if (start > end) gaps.push({ start: end, end: start });
    end = start + locationsOf(uniform);
    if (end > LIMITS.uniformLocations) {
      const highest = LIMITS.uniformLocations - 1;
      throw new LinkError(`the uniform '${name}' reaches location ${end - 1}; the highest is ${highest}`);
    }
    previous = name;
    locations.set(uniform, start);
  }
  gaps.push({ start: end, end: Infinity });
  for (const uniform of uniforms) {
    if (locations.has(uniform) || uniform.global.builtIn) continue;
    const count = locationsOf(uniform);
    const gap = gaps.find((free) => free.end - free.start >= count)!;
    locations.set(uniform, gap.start);
    gap.start += count;
  }
  return locations;
}

/** GLSL spells these as OpenGL does, but in lower case. */
function formatNamed(qualifier: string | undefined): Format | null {
  return qualifier === undefined ? null : imageFormat(CONSTANTS[qualifier.toUpperCase()])!;
}

function addSlot(
  storage: StorageBuilder,
  uniform: SharedGlobal,
  name: string,
  type: SamplerType | ImageType,
  nth: number,
): void {
  const binding = uniform.layout.binding === undefined ? 0 : uniform.layout.binding + nth;
  const units = type.kind === 'sampler' ? LIMITS.textureUnits : LIMITS.imageUnits;
  if (binding >= units) throw new LinkError(`'${name}' is bound to unit ${binding}; the highest is ${units - 1}`);
  const slot = { name, binding, shape: type.shape, numberClass: type.numberClass };
  if (type.kind === 'sampler') storage.samplers.push({ ...slot, shadow: type.shadow });
  else storage.images.push({ ...slot, format: formatNamed(uniform.layout.format) });
}

/** All instances of one member get neighbouring slots, so that an index into any array on the way selects one. */
function assignSlots(storage: StorageBuilder, uniform: SharedGlobal, leaves: readonly Leaf[]): Map<Leaf, number> {
  const byPath = new Map<string, Leaf[]>();
  for (const leaf of leaves) {
    if (leaf.type.kind === 'numeric') continue;
    if (!byPath.get(leaf.path)?.push(leaf)) byPath.set(leaf.path, [leaf]);
  }
  const slots = new Map<Leaf, number>();
  const firstSlots = new Map<string, { kind: 'sampler' | 'image'; first: number }>();
  let nth = 0;
  for (const [path, instances] of byPath) {
    const type = instances[0].type as SamplerType | ImageType;
    const list = type.kind === 'sampler' ? storage.samplers : storage.images;
    firstSlots.set(path, { kind: type.kind, first: list.length });
    for (const leaf of instances) {
      slots.set(leaf, list.length);
      for (let i = 0; i < leaf.arraySize; i++) {
        addSlot(storage, uniform, leaf.isArray ? `${leaf.name.slice(0, -3)}[${i}]` : leaf.name, type, nth++);
      }
    }
  }
  for (const declaration of uniform.declarations) storage.opaqueSlots.set(declaration, firstSlots);
  return slots;
}

export function placeDefaultBlock(storage: StorageBuilder, declared: readonly SharedGlobal[]): void {
  // A program that states a location may set it without asking whether the uniform is in use.
  const uniforms = declared.filter(({ stages, layout }) => stages !== 0 || layout.location !== undefined);
  const locations = assignLocations(uniforms);
  const initialValues: [Int32Array, number][] = [];
  let offset = 0;
  for (const uniform of uniforms) {
    const { name, type } = uniform.global;
    const layout = layoutType(type, 'tight');
    const leaves = leavesOf(name, type, layout);
    const slots = assignSlots(storage, uniform, leaves);
    let location = locations.get(uniform) ?? -1;
    for (const leaf of leaves) {
      const start = slots.get(leaf) ?? (offset + leaf.offset) / 4;
      storage.uniforms.push(variableResource(leaf, uniform.stages, { location, storage: start }));
      if (location >= 0) location += leaf.arraySize;
    }
    storage.place(uniform, { memory: 'uniforms', offset, layout });
    if (uniform.initialValue) initialValues.push([uniform.initialValue, offset / 4]);
    offset += layout.bytes;
  }
  storage.initialWords = new Int32Array(roundUp(offset, 16) / 4);
  for (const [words, start] of initialValues) storage.initialWords.set(words, start);
}
