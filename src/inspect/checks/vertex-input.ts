import * as GL from '../../constants.generated';
import { type BufferObject, describeBuffer } from '../../gl/buffers/buffer-object';
import { enumName } from '../../gl/errors';
import { buffersWithHolders } from '../../gl/snapshot/holders';
import { describeVertexArray, type VertexArray } from '../../gl/vertex-arrays/vertex-array';
import type { Check, Draw, Scope } from '../observed';
import type { Site } from '../site';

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
    journal.find(
      'element-buffer',
      site,
      draw,
      `The element buffer of ${describeVertexArray(array)}, ${describeBuffer(lost)}, was ${what} here, because that vertex array was still bound. It was drawn from afterwards.`,
      'The ELEMENT_ARRAY_BUFFER binding belongs to the bound vertex array: call bindVertexArray(0), or bind the one that you mean, first.',
    );
  }

  return {
    beforeCall() {
      array = gl.vertexArrays.bound;
      before = array.elementBuffer;
    },

    afterCall(call) {
      const change = changes.get(array);
      if (change && gl.vertexArrays.bound !== array) change.hasMovedOn = true;
      if (change && call.rejection?.includes('element buffer')) blame(change, null);
      if (call.name !== 'bindBuffer' || call.args[0] !== GL.ELEMENT_ARRAY_BUFFER) return;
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

const SETS_SOURCE = /Pointer$|^bindVertexBuffers?$|^bindVertexArray|^interleavedArrays$/;

/** Finds a buffer that was bound for drawing, and that no attribute was pointed into. */
export function stalePointers({ gl, journal, timeline }: Scope): Check {
  let bound: { buffer: BufferObject; site: Site; wasUsed: boolean } | null = null;
  /** Filled while bound, which is reason enough to bind a buffer if anything ever reads it. */
  const doubtful = new Map<BufferObject, () => void>();

  return {
    afterCall(call) {
      const buffer = gl.buffers.array;
      if (call.name === 'bindBuffer' && call.args[0] === GL.ARRAY_BUFFER)
        bound = buffer && { buffer, site: call.site, wasUsed: false };
      else if (bound && call.buffer === bound.buffer) bound.wasUsed = true;
      else if (SETS_SOURCE.test(call.name)) bound = null;
    },

    beforeDraw({ number, reads }) {
      const suspect = bound;
      bound = null;
      const array = gl.vertexArrays.bound;
      const read = reads.find(({ attribute }) => attribute >= 0);
      if (!suspect || !read || array.bindings.some(({ buffer }) => buffer === suspect.buffer)) return;
      const text = `${describeBuffer(suspect.buffer)} was bound to ARRAY_BUFFER here, but the draw still read ${describeBuffer(read.buffer)}: an attribute keeps the buffer that was bound when its pointer was set.`;
      const fix = 'Call vertexAttribPointer again after binding the buffer, or keep a vertex array for each buffer.';
      const report = (): void => journal.find('stale-pointer', suspect.site, number, text, fix);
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

/** Finds attributes that run past their data or over each other, and shader inputs that nothing feeds. */
export function attributes({ gl, journal }: Scope): Check {
  const pointerSites = new WeakMap<VertexArray, Site[]>();
  const constantsSet = new Set<unknown>();

  function checkLayouts(draw: Draw): void {
    const array = gl.vertexArrays.bound;
    for (const { buffer, from, to, attribute: index } of draw.reads) {
      if (index < 0) continue;
      const { format, stride, offset } = draw.state.vertexInput.attributes[index]!;
      const overlaps = stride > 0 && stride < format.bytes && to - from > format.bytes;
      if (to <= buffer.size && !overlaps) continue;
      const layout = `${format.size === GL.BGRA ? 'BGRA' : format.size} × ${enumName(format.type)}, offset ${offset}, stride ${stride}`;
      const fault = overlaps
        ? `takes ${format.bytes} bytes, more than its stride, so its vertices overlap`
        : `needs ${to} bytes of ${describeBuffer(buffer)}, which has ${buffer.size}; the vertices beyond read as zeros`;
      journal.find(
        'overrun',
        pointerSites.get(array)?.[index] ?? draw.origin.site,
        draw.number,
        `Attribute ${index} (${draw.inputAt(index)}: ${layout}) ${fault}.`,
        "The stride and offset are in bytes, from the start of one vertex to the start of the next. Check them, the type, and the draw's count or indices against the data.",
      );
    }
  }

  function checkInputs(draw: Draw): void {
    for (const [index, numberClass] of gl.draws.executable!.code.attributes.entries()) {
      if (!numberClass || draw.state.vertexInput.attributes[index]?.buffer || constantsSet.has(index)) continue;
      const input = draw.inputAt(index)!;
      if (input.startsWith('gl_')) continue;
      const fault = draw.state.vertexInput.attributes[index] ? 'has no buffer' : 'is not enabled';
      journal.find(
        'missing-attribute',
        draw.origin.site,
        draw.number,
        `The shader reads ${input} at location ${index}, but attribute ${index} of ${describeVertexArray(gl.vertexArrays.bound)} ${fault}, so every vertex gets the same value.`,
        `Point attribute ${index} into a buffer and call enableVertexAttribArray(${index}), or give it a constant with vertexAttrib4f.`,
      );
    }
  }

  return {
    afterCall(call) {
      const index = call.args[0] as number;
      if (/^vertexAttrib[IP]?\d/.test(call.name)) constantsSet.add(index);
      if (call.rejection !== null || !/^vertexAttribI?(Pointer|Format)$/.test(call.name)) return;
      const { bound } = gl.vertexArrays;
      if (!pointerSites.has(bound)) pointerSites.set(bound, []);
      pointerSites.get(bound)![index] = call.site;
    },

    beforeDraw(draw) {
      checkLayouts(draw);
      checkInputs(draw);
    },
  };
}
