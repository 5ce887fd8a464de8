/** The built-in variables. Each compilation makes its own `Variable` for those that it names. */
import type { Emitter, Scalars } from '../emitter';
import type { ExtensionName } from '../extensions';
import type { Stage, SystemInput, Value } from '../ir/ir';
import { ALWAYS, COMPUTE, type Language, NEVER, since, type Since } from '../language';
import type { GlobalStorage, StageLayout } from '../shader';
import { Variable } from '../tree';
import { arrayType, BOOL, FLOAT, INT, numericType, type Type, UINT, UNSIZED } from '../types';
import { builtInConstant, CLIP_DISTANCES, CULL_DISTANCES, drawBuffers } from './constants';
import { builtInStructure, legacyUniformType } from './legacy-state';

type SystemValues = (emitter: Emitter, layout: StageLayout) => Scalars;

interface Description {
  readonly type: Type;
  /** By the stages that have it. */
  readonly storage: Partial<Record<Stage, GlobalStorage>>;
  readonly since: Since;
  /** `deprecated` ends with GLSL ES 3.00 and core 4.20; `legacy` needs fixed function. */
  readonly lifetime?: 'deprecated' | 'legacy';
  readonly values?: SystemValues;
}

const read = ({ builder }: Emitter, name: SystemInput, count: number): Value[] =>
  Array.from({ length: count }, (_, component) => builder.system(name, component));

const fragCoord: SystemValues = (e, { originUpperLeft, pixelCentreInteger }) => {
  const values = read(e, 'fragCoord', 4);
  if (originUpperLeft) values[1] = e.op('fsub', e.builder.system('targetSize', 1), values[1]);
  return values.map((value, i) => (pixelCentreInteger && i < 2 ? e.op('fsub', value, 0.5) : value));
};

const depthRange: SystemValues = (e) => {
  const [near, far] = read(e, 'depthRange', 2);
  return [near, far, e.op('fsub', far, near)];
};

const globalInvocationId: SystemValues = (e, { workGroupSize }) =>
  read(e, 'workGroupId', 3).map((group, axis) =>
    e.op('iadd', e.op('imul', group, workGroupSize![axis]), e.builder.system('localInvocationId', axis)),
  );

const localInvocationIndex: SystemValues = (e, { workGroupSize }) => [
  read(e, 'localInvocationId', 3).reduceRight((outer, id, axis) =>
    e.op('iadd', e.op('imul', outer, workGroupSize![axis]), id),
  ),
];

const VARYING = { vertex: 'out', fragment: 'in' } as const;
const floats = (count: number): Type => numericType('float', count);
const only = (extension: ExtensionName): Since => since(NEVER, NEVER, extension);

class VariableTable extends Map<string, Description> {
  add(
    names: string,
    type: Type,
    storage: Description['storage'],
    from: Since,
    lifetime?: Description['lifetime'],
  ): void {
    for (const name of names.split(' ')) this.set(`gl_${name}`, { type, storage, since: from, lifetime });
  }

  system(name: string, type: Type, stage: Stage, from: Since, source: SystemInput | SystemValues): void {
    const values: SystemValues = typeof source === 'string' ? (e) => read(e, source, type.components) : source;
    this.set(`gl_${name}`, { type, storage: { [stage]: 'system' }, since: from, values });
  }
}

