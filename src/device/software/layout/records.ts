/** The records that the calling thread writes and the drawing kernels read, and those that kernels pass on. */
import { LIMITS } from '../../../limits';
import { record } from './record';

export const SURFACE = record({ address: 1, rowBytes: 1, sampleBytes: 1 });

/**
 * Draws to one layer of a render target. Its jobs are the geometry jobs, then one for each region: a rectangle where a
 * band of rows meets a column.
 */
export const BATCH = record({
  jobs: 1,
  jobCount: 1,
  /** 0, or the address of a SERIES. */
  series: 1,
  /** How much `RASTER.work` is sure to be brief. */
  briefWork: 1,
  bandShift: 1,
  columnShift: 1,
  columns: 1,
  regions: 1,
  width: 1,
  height: 1,
  depth: SURFACE.BYTES / 4,
  stencil: SURFACE.BYTES / 4,
  colours: (LIMITS.drawBuffers * SURFACE.BYTES) / 4,
});

/**
 * The part of the arena for the geometry jobs that one thread starts on, so that from batch to batch it stays in one
 * core's cache. `next` is raised atomically. In a series each job has its own, and `unit` is the job's next.
 */
export const SHARE = record({ unit: 2, start: 1, next: 1, restOfCacheLine: 12 });

/** A draw too long to record: one batch runs again and again, each job on a new unit, which is a piece of some instances. */
export const SERIES = record({ units: 2, pieces: 1, pieceCount: 1, instances: 1, instancesInUnit: 1 });

/** A chain of draws, and the primitives that are left of them after culling. */
export const JOB = record({
  firstDraw: 1,
  share: 1,
  capacity: 1,
  primitives: 1,
  /** A span for each primitive, of two bytes: its lowest band, and 255 minus its highest. */
  bands: 1,
  /** The same of its columns, if the batch has several. */
  columns: 1,
  count: 1,
  /** The two spans of the whole job. */
  spans: 1,
});

/** Positions in a draw's index list. A loop's closing line is at the position just past its run. */
const POSITIONS = {
  begin: 1,
  end: 1,
  /** Where the strip that `begin` lies in started. */
  runStart: 1,
  firstPrimitive: 1,
  /** In each instance. */
  primitives: 1,
};

export const PIECE = record(POSITIONS);

/** A piece of a draw call: some positions in its index list, for some of its instances. */
export const DRAW = record({
  next: 1,
  geometryKernel: 1,
  state: 1,
  uniforms: 1,
  resources: 1,
  attributes: 1,
  /** The address of the call's first index, or its first vertex. */
  first: 1,
  count: 1,
  ...POSITIONS,
  firstInstance: 1,
  instances: 1,
  baseVertex: 1,
  baseInstance: 1,
  drawId: 1,
  restartIndex: 1,
  capture: 1,
});

export const ATTRIBUTE = record({ address: 1, stride: 1, lastIndex: 1, divisor: 1 });

/** Where one piece's transform feedback goes. */
export const CAPTURE = record({ vertices: 1, addresses: LIMITS.feedbackBuffers });

export const STENCIL_FACE = record({ reference: 1, readMask: 1, writeMask: 1 });

/** What a draw and a clear have in common. The bounds are inclusive. */
const COMMON = { rasterKernel: 1, testKernel: 1, flags: 1, minX: 1, minY: 1, maxX: 1, maxY: 1 };

export const CLEAR = record({ ...COMMON, depth: 1, stencil: 1, stencilMask: 1, colours: 4 * LIMITS.drawBuffers });

export const STATE = record({
  ...COMMON,
  vertexKernel: 1,
  expansionKernel: 1,
  shadeKernel: 1,

  vertexBytes: 1,
  flatStart: 1,
  flatEnd: 1,
  pointSizeOffset: 1,
  distanceOffset: 1,
  /** 0, or the offset of a primitive's last corner. */
  provokingOffset: 1,

  /** From device coordinates to subpixels, and to depth. */
  scale: 3,
  translation: 3,
  /** The near, far, left, right, bottom and top clipping planes, as multiples of w. */
  planes: 6,
  /** The outcode bits that count. */
  planeMask: 1,
  /** How far, in subpixels, coverage can reach past a primitive's vertices. */
  margin: 1,
  near: 1,
  far: 1,

  // Masks, by the sign of a triangle's area.
  keepPositive: 1,
  keepNegative: 1,
  frontPositive: 1,
  lineWidth: 1,
  pointSize: 1,
  offsetFactor: 1,
  offsetUnits: 1,
  offsetClamp: 1,

  front: STENCIL_FACE.BYTES / 4,
  back: STENCIL_FACE.BYTES / 4,
  blendColour: 4,
  /** The address of an occlusion query's 64-bit count. */
  counter: 1,
  fuel: 1,
});

