import type { VertexFormat } from '../../../formats';
import { type FunctionBuilder, i32, type I32, i32x4, laneAddresses, LANES, v128, type V128 } from '../../../kernel';
import { ATTRIBUTE } from '../layout/records';
import { decodeColour, gatherElements } from '../texel';

export interface AttributeKey {
  readonly location: number;
  readonly format: VertexFormat;
  readonly rate: 'vertex' | 'instance' | 'several-instances';
}

export interface VertexNumbers {
  readonly vertexId: V128;
  readonly instanceId: V128;
  readonly baseInstance: V128;
}

function elementIndex(f: FunctionBuilder, { rate }: AttributeKey, entry: I32, numbers: VertexNumbers): V128 {
  if (rate === 'vertex') return numbers.vertexId;
  let steps = numbers.instanceId;
  if (rate === 'several-instances') {
    const divisor = f.let(i32.load(entry, ATTRIBUTE.divisor));
    steps = i32x4.of(LANES.map((lane) => i32.divU(i32x4.extractLane(numbers.instanceId, lane), divisor)));
  }
  return f.let(i32x4.add(steps, numbers.baseInstance));
}

/** The four components of one attribute. An element outside its buffer is read from address 0, which holds zeros. */
export function fetchAttribute(f: FunctionBuilder, key: AttributeKey, entry: I32, numbers: VertexNumbers): V128[] {
  const field = (offset: number): V128 => v128.load32Splat(entry, offset);
  const index = elementIndex(f, key, entry, numbers);
  const inside = i32x4.eq(i32x4.minU(index, field(ATTRIBUTE.lastIndex)), index);
  const address = i32x4.add(field(ATTRIBUTE.address), i32x4.mul(index, field(ATTRIBUTE.stride)));
  const addresses = laneAddresses(f, v128.and(address, inside));
  const { bytes } = key.format;
  const words = gatherElements(f, Math.min(bytes, 16), addresses);
  if (bytes > 16) words.push(...gatherElements(f, bytes - 16, addresses, 16));
  return decodeColour(f, key.format, words);
}
