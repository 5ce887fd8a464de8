import * as GL from '../../constants.generated';
import { type BufferObject, describeBuffer } from '../../gl/buffers/buffer-object';
import { enumName } from '../../gl/errors';
import type { VertexArray } from '../../gl/vertex-arrays/vertex-array';
import { counted } from '../data/words';
import type { Call, Check, Scope } from '../run/observed';
import { spellingIn } from '../run/spelling';
import { isUsedByThree } from '../run/three';
import type { Lifetime } from '../run/timeline';

const STATIC_USAGES: readonly number[] = [GL.STATIC_DRAW, GL.STATIC_READ, GL.STATIC_COPY];
/** What happens this often is a habit, and no longer part of setting up. */
const HABIT = 4;

/** Counts memory, and finds static buffers that keep changing. */
export function storage({ gl, journal, timeline }: Scope): Check {
  const rewrites = new WeakMap<BufferObject, { count: number; isDrawnSince: boolean }>();
  let sentBefore = 0;
  let deletions = 0;

  function forgetFreed(): void {
    deletions = 0;
    let freed = 0;
    for (const [buffer, { size }] of timeline.buffers) {
      if (buffer.references > 0) continue;
      timeline.buffers.delete(buffer);
      freed += size;
    }
    journal.changeMemory(-freed);
  }

  function noteAllocation(call: Call, buffer: BufferObject): void {
    const notes = timeline.buffers.get(buffer) ?? {
      ...timeline.begin(call.site),
      size: 0,
      readAt: 0,
      writtenAt: 0,
      wasDrawn: false,
      waits: 0,
      madeFrom: '',
    };
    timeline.buffers.set(buffer, notes);
    journal.changeMemory(buffer.size - notes.size);
    notes.size = buffer.size;
    notes.madeFrom = (call.args[1] as Partial<Float32Array> | null)?.[Symbol.toStringTag] ?? '';
  }

  function noteRewrite(call: Call, buffer: BufferObject): void {
    const history = rewrites.get(buffer);
    if (!history?.isDrawnSince || !STATIC_USAGES.includes(buffer.usage)) return;
    history.isDrawnSince = false;
    if (++history.count < HABIT) return;
    journal.find({
      kind: 'static-rewritten',
      site: call.site,
      cause: describeBuffer(buffer),
      text: `${describeBuffer(buffer)} has the usage ${enumName(buffer.usage)}, but is rewritten between draws again and again.`,
      fix: `${isUsedByThree(gl) ? 'Call attribute.setUsage(THREE.DynamicDrawUsage)' : 'Give it gl.DYNAMIC_DRAW or gl.STREAM_DRAW'}, or upload it once if its contents do not change.`,
    });
  }

  return {
    beforeCall({ buffer }) {
      sentBefore = buffer?.bytesSent ?? 0;
    },

    afterCall(call) {
      const { buffer, does } = call;
      if (call.rejection !== null) return;
      if (buffer && does === 'allocate') noteAllocation(call, buffer);
      if (buffer && buffer.bytesSent > sentBefore) noteRewrite(call, buffer);
      if (does !== 'release') return;
      // The search is spread over deletions, so that it costs a constant for each.
      deletions += (call.args[0] as ArrayLike<number> | null)?.length ?? 1;
      if (deletions * 64 >= timeline.buffers.size) forgetFreed();
    },

    beforeDraw({ sources }) {
      for (const buffer of sources)
        rewrites.set(buffer, { count: rewrites.get(buffer)?.count ?? 0, isDrawnSince: true });
    },

    end: forgetFreed,
  };
}

/** Finds lines that make objects frame after frame, which are then neither used nor deleted. */
export function leaks({ gl, journal, timeline }: Scope): Check {
  const arrays = new Map<VertexArray, Lifetime>();
  const fences = new Map<unknown, Lifetime>();

  let releases = 0;

  /** The search is spread over deletions, so that it costs a constant for each. */
  function forgetDeleted(): void {
    if (++releases * 2 < arrays.size) return;
    releases = 0;
    for (const array of arrays.keys()) if (gl.vertexArrays.names.get(array.name) !== array) arrays.delete(array);
  }

  function report(lifetimes: Lifetime[], noun: string, deleter: string): void {
    const byLine = new Map<string, Lifetime[]>();
    for (const lifetime of lifetimes) {
      if (lifetime.usedIn >= timeline.frame - 1) continue;
      if (!byLine.has(lifetime.site.key)) byLine.set(lifetime.site.key, []);
      byLine.get(lifetime.site.key)!.push(lifetime);
    }
    for (const abandoned of byLine.values()) {
      const frames = new Set(abandoned.map(({ madeIn }) => madeIn)).size;
      if (frames < HABIT) continue;
      journal.find({
        kind: 'leak',
        site: abandoned[0].site,
        cause: noun,
        text: `${counted(abandoned.length, noun)} from this line, made over ${frames} frames, went out of use and were never deleted.`,
        fix: `Make one and reuse it, or call ${isUsedByThree(gl) ? 'geometry.dispose()' : deleter} when you are done with each.`,
      });
    }
  }

  return {
    afterCall(call) {
      const { bound } = gl.vertexArrays;
      if (call.does === 'release') forgetDeleted();
      if (call.does === 'bind-vertex-array' && bound.name !== 0 && !arrays.has(bound)) {
        arrays.set(bound, timeline.begin(call.site));
      }
      if (call.does === 'fence' && call.result) fences.set(call.result, timeline.begin(call.site));
      if (call.does === 'delete-fence') fences.delete(call.args[0]);
    },

    beforeDraw() {
      Object.assign(arrays.get(gl.vertexArrays.bound) ?? {}, { usedIn: timeline.frame });
    },

    end() {
      const live = [...arrays].filter(([array]) => gl.vertexArrays.names.get(array.name) === array);
      report(
        live.map(([, lifetime]) => lifetime),
        'vertex array',
        spellingIn(gl).deleteVertexArray,
      );
      const undeleted = [...fences].filter(([fence]) => timeline.fences.has(fence));
      report(
        undeleted.map(([, lifetime]) => lifetime),
        'fence',
        'gl.deleteSync(sync)',
      );
      if (timeline.contexts > 1) return;
      report([...timeline.buffers.values()], 'buffer', spellingIn(gl).deleteBuffer);
    },
  };
}
