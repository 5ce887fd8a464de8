import { CONSTANTS } from '../constants.evaluated';
import * as GL from '../constants.generated';
import { type CompressedFormat, compressedFormats } from '../formats';
import type { EnumGroup } from '../gl/api';
import * as run from '../gl/commands';
import { enumName } from '../gl/errors';
import { ATTACHMENT_PARAMETERS } from '../gl/framebuffers/get';
import { COMPRESSION_EXTENSIONS } from '../gl/images/internal-formats';
import { BLEND_EQUATIONS } from '../gl/state/blending';
import { CAPABILITIES, HINT_TARGETS } from '../gl/state/capabilities';
import { SAMPLER_PARAMETERS, TEXTURE_PARAMETERS } from '../gl/textures/set-parameters';
import { ATTRIBUTE_PARAMETERS } from '../gl/vertex-arrays/queries';
import type { Implementation, Implementations } from './facade';
import * as buffers from './methods/buffers';
import * as drawing from './methods/drawing';
import * as framebuffers from './methods/framebuffers';
import { loseContext, multiDraw } from './methods/of-extensions';
import { DEBUG_RENDERER_INFO, DRAW_BUFFER_NAMES, EXTENSION_PARAMETERS, INDEXED_PARAMETERS } from './methods/parameters';
import { VERTEX_ARRAYS_OES } from './objects';

/** What an extension adds here. The rules in gl/ and the compiler look for its name in `Api.extensions`. */
export interface Extension {
  /** Both, if left out. */
  readonly only?: 'webgl1' | 'webgl2';
  readonly constants?: Readonly<Record<string, number>>;
  readonly calls?: Readonly<Record<string, Implementation>>;
  readonly widens?: readonly (readonly [EnumGroup, ...number[]])[];
  /** Enabled with it, where the context has them. */
  readonly implies?: readonly string[];
}

/** For what became part of OpenGL under the same name less the suffix. */
function suffixed<Value>(suffix: string, members: Readonly<Record<string, Value>>): Record<string, Value> {
  return Object.fromEntries(Object.entries(members).map(([name, value]) => [name + suffix, value]));
}

const constants = (suffix: string, ...names: (keyof typeof GL)[]): Record<string, number> =>
  Object.fromEntries(names.map((name) => [`${name}_${suffix}`, CONSTANTS[name]]));

const numbered = (prefix: string): (keyof typeof GL)[] =>
  Array.from({ length: 16 }, (_, index) => `${prefix}${index}` as keyof typeof GL);

const COMPONENT_TYPE = [ATTACHMENT_PARAMETERS, GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE] as const;

const indexedBlending = {
  enableiOES: ({ gl }, target, index) => run.enablei(gl, target >>> 0, index >>> 0),
  disableiOES: ({ gl }, target, index) => run.disablei(gl, target >>> 0, index >>> 0),
  blendEquationiOES: ({ gl }, index, mode) => run.blendEquationi(gl, index >>> 0, mode >>> 0),
  blendEquationSeparateiOES: ({ gl }, index, rgb, alpha) =>
    run.blendEquationSeparatei(gl, index >>> 0, rgb >>> 0, alpha >>> 0),
  blendFunciOES: ({ gl }, index, source, destination) =>
    run.blendFunci(gl, index >>> 0, source >>> 0, destination >>> 0),
  blendFuncSeparateiOES: ({ gl }, index, srcRGB, dstRGB, srcAlpha, dstAlpha) =>
    run.blendFuncSeparatei(gl, index >>> 0, srcRGB >>> 0, dstRGB >>> 0, srcAlpha >>> 0, dstAlpha >>> 0),
  colorMaskiOES: ({ gl }, index, red, green, blue, alpha) =>
    run.colorMaski(gl, index >>> 0, !!red, !!green, !!blue, !!alpha),
} satisfies Implementations<OES_draw_buffers_indexed>;

/** WebGL spells some of the formats otherwise than OpenGL. */
function nameInWebGL({ internalFormat, family }: CompressedFormat): string {
  if (family === 'etc1') return 'COMPRESSED_RGB_ETC1_WEBGL';
  const name = enumName(internalFormat);
  return family === 'rgtc' || family === 'bptc' ? `${name.replace('_RG_', '_RED_GREEN_')}_EXT` : name;
}

