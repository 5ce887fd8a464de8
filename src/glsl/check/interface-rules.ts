/** The types and qualifiers that inputs, outputs and uniforms may have, whether alone or as members of a block. */
import { LIMITS } from '../../limits';
import { COUNTERS, GLSL_130, type Language, NEVER, since } from '../language';
import { type Layout, MemoryQualifier, type Qualifiers } from '../qualifiers';
import { fail } from '../source';
import { Holds, holds, structTraits } from '../type-traits';
import { elementCount, type ImageType, innermostElement, type Type } from '../types';
import type { Checker } from './checker';
import { formatClass } from './layout-items';
import type { Topic, WrittenQualifiers } from './written-qualifiers';

const VARYING_STRUCTURES = since(150, 300);
export const VARYING_LOCATIONS = since(410, 310, 'ARB_separate_shader_objects');
const ATTRIBUTE_LOCATIONS = since(330, 300, 'ARB_explicit_attrib_location');
const UNIFORM_LOCATIONS = since(430, 310, 'ARB_explicit_uniform_location');

export const XFB_TOPICS: readonly Topic[] = ['xfbBuffer', 'xfbOffset', 'xfbStride'];
const COMMON: readonly Topic[] = ['storage', 'precision', 'precise', 'location', 'component'];
const VARYING: readonly Topic[] = [...COMMON, 'interpolation', 'sampling', 'invariant'];

export function canBeInvariant(language: Language, storage: 'in' | 'out'): boolean {
  if (language.stage === 'vertex') return storage === 'out';
  return storage === 'in' ? !language.es || language.es100 : language.es || language.version >= 130;
}

export function checkInputOrOutput(
  checker: Checker,
  storage: 'in' | 'out',
  written: WrittenQualifiers,
  { layout, interpolation }: Qualifiers,
  type: Type,
  at: number,
): void {
  const { language } = checker;
  const { stage } = language;
  const what = `${storage === 'in' ? 'an input' : 'an output'} of a ${stage} shader`;
  if (stage === 'compute') fail(at, 'a compute shader cannot declare inputs or outputs');
  const isVarying = (stage === 'vertex') === (storage === 'out');
  if (isVarying) written.permit(stage === 'vertex' ? [...VARYING, ...XFB_TOPICS] : VARYING, what);
  else written.permit(stage === 'vertex' ? COMMON : [...COMMON, 'index', 'invariant'], what);
  if (written.has('invariant') && !canBeInvariant(language, storage)) fail(at, `${what} cannot be invariant`);
  if (written.storage === 'varying') written.permit(['storage', 'precision', 'sampling', 'invariant'], "a 'varying'");
  if (written.storage === 'attribute') written.permit(['storage', 'precision'], "an 'attribute'");

  const parts = holds(type);
  const forbidden = isVarying ? 0 : stage === 'vertex' ? Holds.struct : Holds.struct | Holds.matrix;
  const refuse = (): never => fail(at, `${what} cannot be '${type.name}'`);
  if (parts & (forbidden | Holds.bool | Holds.opaque)) refuse();
  if (parts & Holds.int) language.require(GLSL_130, at, `an integer as ${what}`);
  if (parts & Holds.struct) language.require(VARYING_STRUCTURES, at, `a structure as ${what}`);
  if (parts & Holds.array && stage === 'vertex' && !isVarying)
    language.require(since(150, NEVER), at, `an array as ${what}`);
  if (language.es && nestsAggregates(type)) refuse();
  if (isVarying && parts & Holds.int && interpolation !== 'flat' && (stage === 'fragment' || language.es)) {
    fail(at, `${what} that holds integers must be flat`);
  }

  if (written.has('location'))
    language.require(isVarying ? VARYING_LOCATIONS : ATTRIBUTE_LOCATIONS, at, `a location on ${what}`);
  if (layout.index !== undefined && (layout.location === undefined || layout.index > 1)) {
    fail(at, "'index' must be 0 or 1, and needs a location");
  }
  if (layout.component !== undefined) checkComponent(layout, type, at);
  checkFeedback(checker, layout, type, at);
}

function nestsAggregates(type: Type): boolean {
  const inner = type.kind === 'array' ? holds(type.element) : type.kind === 'struct' ? structTraits(type).holds : 0;
  return (inner & (Holds.array | Holds.struct)) !== 0;
}