function addVertex(table: VariableTable): void {
  table.add('Position', floats(4), { vertex: 'out' }, ALWAYS);
  table.add('PointSize', FLOAT, { vertex: 'out' }, ALWAYS);
  table.add('ClipDistance', arrayType(FLOAT, UNSIZED), VARYING, CLIP_DISTANCES);
  table.add('CullDistance', arrayType(FLOAT, UNSIZED), VARYING, CULL_DISTANCES);
  table.system('VertexID', INT, 'vertex', since(130, 300), 'vertexId');
  table.system('InstanceID', INT, 'vertex', since(140, 300, 'ARB_draw_instanced'), 'instanceId');
  table.system('InstanceIDARB', INT, 'vertex', only('ARB_draw_instanced'), 'instanceId');
  for (const [name, input] of [
    ['DrawID', 'drawId'],
    ['BaseVertex', 'baseVertex'],
    ['BaseInstance', 'baseInstance'],
  ] as const) {
    table.system(
      name,
      INT,
      'vertex',
      input === 'drawId' ? since(460, NEVER, 'ANGLE_multi_draw') : since(460, NEVER),
      input,
    );
    table.system(`${name}ARB`, INT, 'vertex', only('ARB_shader_draw_parameters'), input);
  }
}

function addFragment(table: VariableTable): void {
  const samples = since(400, NEVER, 'ARB_sample_shading', 'OES_sample_variables');
  const output = { fragment: 'out' } as const;
  table.system('FragCoord', floats(4), 'fragment', ALWAYS, fragCoord);
  table.system('FrontFacing', BOOL, 'fragment', ALWAYS, 'frontFacing');
  table.system('PointCoord', floats(2), 'fragment', ALWAYS, 'pointCoord');
  table.system('PrimitiveID', INT, 'fragment', since(150, NEVER), 'primitiveId');
  table.system('HelperInvocation', BOOL, 'fragment', since(450, 310, 'ARB_ES3_1_compatibility'), 'helperInvocation');
  table.system('SampleID', INT, 'fragment', samples, 'sampleId');
  table.system('SamplePosition', floats(2), 'fragment', samples, 'samplePosition');
  table.system('NumSamples', INT, 'fragment', samples, 'sampleCount');
  table.system(
    'SampleMaskIn',
    arrayType(INT, 1),
    'fragment',
    since(400, NEVER, 'ARB_gpu_shader5', 'OES_sample_variables'),
    'sampleMask',
  );
  // Only a geometry shader could make these anything but zero.
  for (const name of ['Layer', 'ViewportIndex'])
    table.system(name, INT, 'fragment', since(430, NEVER, 'ARB_fragment_layer_viewport'), (e) => e.zeros(INT));
  table.add('SampleMask', arrayType(INT, 1), output, samples);
  table.add('FragDepth', FLOAT, output, since(110, 300));
  table.add('FragDepthEXT', FLOAT, output, only('EXT_frag_depth'));
  table.add('FragColor', floats(4), output, ALWAYS, 'deprecated');
  table.add('FragData', arrayType(floats(4), UNSIZED), output, ALWAYS, 'deprecated');
  table.add('SecondaryFragColorEXT', floats(4), output, only('EXT_blend_func_extended'), 'deprecated');
  table.add('SecondaryFragDataEXT', arrayType(floats(4), 1), output, only('EXT_blend_func_extended'), 'deprecated');
}

function addCompute(table: VariableTable): void {
  const uvec3 = numericType('uint', 3);
  table.system('NumWorkGroups', uvec3, 'compute', COMPUTE, 'workGroupCount');
  table.system('WorkGroupID', uvec3, 'compute', COMPUTE, 'workGroupId');
  table.system('LocalInvocationID', uvec3, 'compute', COMPUTE, 'localInvocationId');
  table.system('GlobalInvocationID', uvec3, 'compute', COMPUTE, globalInvocationId);
  table.system('LocalInvocationIndex', UINT, 'compute', COMPUTE, localInvocationIndex);
  table.add('WorkGroupSize', uvec3, { compute: 'private' }, COMPUTE);
}

