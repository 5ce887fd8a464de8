/** The texture functions. Their names spell out what they do, so overloads are derived from the name. */
import { ALL_SHAPES, SHAPES, storedShape, type TextureShape } from '../../formats/shape';
import { irType, type Scalars } from '../emitter';
import type { Builder, TextureFields } from '../ir/builder';
import type { Value } from '../ir/ir';
import { ALWAYS, GLSL_130, GPU_SHADER_5, NEVER, since, type Since } from '../language';
import type { Opaque } from '../lower/resources';
import {
  allSamplerTypes,
  arrayType,
  FLOAT,
  hasShadowSampler,
  INT,
  numericType,
  type NumericType,
  samplerType,
  type SamplerType,
  type Type,
} from '../types';
import {
  type BuiltInParameter,
  type CallSite,
  type Conditions,
  type Overload,
  type Role,
  UNCONDITIONAL,
} from './overloads';

const floats = (count: number): NumericType => numericType('float', count);
const ints = (count: number): NumericType => numericType('int', count);
const isFiltered = ({ buffer, multisampled }: TextureShape): boolean => !buffer && !multisampled;

type Operand = 'position' | 'level' | 'reference' | 'alongX' | 'alongY' | Role;
type Operands = Partial<Record<Operand, Scalars>>;
/** A false entry is a parameter that this overload lacks. */
type ParameterList = readonly (readonly [Operand, Type] | false)[];
type Lookup = (fields: Omit<TextureFields, 'sampler'>) => Scalars;

/** What a lookup in a 1D texture is in the 2D one that stores it: one along the middle of its only row. */
function withSecondAxis(builder: Builder, fields: Omit<TextureFields, 'sampler'>): Omit<TextureFields, 'sampler'> {
  const { mode, coordinates, gradients, offsets } = fields;
  return {
    ...fields,
    coordinates: coordinates?.toSpliced(1, 0, mode === 'fetch' ? builder.int(0) : builder.float(0.5)),
    gradients: gradients?.flatMap((value) => [value, builder.float(0)]),
    offsets: offsets?.flatMap((value) => [value, builder.int(0)]),
  };
}

function overload(
  name: string,
  result: NumericType,
  sampler: SamplerType,
  list: ParameterList,
  conditions: Partial<Conditions>,
  emit: (lookUp: Lookup, operands: Operands, site: CallSite) => Scalars,
): Overload {
  const present = list.filter((entry) => entry !== false);
  const parameters = present.map(([operand, type]): BuiltInParameter => {
    const isChecked = operand === 'offset' || operand === 'component' || operand.startsWith('gather');
    return { type, direction: 'in', role: isChecked ? (operand as Role) : undefined };
  });
  return {
    ...UNCONDITIONAL,
    purity: 'reads',
    ...conditions,
    name,
    result,
    parameters: [{ type: sampler, direction: 'place' }, ...parameters],
    emit: (site, _, ...args) => {
      const { slot } = site.places[0] as Opaque;
      const { builder } = site.emitter;
      const access = (fields: Omit<TextureFields, 'sampler'>, components: number): Scalars =>
        builder.texture({ ...fields, sampler: slot }, irType(result.scalar), components);
      const lookUp: Lookup = (fields) => {
        if (storedShape(sampler.shape) === sampler.shape) return access(fields, result.components);
        if (fields.mode === 'size') return access(fields, result.components + 1).toSpliced(1, 1);
        return access(withSecondAxis(builder, fields), result.components);
      };
      return emit(lookUp, Object.fromEntries(present.map(([operand], i) => [operand, args[i]])), site);
    },
  };
}

/** What the parts of a filtered lookup's name say. */
interface Form {
  readonly projects: boolean;
  readonly level: 'Lod' | 'Grad' | undefined;
  readonly offset: boolean;
  /** `shadow2D` gives a colour, in which DEPTH_TEXTURE_MODE places the result. */
  readonly colourShadow: boolean;
}

/** Where a shadow lookup's reference is among the components of its position. A fifth is an argument of its own. */
const referenceIndex = ({ coordinates }: TextureShape): number => Math.max(coordinates, 2);

