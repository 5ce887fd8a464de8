/** What a getter returns for each enum. A test asks every getter for every constant, and checks the answers' types. */
import type * as GL from '../../constants.generated';

type ValuesOf<Names extends string> = (typeof GL)[Extract<keyof typeof GL, Names>];

type NumberLists = ValuesOf<
  | `${'ALIASED_' | ''}${'LINE_WIDTH' | 'POINT_SIZE'}_RANGE`
  | `${'TRANSPOSE_' | ''}${'MODELVIEW' | 'PROJECTION' | 'TEXTURE'}_MATRIX`
  | `${'COMPRESSED_TEXTURE' | 'PROGRAM_BINARY' | 'SHADER_BINARY'}_FORMATS`
  | `${'BLEND' | 'FOG' | 'TEXTURE_BORDER' | 'TEXTURE_ENV'}_COLOR`
  | `CURRENT_${'COLOR' | 'SECONDARY_COLOR' | 'NORMAL' | 'TEXTURE_COORDS' | 'VERTEX_ATTRIB'}`
  | `CURRENT_RASTER_${'COLOR' | 'SECONDARY_COLOR' | 'POSITION' | 'TEXTURE_COORDS'}`
  | `${string}_ACTIVE_${string}_INDICES`
  | ('AMBIENT' | 'DIFFUSE' | 'SPECULAR' | 'EMISSION' | 'POSITION' | 'SPOT_DIRECTION' | 'LIGHT_MODEL_AMBIENT')
  | ('VIEWPORT' | 'VIEWPORT_BOUNDS_RANGE' | 'MAX_VIEWPORT_DIMS' | 'SCISSOR_BOX' | 'DEPTH_RANGE' | 'POLYGON_MODE')
  | ('COLOR_CLEAR_VALUE' | 'COMPUTE_WORK_GROUP_SIZE' | 'EYE_PLANE' | 'OBJECT_PLANE' | 'TEXTURE_SWIZZLE_RGBA')
>;

type Capabilities =
  | `${'ALPHA' | 'DEPTH' | 'SCISSOR' | 'STENCIL'}_TEST`
  | `${'LIGHT' | 'CLIP_DISTANCE'}${number}`
  | `${'POINT' | 'LINE' | 'POLYGON'}_${'SMOOTH' | 'STIPPLE' | 'SPRITE'}`
  | `POLYGON_OFFSET_${'POINT' | 'LINE' | 'FILL'}`
  | `SAMPLE_${'ALPHA_TO_COVERAGE' | 'ALPHA_TO_ONE' | 'COVERAGE' | 'MASK' | 'SHADING'}`
  | `TEXTURE_${'1D' | '2D' | '3D' | 'RECTANGLE' | 'CUBE_MAP' | 'CUBE_MAP_SEAMLESS' | `GEN_${'S' | 'T' | 'R' | 'Q'}`}`
  | `${'VERTEX' | 'NORMAL' | 'COLOR' | 'SECONDARY_COLOR' | 'FOG_COORD' | 'TEXTURE_COORD' | 'EDGE_FLAG'}_ARRAY`
  | ('DEBUG_OUTPUT' | 'DEBUG_OUTPUT_SYNCHRONOUS' | 'PRIMITIVE_RESTART' | 'PRIMITIVE_RESTART_FIXED_INDEX')
  | ('BLEND' | 'COLOR_LOGIC_OP' | 'CULL_FACE' | 'DEPTH_CLAMP' | 'DITHER' | 'FRAMEBUFFER_SRGB' | 'MULTISAMPLE')
  | ('PROGRAM_POINT_SIZE' | 'RASTERIZER_DISCARD' | 'VERTEX_PROGRAM_TWO_SIDE' | 'AUTO_NORMAL')
  | ('COLOR_MATERIAL' | 'COLOR_SUM' | 'FOG' | 'LIGHTING' | 'NORMALIZE' | 'RESCALE_NORMAL');

type Booleans = ValuesOf<
  | Capabilities
  | `${'COMPILE' | 'DELETE' | 'LINK' | 'VALIDATE'}_STATUS`
  | `${'UNIFORM_BLOCK' | 'ATOMIC_COUNTER_BUFFER'}_REFERENCED_BY_${string}`
  | `${'PACK' | 'UNPACK'}_${'LSB_FIRST' | 'SWAP_BYTES'}`
  | `VERTEX_ATTRIB_ARRAY_${'ENABLED' | 'INTEGER' | 'LONG' | 'NORMALIZED'}`
  | `TRANSFORM_FEEDBACK_${'ACTIVE' | 'PAUSED'}`
  | ('BUFFER_IMMUTABLE_STORAGE' | 'BUFFER_MAPPED' | 'TEXTURE_IMMUTABLE_FORMAT' | 'IMAGE_BINDING_LAYERED')
  | ('PROGRAM_BINARY_RETRIEVABLE_HINT' | 'PROGRAM_SEPARABLE' | 'SHADER_COMPILER' | 'SPIR_V_BINARY')
  | ('DEPTH_WRITEMASK' | 'DOUBLEBUFFER' | 'STEREO' | 'SAMPLE_COVERAGE_INVERT' | 'QUERY_RESULT_AVAILABLE')
  | ('LIGHT_MODEL_LOCAL_VIEWER' | 'LIGHT_MODEL_TWO_SIDE' | 'QUADS_FOLLOW_PROVOKING_VERTEX_CONVENTION')
  | ('GENERATE_MIPMAP' | 'EDGE_FLAG' | 'CURRENT_RASTER_POSITION_VALID')
>;

type Strings = ValuesOf<'VENDOR' | 'RENDERER' | 'VERSION' | 'SHADING_LANGUAGE_VERSION'>;

type KindOf<Name> = Name extends NumberLists
  ? number[]
  : Name extends Booleans
    ? boolean
    : Name extends Strings
      ? string
      : Name extends typeof GL.COLOR_WRITEMASK
        ? boolean[]
        : number;

/** `Any` is all that the getter can return, which is what an enum that is not known until run time gives. */
type Result<Name, Any> = number extends Name ? Any : Extract<Any, KindOf<Name> | null>;

/** These take the enum last. */
type Getter =
  | `get${'' | 'Buffer' | 'NamedBuffer' | 'VertexArrayIndexed' | 'Tex' | 'Texture' | 'Sampler' | 'Query'}Parameter`
  | `get${'Shader' | 'Program' | 'ProgramPipeline' | 'ActiveUniformBlock' | 'ActiveAtomicCounterBuffer'}Parameter`
  | `get${'VertexAttrib' | 'Light' | 'Material' | 'TexEnv' | 'TexGen'}`;

type WithResult<Name, Method> = Name extends Getter
  ? Method extends (...args: [...infer Leading, number]) => infer Any
    ? <Pname extends number>(...args: [...Leading, pname: Pname]) => Result<Pname, Any>
    : Method
  : Name extends 'getIndexedParameter'
    ? Method extends (...args: never) => infer Any
      ? <Target extends number>(target: Target, index: number) => Result<Target, Any>
      : Method
    : Method;

/** Makes the getters' return types follow their enums. */
export type WithResults<Methods> = { [Name in keyof Methods]: WithResult<Name, Methods[Name]> };
