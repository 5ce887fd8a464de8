/** Writes through a mapped view are no calls, so these checks find them by comparing bytes. */
import * as GL from '../../constants.generated';
import { type BufferObject, describeBuffer, type Mapping } from '../../gl/buffers/buffer-object';
import { bytesOf } from '../../platform/views';
import { type Call, type Check, readBytes, type Scope } from '../run/observed';
import type { Site } from '../run/site';

/** The oldest reads of a buffer are forgotten past this. */
const MOST_PENDING_READS = 4096;
const MOST_COMPARED_BYTES = 2 ** 20;

interface PendingRead {
  readonly from: number;
  readonly to: number;
  readonly serial: number;
  readonly draw: number;
  readonly site: Site;
  /** What the draw should see. Only kept while the program can write to the storage behind OpenGL's back. */
  bytes: Uint8Array | null;
}

const firstDifference = (a: Uint8Array, b: Uint8Array): number => a.findIndex((byte, i) => byte !== b[i]);
const accessOf = (buffer: BufferObject | null): number => buffer?.mapping?.access ?? 0;
const PERSISTENT_WRITE = GL.MAP_PERSISTENT_BIT | GL.MAP_WRITE_BIT;

/** Finds persistent and unsynchronised writes into bytes that a pending draw reads. */
export function races({ journal, timeline }: Scope): Check {
  const pending = new Map<BufferObject, Map<string, PendingRead>>();

  function verify(buffer: BufferObject, read: PendingRead, writer: Site | null): void {
    // A shader's writes change the bytes too, and in order.
    if (!read.bytes || buffer.references === 0 || (!writer && timeline.buffers.get(buffer)?.writtenAt !== 0)) return;
    const at = firstDifference(read.bytes, readBytes(buffer.storage, read.from, read.to));
    read.bytes = null;
    if (at < 0) return;
    journal.find({
      kind: 'race',
      site: writer ?? read.site,
      draw: read.draw,
      text: `Byte ${read.from + at} of ${describeBuffer(buffer)} was changed through ${writer ? 'an unsynchronised' : 'a persistent'} mapping while draw ${read.draw}, which reads it, was still pending.`,
      fix: 'Place a fence after the draw and wait for it before you write there again, or write to another part of the buffer.',
    });
  }

  function settle(buffer: BufferObject, serial: number): void {
    const reads = pending.get(buffer);
    for (const [key, read] of reads ?? []) {
      if (read.serial > serial) return;
      verify(buffer, read, null);
      reads!.delete(key);
    }
    pending.delete(buffer);
  }

  function settleAll(serial: number): void {
    for (const buffer of pending.keys()) settle(buffer, serial);
  }
  timeline.completionListeners.push(settleAll);

  /** The reads that an unsynchronised mapping is about to be copied over. */
  let endangered: PendingRead[] = [];

  return {
    beforeCall({ buffer, does }: Call) {
      endangered = [];
      if (!buffer || does === 'read') return;
      const access = accessOf(buffer);
      if (does !== 'map' && does !== 'unmap' && does !== 'flush') {
        // These take their turn after the draws, so the changes that they make are in order.
        if (access & GL.MAP_PERSISTENT_BIT || does !== 'update') settle(buffer, Infinity);
      } else if (buffer.isLocked && access & GL.MAP_UNSYNCHRONIZED_BIT) {
        const { offset, length } = buffer.mapping!;
        endangered = [...(pending.get(buffer)?.values() ?? [])].filter(
          ({ from, to }) => from < offset + length && to > offset,
        );
        for (const read of endangered) read.bytes = readBytes(buffer.storage, read.from, read.to);
      }
    },

    afterCall(call) {
      for (const read of endangered) verify(call.buffer!, read, call.site);
      const { buffer } = call;
      if (call.does === 'map' && buffer?.isLocked && timeline.buffers.get(buffer)?.readAt === 0) pending.delete(buffer);
    },

    beforeDraw({ reads, number, origin }) {
      for (const { buffer, from, to: end } of reads) {
        const ofBuffer = pending.get(buffer) ?? new Map<string, PendingRead>();
        pending.set(buffer, ofBuffer);
        const isWatched = (accessOf(buffer) & PERSISTENT_WRITE) === PERSISTENT_WRITE;
        const to = isWatched ? Math.min(end, from + MOST_COMPARED_BYTES) : end;
        const key = `${from} ${to}`;
        const replaced = ofBuffer.has(key) || ofBuffer.size < MOST_PENDING_READS ? key : ofBuffer.keys().next().value!;
        if (ofBuffer.has(replaced)) verify(buffer, ofBuffer.get(replaced)!, null);
        ofBuffer.delete(replaced);
        const bytes = isWatched ? readBytes(buffer.storage, from, to) : null;
        ofBuffer.set(key, { from, to, serial: timeline.issued, draw: number, site: origin.site, bytes });
      }
    },

    end: () => settleAll(Infinity),
  };
}