function sample(sampler: SamplerType, form: Form, lookUp: Lookup, operands: Operands, site: CallSite): Scalars {
  const { builder } = site.emitter;
  const { position = [], level, alongX = [], alongY = [], offset: offsets } = operands;
  const { shape } = sampler;
  const project = (value: Value): Value => (form.projects ? builder.op('fdiv', value, position.at(-1)!) : value);
  const coordinates = position.slice(0, shape.coordinates).map(project);
  const reference = sampler.shadow ? (operands.reference?.[0] ?? project(position[referenceIndex(shape)])) : null;
  // Only fragment shaders have the derivatives that choose a level.
  const mode = form.level === 'Grad' ? 'gradient' : form.level || !site.inFragmentShader ? 'lod' : 'sample';
  const fields = { coordinates, reference, offsets, gradients: [...alongX, ...alongY] };
  return lookUp({ ...fields, mode, level: level?.[0] ?? (mode === 'lod' ? builder.float(0) : null) });
}

/** Which forms GLSL 4.60, 8.9.2, has for a sampler. */
function hasForm({ shape, shadow }: SamplerType, { projects, level, offset }: Form): boolean {
  if (!isFiltered(shape) || (projects && (shape.arrayed || shape.cube)) || (offset && shape.cube)) return false;
  if (level === 'Lod') return shape.normalised && !(shadow && shape.coordinates > 2);
  return !(level && shadow && shape.coordinates > 3);
}

function filtered(name: string, sampler: SamplerType, form: Form, conditions: Partial<Conditions>): Overload[] {
  if (!hasForm(sampler, form)) return [];
  const { shape, shadow } = sampler;
  const { axes, coordinates } = shape;
  const layeredShadow = shadow && shape.arrayed && shape.dimensions === 2;
  const plainSize = (shadow ? referenceIndex(shape) + 1 : coordinates) + Number(form.projects);
  const sizes = form.projects && plainSize < 4 ? [plainSize, 4] : [Math.min(plainSize, 4)];
  const biases = form.level || layeredShadow || !shape.normalised ? [false] : [false, true];
  const result = shadow && !form.colourShadow ? FLOAT : numericType(sampler.numberClass, 4);
  const desktopOnly = layeredShadow && form.offset && !form.level;
  return sizes.flatMap((size) =>
    biases.map((bias) => {
      const list: ParameterList = [
        ['position', floats(size)],
        plainSize > 4 && ['reference', FLOAT],
        form.level === 'Lod' && ['level', FLOAT],
        form.level === 'Grad' && ['alongX', floats(axes)],
        form.level === 'Grad' && ['alongY', floats(axes)],
        form.offset && ['offset', ints(axes)],
        bias && ['level', FLOAT],
      ];
      const own: Partial<Conditions> = bias ? { stage: 'fragment' } : desktopOnly ? { since: since(130, NEVER) } : {};
      return overload(name, result, sampler, list, { ...conditions, ...own }, (...args) =>
        sample(sampler, form, ...args),
      );
    }),
  );
}

const MODERN = /^texture(Proj)?(Lod|Grad)?(Offset)?$/;
const LEGACY = /^(texture|shadow)([12]D(?:Array)?|2DRect|3D|Cube)(Proj)?(Lod|Grad)?(ARB|EXT)?$/;

function legacyLookups([name, kind, shapeName, projects, level, suffix]: RegExpExecArray): Overload[] {
  const shadow = kind === 'shadow';
  const shape = ALL_SHAPES.find((each) => each.suffix === shapeName)!;
  if (shadow && (shape.cube || !hasShadowSampler(shape))) return [];
  const sampler = samplerType(shape, 'float', shadow);
  const form = { projects: Boolean(projects), level: level as Form['level'], offset: false, colourShadow: shadow };
  const inEs = !shadow && (shape === SHAPES.flat || shape === SHAPES.cube);
  const when = (from: Since, stage: Conditions['stage'] = null): Overload[] =>
    filtered(name, sampler, form, {
      since: inEs ? from : { ...from, es: NEVER },
      stage,
      deprecated: true,
    });

  if (suffix === 'EXT') return level ? when(since(NEVER, NEVER, 'EXT_shader_texture_lod'), 'fragment') : [];
  if (level === 'Grad' || suffix)
    return level === 'Grad' && suffix ? when(since(NEVER, NEVER, 'ARB_shader_texture_lod')) : [];
  if (shape.arrayed) return when(since(NEVER, NEVER, 'EXT_texture_array'));
  return level ? [...when(ALWAYS, 'vertex'), ...when(since(130, NEVER, 'ARB_shader_texture_lod'))] : when(ALWAYS);
}

