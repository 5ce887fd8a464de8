/** Every limit that a context reports and enforces. Both devices honour all of them. */
export const LIMITS = {
  vertexAttributes: 16,
  vertexBindings: 16,
  vertexStride: 2048,
  vertexRelativeOffset: 2047,
  varyingVectors: 32,
  clipDistances: 8,
  uniformVectors: 4096,
  uniformLocations: 4096,

  uniformBufferBindings: 84,
  uniformBlocksPerStage: 14,
  uniformBlockBytes: 65536,
  uniformBufferAlignment: 256,
  storageBufferBindings: 16,
  storageBlocksPerStage: 8,
  storageBlockBytes: 2 ** 27,
  storageBufferAlignment: 32,
  counterBufferBindings: 8,
  counterBuffersPerStage: 8,
  counterBufferBytes: 16384,
  feedbackBuffers: 4,
  feedbackInterleavedComponents: 128,
  feedbackSeparateComponents: 4,
  mapAlignment: 64,
  bufferBytes: 2 ** 31 - 1,

  textureUnits: 96,
  texturesPerStage: 32,
  imageUnits: 8,
  textureSize: 16384,
  texture3DSize: 2048,
  textureLayers: 2048,
  textureBufferTexels: 2 ** 27,
  textureBufferAlignment: 16,
  lodBias: 16,
  anisotropy: 16,
  minTexelOffset: -8,
  maxTexelOffset: 7,

  drawBuffers: 8,
  samples: 4,
  subpixelBits: 8,
  /** As in Chromium. A native driver may stop sooner, and its context then reports the driver's limit. */
  pointSize: 1023,
  lineWidth: 255,

  workGroupCount: 65535,
  workGroupSize: [1024, 1024, 64],
  workGroupInvocations: 1024,
  sharedMemoryBytes: 32768,

  labelLength: 256,
  debugMessageLength: 4096,
  debugLoggedMessages: 64,
  debugGroupDepth: 64,
} as const;

/** The sizes of the fixed-function arrays. */
export const LEGACY_LIMITS = {
  lights: 8,
  clipPlanes: LIMITS.clipDistances,
  textureUnits: 8,
  textureCoordinates: 8,
} as const;

/** The most threads that draw for one context, the calling thread among them. */
export const MOST_THREADS = 256;

/** Loop iterations, a long body counting as several, that a shader invocation may run before its context is lost. */
export const DEFAULT_FUEL = 2 ** 25;

/** What a thread may keep of compiled shaders and linked programs, for contexts that build the same ones again. */
export const SHADER_CACHE_BYTES = 64 * 2 ** 20;
