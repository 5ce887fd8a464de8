// Compute shaders and the steps to run them, for tests and benchmarks.
import { buildCompute, makeBuffer, readBuffer } from './helpers';

export function bindStorage(gl, binding: number, dataOrSize: ArrayBufferView | number): number {
  const data = typeof dataOrSize === 'number' ? new Uint8Array(dataOrSize) : dataOrSize;
  const buffer = makeBuffer(gl, gl.SHADER_STORAGE_BUFFER, data, gl.DYNAMIC_COPY);
  gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, binding, buffer);
  return buffer;
}

export function dispatch(gl, x: number, y = 1, z = 1): void {
  gl.dispatchCompute(x, y, z);
  gl.memoryBarrier(gl.ALL_BARRIER_BITS);
}

/** Runs a shader on `data`, which it sees as `data[]` of uint, int or float, and gives what it leaves there. */
export function runCompute(gl, source: string, data: Uint32Array | Int32Array | Float32Array, groups = [1]): number[] {
  const type = { Uint32Array: 'uint', Int32Array: 'int', Float32Array: 'float' }[data.constructor.name];
  buildCompute(gl, `layout(std430, binding = 0) buffer Data { ${type} data[]; };\n${source}`);
  const buffer = bindStorage(gl, 0, data);
  dispatch(gl, groups[0], groups[1], groups[2]);
  return readBuffer(gl, buffer, data.constructor as Uint32ArrayConstructor);
}

/** Each work group sums 256 words into one. */
export const REDUCTION = `
layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 1) writeonly buffer Sums { uint sums[]; };
shared uint partial[256];
void main() {
  uint i = gl_LocalInvocationID.x;
  partial[i] = gl_GlobalInvocationID.x < uint(values.length()) ? values[gl_GlobalInvocationID.x] : 0u;
  barrier();
  for (uint reach = gl_WorkGroupSize.x / 2u; reach > 0u; reach >>= 1) {
    if (i < reach) partial[i] += partial[i + reach];
    barrier();
  }
  if (i == 0u) sums[gl_WorkGroupID.x] = partial[0];
}`;

/** Each work group turns 256 words into their running sums, and also stores their total. */
export const PREFIX_SUM = `
layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 1) writeonly buffer Sums { uint sums[]; };
layout(std430, binding = 2) writeonly buffer Totals { uint totals[]; };
shared uint running[256];
void main() {
  uint i = gl_LocalInvocationID.x;
  running[i] = values[gl_GlobalInvocationID.x];
  barrier();
  for (uint reach = 1u; reach < 256u; reach *= 2u) {
    uint earlier = i >= reach ? running[i - reach] : 0u;
    barrier();
    running[i] += earlier;
    barrier();
  }
  sums[gl_GlobalInvocationID.x] = running[i];
  if (i == 255u) totals[gl_WorkGroupID.x] = running[i];
}`;

/** Multiplies square matrices whose side, the uniform at location 0, is a multiple of 16. */
export const MATRIX_PRODUCT = `
layout(local_size_x = 16, local_size_y = 16) in;
layout(location = 0) uniform uint side;
layout(std430, binding = 0) readonly buffer Left { float left[]; };
layout(std430, binding = 1) readonly buffer Right { float right[]; };
layout(std430, binding = 2) writeonly buffer Product { float product[]; };
shared float leftTile[16][16], rightTile[16][16];
void main() {
  uvec2 local = gl_LocalInvocationID.xy, cell = gl_GlobalInvocationID.xy;
  float sum = 0.0;
  for (uint start = 0u; start < side; start += 16u) {
    leftTile[local.y][local.x] = left[cell.y * side + start + local.x];
    rightTile[local.y][local.x] = right[(start + local.y) * side + cell.x];
    memoryBarrierShared();
    barrier();
    for (uint k = 0u; k < 16u; k++) sum += leftTile[local.y][k] * rightTile[k][local.x];
    barrier();
  }
  product[cell.y * side + cell.x] = sum;
}`;

/** Counts the low bytes of words, in shared memory and then in the buffer. */
export const HISTOGRAM = `
layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 1) buffer Counts { uint counts[256]; };
shared uint local[256];
void main() {
  uint i = gl_LocalInvocationID.x;
  local[i] = 0u;
  barrier();
  for (uint at = gl_GlobalInvocationID.x; at < uint(values.length()); at += 256u * gl_NumWorkGroups.x) {
    atomicAdd(local[values[at] & 255u], 1u);
  }
  barrier();
  atomicAdd(counts[i], local[i]);
}`;
