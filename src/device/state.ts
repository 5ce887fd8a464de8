/**
 * The state that a draw runs with. Modes, functions and factors are OpenGL's enums.
 *
 * Every readonly object here is immutable: a change makes a new one, so a device detects changes by identity and may
 * cache what it derives in a WeakMap.
 */
import type { StorageFormat, VertexFormat } from '../formats/format';
import type { BufferRange, DeviceBuffer, DeviceFeedback, DeviceProgram, DeviceTexture } from './resources';

export type Vector4 = readonly [number, number, number, number];

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** One 2D image of a texture. */
export interface Surface {
  readonly texture: DeviceTexture;
  readonly level: number;
  readonly layer: number;
}

export interface RenderTarget {
  /** By draw buffer. */
  readonly colours: readonly (Surface | null)[];
  /** One surface may be both. */
  readonly depth: Surface | null;
  readonly stencil: Surface | null;
  /** The area that all the surfaces share. */
  readonly width: number;
  readonly height: number;
  readonly samples: number;
}

export interface VertexAttribute {
  /** Vertices outside the buffer, or with no buffer, read as zero bytes. */
  readonly buffer: DeviceBuffer | null;
  readonly format: VertexFormat;
  readonly offset: number;
  readonly stride: number;
  readonly divisor: number;
}

export interface VertexInput {
  /** By location; null takes the constant value. */
  readonly attributes: readonly (VertexAttribute | null)[];
  readonly indices: DeviceBuffer | null;
}

export interface SamplerState {
  readonly minFilter: number;
  readonly magFilter: number;
  readonly wrapS: number;
  readonly wrapT: number;
  readonly wrapR: number;
  readonly minLod: number;
  readonly maxLod: number;
  readonly lodBias: number;
  readonly anisotropy: number;
  /** NONE for no comparison. */
  readonly compare: number;
  readonly border: Vector4;
  readonly seamless: boolean;
}

/** A complete texture. */
export interface SampledTexture {
  readonly texture: DeviceTexture;
  readonly baseLevel: number;
  readonly lastLevel: number;
  /** RED, GREEN, BLUE, ALPHA, ZERO or ONE. Depth and stencil read as (value, 0, 0, 1) before it. */
  readonly swizzle: Vector4;
  readonly readsStencil: boolean;
  readonly sampler: SamplerState;
}

export interface TexelBuffer {
  readonly range: BufferRange;
  /** Tightly packed, so RGB32 formats have 12 bytes. */
  readonly format: StorageFormat;
}

export interface StorageImage {
  readonly texture: DeviceTexture;
  readonly level: number;
  /** Null binds every layer. */
  readonly layer: number | null;
  readonly format: StorageFormat;
}

/** Each list is indexed by the program's slots. */
export interface Resources {
  readonly buffers: readonly BufferRange[];
  /** Null samples as (0, 0, 0, 1). */
  readonly textures: readonly (SampledTexture | TexelBuffer | null)[];
  /** Null loads zeros and drops stores. */
  readonly images: readonly (StorageImage | TexelBuffer | null)[];
}

/** A program's default block. Whoever writes `words` raises `version`. */
export interface UniformValues {
  readonly words: Int32Array;
  version: number;
}

export interface RasterState {
  readonly discard: boolean;
  /** NONE, FRONT, BACK or FRONT_AND_BACK. */
  readonly cull: number;
  readonly frontFace: number;
  readonly frontMode: number;
  readonly backMode: number;
  readonly offsetFill: boolean;
  readonly offsetLine: boolean;
  readonly offsetPoint: boolean;
  readonly offsetFactor: number;
  readonly offsetUnits: number;
  readonly offsetClamp: number;
  readonly lineWidth: number;
  /** Used unless `programPointSize` is set and the shader writes one. */
  readonly pointSize: number;
  readonly programPointSize: boolean;
  readonly pointOriginUpper: boolean;
  /** Desktop OpenGL drops a point whose centre is outside the viewport; in WebGL the viewport crops it. */
  readonly pointsNeedCentreInView: boolean;
  readonly provokingFirst: boolean;
  /** One bit for each enabled clip distance. */
  readonly clipDistances: number;
  readonly depthClamp: boolean;
  readonly clipOriginUpper: boolean;
  readonly clipDepthZeroToOne: boolean;
  readonly multisample: boolean;
  readonly sampleShading: boolean;
  readonly alphaToCoverage: boolean;
  readonly alphaToOne: boolean;
  /** One bit for each sample that may be written, from the sample coverage and the sample mask. */
  readonly sampleMask: number;
}

