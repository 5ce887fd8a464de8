const ARB = `arrays_of_arrays base_instance blend_func_extended buffer_storage clear_buffer_object clear_texture
  clip_control compressed_texture_pixel_storage compute_shader conditional_render_inverted conservative_depth
  copy_buffer copy_image cull_distance depth_buffer_float depth_clamp derivative_control direct_state_access
  draw_buffers draw_buffers_blend draw_elements_base_vertex draw_indirect draw_instanced enhanced_layouts
  ES2_compatibility explicit_attrib_location explicit_uniform_location fragment_coord_conventions framebuffer_object
  framebuffer_sRGB get_texture_sub_image half_float_pixel half_float_vertex indirect_parameters instanced_arrays
  invalidate_subdata map_buffer_alignment map_buffer_range multi_bind multi_draw_indirect occlusion_query2
  pixel_buffer_object polygon_offset_clamp program_interface_query provoking_vertex query_buffer_object
  robust_buffer_access_behavior sample_shading sampler_objects seamless_cube_map separate_shader_objects
  shader_atomic_counter_ops shader_atomic_counters shader_bit_encoding shader_draw_parameters shader_group_vote
  shader_image_load_store shader_image_size shader_storage_buffer_object shader_texture_image_samples shader_texture_lod
  shading_language_420pack shading_language_packing stencil_texturing sync texture_barrier texture_buffer_object
  texture_buffer_object_rgb32 texture_buffer_range texture_compression texture_compression_bptc texture_compression_rgtc
  texture_cube_map_array texture_filter_anisotropic texture_float texture_gather texture_multisample
  texture_non_power_of_two texture_query_levels texture_query_lod texture_rectangle texture_rg texture_rgb10_a2ui
  texture_storage texture_storage_multisample texture_swizzle texture_view timer_query transform_feedback2
  transform_feedback_instanced uniform_buffer_object vertex_array_bgra vertex_array_object vertex_attrib_binding
  vertex_buffer_object vertex_type_10f_11f_11f_rev vertex_type_2_10_10_10_rev`;

/** The extensions that work. Their calls are all part of OpenGL 4.6, and have no suffix. */
export const EXTENSIONS: readonly string[] = [
  ...ARB.split(/\s+/).map((name) => `GL_ARB_${name}`),
  'GL_EXT_texture_compression_s3tc',
  'GL_EXT_texture_sRGB',
  'GL_KHR_debug',
  'GL_KHR_texture_compression_astc_ldr',
];

export const GLSL_VERSIONS: readonly string[] = [
  ...[460, 450, 440, 430, 420, 410, 400, 330, 150].map((version) => `${version} core`),
  '140',
  '130',
  '310 es',
  '300 es',
  '100',
];
