/** The texture functions. Their names spell out what they do, so overloads are derived from the name. */
import { irType, type Scalars } from '../emitter';
import type { TextureFields } from '../ir/builder';
import type { Value } from '../ir/ir';
import { ALWAYS, GLSL_130, GPU_SHADER_5, NEVER, since, type Since } from '../language';
import type { Opaque } from '../lower/resources';
import type { TextureShape } from '../program-code';
import {
  arrayType,
  FLOAT,
  INT,
  numericType,
  type NumericType,
  samplerType,
  type SamplerType,
  TEXTURE_SHAPES,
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

/** The axes that have gradients and offsets; all coordinates; and the components of a size. */
export const SHAPES: Readonly<Record<TextureShape, { axes: number; coordinates: number; size: number }>> = {
  '2d': { axes: 2, coordinates: 2, size: 2 },
  '3d': { axes: 3, coordinates: 3, size: 3 },
  cube: { axes: 3, coordinates: 3, size: 2 },
  '2d-array': { axes: 2, coordinates: 3, size: 3 },
  '2d-multisample': { axes: 2, coordinates: 2, size: 2 },
  buffer: { axes: 1, coordinates: 1, size: 1 },
};

const floats = (count: number): NumericType => numericType('float', count);
const ints = (count: number): NumericType => numericType('int', count);
const hasLevels = ({ shape }: SamplerType): boolean => shape !== 'buffer' && shape !== '2d-multisample';

function allSamplers(): SamplerType[] {
  return [
    ...TEXTURE_SHAPES.flatMap((shape) =>
      (['float', 'int', 'uint'] as const).map((each) => samplerType(shape, each, false)),
    ),
    ...(['2d', 'cube', '2d-array'] as const).map((shape) => samplerType(shape, 'float', true)),
  ];
}

type Operand = 'position' | 'level' | 'reference' | 'alongX' | 'alongY' | Role;
type Operands = Partial<Record<Operand, Scalars>>;
/** A false entry is a parameter that this overload lacks. */
type ParameterList = readonly (readonly [Operand, Type] | false)[];
type Lookup = (fields: Omit<TextureFields, 'sampler'>) => Scalars;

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
      const lookUp: Lookup = (fields) =>
        site.emitter.builder.texture({ ...fields, sampler: slot }, irType(result.scalar), result.components);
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

function sample(sampler: SamplerType, form: Form, lookUp: Lookup, operands: Operands, site: CallSite): Scalars {
  const { builder } = site.emitter;
  const { position = [], level, alongX = [], alongY = [], offset: offsets } = operands;
  const count = SHAPES[sampler.shape].coordinates;
  const project = (value: Value): Value => (form.projects ? builder.op('fdiv', value, position.at(-1)!) : value);
  const coordinates = position.slice(0, count).map(project);
  const reference = sampler.shadow ? project(position[count]) : null;
  // Only fragment shaders have the derivatives that choose a level.
  const mode = form.level === 'Grad' ? 'gradient' : form.level || !site.inFragmentShader ? 'lod' : 'sample';
  const fields = { coordinates, reference, offsets, gradients: [...alongX, ...alongY] };
  return lookUp({ ...fields, mode, level: level?.[0] ?? (mode === 'lod' ? builder.float(0) : null) });
}

function filtered(name: string, sampler: SamplerType, form: Form, conditions: Partial<Conditions>): Overload[] {
  const { shape, shadow } = sampler;
  const { axes, coordinates } = SHAPES[shape];
  const layeredShadow = shadow && shape === '2d-array';
  if (!hasLevels(sampler) || (form.projects && shape !== '2d' && shape !== '3d') || (form.offset && shape === 'cube'))
    return [];
  if (form.level === 'Lod' && shadow && shape !== '2d') return [];
  const plainSize = coordinates + Number(shadow) + Number(form.projects);
  const sizes = form.projects && plainSize === 3 ? [3, 4] : [plainSize];
  const biases = form.level || layeredShadow ? [false] : [false, true];
  const result = shadow && !form.colourShadow ? FLOAT : numericType(sampler.numberClass, 4);
  const desktopOnly = layeredShadow && form.offset && !form.level;
  return sizes.flatMap((size) =>
    biases.map((bias) => {
      const list: ParameterList = [
        ['position', floats(size)],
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
const LEGACY = /^(texture|shadow)(2D|3D|Cube|2DArray)(Proj)?(Lod|Grad)?(ARB|EXT)?$/;
const LEGACY_SHAPES: Readonly<Record<string, TextureShape>> = {
  '2D': '2d',
  '3D': '3d',
  Cube: 'cube',
  '2DArray': '2d-array',
};

function legacyLookups([name, kind, shapeName, projects, level, suffix]: RegExpExecArray): Overload[] {
  const shadow = kind === 'shadow';
  const shape = LEGACY_SHAPES[shapeName];
  if (shadow && shape !== '2d' && shape !== '2d-array') return [];
  const sampler = samplerType(shape, 'float', shadow);
  const form = { projects: Boolean(projects), level: level as Form['level'], offset: false, colourShadow: shadow };
  const when = (from: Since, stage: Conditions['stage'] = null): Overload[] =>
    filtered(name, sampler, form, {
      since: shadow || shape === '3d' ? { ...from, es: NEVER } : from,
      stage,
      deprecated: true,
    });

  if (suffix === 'EXT') return level ? when(since(NEVER, NEVER, 'EXT_shader_texture_lod'), 'fragment') : [];
  if (level === 'Grad' || suffix)
    return level === 'Grad' && suffix ? when(since(NEVER, NEVER, 'ARB_shader_texture_lod')) : [];
  if (shape === '2d-array') return when(since(NEVER, NEVER, 'EXT_texture_array'));
  return level ? [...when(ALWAYS, 'vertex'), ...when(since(130, NEVER, 'ARB_shader_texture_lod'))] : when(ALWAYS);
}

function fetches(name: string, sampler: SamplerType): Overload[] {
  const { shape } = sampler;
  const withOffset = name.endsWith('Offset');
  if (sampler.shadow || shape === 'cube' || (withOffset && !hasLevels(sampler))) return [];
  const list: ParameterList = [
    ['position', ints(SHAPES[shape].coordinates)],
    shape !== 'buffer' && ['level', INT],
    withOffset && ['offset', ints(SHAPES[shape].axes)],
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
  if (shape !== '2d' && shape !== '2d-array' && (shape !== 'cube' || name !== 'textureGather')) return [];
  return (shadow ? [false] : [false, true]).map((withComponent) => {
    const list: ParameterList = [
      ['position', floats(SHAPES[shape].coordinates)],
      shadow && ['reference', FLOAT],
      name.endsWith('Offset') && ['gatherOffset', ints(2)],
      name.endsWith('Offsets') && ['gatherOffsets', arrayType(ints(2), 4)],
      withComponent && ['component', INT],
    ];
    const from =
      shadow || withComponent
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
  const { axes, size } = SHAPES[sampler.shape];
  const one = (
    result: NumericType,
    mode: TextureFields['mode'],
    list: ParameterList,
    conditions: Partial<Conditions>,
  ): Overload[] => [
    overload(name, result, sampler, list, conditions, (lookUp, { position, level }, { emitter }) => {
      const layer = position && sampler.shape === '2d-array' ? [emitter.builder.float(0)] : [];
      return lookUp({ mode, coordinates: position && [...position, ...layer], level: level?.[0] });
    }),
  ];
  if (name === 'textureSize')
    return one(ints(size), 'size', [hasLevels(sampler) && ['level', INT]], { since: GLSL_130 });
  if (name === 'textureSamples') {
    const from = since(450, NEVER, 'ARB_shader_texture_image_samples');
    return sampler.shape === '2d-multisample' ? one(INT, 'samples', [], { since: from }) : [];
  }
  if (!hasLevels(sampler)) return [];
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
    return allSamplers().flatMap((sampler) => filtered(name, sampler, form, { since: GLSL_130 }));
  }
  const legacy = LEGACY.exec(name);
  if (legacy) return legacyLookups(legacy);
  const forAll = (make: typeof query): Overload[] => allSamplers().flatMap((sampler) => make(name, sampler));
  if (/^texelFetch(Offset)?$/.test(name)) return forAll(fetches);
  if (/^textureGather(Offsets?)?$/.test(name)) return forAll(gathers);
  return /^texture(Size|Samples|QueryLevels|QueryLod|QueryLOD)$/.test(name) ? forAll(query) : [];
}
