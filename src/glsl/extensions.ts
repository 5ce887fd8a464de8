/** The extensions that `#extension` accepts. */
import type { CompileOptions } from './shader';

/** What each of these adds is part of OpenGL 4.6. */
const DESKTOP = [
  'ARB_arrays_of_arrays',
  'ARB_compute_shader',
  'ARB_conservative_depth',
  'ARB_cull_distance',
  'ARB_derivative_control',
  'ARB_draw_buffers',
  'ARB_draw_instanced',
  'ARB_enhanced_layouts',
  'ARB_ES3_1_compatibility',
  'ARB_explicit_attrib_location',
  'ARB_explicit_uniform_location',
  'ARB_fragment_coord_conventions',
  'ARB_fragment_layer_viewport',
  'ARB_gpu_shader5',
  'ARB_sample_shading',
  'ARB_separate_shader_objects',
  'ARB_shader_atomic_counter_ops',
  'ARB_shader_atomic_counters',
  'ARB_shader_bit_encoding',
  'ARB_shader_draw_parameters',
  'ARB_shader_group_vote',
  'ARB_shader_image_load_store',
  'ARB_shader_image_size',
  'ARB_shader_precision',
  'ARB_shader_storage_buffer_object',
  'ARB_shader_texture_image_samples',
  'ARB_shader_texture_lod',
  'ARB_shading_language_420pack',
  'ARB_shading_language_packing',
  'ARB_texture_cube_map_array',
  'ARB_texture_gather',
  'ARB_texture_multisample',
  'ARB_texture_query_levels',
  'ARB_texture_query_lod',
  'ARB_texture_rectangle',
  'ARB_uniform_buffer_object',
  'EXT_shader_integer_mix',
  'EXT_texture_array',
] as const;

/** With the WebGL extension that unlocks each, and the first GLSL ES version that it extends, and the last in WebGL. */
const ES = {
  OES_standard_derivatives: ['OES_standard_derivatives', 100, 100],
  EXT_frag_depth: ['EXT_frag_depth', 100, 100],
  EXT_draw_buffers: ['WEBGL_draw_buffers', 100, 100],
  EXT_shader_texture_lod: ['EXT_shader_texture_lod', 100, 100],
  EXT_blend_func_extended: ['WEBGL_blend_func_extended', 100, 310],
  ANGLE_multi_draw: ['WEBGL_multi_draw', 100, 310],
  ANGLE_clip_cull_distance: ['WEBGL_clip_cull_distance', 300, 310],
  EXT_conservative_depth: ['EXT_conservative_depth', 300, 310],
  NV_shader_noperspective_interpolation: ['NV_shader_noperspective_interpolation', 300, 310],
  OES_shader_image_atomic: ['OES_shader_image_atomic', 310, 310],
  OES_sample_variables: ['OES_sample_variables', 300, 310],
  OES_shader_multisample_interpolation: ['OES_shader_multisample_interpolation', 300, 310],
} as const;

export type ExtensionName = (typeof DESKTOP)[number] | keyof typeof ES;

/** What a shader that asks for one of these extensions is told that anygl leaves out. */
export const LEFT_OUT_EXTENSIONS: Readonly<Record<string, string>> = {
  GL_ARB_geometry_shader4: 'geometry shaders',

  GL_ARB_viewport_array: 'geometry shaders',
  GL_ARB_tessellation_shader: 'tessellation shaders',
  GL_ARB_gpu_shader_fp64: '64-bit types',
  GL_ARB_gpu_shader_int64: '64-bit types',
  GL_ARB_vertex_attrib_64bit: '64-bit types',
  GL_ARB_shader_subroutine: 'subroutines',
};

/** The extensions, with their `GL_` prefix, that a shader of this version may enable. */
export function availableExtensions(options: CompileOptions, version: number, es: boolean): readonly string[] {
  if (!es)
    return [...DESKTOP, ...(options.api === 'compatibility' ? ['ARB_compatibility'] : [])].map((name) => `GL_${name}`);
  const webgl = options.api === 'webgl1' || options.api === 'webgl2';
  return Object.entries(ES)
    .filter(([, [unlockedBy, first, last]]) => {
      return version >= first && (!webgl || (version <= last && options.webglExtensions?.has(unlockedBy)));
    })
    .map(([name]) => `GL_${name}`);
}