function addState(table: VariableTable): void {
  const everywhere = { vertex: 'system', fragment: 'system', compute: 'system' } as const;
  table.set('gl_DepthRange', {
    type: builtInStructure('gl_DepthRangeParameters')!,
    storage: everywhere,
    since: ALWAYS,
    values: depthRange,
  });

  const legacy = (names: string, type: Type, storage: Description['storage']): void =>
    table.add(names, type, storage, ALWAYS, 'legacy');
  legacy(`Vertex${'01234567'.replace(/./g, ' MultiTexCoord$&')}`, floats(4), { vertex: 'in' });
  legacy('Normal', floats(3), { vertex: 'in' });
  legacy('FogCoord', FLOAT, { vertex: 'in' });
  legacy('Color SecondaryColor', floats(4), { vertex: 'in', fragment: 'in' });
  legacy('ClipVertex FrontColor BackColor FrontSecondaryColor BackSecondaryColor', floats(4), { vertex: 'out' });
  legacy('TexCoord', arrayType(floats(4), UNSIZED), VARYING);
  legacy('FogFragCoord', FLOAT, VARYING);
}

let descriptions: VariableTable | undefined;

function describe(name: string): Description | undefined {
  if (!descriptions) {
    descriptions = new VariableTable();
    for (const add of [addVertex, addFragment, addCompute, addState]) add(descriptions);
  }
  const description = descriptions.get(name);
  const type = description ? undefined : legacyUniformType(name);
  const storage = { vertex: 'uniform', fragment: 'uniform', compute: 'uniform' } as const;
  return description ?? (type && { type, storage, since: ALWAYS, lifetime: 'legacy' });
}

/** Completes a sentence about the variable; null if the language has it. */
function obstacle({ storage, since: from, lifetime }: Description, language: Language): string | null {
  if (!storage[language.stage]) return `is not part of ${language.stage} shaders`;
  if (!language.has(from)) return language.explainLack(from);
  if (lifetime === 'deprecated' && !language.keepsDeprecated) return `is no longer part of ${language.name}`;
  if (lifetime !== 'legacy') return null;
  if (language.es) return `is not part of ${language.name}`;
  if (language.options.api !== 'compatibility') return "needs a context made with profile: 'compatibility'";
  return language.compatibility ? null : `needs '#version ${language.version} compatibility'`;
}

export function explainMissingVariable(name: string, language: Language): string {
  const description = describe(name);
  if (!description) return `'${name}' is not declared`;
  return `'${name}' ${obstacle(description, language) ?? 'was left out when its block was redeclared'}`;
}

export function builtInVariable(name: string, language: Language): Variable | undefined {
  const description = describe(name);
  const constant = description ? undefined : builtInConstant(name, language);
  let variable: Variable;
  if (constant) {
    variable = new Variable(name, numericType('int', constant.length), 'private');
    variable.constant = constant;
  } else if (description && obstacle(description, language) === null) {
    const type = name === 'gl_FragData' ? arrayType(floats(4), drawBuffers(language)) : description.type;
    // The linker knows the depth output by one name.
    variable = new Variable(
      name === 'gl_FragDepthEXT' ? 'gl_FragDepth' : name,
      type,
      description.storage[language.stage]!,
    );
    variable.implicitlySized = type.kind === 'array' && type.length === UNSIZED;
    // Its value comes from the layout declaration.
    if (name === 'gl_WorkGroupSize') variable.constant = [];
  } else {
    return undefined;
  }
  variable.builtIn = variable.isGlobal = true;
  return variable;
}

/** The one built-in block that this stage can redeclare. */
export function perVertexBlock({ stage }: Language): string {
  return stage === 'vertex' ? 'gl_PerVertex' : 'gl_PerFragment';
}

export function perVertexMembers({ stage }: Language): string[] {
  const names =
    stage === 'vertex'
      ? 'Position PointSize ClipDistance CullDistance ClipVertex FrontColor BackColor FrontSecondaryColor BackSecondaryColor'
      : 'Color SecondaryColor';
  return `${names} TexCoord FogFragCoord`.split(' ').map((name) => `gl_${name}`);
}

export function systemValues(emitter: Emitter, name: string, layout: StageLayout): Scalars {
  return describe(name)!.values!(emitter, layout);
}
