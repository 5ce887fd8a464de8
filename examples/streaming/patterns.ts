// Four ways to give each draw new vertices. Each sets up the buffer that is bound to ARRAY_BUFFER.
import type { GLContext } from 'anygl';

/** Makes `vertices` what the draw sees. `draw` is told at which byte of the buffer they start. */
export type Send = (vertices: Float32Array, draw: (offset: number) => void) => void;

/** The simplest: overwrite the same bytes. Draws that are still pending keep the old ones. */
export function subData(gl: GLContext, bytes: number): Send {
  gl.bufferData(gl.ARRAY_BUFFER, bytes, gl.DYNAMIC_DRAW);
  return (vertices, draw) => {
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, vertices);
    draw(0);
  };
}

/** Ask for new storage each time. The old storage lives on, as an orphan, until its draws have ended. */
export function orphaning(gl: GLContext, bytes: number): Send {
  return (vertices, draw) => {
    gl.bufferData(gl.ARRAY_BUFFER, bytes, gl.STREAM_DRAW);
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, vertices);
    draw(0);
  };
}

const RING_BYTES = 2 ** 20;

/** Append to a large buffer, promising that no draw reads the new range. When it is full, orphan it. */
export function unsynchronisedRing(gl: GLContext, bytes: number): Send {
  const slots = Math.max(3, Math.floor(RING_BYTES / bytes));
  gl.bufferData(gl.ARRAY_BUFFER, slots * bytes, gl.STREAM_DRAW);
  let slot = 0;
  return (vertices, draw) => {
    const invalidate = slot === 0 ? gl.MAP_INVALIDATE_BUFFER_BIT : gl.MAP_INVALIDATE_RANGE_BIT;
    const access = gl.MAP_WRITE_BIT | gl.MAP_UNSYNCHRONIZED_BIT | invalidate;
    gl.mapBufferRange(gl.ARRAY_BUFFER, slot * bytes, bytes, access, Float32Array).set(vertices);
    gl.unmapBuffer(gl.ARRAY_BUFFER);
    draw(slot * bytes);
    slot = (slot + 1) % slots;
  };
}

const SECTIONS = 3;

/** Map once, and write straight into the storage. A fence says when the draws of a section have ended. */
export function persistentRing(gl: GLContext, bytes: number): Send {
  const slotsPerSection = Math.ceil(RING_BYTES / SECTIONS / bytes);
  const slots = SECTIONS * slotsPerSection;
  const flags = gl.MAP_WRITE_BIT | gl.MAP_PERSISTENT_BIT | gl.MAP_COHERENT_BIT;
  gl.bufferStorage(gl.ARRAY_BUFFER, slots * bytes, flags);
  const ring = gl.mapBufferRange(gl.ARRAY_BUFFER, 0, slots * bytes, flags, Float32Array);
  const fences = Array.from({ length: SECTIONS }, () => 0);
  let slot = 0;
  return (vertices, draw) => {
    const section = Math.floor(slot / slotsPerSection);
    if (fences[section] !== 0) {
      gl.clientWaitSync(fences[section], gl.SYNC_FLUSH_COMMANDS_BIT, gl.TIMEOUT_IGNORED);
      gl.deleteSync(fences[section]);
      fences[section] = 0;
    }
    ring.set(vertices, (slot * bytes) / Float32Array.BYTES_PER_ELEMENT);
    draw(slot * bytes);
    slot = (slot + 1) % slots;
    if (slot % slotsPerSection === 0) fences[section] = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  };
}

export const PATTERNS = {
  'sub-data': subData,
  orphaning,
  'unsynchronised-ring': unsynchronisedRing,
  'persistent-ring': persistentRing,
};
