/** How drawing uses a thread's scratch memory. The lower half is the shader's. */
import { MOST_FRAME_VECTORS } from '../../../glsl/ir/fragment-phases';
import { LIMITS } from '../../../limits';
import { record, SCRATCH_BYTES } from '../runtime';
import { MOST_CARRIED_BYTES } from '../texture/passes';
import { PRIMITIVE, QUAD, RUN, SETUP, VERTEX } from './records';

export const JOB_PRIMITIVES = 4096;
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
/** A long queue finds more hidden fragments, but pushes the band out of the cache: only costly shaders get one. */
export const SETUP_BYTES = { cheap: 256 * SETUP.BYTES, costly: 4096 * SETUP.BYTES } as const;
export const QUEUE_BYTES = 65536 * QUAD.BYTES;
/** Quads are tested once about this many have been found, while they are still in the nearest cache. */
export const UNTESTED_QUADS = 1024;
/** Those, and one more row of quads or four small triangles. */
const FOUND_BYTES = (UNTESTED_QUADS + LIMITS.textureSize / 2 + 512) * QUAD.BYTES;
/** How many quads are shaded before their results are written: as many as have frames within the budget. */
export const GROUP_QUADS = { least: 8, most: 32 } as const;
export const FRAME_BUDGET_BYTES = 16384;
/** The phases' own vectors; each colour, a second one for blending, depth and the sample mask; fuel and live lanes. */
const LARGEST_FRAME_BYTES = 16 * (MOST_FRAME_VECTORS + 4 * (LIMITS.drawBuffers + 1) + 4);
export const RUN_BYTES = 1024 * RUN.BYTES;

const SHARED = {
  shader: SCRATCH_BYTES / 8,
  polygon: CLIP_VERTICES,
  sparePolygon: CLIP_VERTICES,
  /** For vectors that are then read lane by lane. */
  lanes: 80,
};

export const GEOMETRY = record({
  ...SHARED,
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

export const RASTER = record({
  ...SHARED,
  batch: 1,
  minY: 1,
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
  /** The primitives and quads of this turn so far. */
  work: 1,
  padding: 5,
  frames: (GROUP_QUADS.least * LARGEST_FRAME_BYTES) / 4,
  carried: (GROUP_QUADS.most * MOST_CARRIED_BYTES) / 4,
  setups: SETUP_BYTES.costly / 4,
  found: FOUND_BYTES / 4,
  queue: (QUEUE_BYTES + FOUND_BYTES) / 4,
  runs: RUN_BYTES / 4,
  matches: JOB_PRIMITIVES + 16,
  expanded: RASTER_PRIMITIVES + 4,
  expansion: (EXPANSION_BYTES + 2 * CLIP_VERTICES * PRIMITIVE.BYTES * 2) / 4,
  /** Two bytes for each quad of the band. */
  covered: (LIMITS.textureSize * (LIMITS.textureSize / MOST_BANDS)) / 8,
});
