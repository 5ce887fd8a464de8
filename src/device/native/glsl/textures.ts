import * as GL from '../../../constants.generated';
import { type Format, SHAPES, storedShape } from '../../../formats';
import type { ImageAccess, Result, TextureAccess } from '../../../glsl/ir/ir';
import { isFiltering } from '../../../glsl/ir/walk';
import type { ImageSlot, NumberClass, ProgramCode, SamplerSlot } from '../../../glsl/program-code';
import { type Layout, UNIFORMS } from './layout';
import { ATOMIC_NAMES } from './memory';
import { COMPONENTS, forSlot, PREFIXES, print, printAs, reinterpret, vector, vectorType } from './values';

const resultName = (access: TextureAccess | ImageAccess): string => `${access.kind}Result${access.id}`;

/** The class and number of the components that an access gives. */
function resultShape(code: ProgramCode, layout: Layout, access: TextureAccess | ImageAccess): [NumberClass, number] {
  const slot = access.kind === 'texture' ? code.samplers[access.sampler.first] : code.images[access.image.first];
  const { mode } = access;
  if (mode === 'size') return ['int', storedShape(slot.shape).sizes];
  if (mode === 'levels' || mode === 'samples') return ['int', 1];
  if (mode === 'queryLod') return ['float', 2];
  const single = 'shadow' in slot ? slot.shadow && mode !== 'gather' && !layout.swizzlesShadows : mode !== 'load';
  return [slot.numberClass, single ? 1 : 4];
}

export function printResult(code: ProgramCode, layout: Layout, { source, component, type }: Result): string {
  const [numberClass] = resultShape(code, layout, source);
  return reinterpret(`${resultName(source)}.${COMPONENTS[component]}`, numberClass, type);
}

/** GLSL can give a shadow lookup in a 2D array no level and no bias, which one in a 1D array has. Slopes do the same. */
function slopesForLevel({ mode, coordinates, level }: TextureAccess, sampler: string): string[] {
  const scale = `exp2(${print(level!)})`;
  if (mode === 'lod') return [`vec2(${scale} / float(textureSize(${sampler}, 0).x), 0)`, 'vec2(0)'];
  return ['dFdx', 'dFdy'].map((derivative) => `vec2(${derivative}(${print(coordinates[0])}) * ${scale}, 0)`);
}

function textureCall(access: TextureAccess, slot: SamplerSlot, sampler: string): [string, ...string[]] {
  const { mode, coordinates, level, reference, gradients, offsets } = access;
  const shape = storedShape(slot.shape);
  const { axes } = shape;
  const offset = offsets.length > 0 ? [vector('int', offsets)] : [];
  const named = (name: string): string => (offset.length > 0 ? `${name}Offset` : name);
  const joinsReference = reference && mode !== 'gather' && coordinates.length < 4;
  const position = vector('float', joinsReference ? [...coordinates, reference] : coordinates);
  const plain = [position, ...(reference && !joinsReference ? [print(reference)] : []), ...offset];
  const levelOrZero = level ? print(level) : '0';
  if (reference && level && slot.shape === SHAPES.lineArray) {
    return [named('textureGrad'), position, ...slopesForLevel(access, sampler), ...offset];
  }
  switch (mode) {
    case 'sample':
      return [named('texture'), ...plain, ...(level ? [print(level)] : [])];
    case 'lod':
      // GLSL has no such call for these; the level comes from a stage without derivatives, and is 0.
      if (!shape.normalised || (reference && !joinsReference)) return [named('texture'), ...plain];
      if (reference && shape.layered)
        return [named('textureGrad'), position, `vec${axes}(0)`, `vec${axes}(0)`, ...offset];
      return [named('textureLod'), position, levelOrZero, ...offset];
    case 'gradient': {
      const slopes = [gradients.slice(0, axes), gradients.slice(axes)].map((slope) => vector('float', slope));
      return [named('textureGrad'), position, ...slopes, ...offset];
    }
    case 'fetch':
      return [
        named('texelFetch'),
        vector('int', coordinates),
        ...(shape.normalised || shape.multisampled ? [levelOrZero] : []),
        ...offset,
      ];
    case 'gather':
      if (reference) return [named('textureGather'), ...plain];
      return [named('textureGather'), position, ...offset, String(access.gatherComponent)];
    case 'size':
      return shape.normalised ? ['textureSize', levelOrZero] : ['textureSize'];
    case 'levels':
      return ['textureQueryLevels'];
    case 'samples':
      return ['textureSamples'];
    case 'queryLod':
      return ['textureQueryLod', vector('float', coordinates.slice(0, axes))];
  }
}

