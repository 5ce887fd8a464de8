/** The `gl_Max…` constants. */
import { LEGACY_LIMITS, LIMITS } from '../../limits';
import {
  ALWAYS,
  COMPUTE,
  COUNTERS,
  DESKTOP,
  ENHANCED_LAYOUTS,
  GLSL_130,
  IMAGES,
  type Language,
  NEVER,
  since,
  type Since,
} from '../language';

export const CLIP_DISTANCES = since(130, NEVER, 'ANGLE_clip_cull_distance');
export const CULL_DISTANCES = since(450, NEVER, 'ARB_cull_distance', 'ANGLE_clip_cull_distance');

type Group = readonly [since: Since, values: Readonly<Record<string, number | readonly number[]>>];

/** The same value for several stages: `gl_MaxVertex…`, `gl_MaxFragment…`. */
const perStage = (stages: string, what: string, value: number): Record<string, number> =>
  Object.fromEntries(stages.split(' ').map((stage) => [`Max${stage}${what}`, value]));

const ABSENT = 'Geometry TessControl TessEvaluation';

function groups(): Group[] {
  const varyingComponents = 4 * LIMITS.varyingVectors;
  const counters = LIMITS.counterBufferBytes / 4;
  const outputResources = LIMITS.storageBufferBindings + LIMITS.imageUnits + LIMITS.drawBuffers;
  return [
    [
      ALWAYS,
      {
        MaxVertexAttribs: LIMITS.vertexAttributes,
        MaxVertexTextureImageUnits: LIMITS.texturesPerStage,
        MaxTextureImageUnits: LIMITS.texturesPerStage,
        MaxCombinedTextureImageUnits: LIMITS.textureUnits,
      },
    ],
    [
      DESKTOP,
      {
        ...perStage('Vertex Fragment', 'UniformComponents', 4 * LIMITS.uniformVectors),
        MaxVaryingFloats: varyingComponents,
      },
    ],
    [
      since(410, 100),
      {
        ...perStage('Vertex Fragment', 'UniformVectors', LIMITS.uniformVectors),
        MaxVaryingVectors: LIMITS.varyingVectors,
      },
    ],
    [
      since(NEVER, 300),
      { MaxVertexOutputVectors: LIMITS.varyingVectors, MaxFragmentInputVectors: LIMITS.varyingVectors },
    ],
    [GLSL_130, { MinProgramTexelOffset: LIMITS.minTexelOffset, MaxProgramTexelOffset: LIMITS.maxTexelOffset }],
    [since(130, NEVER), { MaxVaryingComponents: varyingComponents }],
    [CLIP_DISTANCES, { MaxClipDistances: LIMITS.clipDistances }],
    [CULL_DISTANCES, { MaxCullDistances: LIMITS.clipDistances, MaxCombinedClipAndCullDistances: LIMITS.clipDistances }],
    [
      since(150, NEVER),
      { MaxVertexOutputComponents: varyingComponents, MaxFragmentInputComponents: varyingComponents },
    ],
    [since(410, NEVER), { MaxViewports: 1 }],
    [since(450, NEVER, 'ARB_ES3_1_compatibility', 'OES_sample_variables'), { MaxSamples: LIMITS.samples }],
    [since(NEVER, NEVER, 'EXT_blend_func_extended'), { MaxDualSourceDrawBuffersEXT: 1 }],
    [
      COUNTERS,
      {
        ...perStage('Vertex Fragment Combined', 'AtomicCounters', counters),
        ...perStage('Vertex Fragment', 'AtomicCounterBuffers', LIMITS.counterBuffersPerStage),
        MaxCombinedAtomicCounterBuffers: LIMITS.counterBufferBindings,
        MaxAtomicCounterBindings: LIMITS.counterBufferBindings,
        MaxAtomicCounterBufferSize: LIMITS.counterBufferBytes,
      },
    ],
    [
      { ...COUNTERS, es: NEVER },
      { ...perStage(ABSENT, 'AtomicCounters', 0), ...perStage(ABSENT, 'AtomicCounterBuffers', 0) },
    ],
    [
      IMAGES,
      {
        ...perStage('Vertex Fragment', 'ImageUniforms', LIMITS.imageUnits),
        MaxImageUnits: LIMITS.imageUnits,
        MaxCombinedImageUniforms: 2 * LIMITS.imageUnits,
      },
    ],
    [
      { ...IMAGES, es: NEVER },
      {
        ...perStage(ABSENT, 'ImageUniforms', 0),
        MaxImageSamples: LIMITS.samples,
        MaxCombinedImageUnitsAndFragmentOutputs: outputResources,
      },
    ],
    [since(430, 310, 'ARB_ES3_1_compatibility'), { MaxCombinedShaderOutputResources: outputResources }],
    [
      COMPUTE,
      {
        MaxComputeWorkGroupCount: [LIMITS.workGroupCount, LIMITS.workGroupCount, LIMITS.workGroupCount],
        MaxComputeWorkGroupSize: LIMITS.workGroupSize,
        MaxComputeUniformComponents: 4 * LIMITS.uniformVectors,
        MaxComputeTextureImageUnits: LIMITS.texturesPerStage,
        MaxComputeImageUniforms: LIMITS.imageUnits,
        MaxComputeAtomicCounters: counters,
        MaxComputeAtomicCounterBuffers: LIMITS.counterBuffersPerStage,
      },
    ],
    [
      ENHANCED_LAYOUTS,
      {
        MaxTransformFeedbackBuffers: LIMITS.feedbackBuffers,
        MaxTransformFeedbackInterleavedComponents: LIMITS.feedbackInterleavedComponents,
      },
    ],
  ];
}

/** WebGL 1 has one draw buffer until its extension is enabled. */
export function drawBuffers({ options }: Language): number {
  return options.api === 'webgl1' && !options.webglExtensions?.has('WEBGL_draw_buffers') ? 1 : LIMITS.drawBuffers;
}

const LEGACY_CONSTANTS = new Map<string, number>([
  ['gl_MaxLights', LEGACY_LIMITS.lights],
  ['gl_MaxClipPlanes', LEGACY_LIMITS.clipPlanes],
  ['gl_MaxTextureUnits', LEGACY_LIMITS.textureUnits],
  ['gl_MaxTextureCoords', LEGACY_LIMITS.textureCoordinates],
]);

let table: Group[] | undefined;

/** The components of the constant, if the language has it. */
export function builtInConstant(name: string, language: Language): readonly number[] | undefined {
  if (name === 'gl_MaxDrawBuffers') return [drawBuffers(language)];
  if (language.compatibility && LEGACY_CONSTANTS.has(name)) return [LEGACY_CONSTANTS.get(name)!];
  if (name === 'gl_MaxVaryingFloats' && !language.keepsDeprecated) return undefined;
  const key = name.slice('gl_'.length);
  const group = (table ??= groups()).find(([from, values]) => Object.hasOwn(values, key) && language.has(from));
  return group && [group[1][key]].flat();
}