function checkComponent({ component = 0, location }: Layout, type: Type, at: number): void {
  const element = innermostElement(type);
  if (location === undefined) fail(at, "'component' needs a location");
  if (element.kind !== 'numeric' || element.columns > 1) fail(at, `'component' cannot be applied to '${type.name}'`);
  if (component + element.rows > 4)
    fail(at, `'${element.name}' does not fit in a location from component ${component}`);
}

/** Also notes a stride, which belongs to the buffer. */
export function checkFeedback(checker: Checker, layout: Layout, type: Type | null, at: number): void {
  const { xfbBuffer = checker.defaultXfbBuffer, xfbOffset, xfbStride } = layout;
  if (xfbBuffer >= LIMITS.feedbackBuffers)
    fail(at, `xfb_buffer must be below ${LIMITS.feedbackBuffers}, not ${xfbBuffer}`);
  if (xfbOffset !== undefined) {
    if (xfbOffset % 4 !== 0) fail(at, `xfb_offset must be a multiple of 4, not ${xfbOffset}`);
    if (type && holds(type) & Holds.unsizedArray) fail(at, 'xfb_offset cannot be applied to an array without a size');
  }
  if (xfbStride === undefined) return;
  const { xfbStrides } = checker.layout;
  const earlier = xfbStrides.get(xfbBuffer) ?? xfbStride;
  if (earlier !== xfbStride)
    fail(at, `feedback buffer ${xfbBuffer} already has the stride ${earlier}, not ${xfbStride}`);
  xfbStrides.set(xfbBuffer, xfbStride);
}

export function checkBinding({ binding }: Layout, count: number, limit: number, what: string, at: number): void {
  if (binding !== undefined && binding + count > limit) {
    fail(at, `binding ${binding + count - 1} is past the ${limit} ${what}`);
  }
}

/** Gives the layout, which for an atomic counter has its offset filled in. */
export function checkUniform(checker: Checker, written: WrittenQualifiers, type: Type, at: number): Layout {
  const { layout } = written;
  const element = innermostElement(type);
  const topics: Topic[] = ['storage', 'precision', 'precise'];
  if (element.kind === 'counter') topics.push('binding', 'offset');
  else if (element.kind === 'image') topics.push('location', 'binding', 'format', 'memory');
  else if (element.kind === 'sampler') topics.push('location', 'binding');
  else topics.push('location');
  written.permit(topics, `a uniform of type '${type.name}'`);

  if (layout.location !== undefined) checker.language.require(UNIFORM_LOCATIONS, at, 'a location on a uniform');
  if (element.kind === 'sampler') checkBinding(layout, elementCount(type), LIMITS.textureUnits, 'texture units', at);
  if (element.kind === 'image') {
    checkBinding(layout, elementCount(type), LIMITS.imageUnits, 'image units', at);
    checkImageFormat(checker.language, element, written, at);
  }
  return element.kind === 'counter'
    ? { ...layout, offset: placeCounter(checker, layout, elementCount(type), at) }
    : layout;
}

function checkImageFormat(
  language: Language,
  type: ImageType,
  { layout: { format }, memory }: WrittenQualifiers,
  at: number,
): void {
  if (format === undefined) {
    if (language.es || !(memory & MemoryQualifier.writeonly)) fail(at, 'this image needs a format in its layout');
    return;
  }
  if (formatClass(format) !== type.numberClass) fail(at, `the format ${format} does not suit '${type.name}'`);
  if (language.es && !format.startsWith('r32') && !(memory & (MemoryQualifier.readonly | MemoryQualifier.writeonly))) {
    fail(at, `in ${language.name} an image of format ${format} must be readonly or writeonly`);
  }
}

export function placeCounter(checker: Checker, layout: Layout, count: number, at: number): number {
  checker.language.require(COUNTERS, at, 'an atomic counter');
  const { binding } = layout;
  if (binding === undefined) fail(at, 'an atomic counter needs a binding');
  checkBinding(layout, 1, LIMITS.counterBufferBindings, 'atomic counter bindings', at);
  const offset = layout.offset ?? checker.counterOffsets.get(binding) ?? 0;
  const end = offset + 4 * count;
  if (offset % 4 !== 0) fail(at, `the offset of an atomic counter must be a multiple of 4, not ${offset}`);
  if (end > LIMITS.counterBufferBytes)
    fail(at, `this counter ends past the limit of ${LIMITS.counterBufferBytes} bytes`);
  checker.counterOffsets.set(binding, end);
  return offset;
}
