/** Which parameters WebGL has, and the JavaScript type of each. */
import * as GL from '../../constants.generated';
import { EnumGroup } from '../../gl/api';
import * as run from '../../gl/commands';
import type { Context } from '../../gl/context';
import { enumName, invalidEnum } from '../../gl/errors';
import { CAPABILITIES } from '../../gl/state/capabilities';
import { LIMITS } from '../../limits';
import { WEBGL1_CONSTANTS, WEBGL2_CONSTANTS } from '../constants.generated';
import * as kinds from '../objects';
import type { Session } from '../session';
import { indexedBuffer } from './buffers';

type Getter = (session: Session, pname: number) => unknown;

/** The parameters that enabled extensions have added. */
export const EXTENSION_PARAMETERS = new EnumGroup('parameter', []);
export const INDEXED_PARAMETERS = new EnumGroup('parameter with an index', [
  GL.TRANSFORM_FEEDBACK_BUFFER_BINDING,
  GL.TRANSFORM_FEEDBACK_BUFFER_START,
  GL.TRANSFORM_FEEDBACK_BUFFER_SIZE,
  GL.UNIFORM_BUFFER_BINDING,
  GL.UNIFORM_BUFFER_START,
  GL.UNIFORM_BUFFER_SIZE,
]);

export const DEBUG_RENDERER_INFO = { UNMASKED_VENDOR_WEBGL: 0x9245, UNMASKED_RENDERER_WEBGL: 0x9246 };
export const DRAW_BUFFER_NAMES = Array.from({ length: LIMITS.drawBuffers }, (_, index) => GL.DRAW_BUFFER0 + index);

const plain: Getter = ({ gl }, pname) => run.getParameter(gl, pname);

const typed =
  (Type: new (values: number[]) => object): Getter =>
  (session, pname) =>
    new Type(plain(session, pname) as number[]);

const object =
  (kindIn: (gl: Context) => kinds.ObjectKind): Getter =>
  (session, pname) =>
    kindIn(session.gl).named(session.gl, plain(session, pname) as number);

/** By the constants' names. A context has the parameters that it has constants for. */
const GETTERS: readonly (readonly [Getter, string])[] = [
  [
    plain,
    `ACTIVE_TEXTURE COLOR_WRITEMASK CULL_FACE_MODE FRONT_FACE POLYGON_OFFSET_FACTOR POLYGON_OFFSET_UNITS
    BLEND_(EQUATION|SRC|DST)_(RGB|ALPHA) DEPTH_(CLEAR_VALUE|FUNC|WRITEMASK) STENCIL_CLEAR_VALUE
    STENCIL_(BACK_)?(FAIL|FUNC|PASS_DEPTH_FAIL|PASS_DEPTH_PASS|REF|VALUE_MASK|WRITEMASK)
    (RED|GREEN|BLUE|ALPHA|DEPTH|STENCIL|SUBPIXEL)_BITS SAMPLES SAMPLE_BUFFERS SAMPLE_COVERAGE_(INVERT|VALUE)
    IMPLEMENTATION_COLOR_READ_(FORMAT|TYPE) (UN)?PACK_(ALIGNMENT|ROW_LENGTH|IMAGE_HEIGHT|SKIP_\\w+) VENDOR RENDERER
    READ_BUFFER DRAW_BUFFER[0-7] \\w+_HINT TRANSFORM_FEEDBACK_(ACTIVE|PAUSED)
    UNIFORM_BUFFER_OFFSET_ALIGNMENT MIN_PROGRAM_TEXEL_OFFSET MAX_\\w+`,
  ],
  [typed(Float32Array), 'ALIASED_POINT_SIZE_RANGE BLEND_COLOR COLOR_CLEAR_VALUE DEPTH_RANGE'],
  [({ lineWidth }) => lineWidth, 'LINE_WIDTH'],
  [({ widestLine }) => Float32Array.of(1, widestLine), 'ALIASED_LINE_WIDTH_RANGE'],
  [typed(Int32Array), 'MAX_VIEWPORT_DIMS SCISSOR_BOX VIEWPORT'],
  [typed(Uint32Array), 'COMPRESSED_TEXTURE_FORMATS'],
  [
    object(() => kinds.BUFFERS),
    '(ARRAY|COPY_READ|COPY_WRITE|PIXEL_PACK|PIXEL_UNPACK|TRANSFORM_FEEDBACK|UNIFORM)_BUFFER_BINDING',
  ],
  [object(() => kinds.FRAMEBUFFERS), '(READ_)?FRAMEBUFFER_BINDING'],
  [object(() => kinds.RENDERBUFFERS), 'RENDERBUFFER_BINDING'],
  [object(() => kinds.TEXTURES), 'TEXTURE_BINDING_\\w+'],
  [object(() => kinds.SAMPLERS), 'SAMPLER_BINDING'],
  [object(() => kinds.FEEDBACKS), 'TRANSFORM_FEEDBACK_BINDING'],
  [object(kinds.vertexArraysOf), 'VERTEX_ARRAY_BINDING'],
  [({ gl }) => kinds.BUFFERS.holding(gl, gl.vertexArrays.bound.elementBuffer), 'ELEMENT_ARRAY_BUFFER_BINDING'],
  [({ gl }) => kinds.PROGRAMS.holding(gl, gl.programs.current), 'CURRENT_PROGRAM'],
  [({ gl }) => gl.pixels.flipY, 'UNPACK_FLIP_Y_WEBGL'],
  [({ gl }) => gl.pixels.premultiplyAlpha, 'UNPACK_PREMULTIPLY_ALPHA_WEBGL'],
  [({ colourSpaceConversion }) => colourSpaceConversion, 'UNPACK_COLORSPACE_CONVERSION_WEBGL'],
  [() => 0, 'MAX_CLIENT_WAIT_TIMEOUT_WEBGL'],
  [({ api, gl }) => `WebGL ${api === 'webgl1' ? '1.0' : '2.0'} (${run.getString(gl, GL.VERSION)})`, 'VERSION'],
  [
    ({ api, gl }) => `WebGL GLSL ES ${api === 'webgl1' ? '1.0' : '3.00'} (${run.getString(gl, GL.VERSION)})`,
    'SHADING_LANGUAGE_VERSION',
  ],
];

