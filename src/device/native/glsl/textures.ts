import * as GL from '../../../constants.generated';
import type { Format } from '../../../formats';
import type { ImageAccess, Result, TextureAccess } from '../../../glsl/ir/ir';
import { isFiltering } from '../../../glsl/ir/walk';
import type { ImageSlot, NumberClass, ProgramCode, SamplerSlot, TextureShape } from '../../../glsl/program-code';
import { type Layout, UNIFORMS } from './layout';
import { ATOMIC_NAMES } from './memory';
import { COMPONENTS, forSlot, PREFIXES, print, printAs, reinterpret, vector, vectorType } from './values';

/** `axes` leaves out the layer; `sizes` is how many numbers a size query gives. */
const SHAPES: Record<TextureShape, { suffix: string; axes: number; sizes: number }> = {
  '2d': { suffix: '2D', axes: 2, sizes: 2 },
  '3d': { suffix: '3D', axes: 3, sizes: 3 },
  cube: { suffix: 'Cube', axes: 3, sizes: 2 },
  '2d-array': { suffix: '2DArray', axes: 2, sizes: 3 },
  '2d-multisample': { suffix: '2DMS', axes: 2, sizes: 2 },
  buffer: { suffix: 'Buffer', axes: 1, sizes: 1 },
};

const resultName = (access: TextureAccess | ImageAccess): string => `${access.kind}Result${access.id}`;

/** The class and number of the components that an access gives. */
function resultShape(code: ProgramCode, layout: Layout, access: TextureAccess | ImageAccess): [NumberClass, number] {
  const slot = access.kind === 'texture' ? code.samplers[access.sampler.first] : code.images[access.image.first];
  const { mode } = access;
  if (mode === 'size') return ['int', SHAPES[slot.shape].sizes];
  if (mode === 'levels' || mode === 'samples') return ['int', 1];
  if (mode === 'queryLod') return ['float', 2];
  const single = 'shadow' in slot ? slot.shadow && mode !== 'gather' && !layout.swizzlesShadows : mode !== 'load';
  return [slot.numberClass, single ? 1 : 4];
}

export function printResult(code: ProgramCode, layout: Layout, { source, component, type }: Result): string {
  const [numberClass] = resultShape(code, layout, source);
  return reinterpret(`${resultName(source)}.${COMPONENTS[component]}`, numberClass, type);
}

function textureCall(access: TextureAccess, { shape, shadow }: SamplerSlot): [string, ...string[]] {
  const { mode, coordinates, level, reference, gradients, offsets } = access;
  const { axes } = SHAPES[shape];
  const offset = offsets.length > 0 ? [vector('int', offsets)] : [];
  const named = (name: string): string => (offset.length > 0 ? `${name}Offset` : name);
  const position = vector('float', reference && mode !== 'gather' ? [...coordinates, reference] : coordinates);
  const levelOrZero = level ? print(level) : '0';
  switch (mode) {
    case 'sample':
      return [named('texture'), position, ...offset, ...(level ? [print(level)] : [])];
    case 'lod':
      // GLSL has no such call for these; the level comes from a stage without derivatives, and is 0.
      if (shadow && shape !== '2d')
        return [named('textureGrad'), position, `vec${axes}(0)`, `vec${axes}(0)`, ...offset];
      return [named('textureLod'), position, levelOrZero, ...offset];
    case 'gradient': {
      const slopes = [gradients.slice(0, axes), gradients.slice(axes)].map((slope) => vector('float', slope));
      return [named('textureGrad'), position, ...slopes, ...offset];
    }
    case 'fetch':
      return [named('texelFetch'), vector('int', coordinates), ...(shape === 'buffer' ? [] : [levelOrZero]), ...offset];
    case 'gather':
      if (reference) return [named('textureGather'), position, print(reference), ...offset];
      return [named('textureGather'), position, ...offset, String(access.gatherComponent)];
    case 'size':
      return shape === 'buffer' || shape === '2d-multisample' ? ['textureSize'] : ['textureSize', levelOrZero];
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
    const type = `${PREFIXES[slot.numberClass]}sampler${SHAPES[slot.shape].suffix}${slot.shadow ? 'Shadow' : ''}`;
    declarations.add(`layout(binding = ${unit}) uniform ${type} sampled${unit};`);
    const [name, ...operands] = textureCall(access, slot);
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

function imageCall({ mode, coordinates, data }: ImageAccess, { numberClass }: ImageSlot): [string, ...string[]] {
  if (mode === 'size') return ['imageSize'];
  const position = vector('int', coordinates);
  if (mode === 'load') return ['imageLoad', position];
  if (mode === 'store') return ['imageStore', position, vector(numberClass, data)];
  return [`imageAtomic${ATOMIC_NAMES[mode]}`, position, ...data.toReversed().map((it) => printAs(it, numberClass))];
}

export function printImage(code: ProgramCode, layout: Layout, access: ImageAccess, declarations: Set<string>): string {
  const stores = access.mode === 'store';
  const statement = forSlot(access.image, (unit) => {
    const slot = code.images[unit];
    const qualifiers = slot.format ? `, ${formatQualifier(slot.format)}) coherent` : ') writeonly';
    const type = `${PREFIXES[slot.numberClass]}image${SHAPES[slot.shape].suffix}`;
    declarations.add(`layout(binding = ${unit}${qualifiers} uniform ${type} stored${unit};`);
    const [name, ...operands] = imageCall(access, slot);
    return `${stores ? '' : `${resultName(access)} = `}${name}(${[`stored${unit}`, ...operands].join(', ')});`;
  });
  return stores ? statement : `${vectorType(...resultShape(code, layout, access))} ${resultName(access)}; ${statement}`;
}
