/** Image loads, stores and atomics. Outside the image, loads give zeros and the rest do nothing. */
import type { Format } from '../../../formats';
import type { ImageAccess } from '../../../glsl/ir/ir';
import type { ImageSlot } from '../../../glsl/program-code';
import { eachBlock, i32, i32x4, laneAddresses, LANES, tableEntry, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, V128 } from '../../../kernel';
import type { StorageImage, TexelBuffer } from '../../state';
import type { SoftwareBuffer } from '../buffer/buffer';
import type { Kernel, KernelFamily, Stream, Usage } from '../runtime';
import { modifyWord } from '../arithmetic/atomics';
import { decodeColour, elementStores, encodeColour, gatherElements } from '../texel';
import type { AccessSite } from './access';
import { lookupSignature } from './descriptor';
import { inSamplePlane, isInside, sharedLevel, sizeInShader, texelAddress } from './level-view';
import { Level } from './levels';
import { locateTexels } from './sampler-binding';
import type { SoftwareTexture } from './texture';

/** An image's descriptor is a `Level` record as far as its size, and then the function that stores to it. */
const STORE_FUNCTION = Level.FLOAT_SIZE;
export const IMAGE_DESCRIPTOR_BYTES = 32;
/** The address of the descriptor, the mask, three coordinates and four components. */
const STORE_SIGNATURE = lookupSignature(8, 0);

/** Lanes outside the image get address 0. */
function locate(f: FunctionBuilder, descriptor: I32, bytes: number, coordinates: readonly V128[], mask: V128): I32[] {
  const image = sharedLevel(f, descriptor);
  return laneAddresses(
    f,
    v128.and(texelAddress(image, bytes, coordinates), v128.and(isInside(image, coordinates), mask)),
  );
}

function store(f: FunctionBuilder, format: Format, addresses: readonly I32[], colour: readonly V128[]): void {
  const words = encodeColour(f, format, colour);
  eachBlock(f, (block) => {
    const stores = elementStores(
      f,
      format.bytes,
      words.map((word) => v128.ofBlock(word, block)),
    );
    for (const lane of LANES) {
      const address = i32.ofBlock(addresses[lane], block);
      f.if(address, () => f.do(...stores[lane](address)));
    }
  });
}

function storeFunction(family: KernelFamily, format: Format): Kernel {
  const name = `image store ${format.name} ${format.id}`;
  return family.callee(name, (module) =>
    module.function(name, STORE_SIGNATURE, (f, descriptor, mask, x, y, z, ...colour) => {
      store(f, format, locate(f, descriptor, format.bytes, [x, y, z], mask), colour);
    }),
  );
}

/** `descriptors` is the address of the first image slot's. */
export function emitImageAccess(
  site: AccessSite,
  descriptors: I32,
  { format, shape }: ImageSlot,
  access: ImageAccess,
): V128[] {
  const { f, mask } = site;
  const descriptor = f.let(i32.add(descriptors, i32.mul(site.slot, IMAGE_DESCRIPTOR_BYTES)));
  const { mode } = access;
  if (mode === 'size') return sizeInShader(sharedLevel(f, descriptor), shape).map((size) => f.let(size));
  const given = access.coordinates.map((value) => site.operand(value));
  const coordinates = shape.multisampled ? inSamplePlane(given).map((value) => f.let(value)) : given;
  const data = access.data.map((value) => site.operand(value));
  if (!format) {
    const slot = f.let(i32.load(descriptor, STORE_FUNCTION));
    const position = [0, 1, 2].map((axis) => coordinates[axis] ?? v128.zero);
    f.if(slot, () => f.call(tableEntry(slot, STORE_SIGNATURE), descriptor, mask, ...position, ...data));
    return [];
  }
  const addresses = locate(f, descriptor, format.bytes, coordinates, mode === 'load' ? v128.ones : mask);
  if (mode === 'load') return decodeColour(f, format, gatherElements(f, format.bytes, addresses));
  if (mode === 'store') {
    store(f, format, addresses, data);
    return [];
  }
  const olds = eachBlock(f, (block) =>
    LANES.map((lane) => {
      const [value, expected] = data.map((operand) => i32.ofBlock(i32x4.extractLane(operand, lane), block));
      const [address, old] = [i32.ofBlock(addresses[lane], block), f.let(i32.const(0))];
      f.if(address, () => f.set(old, modifyWord(f, { operator: mode, contended: true }, address, value, expected)));
      return old;
    }),
  );
  return [f.let(i32x4.of(LANES.map((lane) => i32.perBlock(olds.map((ofBlock) => ofBlock[lane])))))];
}

function describeImage(binding: StorageImage | TexelBuffer): [words: number[], usage: Usage | undefined] {
  if ('range' in binding) {
    const [address, count] = locateTexels(binding);
    return [[address, 0, 0, count, 1, 1], (binding.range.buffer as SoftwareBuffer | null)?.usage];
  }
  const { level, layer } = binding;
  const texture = binding.texture as SoftwareTexture;
  if (texture.description.format.bytes !== binding.format.bytes) return [[], undefined];
  const { rowBytes, layerBytes, width, height, layers } = texture.levels[level];
  const depth = layer === null ? layers : texture.description.samples;
  return [[texture.address(level, layer ?? 0), rowBytes, layerBytes, width, height, depth], texture.usage];
}

/** A binding whose texels have another size than the shader declares counts as none. */
export function writeImageDescriptor(
  stream: Stream,
  family: KernelFamily,
  slot: ImageSlot,
  binding: StorageImage | TexelBuffer | null,
  address: number,
): void {
  stream.heap.i32.fill(0, address >>> 2, (address + IMAGE_DESCRIPTOR_BYTES) >>> 2);
  if (!binding || (slot.format && slot.format.bytes !== binding.format.bytes)) return;
  const [words, usage] = describeImage(binding);
  if (!usage) return;
  stream.heap.i32.set([...words, slot.format ? 0 : storeFunction(family, binding.format).slot], address >>> 2);
  if (slot.written) stream.writes(usage);
  else stream.reads(usage);
}
