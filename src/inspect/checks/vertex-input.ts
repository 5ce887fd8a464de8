import * as GL from '../../constants.generated';
import { type BufferObject, describeBuffer } from '../../gl/buffers/buffer-object';
import { buffersWithHolders } from '../../gl/snapshot/holders';
import { describeVertexArray, type VertexArray } from '../../gl/vertex-arrays/vertex-array';
import type { Check, Scope } from '../run/observed';
import type { Site } from '../run/site';
import { spellingIn } from '../run/spelling';

interface ElementChange {
  readonly site: Site;
  readonly lost: BufferObject;
  /** The program has since moved to another vertex array, so it hardly meant this one's next draw. */
  hasMovedOn: boolean;
}

/** Finds element buffers that were unbound or replaced by accident, once a draw suffers from it. */
export function elementBuffers({ gl, journal }: Scope): Check {
  const changes = new WeakMap<VertexArray, ElementChange>();
  let array: VertexArray;
  let before: BufferObject | null;

  function blame({ site, lost }: ElementChange, draw: number | null): void {
    const { elementBuffer } = array;
    const what = elementBuffer ? `replaced by ${describeBuffer(elementBuffer)}` : 'unbound';
    journal.find({
      kind: 'element-buffer',
      site,
      draw,
      cause: describeVertexArray(array),
      text: `The element buffer of ${describeVertexArray(array)}, ${describeBuffer(lost)}, was ${what} here, because that vertex array was still bound. It was drawn from afterwards.`,
      fix: `The ELEMENT_ARRAY_BUFFER binding belongs to the bound vertex array: call ${spellingIn(gl).unbindVertexArray}, or bind the one that you mean, first.`,
    });
  }

  return {
    beforeCall() {
      array = gl.vertexArrays.bound;
      before = array.elementBuffer;
    },

    afterCall(call, unsentDraw) {
      const change = changes.get(array);
      if (change && gl.vertexArrays.bound !== array) change.hasMovedOn = true;
      if (change && call.rejection?.includes('element buffer')) blame(change, unsentDraw);
      if (call.does !== 'bind-buffer' || call.args[0] !== GL.ELEMENT_ARRAY_BUFFER) return;
      const lost = change?.lost ?? before;
      if (lost && lost !== array.elementBuffer && before !== array.elementBuffer)
        changes.set(array, { site: call.site, lost, hasMovedOn: false });
      else if (array.elementBuffer) changes.delete(array);
    },

    beforeDraw({ call, number }) {
      const change = changes.get(array);
      if (!change || call.indexBytes === 0) return;
      if (change.hasMovedOn && array.name !== 0 && !change.lost.deleted) blame(change, number);
      changes.delete(array);
    },
  };
}

/** Finds a buffer that was bound for drawing, and that no attribute was pointed into. */
export function stalePointers({ gl, journal, timeline }: Scope): Check {
  let bound: { buffer: BufferObject; site: Site; wasUsed: boolean } | null = null;
  /** Filled while bound, which is reason enough to bind a buffer if anything ever reads it. */
  const doubtful = new Map<BufferObject, () => void>();

  return {
    afterCall(call) {
      const buffer = gl.buffers.array;
      if (call.does === 'bind-buffer' && call.args[0] === GL.ARRAY_BUFFER)
        bound = buffer && { buffer, site: call.site, wasUsed: false };
      else if (bound && call.buffer === bound.buffer) bound.wasUsed = true;
      else if (call.does === 'point' || call.does === 'set-source' || call.does === 'bind-vertex-array') bound = null;
    },

    beforeDraw({ number, reads }) {
      const suspect = bound;
      bound = null;
      const array = gl.vertexArrays.bound;
      const read = reads.find(({ attribute }) => attribute >= 0);
      if (!suspect || !read || array.bindings.some(({ buffer }) => buffer === suspect.buffer)) return;
      const text = `${describeBuffer(suspect.buffer)} was bound to ARRAY_BUFFER here, but the draw still read ${describeBuffer(read.buffer)}: an attribute keeps the buffer that was bound when its pointer was set.`;
      const fix = 'Call vertexAttribPointer again after binding the buffer, or keep a vertex array for each buffer.';
      const report = (): void => journal.find({ kind: 'stale-pointer', site: suspect.site, draw: number, text, fix });
      if (!suspect.wasUsed) report();
      // A library uploads all of a mesh, whichever attributes the shader reads.
      else if (!doubtful.has(suspect.buffer) && !suspect.site.isInLibrary) doubtful.set(suspect.buffer, report);
    },

    end() {
      const holders = buffersWithHolders(gl);
      for (const [buffer, report] of doubtful) {
        const isHeld = holders.get(buffer)?.some((holder) => holder !== 'ARRAY_BUFFER');
        if (!isHeld && timeline.buffers.get(buffer)?.wasDrawn === false) report();
      }
    },
  };
}
