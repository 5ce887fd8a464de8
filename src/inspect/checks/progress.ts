import * as GL from '../../constants.generated';
import { type BufferObject, describeBuffer } from '../../gl/buffers/buffer-object';
import { currentTask } from '../../gl/sync/tasks';
import type { Call, Check, Draw, Scope } from '../observed';

const WAITS_FOR_EVERYTHING = /^(finish|finishAsync|toPNG|toPNGAsync)$/;
const READS_PIXELS = /^(readn?Pixels|getn?Tex(ture)?(Sub)?Image)$/;
const INVALIDATE_BITS = GL.MAP_INVALIDATE_RANGE_BIT | GL.MAP_INVALIDATE_BUFFER_BIT;

/** Keeps the timeline, and finds the calls that wait on it. */
export function progress({ gl, journal, timeline }: Scope): Check {
  let task = currentTask();

  function markWritten(buffers: readonly (BufferObject | null)[]): void {
    for (const buffer of buffers) Object.assign(timeline.use(buffer) ?? {}, { writtenAt: timeline.issued });
  }

  const markShaderWrites = (): void =>
    markWritten([...gl.buffers.indexed.storage, ...gl.buffers.indexed.counter].map(({ buffer }) => buffer));

  function wait(call: Call, serial: number, cause: string): boolean {
    if (serial <= timeline.completed) return false;
    if (!call.hasWaited)
      journal.log(
        'wait',
        call.site,
        `${call.name} waits for pending work that ${cause} ${describeBuffer(call.buffer!)}`,
      );
    timeline.complete(serial);
    return true;
  }

  function afterBufferCall(call: Call, buffer: BufferObject): void {
    const notes = timeline.use(buffer);
    if (!notes) return;
    const access = call.name.startsWith('map') ? buffer.mapping!.access : 0;
    if (/^(buffer|namedBuffer|invalidateBuffer)Data$/.test(call.name) || access & GL.MAP_INVALIDATE_BUFFER_BIT) {
      notes.readAt = notes.writtenAt = 0;
    } else if (call.name.startsWith('get') || access & GL.MAP_READ_BIT) {
      wait(call, notes.writtenAt, 'writes');
    } else if (access !== 0 && !(access & (INVALIDATE_BITS | GL.MAP_UNSYNCHRONIZED_BIT))) {
      if (!wait(call, Math.max(notes.readAt, notes.writtenAt), 'uses')) return;
      journal.find(
        'avoidable-wait',
        call.site,
        null,
        `${describeBuffer(buffer)} is mapped for writing while an earlier draw still uses it, which stalls a GPU until that draw ends.`,
        'Orphan it first: map with MAP_INVALIDATE_BUFFER_BIT, or MAP_INVALIDATE_RANGE_BIT if you overwrite only this range.',
      );
    }
  }

  return {
    beforeCall({ name, args }) {
      const clearsScreen =
        name === 'clear' && (args[0] as number) & GL.COLOR_BUFFER_BIT && gl.framebuffers.draw.name === 0;
      if (clearsScreen || task !== currentTask()) timeline.endFrame();
      task = currentTask();
    },

    afterCall(call) {
      const { name, args, result } = call;
      if (call.rejection !== null) return;
      if (call.buffer) return afterBufferCall(call, call.buffer);
      const readsPixels = READS_PIXELS.test(name);
      if (name.startsWith('dispatchCompute')) {
        timeline.issued++;
        markShaderWrites();
      } else if (readsPixels && gl.buffers.pixelPack) {
        timeline.issued++;
        markWritten([gl.buffers.pixelPack]);
      } else if (readsPixels || WAITS_FOR_EVERYTHING.test(name)) {
        timeline.complete();
        timeline.endFrame();
      } else if (name === 'fenceSync') {
        timeline.fences.set(result, timeline.issued);
      } else if (name === 'deleteSync') {
        timeline.fences.delete(args[0]);
      } else if (
        name === 'clientWaitSync'
          ? result !== GL.TIMEOUT_EXPIRED
          : name === 'getSyncParameter' && result === GL.SIGNALED
      ) {
        timeline.complete(timeline.fences.get(args[0]));
      }
    },

    beforeDraw({ sources, state }: Draw) {
      timeline.issued++;
      for (const buffer of sources)
        Object.assign(timeline.use(buffer) ?? {}, { readAt: timeline.issued, wasDrawn: true });
      if (state.feedback) markWritten(gl.feedback.bound.capture!.buffers);
      if (gl.draws.executable!.code.buffers.some(({ written }) => written)) markShaderWrites();
    },
  };
}
