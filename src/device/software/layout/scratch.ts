/**
 * How each kind of job uses its thread's scratch memory. Each layout starts with room for those that are in use at the
 * same time. Pages that no job touches cost nothing.
 */
import { BLOCK_BYTES, BLOCK_LANES, MOST_BLOCKS } from '../../../kernel';
import { LIMITS } from '../../../limits';
import { record } from './record';
import { PRIMITIVE, QUAD, RUN, SETUP, VERTEX } from './records';

export const SCRATCH_BYTES = 8 * 2 ** 20;

/** `failure` is 0, until a kernel stores a `Failure` there and traps. A kernel that finds `stop` negative traps too. */
export const THREAD = record({ failure: 1, stop: 1, restOfCacheLine: 14 });

/** For copies, fills and conversions, of which those that the calling thread makes at once keep their arguments here. */
export const TRANSFER = record({ thread: THREAD.BYTES / 4, lastPixels: 16, arguments: 32, pixels: 0 });

/** By one shader or phase, and by all the phases of a kernel together. */
export const MOST_HOISTED_VALUES = { each: 2048, all: 16384 } as const;
/** Scalars in the arrays that one shader indexes at run time, times the blocks of its vectors. */
export const MOST_ARRAY_ELEMENTS = 3 * 2 ** 16 - 2 ** 10;

export const SHADER = record({
  thread: THREAD.BYTES / 4,
  /** Takes the stores of lanes that must not store. */
  sink: 16,
  /** Four vectors that are then read lane by lane. */
  lanes: 4 * BLOCK_LANES * MOST_BLOCKS,
  hoisted: MOST_HOISTED_VALUES.all,
  /** Copies of uniform buffers that are shorter than their blocks. */
  padded: (LIMITS.uniformBlocksPerStage * LIMITS.uniformBlockBytes) / 4,
  arrays: BLOCK_LANES * MOST_ARRAY_ELEMENTS,
});

/** What invocations keep across barriers takes all the rest. */
export const COMPUTE = record({ shader: SHADER.BYTES / 4, shared: LIMITS.sharedMemoryBytes / 4, states: 0 });

export const JOB_PRIMITIVES = 4096;
/** And as many columns. */
export const MOST_BANDS = 256;
/** Vector loops run a little past the ends of their lists. */
const CORNER_LIST = 3 * JOB_PRIMITIVES + 32;
export const VERTEX_CACHE_ENTRIES = 8192;

const LARGEST_VERTEX_BYTES = VERTEX.BYTES + 16 * LIMITS.varyingVectors + 4 * LIMITS.clipDistances + 16;
/** Rounding can make a clipped polygon cross a plane more than twice; one that needs more than this is dropped. */
export const CLIP_VERTICES = 40;
/** A clipped polygon, with four corners for each edge when it is drawn as lines. */
export const EXPANSION_BYTES_PER_PRIMITIVE = 5 * CLIP_VERTICES * LARGEST_VERTEX_BYTES;
export const EXPANSION_BYTES = 4 * EXPANSION_BYTES_PER_PRIMITIVE;

/** The most that one call of a raster kernel takes. */
export const RASTER_PRIMITIVES = 256;
/** A long queue finds more hidden fragments, but pushes the region out of the cache: only costly shaders get one. */
export const SETUP_BYTES = { cheap: 256 * SETUP.BYTES, costly: 4096 * SETUP.BYTES } as const;
export const QUEUE_BYTES = 65536 * QUAD.BYTES;
/** Quads are tested once about this many have been found, while they are still in the nearest cache. */
export const UNTESTED_QUADS = 1024;
/** Those, and one more row of quads or four small triangles. */
const FOUND_BYTES = (UNTESTED_QUADS + LIMITS.textureSize / 2 + 512) * QUAD.BYTES;
/** How many quads are shaded before their results are written: as many as have frames within the budget. */
export const GROUP_QUADS = { least: 8, most: 32 } as const;
export const FRAME_BUDGET_BYTES = 16384;
/** The values that a fragment shader may keep between its phases. */
export const MOST_FRAME_VECTORS = 512;
/** What a lookup keeps of a quad between its passes: more than the footprints of a trilinear 3D one in the widest format. */
export const MOST_CARRIED_BYTES = 2048;
/** The phases' own vectors; each colour, a second one for blending, depth and the sample mask; two of fuel; live lanes. */
const LARGEST_FRAME_BYTES = BLOCK_BYTES * (MOST_FRAME_VECTORS + 4 * (LIMITS.drawBuffers + 1) + 5);
export const RUN_BYTES = 1024 * RUN.BYTES;

/** Both geometry and the regions clip. */
export const CLIPPING = record({ shader: SHADER.BYTES / 4, polygon: CLIP_VERTICES, sparePolygon: CLIP_VERTICES });

export const GEOMETRY = record({
  clipping: CLIPPING.BYTES / 4,
  /** Of the four primitives being culled. */
  spans: 4,
  tags: 4,
  corners: CORNER_LIST,
  cornerAddresses: CORNER_LIST,
  vertexIds: CORNER_LIST,
  instanceIds: CORNER_LIST,
  /** x, y, z and w of four vertices at a time. */
  clipPositions: 4 * CORNER_LIST,
  vertexCache: VERTEX_CACHE_ENTRIES / 2,
  /** Takes the feedback of lanes that have no room in their buffer. */
  overflow: 4,
  clipVertices: (CLIP_VERTICES * LARGEST_VERTEX_BYTES) / 4,
});

/**
 * What walking the four primitives just set up needs, a lane for each. Pairs are x + y·2¹⁶. A point has its square's
 * subpixels in the first four edge words.
 */
export const WALK = record({
  clipping: CLIPPING.BYTES / 4,
  minPixel: 4,
  maxPixel: 4,
  origin: 4,
  edgeSteps: 12,
  edgeValues: 12,
  orientation: 4,
  restOfCacheLine: 8,
});

export const RASTER = record({
  walk: WALK.BYTES / 4,
  batch: 1,
  /** The region being drawn. */
  minX: 1,
  minY: 1,
  maxX: 1,
  maxY: 1,
  queueEnd: 1,
  setupEnd: 1,
  runEnd: 1,
  expansionEnd: 1,
  expandedEnd: 1,
  /** The union of the queued runs' flags. */
  queuedFlags: 1,
  /** The newest run's. */
  testKernel: 1,
  /** The primitives and quads that have been drawn since it was last set to 0. */
  work: 1,
  /** Frames start on a cache line, so that no vector straddles two. */
  padding: 3,
  frames: (GROUP_QUADS.least * LARGEST_FRAME_BYTES) / 4,
  carried: (GROUP_QUADS.most * MOST_CARRIED_BYTES) / 4,
  setups: SETUP_BYTES.costly / 4,
  found: FOUND_BYTES / 4,
  queue: (QUEUE_BYTES + FOUND_BYTES) / 4,
  runs: RUN_BYTES / 4,
  matches: JOB_PRIMITIVES + 16,
  expanded: RASTER_PRIMITIVES + 4,
  expansion: (EXPANSION_BYTES + 2 * CLIP_VERTICES * PRIMITIVE.BYTES * 2) / 4,
  /** Two bytes for each quad of the region. */
  covered: (LIMITS.textureSize * (LIMITS.textureSize / MOST_BANDS)) / 8,
});