export interface StencilFace {
  readonly func: number;
  /** The reference and both masks are within 0–255. */
  readonly reference: number;
  readonly readMask: number;
  readonly writeMask: number;
  readonly fail: number;
  readonly depthFail: number;
  readonly pass: number;
}

/** A test whose surface the target lacks passes. */
export interface DepthStencilState {
  readonly depthTest: boolean;
  readonly depthWrite: boolean;
  readonly depthFunc: number;
  readonly stencilTest: boolean;
  readonly front: StencilFace;
  readonly back: StencilFace;
}

export interface ColourState {
  readonly blend: boolean;
  readonly equationRgb: number;
  readonly equationAlpha: number;
  readonly sourceRgb: number;
  readonly sourceAlpha: number;
  readonly destinationRgb: number;
  readonly destinationAlpha: number;
  /** Bit 0 is red. */
  readonly writeMask: number;
}

export interface OutputState {
  /** By draw buffer. */
  readonly colours: readonly ColourState[];
  readonly blendColour: Vector4;
  /** Whether sRGB surfaces are converted to and from linear. */
  readonly srgb: boolean;
  /** Null when disabled. */
  readonly logicOp: number | null;
}

export interface ViewState {
  readonly viewport: Rectangle;
  readonly near: number;
  readonly far: number;
  readonly scissor: Rectangle | null;
}

/** The caller keeps one of these and replaces its fields; a device keeps no reference to it. */
export interface ProgramState {
  program: DeviceProgram;
  uniforms: UniformValues;
  resources: Resources;
}

export interface DrawState extends ProgramState {
  vertexInput: VertexInput;
  /** Four words for each location. Immutable, like the rest. */
  constantAttributes: Int32Array;
  /** Active and not paused. */
  feedback: DeviceFeedback | null;
  target: RenderTarget;
  view: ViewState;
  raster: RasterState;
  depthStencil: DepthStencilState;
  output: OutputState;
}

/** Reused by the caller from draw to draw. */
export interface DrawCall {
  /** POINTS, LINES, LINE_STRIP, LINE_LOOP, TRIANGLES, TRIANGLE_STRIP or TRIANGLE_FAN. */
  mode: number;
  /** 0 for an array draw; else 1, 2 or 4. */
  indexBytes: number;
  /** -1 for none. */
  restartIndex: number;
  /** The first vertex, or the byte offset of the first index. A direct draw's indices lie within their buffer. */
  first: number;
  count: number;
  instances: number;
  baseVertex: number;
  baseInstance: number;
  drawId: number;
}

/** Commands in OpenGL's layout. They lie within their buffer, but their contents are not to be trusted. */
export interface IndirectDraws {
  readonly buffer: DeviceBuffer;
  readonly offset: number;
  readonly stride: number;
  readonly count: number;
  /** Holds a count that replaces `count` when it is smaller. */
  readonly countBuffer: DeviceBuffer | null;
  readonly countOffset: number;
}

export interface Clear {
  readonly scissor: Rectangle | null;
  /** By draw buffer; null leaves it alone. Values are numbers of the surface's own class. */
  readonly colours: readonly ({ readonly value: Vector4; readonly writeMask: number } | null)[];
  readonly srgb: boolean;
  readonly depth: number | null;
  readonly stencil: { readonly value: number; readonly writeMask: number } | null;
}

/** Corners as in `glBlitFramebuffer`: reversed ones mirror, and any may lie outside the surface. */
export interface Blit {
  readonly source: Surface;
  readonly sourceCorners: Vector4;
  readonly destination: Surface;
  readonly destinationCorners: Vector4;
  readonly aspect: 'colour' | 'depth' | 'stencil';
  readonly linear: boolean;
  readonly scissor: Rectangle | null;
  readonly srgb: boolean;
}