function fetches(name: string, sampler: SamplerType): Overload[] {
  const { shape } = sampler;
  const withOffset = name.endsWith('Offset');
  if (sampler.shadow || shape.cube || (withOffset && !isFiltered(shape))) return [];
  const list: ParameterList = [
    ['position', ints(shape.coordinates)],
    (shape.normalised || shape.multisampled) && ['level', INT],
    withOffset && ['offset', ints(shape.axes)],
  ];
  return [
    overload(
      name,
      numericType(sampler.numberClass, 4),
      sampler,
      list,
      { since: GLSL_130 },
      (lookUp, { position, level, offset }) =>
        lookUp({ mode: 'fetch', coordinates: position, level: level?.[0], offsets: offset }),
    ),
  ];
}

function gather(lookUp: Lookup, { position, reference, component, gatherOffset, gatherOffsets }: Operands): Scalars {
  const gatherComponent = component?.[0].kind === 'constant' ? component[0].bits : 0;
  const at = (offsets?: Scalars): Scalars =>
    lookUp({ mode: 'gather', coordinates: position, reference: reference?.[0], gatherComponent, offsets });
  // With four offsets, each gives the lower left texel of its own footprint.
  return gatherOffsets ? [0, 2, 4, 6].map((start) => at(gatherOffsets.slice(start, start + 2))[3]) : at(gatherOffset);
}

function gathers(name: string, sampler: SamplerType): Overload[] {
  const { shape, shadow } = sampler;
  if (shape.dimensions !== 2 || shape.multisampled || (shape.cube && name !== 'textureGather')) return [];
  return (shadow ? [false] : [false, true]).map((withComponent) => {
    const list: ParameterList = [
      ['position', floats(shape.coordinates)],
      shadow && ['reference', FLOAT],
      name.endsWith('Offset') && ['gatherOffset', ints(2)],
      name.endsWith('Offsets') && ['gatherOffsets', arrayType(ints(2), 4)],
      withComponent && ['component', INT],
    ];
    const from =
      shadow || withComponent || !shape.normalised
        ? since(400, 310, 'ARB_gpu_shader5')
        : since(400, 310, 'ARB_gpu_shader5', 'ARB_texture_gather');
    return overload(
      name,
      numericType(sampler.numberClass, 4),
      sampler,
      list,
      { since: name.endsWith('Offsets') ? GPU_SHADER_5 : from },
      gather,
    );
  });
}

function query(name: string, sampler: SamplerType): Overload[] {
  const { axes, sizes, arrayed, multisampled, normalised } = sampler.shape;
  const one = (
    result: NumericType,
    mode: TextureFields['mode'],
    list: ParameterList,
    conditions: Partial<Conditions>,
  ): Overload[] => [
    overload(name, result, sampler, list, conditions, (lookUp, { position, level }, { emitter }) => {
      const layer = position && arrayed ? [emitter.builder.float(0)] : [];
      return lookUp({ mode, coordinates: position && [...position, ...layer], level: level?.[0] });
    }),
  ];
  if (name === 'textureSize') return one(ints(sizes), 'size', [normalised && ['level', INT]], { since: GLSL_130 });
  if (name === 'textureSamples') {
    const from = since(450, NEVER, 'ARB_shader_texture_image_samples');
    return multisampled ? one(INT, 'samples', [], { since: from }) : [];
  }
  if (!normalised) return [];
  if (name === 'textureQueryLevels')
    return one(INT, 'levels', [], { since: since(430, NEVER, 'ARB_texture_query_levels') });
  const from = since(name.endsWith('LOD') ? NEVER : 400, NEVER, 'ARB_texture_query_lod');
  return one(floats(2), 'queryLod', [['position', floats(axes)]], { since: from, stage: 'fragment' });
}

/** Empty if the name is not that of a texture function. */
export function textureOverloads(name: string): Overload[] {
  const modern = MODERN.exec(name);
  if (modern) {
    const form = {
      projects: Boolean(modern[1]),
      level: modern[2] as Form['level'],
      offset: Boolean(modern[3]),
      colourShadow: false,
    };
    return allSamplerTypes().flatMap((sampler) => filtered(name, sampler, form, { since: GLSL_130 }));
  }
  const legacy = LEGACY.exec(name);
  if (legacy) return legacyLookups(legacy);
  const forAll = (make: typeof query): Overload[] => allSamplerTypes().flatMap((sampler) => make(name, sampler));
  if (/^texelFetch(Offset)?$/.test(name)) return forAll(fetches);
  if (/^textureGather(Offsets?)?$/.test(name)) return forAll(gathers);
  return /^texture(Size|Samples|QueryLevels|QueryLod|QueryLOD)$/.test(name) ? forAll(query) : [];
}