function compressionExtension(family: string): Extension {
  return {
    // Most programs enable none of these, and naming an enum builds a large table.
    get constants() {
      const formats = [...compressedFormats().values()].filter((format) => format.family === family);
      return Object.fromEntries(formats.map((format) => [nameInWebGL(format), format.internalFormat]));
    },
    calls: family === 'astc' ? { getSupportedProfiles: () => ['ldr'] } : {},
  };
}

export function listExtensions(): Record<string, Extension> {
  const { drawArraysInstanced, drawElementsInstanced } = drawing.webgl2;
  const { vertexAttribDivisor } = buffers.webgl2;
  return {
    ...Object.fromEntries(
      Object.entries(COMPRESSION_EXTENSIONS).map(([family, name]) => [name, compressionExtension(family)]),
    ),
    ANGLE_instanced_arrays: {
      only: 'webgl1',
      constants: constants('ANGLE', 'VERTEX_ATTRIB_ARRAY_DIVISOR'),
      calls: suffixed<Implementation>('ANGLE', { drawArraysInstanced, drawElementsInstanced, vertexAttribDivisor }),
      widens: [[ATTRIBUTE_PARAMETERS, GL.VERTEX_ATTRIB_ARRAY_DIVISOR]],
    },
    EXT_blend_minmax: {
      only: 'webgl1',
      constants: constants('EXT', 'MIN', 'MAX'),
      widens: [[BLEND_EQUATIONS, GL.MIN, GL.MAX]],
    },
    EXT_clip_control: {
      constants: constants(
        'EXT',
        'LOWER_LEFT',
        'UPPER_LEFT',
        'NEGATIVE_ONE_TO_ONE',
        'ZERO_TO_ONE',
        'CLIP_ORIGIN',
        'CLIP_DEPTH_MODE',
      ),
      calls: {
        clipControlEXT: ({ gl }, origin: number, depth: number) => run.clipControl(gl, origin >>> 0, depth >>> 0),
      },
      widens: [[EXTENSION_PARAMETERS, GL.CLIP_ORIGIN, GL.CLIP_DEPTH_MODE]],
    },
    EXT_color_buffer_float: { only: 'webgl2', implies: ['EXT_float_blend'] },
    EXT_color_buffer_half_float: {
      constants: constants('EXT', 'RGBA16F', 'RGB16F', 'FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE', 'UNSIGNED_NORMALIZED'),
      widens: [COMPONENT_TYPE],
    },
    EXT_depth_clamp: { constants: constants('EXT', 'DEPTH_CLAMP'), widens: [[CAPABILITIES, GL.DEPTH_CLAMP]] },
    EXT_float_blend: {},
    EXT_frag_depth: { only: 'webgl1' },
    EXT_polygon_offset_clamp: {
      constants: constants('EXT', 'POLYGON_OFFSET_CLAMP'),
      calls: {
        polygonOffsetClampEXT: ({ gl }, factor: number, units: number, bound: number) =>
          run.polygonOffsetClamp(gl, +factor, +units, +bound),
      },
      widens: [[EXTENSION_PARAMETERS, GL.POLYGON_OFFSET_CLAMP]],
    },
    EXT_shader_texture_lod: { only: 'webgl1' },
    EXT_sRGB: {
      only: 'webgl1',
      constants: constants('EXT', 'SRGB', 'SRGB_ALPHA', 'SRGB8_ALPHA8', 'FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING'),
      widens: [[ATTACHMENT_PARAMETERS, GL.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING]],
    },
    EXT_texture_filter_anisotropic: {
      constants: constants('EXT', 'TEXTURE_MAX_ANISOTROPY', 'MAX_TEXTURE_MAX_ANISOTROPY'),
      widens: [
        [SAMPLER_PARAMETERS, GL.TEXTURE_MAX_ANISOTROPY],
        [EXTENSION_PARAMETERS, GL.MAX_TEXTURE_MAX_ANISOTROPY],
      ],
    },
    EXT_texture_norm16: {
      only: 'webgl2',
      constants: constants(
        'EXT',
        'R16',
        'RG16',
        'RGB16',
        'RGBA16',
        'R16_SNORM',
        'RG16_SNORM',
        'RGB16_SNORM',
        'RGBA16_SNORM',
      ),
    },
    KHR_parallel_shader_compile: { constants: { COMPLETION_STATUS_KHR: GL.COMPLETION_STATUS_KHR } },
    OES_draw_buffers_indexed: {
      only: 'webgl2',
      calls: indexedBlending,
      widens: [
        [INDEXED_PARAMETERS, GL.BLEND_EQUATION_RGB, GL.BLEND_EQUATION_ALPHA, GL.COLOR_WRITEMASK],
        [INDEXED_PARAMETERS, GL.BLEND_SRC_RGB, GL.BLEND_SRC_ALPHA, GL.BLEND_DST_RGB, GL.BLEND_DST_ALPHA],
      ],
    },
    OES_element_index_uint: { only: 'webgl1' },
    OES_fbo_render_mipmap: { only: 'webgl1' },
    OES_standard_derivatives: {
      only: 'webgl1',
      constants: constants('OES', 'FRAGMENT_SHADER_DERIVATIVE_HINT'),
      widens: [
        [HINT_TARGETS, GL.FRAGMENT_SHADER_DERIVATIVE_HINT],
        [EXTENSION_PARAMETERS, GL.FRAGMENT_SHADER_DERIVATIVE_HINT],
      ],
    },
    OES_texture_float: { only: 'webgl1', implies: ['WEBGL_color_buffer_float'] },
    OES_texture_float_linear: {},
    OES_texture_half_float: {
      only: 'webgl1',
      constants: { HALF_FLOAT_OES: GL.HALF_FLOAT_OES },
      implies: ['EXT_color_buffer_half_float'],
    },
    OES_texture_half_float_linear: { only: 'webgl1' },
    OES_vertex_array_object: {
      only: 'webgl1',
      constants: constants('OES', 'VERTEX_ARRAY_BINDING'),
      calls: suffixed<Implementation>('OES', buffers.vertexArrayCalls(VERTEX_ARRAYS_OES)),
      widens: [[EXTENSION_PARAMETERS, GL.VERTEX_ARRAY_BINDING]],
    },
    WEBGL_color_buffer_float: {
      only: 'webgl1',
      constants: constants('EXT', 'RGBA32F', 'FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE', 'UNSIGNED_NORMALIZED'),
      widens: [COMPONENT_TYPE],
      implies: ['EXT_float_blend'],
    },
    WEBGL_debug_renderer_info: {
      constants: DEBUG_RENDERER_INFO,
      widens: [[EXTENSION_PARAMETERS, ...Object.values(DEBUG_RENDERER_INFO)]],
    },
    WEBGL_depth_texture: { only: 'webgl1', constants: constants('WEBGL', 'UNSIGNED_INT_24_8') },
    WEBGL_draw_buffers: {
      only: 'webgl1',
      constants: constants(
        'WEBGL',
        'MAX_COLOR_ATTACHMENTS',
        'MAX_DRAW_BUFFERS',
        ...numbered('COLOR_ATTACHMENT'),
        ...numbered('DRAW_BUFFER'),
      ),
      calls: { drawBuffersWEBGL: framebuffers.webgl2.drawBuffers },
      widens: [[EXTENSION_PARAMETERS, GL.MAX_COLOR_ATTACHMENTS, GL.MAX_DRAW_BUFFERS, ...DRAW_BUFFER_NAMES]],
    },
    WEBGL_lose_context: { calls: loseContext },
    WEBGL_multi_draw: { calls: multiDraw, implies: ['ANGLE_instanced_arrays'] },
    WEBGL_stencil_texturing: {
      only: 'webgl2',
      constants: constants('WEBGL', 'DEPTH_STENCIL_TEXTURE_MODE', 'STENCIL_INDEX'),
      widens: [[TEXTURE_PARAMETERS, GL.DEPTH_STENCIL_TEXTURE_MODE]],
    },
  };
}