interface OpenMapping {
  readonly mapping: Mapping;
  readonly site: Site;
  /** The view's bytes as they were when last made to count. */
  readonly flushed: Uint8Array;
}

/** Finds writes to a mapping that nothing made visible. */
export function flushes({ journal, timeline }: Scope): Check {
  const open = new Map<BufferObject, OpenMapping>();

  /** `from` and `to` are within the buffer. */
  function verify(buffer: BufferObject, draw: number | null, from = 0, to = Infinity): void {
    const watched = open.get(buffer);
    if (!watched || watched.mapping !== buffer.mapping) return;
    if (!buffer.isLocked && timeline.buffers.get(buffer)?.writtenAt !== 0) return;
    const { mapping, site, flushed } = watched;
    const [start, end] = [from, to].map((at) => Math.max(0, at - mapping.offset));
    const now = bytesOf(mapping.view).subarray(start, end);
    const at = firstDifference(now, flushed.subarray(start, end));
    if (at < 0) return;
    const fix =
      mapping.access & GL.MAP_FLUSH_EXPLICIT_BIT
        ? 'Call flushMappedBufferRange for each range that you write; its offset counts from the start of the mapping.'
        : mapping.copy
          ? 'Call unmapBuffer when you have written.'
          : 'Map with MAP_COHERENT_BIT, or call memoryBarrier(CLIENT_MAPPED_BUFFER_BARRIER_BIT) after writing.';
    const text = `Byte ${start + at} of this mapping of ${describeBuffer(buffer)} was written and never flushed, so draws may not see it.`;
    journal.find({ kind: 'unflushed', site, draw, text, fix });
    flushed.set(now, start);
  }

  return {
    beforeCall({ does, buffer }) {
      if (does === 'unmap' && accessOf(buffer) & GL.MAP_FLUSH_EXPLICIT_BIT) verify(buffer!, null);
    },

    afterCall(call) {
      const { does, buffer, args } = call;
      if (call.rejection !== null) return;
      if (does === 'barrier' && (args[0] as number) & GL.CLIENT_MAPPED_BUFFER_BARRIER_BIT) {
        for (const { mapping, flushed } of open.values()) {
          if (!mapping.copy && !(mapping.access & GL.MAP_FLUSH_EXPLICIT_BIT)) flushed.set(bytesOf(mapping.view));
        }
      }
      if (!buffer) return;
      const { mapping } = buffer;
      if (!mapping) return void open.delete(buffer);
      const bytes = bytesOf(mapping.view);
      if (does === 'map' && (mapping.access & (GL.MAP_WRITE_BIT | GL.MAP_COHERENT_BIT)) === GL.MAP_WRITE_BIT) {
        open.set(buffer, { mapping, site: call.site, flushed: bytes.slice() });
      } else if (does === 'flush') {
        const [, offset, length] = args as number[];
        open.get(buffer)?.flushed.set(bytes.subarray(offset, offset + length), offset);
      } else if (!mapping.copy && does !== 'read') {
        // OpenGL's own writes show in a persistent view.
        open.get(buffer)?.flushed.set(bytes);
      }
    },

    beforeDraw({ reads, number }) {
      for (const { buffer, from, to } of reads) verify(buffer, number, from, to);
    },

    end() {
      for (const buffer of open.keys()) if (buffer.isLocked) verify(buffer, null);
    },
  };
}