/** A comparison is (value, 0, 0, 1) before the swizzle. */
function swizzled(comparison: string, swizzle: string): string {
  const is = (source: number): string => `vec4(equal(${swizzle}, ivec4(${source})))`;
  return `${comparison} * ${is(GL.RED)} + ${is(GL.ALPHA)} + ${is(GL.ONE)}`;
}

export function printTexture(
  code: ProgramCode,
  layout: Layout,
  access: TextureAccess,
  declarations: Set<string>,
): string {
  const statement = forSlot(access.sampler, (unit) => {
    const slot = code.samplers[unit];
    const type = `${PREFIXES[slot.numberClass]}sampler${storedShape(slot.shape).suffix}${slot.shadow ? 'Shadow' : ''}`;
    declarations.add(`layout(binding = ${unit}) uniform ${type} sampled${unit};`);
    const [name, ...operands] = textureCall(access, slot, `sampled${unit}`);
    const call = `${name}(${[`sampled${unit}`, ...operands].join(', ')})`;
    if (!slot.shadow || !layout.swizzlesShadows || !isFiltering(access)) return `${resultName(access)} = ${call};`;
    declarations.add(`uniform ivec4 ${UNIFORMS.swizzles}[${code.samplers.length}];`);
    return `${resultName(access)} = ${swizzled(call, `${UNIFORMS.swizzles}[${unit}]`)};`;
  });
  return `${vectorType(...resultShape(code, layout, access))} ${resultName(access)}; ${statement}`;
}

function formatQualifier({ colour }: Format): string {
  const { kind, bits } = colour[0]!;
  if (kind === 'ufloat') return 'r11f_g11f_b10f';
  const suffix = { float: 'f', uint: 'ui', sint: 'i', snorm: '_snorm' }[kind as string] ?? '';
  return bits === 10 ? `rgb10_a2${suffix}` : `${'rgba'.slice(0, colour.filter(Boolean).length)}${bits}${suffix}`;
}

function imageCall({ mode, coordinates, data }: ImageAccess, { numberClass, shape }: ImageSlot): [string, ...string[]] {
  if (mode === 'size') return ['imageSize'];
  const position = shape.multisampled
    ? `${vector('int', coordinates.slice(0, -1))}, ${printAs(coordinates.at(-1)!, 'int')}`
    : vector('int', coordinates);
  if (mode === 'load') return ['imageLoad', position];
  if (mode === 'store') return ['imageStore', position, vector(numberClass, data)];
  return [`imageAtomic${ATOMIC_NAMES[mode]}`, position, ...data.toReversed().map((it) => printAs(it, numberClass))];
}

export function printImage(code: ProgramCode, layout: Layout, access: ImageAccess, declarations: Set<string>): string {
  const stores = access.mode === 'store';
  const statement = forSlot(access.image, (unit) => {
    const slot = code.images[unit];
    const qualifiers = slot.format ? `, ${formatQualifier(slot.format)}) coherent` : ') writeonly';
    const type = `${PREFIXES[slot.numberClass]}image${storedShape(slot.shape).suffix}`;
    declarations.add(`layout(binding = ${unit}${qualifiers} uniform ${type} stored${unit};`);
    const [name, ...operands] = imageCall(access, slot);
    return `${stores ? '' : `${resultName(access)} = `}${name}(${[`stored${unit}`, ...operands].join(', ')});`;
  });
  return stores ? statement : `${vectorType(...resultShape(code, layout, access))} ${resultName(access)}; ${statement}`;
}
