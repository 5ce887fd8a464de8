import * as GL from '../../constants.generated';
import { type BufferObject, describeBuffer } from '../../gl/buffers/buffer-object';
import { currentTask } from '../../gl/sync/tasks';
import type { Call, Check, Draw, Scope } from '../run/observed';
import { isWebGL } from '../run/spelling';

const INVALIDATE_BITS = GL.MAP_INVALIDATE_RANGE_BIT | GL.MAP_INVALIDATE_BUFFER_BIT;

/** Keeps the timeline, and lists the calls that wait on it. */
export function progress({ gl, journal, timeline }: Scope): Check {
  let task = currentTask();
  /** The last work that any query counted. */
  let queriedAt = 0;

  function markWritten(buffers: readonly (BufferObject | null)[]): void {
    for (const buffer of buffers) Object.assign(timeline.use(buffer) ?? {}, { writtenAt: timeline.issued });
  }

  const markShaderWrites = (): void =>
    markWritten([...gl.buffers.indexed.storage, ...gl.buffers.indexed.counter].map(({ buffer }) => buffer));

  function logWait(call: Call, text: string): void {
    const notes = timeline.use(call.buffer);
    if (notes) notes.waits++;
    journal.log('wait', call.site, text, call.buffer ? describeBuffer(call.buffer) : '');
    call.deviceWait = null;
  }

  /** Says whether any of the work up to the serial was pending. */
  function wait(call: Call, serial: number, work: string): boolean {
    if (serial <= timeline.completed) return false;
    logWait(call, `${call.name} waits for ${work}`);
    timeline.complete(serial);
    return true;
  }

  function afterBufferCall(call: Call, buffer: BufferObject): void {
    const notes = timeline.use(buffer);
    if (!notes) return;
    const access = call.does === 'map' ? buffer.mapping!.access : 0;
    if (call.does === 'allocate' || call.does === 'orphan' || access & GL.MAP_INVALIDATE_BUFFER_BIT) {
      notes.readAt = notes.writtenAt = 0;
    } else if (access & GL.MAP_WRITE_BIT) {
      if (access & (INVALIDATE_BITS | GL.MAP_UNSYNCHRONIZED_BIT)) return;
      const waited = wait(
        call,
        Math.max(notes.readAt, notes.writtenAt),
        `pending work that uses ${describeBuffer(buffer)}`,
      );
      // A mapping that is read too needs the old bytes, so it cannot be orphaned.
      if (!waited || access & GL.MAP_READ_BIT) return;
      journal.find({
        kind: 'avoidable-wait',
        site: call.site,
        text: `${describeBuffer(buffer)} is mapped for writing while an earlier draw still uses it, which stalls a GPU until that draw ends.`,
        fix: 'Orphan it first: call gl.mapBufferRange with gl.MAP_INVALIDATE_BUFFER_BIT, or with gl.MAP_INVALIDATE_RANGE_BIT if you overwrite only this range.',
      });
    } else if (call.does === 'read' || call.does === 'map') {
      wait(call, notes.writtenAt, `pending work that writes ${describeBuffer(buffer)}`);
    }
  }

  function afterOtherCall(call: Call): void {
    const { does, args, result } = call;
    const fence = (): number => timeline.fences.get(args[0]) ?? 0;
    const readsPixels = does === 'read-pixels' || does === 'read-texture';
    if (readsPixels && gl.buffers.pixelPack) {
      timeline.issued++;
      markWritten([gl.buffers.pixelPack]);
    } else if (readsPixels || does === 'finish' || does === 'take-picture') {
      wait(call, timeline.issued, 'all pending work');
      timeline.endFrame();
    } else if (does === 'finish-later' || does === 'take-picture-later') {
      timeline.complete();
      timeline.endFrame();
    } else if (does === 'present') {
      timeline.endFrame();
    } else if (does === 'fence') {
      timeline.fences.set(result, timeline.issued);
    } else if (does === 'delete-fence') {
      timeline.fences.delete(args[0]);
    } else if (does === 'wait-for-fence') {
      // With no time to wait, it only asks.
      if (Number(args[2]) !== 0) wait(call, fence(), 'the work before its fence');
      else if (result !== GL.TIMEOUT_EXPIRED) timeline.complete(fence());
    } else if (does === 'ask-fence' && result === GL.SIGNALED) {
      timeline.complete(fence());
    } else if (does === 'read-query') {
      if (args[1] === GL.QUERY_RESULT && !isWebGL(gl)) wait(call, queriedAt, 'the draws that its query counts');
      else if (args[1] === GL.QUERY_RESULT_AVAILABLE && result) queriedAt = 0;
    }
  }

  return {
    beforeCall() {
      if (task !== currentTask()) timeline.endFrame();
      task = currentTask();
    },

    afterCall(call) {
      if (call.rejection !== null) return;
      if (call.buffer) afterBufferCall(call, call.buffer);
      else afterOtherCall(call);
      if (call.deviceWait !== null) logWait(call, call.deviceWait);
    },

    beforeClear(_call, { width, height }, { colours, scissor }) {
      timeline.issued++;
      const isWhole = !scissor || (scissor.width >= width && scissor.height >= height);
      if (gl.framebuffers.draw.name === 0 && colours.some(Boolean) && isWhole) timeline.clearScreen();
    },

    beforeDispatch() {
      timeline.issued++;
      timeline.noteWork(false);
      markShaderWrites();
    },

    beforeDraw({ sources, state, executable, isOnScreen }: Draw) {
      timeline.issued++;
      timeline.noteWork(isOnScreen);
      if (gl.queries.active.size > 0) queriedAt = timeline.issued;
      for (const buffer of sources)
        Object.assign(timeline.use(buffer) ?? {}, { readAt: timeline.issued, wasDrawn: true });
      if (state.feedback) markWritten(gl.feedback.bound.capture!.buffers);
      if (executable.code.buffers.some(({ written }) => written)) markShaderWrites();
    },
  };
}