/** A later row overrides an earlier one. */
function tableFor(constants: Readonly<Record<string, number>>): Map<number, Getter> {
  return new Map(
    GETTERS.flatMap(([getter, names]) => {
      const pattern = new RegExp(`^(${names.replace(/\s+/g, '|')})$`);
      return Object.keys(constants).flatMap((name) => (pattern.test(name) ? [[constants[name], getter] as const] : []));
    }),
  );
}

let webgl1Table: Map<number, Getter> | undefined;
let webgl2Table: Map<number, Getter> | undefined;

function getterFor({ gl }: Session, pname: number): Getter {
  const all = (webgl2Table ??= tableFor({ ...WEBGL1_CONSTANTS, ...WEBGL2_CONSTANTS }));
  const getter = (gl.api.name === 'webgl2' ? all : (webgl1Table ??= tableFor(WEBGL1_CONSTANTS))).get(pname);
  if (getter) return getter;
  if (gl.api.allows(CAPABILITIES, pname)) return plain;
  if (!gl.api.allows(EXTENSION_PARAMETERS, pname))
    invalidEnum(`${enumName(pname)} is not a parameter, or needs an extension`);
  if (pname === DEBUG_RENDERER_INFO.UNMASKED_VENDOR_WEBGL) return (session) => plain(session, GL.VENDOR);
  if (pname === DEBUG_RENDERER_INFO.UNMASKED_RENDERER_WEBGL) return (session) => plain(session, GL.RENDERER);
  return all.get(pname) ?? plain;
}

function getIndexedParameter({ gl }: Session, target: number, index: number): unknown {
  target >>>= 0;
  index >>>= 0;
  gl.api.check(INDEXED_PARAMETERS, target);
  const value = run.getIndexedParameter(gl, target, index);
  if (target === GL.UNIFORM_BUFFER_BINDING) return indexedBuffer(gl, GL.UNIFORM_BUFFER, index);
  return target === GL.TRANSFORM_FEEDBACK_BUFFER_BINDING
    ? indexedBuffer(gl, GL.TRANSFORM_FEEDBACK_BUFFER, index)
    : value;
}

export const webgl1 = {
  getParameter: (session: Session, pname: number): unknown => getterFor(session, pname >>> 0)(session, pname >>> 0),
};

export const webgl2 = { getIndexedParameter };
