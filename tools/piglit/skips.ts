// The only reasons for not running a test. Whatever else a test needs and does not get makes it fail.
import { versionLine, type TestFile } from './suite';

const STAGES = 'left out: geometry and tessellation stages';
const WIDE_TYPES = 'left out: 64-bit types';
const SUBROUTINES = 'left out: subroutines';
const SPIR_V = 'left out: SPIR-V';
const OUTSIDE = 'extension outside OpenGL 4.6';
const LIMIT = "limit above the specification's minimum";
const PRESENT = 'applies only where an extension is absent, and it is present';

const LEFT_OUT_EXTENSIONS: Record<string, string> = {
  geometry_shader4: STAGES,
  // These two are defined on top of geometry shaders.
  viewport_array: STAGES,
  fragment_layer_viewport: STAGES,
  tessellation_shader: STAGES,
  gpu_shader_fp64: WIDE_TYPES,
  gpu_shader_int64: WIDE_TYPES,
  vertex_attrib_64bit: WIDE_TYPES,
  shader_subroutine: SUBROUTINES,
  gl_spirv: SPIR_V,
};

/** Every other ARB extension counts as part of OpenGL 4.6. */
const OUTSIDE_ARB = new Set([
  'bindless_texture',
  'compute_variable_group_size',
  'fragment_program',
  'fragment_program_shadow',
  'fragment_shader_interlock',
  'post_depth_coverage',
  'shader_ballot',
  'shader_clock',
  'shader_stencil_export',
  'shader_viewport_layer_array',
  'shading_language_include',
  'vertex_program',
]);

/** What these add is in OpenGL 4.6, or in WebGL. */
const INSIDE_OTHERS = new Set([
  'GL_EXT_provoking_vertex',
  'GL_EXT_shader_integer_mix',
  'GL_EXT_texture_array',
  'GL_EXT_texture_buffer_object',
  'GL_EXT_draw_buffers',
  'GL_OES_standard_derivatives',
]);

/** OpenGL 4.6's minimums, for the limits that tests ask about. */
const MINIMUMS: Record<string, number> = {
  MAX_VERTEX_UNIFORM_COMPONENTS: 1024,
  MAX_FRAGMENT_UNIFORM_COMPONENTS: 1024,
  MAX_VARYING_COMPONENTS: 60,
  MAX_SAMPLES: 4,
  MAX_VERTEX_SHADER_STORAGE_BLOCKS: 0,
  MAX_VERTEX_ATOMIC_COUNTERS: 0,
  MAX_VERTEX_ATOMIC_COUNTER_BUFFERS: 0,
  MAX_FRAGMENT_ATOMIC_COUNTERS: 8,
  MAX_FRAGMENT_ATOMIC_COUNTER_BUFFERS: 1,
  NUM_PROGRAM_BINARY_FORMATS: 0,
};

function extensionReason(name: string): string | undefined {
  const arb = /^GL_ARB_(\w+)/.exec(name)?.[1];
  if (arb === undefined) return INSIDE_OTHERS.has(name) ? undefined : OUTSIDE;
  return LEFT_OUT_EXTENSIONS[arb] ?? (OUTSIDE_ARB.has(arb) ? OUTSIDE : undefined);
}

function sourceReason(source: string, { requirements: { version, es } }: TestFile): string | undefined {
  const code = source.replace(/\/\*[^]*?\*\/|\/\/.*/g, ' ');
  // Elsewhere these are only reserved words, and tests of that do run.
  if (!es && version >= 400 && /\b(double|dvec[234]|dmat[234](x[234])?|[\d.]+(lf|LF)|\w*ackDouble2x32)\b/.test(code))
    return WIDE_TYPES;
  if (!es && version >= 400 && /\bsubroutine\b/.test(code)) return SUBROUTINES;
  return undefined;
}

/** A reason that the test's own text shows. */
export function skipReason(test: TestFile): string | undefined {
  const { shaders, sections, requirements } = test;
  if (shaders.some(({ stage }) => /^(geometry|tessellation)/.test(stage))) return STAGES;
  if ([...(sections?.keys() ?? [])].some((title) => title.endsWith('spirv'))) return SPIR_V;
  // GLSL ES 3.20 reaches desktop OpenGL only through ARB_ES3_2_compatibility.
  if (requirements.es && requirements.version > 310) return OUTSIDE;
  const reasons = [
    ...requirements.extensions.map(extensionReason),
    ...shaders.map(({ source }) => sourceReason(source, test)),
  ];
  return reasons.find((reason) => reason !== undefined);
}

function compilerAccepts(gl, test: TestFile, extension: string): boolean {
  const shader = gl.createShader(gl.FRAGMENT_SHADER);
  gl.shaderSource(shader, `${versionLine(test.requirements)}#extension ${extension} : require\nvoid main() {}`);
  gl.compileShader(shader);
  const accepted = gl.getShaderParameter(shader, gl.COMPILE_STATUS);
  gl.deleteShader(shader);
  return accepted;
}

/** A reason that depends on what the context offers. */
export function contextSkipReason(gl, test: TestFile): string | undefined {
  const { limits, absentExtensions } = test.requirements;
  if (limits.some(({ name, least }) => least > MINIMUMS[name] && gl.getParameter(gl[name]) < least)) return LIMIT;
  return absentExtensions.some((name) => compilerAccepts(gl, test, name)) ? PRESENT : undefined;
}