export const Flags = {
  /** It replaces every colour where it lands, so earlier fragments there need no shading. */
  OPAQUE: 1,
  /** Shading does more than colour, so it must run even when hidden. */
  INDISPENSABLE: 2,
  /** Depth and stencil are written when fragments are shaded, not when they are queued. */
  LATE_TESTS: 4,
  /** Shading costs more than looking for hidden fragments does. */
  COSTLY: 8,
  /** It bypasses the fragment queue, which must be empty. */
  IMMEDIATE: 16,
} as const;

/**
 * Varyings follow. `x` and `y` are subpixels, with pixel centres at multiples of 256. A vertex outside any plane has
 * OUTSIDE plus its outcode for `x`, and nothing else in its header counts.
 */
export const VERTEX = record({ x: 1, y: 1, z: 1, inverseW: 1 });
export const SUBPIXEL_BITS = LIMITS.subpixelBits;
export const SUBPIXELS = 2 ** SUBPIXEL_BITS;
export const OUTSIDE = 2 ** 30;

/** An outcode has a bit for each plane, then each clip distance, each cull distance, and an unusable w. */
export const FRUSTUM_PLANES = 6;
export const CLIPPING_PLANES = FRUSTUM_PLANES + LIMITS.clipDistances;
export const UNUSABLE_W_BIT = CLIPPING_PLANES + LIMITS.clipDistances;

/** Window coordinates, in pixels, within which primitives need no clipping. */
export const GUARD_BAND = { low: -8192, high: LIMITS.textureSize } as const;
/** A point whose centre is just past the widest target still covers some of it. */
export const POINT_GUARD_BAND = { ...GUARD_BAND, high: GUARD_BAND.high + Math.ceil(LIMITS.pointSize / 2) } as const;

/** `tag` is the address of its DRAW, plus Tag bits. */
export const PRIMITIVE = record({ corners: 3, tag: 1, id: 1 });

export const Tag = {
  /** It must be turned into triangles before it is rasterised. */
  EXPAND: 1,
  /** Its first corner is the address of an UNCLIPPED record. */
  CLIP: 2,
  /** A triangle that stands for a line or a point has that one's facing, and is neither culled nor offset. */
  FRONT: 4,
  BACK: 8,
  ALL: 15,
} as const;

export const UNCLIPPED = record({ corners: 4, positions: 12 });

/** Four primitives side by side, one in each lane. Planes are anchored at the first corner. */
export const SETUP = record({
  originX: 4,
  originY: 4,
  z: 4,
  zX: 4,
  zY: 4,
  inverseW: 4,
  inverseWX: 4,
  inverseWY: 4,
  /** All ones when w is the same at every corner, as in 2D drawing. */
  affine: 4,
  /** The second and third corners' weights, over w unless affine. A point has 1 / size in the first. */
  weight1X: 4,
  weight1Y: 4,
  weight2X: 4,
  weight2Y: 4,
  corners: 12,
  front: 4,
  id: 4,
});

/**
 * A 2×2 quad. `position` is x + y·2¹⁶; `coverage` has four bits for each sample. Until it has been tested, it stands for
 * a stretch of quads with that coverage, whose width in pixels is in the upper half of `coverage`.
 */
export const QUAD = record({ position: 1, setup: 1, coverage: 1 });

/** Consecutive quads of one draw. */
export const RUN = record({ draw: 1, start: 1, end: 1 });

/** Each sample's offset from the pixel centre, in subpixels. */
export const SAMPLE_OFFSETS: readonly (readonly [number, number])[] = [
  [-32, -96],
  [96, -32],
  [-96, 32],
  [32, 96],
];
export const LARGEST_SAMPLE_OFFSET = 96;
