/** Compiles the functions that shaders call. They are shared by all programs, so no shader depends on what is bound. */
import * as GL from '../../../constants.generated';
import type { Channel } from '../../../formats';
import { f32x4, i32, i32x4, laneAddresses, loadVector, storeVector, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, V128 } from '../../../kernel';
import type { Kernel, KernelFamily } from '../runtime';
import { absentComponent, encodeDepth, gatherElements } from '../texel';
import {
  BATCHED_SIGNATURE,
  Descriptor,
  gatheredComponent,
  type Lookup,
  operandCounts,
  type Operands,
  returnedComponents,
  type SlotUse,
  lookupSignature,
} from './descriptor';
import { texelValue } from './filter';
import type { Sampling } from './footprint';
import { inSamplePlane, isBelow, isInside, levelsByLane, sharedLevel, texelAddress, times } from './level-view';
import { type Later, onePass, type Passes, TwoPasses } from './passes';
import { emitGather, emitLodQuery, emitSample } from './sample';
import { describeKey, type SamplerKey } from './sampler-key';

/** Texels outside the texture come from address 0, which holds zeros. */
function fetchAddress({ f, key, descriptor }: Sampling, { coordinates, level: [lod] }: Operands<V128>): V128 {
  const { bytes } = key.format;
  const field = (offset: number): V128 => v128.load32Splat(descriptor, offset);
  if (key.shape.buffer) {
    const address = i32x4.add(field(Descriptor.BUFFER_ADDRESS), times(coordinates[0], bytes));
    return v128.and(address, isBelow(coordinates[0], field(Descriptor.BUFFER_TEXELS)));
  }
  const table = i32.load(descriptor, Descriptor.TABLE);
  const { multisampled } = key.shape;
  const position = multisampled ? inSamplePlane([...coordinates, lod]).map((value) => f.let(value)) : coordinates;
  const exists = multisampled ? v128.ones : f.let(isBelow(lod, field(Descriptor.LEVELS)));
  const level = key.hasLevels
    ? levelsByLane(f, table, v128.and(lod, exists), { hasDepth: key.shape.dimensions === 3 })
    : sharedLevel(f, table);
  return v128.and(texelAddress(level, bytes, position), v128.and(isInside(level, position), exists));
}

/** A channel, or the constant that takes its place. */
function swizzled({ format, swizzle }: SamplerKey, component: number): Channel | V128 {
  const source = swizzle[component];
  if (source === GL.ZERO || source === GL.ONE) return absentComponent(format, source === GL.ONE ? 3 : 0);
  return format.colour[source - GL.RED] ?? absentComponent(format, source - GL.RED);
}

const isChannel = (source: Channel | V128): source is Channel => 'bits' in source;

function emitLookup(sampling: Sampling, use: SlotUse, lookup: Lookup, operands: Operands<V128>): Later {
  const { f, key } = sampling;
  if (lookup.kind === 'queryLod') return () => emitLodQuery(sampling, operands);
  const gathered = gatheredComponent(lookup);
  const components = returnedComponents(use, lookup);
  const sources = components.map((component) => swizzled(key, gathered < 0 ? component : gathered));
  const channels = [...new Set(sources.filter(isChannel))];
  if (channels.length === 0) return () => sources as V128[];

  const [given] = operands.reference;
  const reference = (): V128 | null => {
    if (key.compare === GL.NONE || !given) return null;
    return f.let(channels[0].kind === 'float' ? given : encodeDepth(f, channels[0], given));
  };
  if (gathered >= 0) return () => emitGather(sampling, operands, { channels, reference });
  const fetch = (): V128[] => {
    const words = gatherElements(f, key.format.bytes, laneAddresses(f, fetchAddress(sampling, operands)));
    return channels.map((channel) => texelValue(sampling, channel, null, words));
  };
  const finish = lookup.kind === 'fetch' ? fetch : emitSample(sampling, lookup.kind, operands, { channels, reference });
  return () => {
    const values = finish();
    return sources.map((source) => (isChannel(source) ? values[channels.indexOf(source)] : source));
  };
}

function unboundResults(use: SlotUse, lookup: Lookup): V128[] {
  const one = use.numberClass === 'float' ? f32x4.const(1) : i32x4.const(1);
  const gathered = gatheredComponent(lookup);
  return returnedComponents(use, lookup).map((component) =>
    (gathered < 0 ? component : gathered) === 3 ? one : v128.zero,
  );
}

/** A null key is for a slot with nothing bound. */
export function lookupFunction(family: KernelFamily, use: SlotUse, lookup: Lookup, key: SamplerKey | null): Kernel {
  const counts = operandCounts(use, lookup);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const components = returnedComponents(use, lookup);
  const binding = key ? describeKey(key) : `unbound ${use.numberClass}`;
  const name = `texture ${Object.values(lookup).join(' ')} ${use.shadow} ${use.components} ${total} ${binding}`;

  const start = (f: FunctionBuilder, passes: Passes, descriptor: I32, parameters: V128[]): Later => {
    if (!key) return () => unboundResults(use, lookup);
    const entries = counts.map(([sort, count]) => [sort, parameters.splice(0, count)]);
    const given = Object.fromEntries(entries) as Operands<V128>;
    const operands = { ...given, coordinates: given.coordinates.map((value) => f.let(value)) };
    return emitLookup({ f, passes, key, descriptor, offsets: operands.offsets }, use, lookup, operands);
  };
  const forOneVector = (f: FunctionBuilder, descriptor: I32, ...parameters: V128[]): void =>
    f.return(...start(f, onePass(f), descriptor, parameters)());
  const forMany = (f: FunctionBuilder, descriptor: I32, from: I32, to: I32, pitch: I32, carried: I32): void => {
    const [first, cursor] = [f.local('i32'), f.local('i32')];
    const passes = new TwoPasses(f, cursor);
    const forEachVector = (body: () => void): void => {
      f.set(first, from);
      f.set(cursor, carried);
      f.while(i32.ltU(first, to), () => {
        body();
        f.increase(first, f.vectorBytes);
        f.increase(cursor, passes.bytes);
      });
    };
    const placeOf = (index: number): I32 => (index === 0 ? first : i32.add(placeOf(index - 1), pitch));
    const operands = Array.from({ length: total }, (_, index) => loadVector(f, placeOf(index)));
    let finish: Later;
    forEachVector(() => (finish = start(f, passes, descriptor, operands)));
    forEachVector(() => {
      // The operands may be needed until every result is known.
      const results = finish().map((result) => f.let(result));
      results.forEach((result, index) => storeVector(f, placeOf(components[index]), 0, result));
    });
  };
  return family.callee(name, (module) =>
    lookup.batched
      ? module.function(name, BATCHED_SIGNATURE, (f, ...operands) =>
          f.widened(f.target.blocks, () => forMany(f, ...operands)),
        )
      : module.function(name, lookupSignature(total, components.length), forOneVector),
  );
}
