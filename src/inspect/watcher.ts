import * as GL from '../constants.generated';
import type { DebugMessage } from '../gl/debug/state';
import { Detour } from '../gl/detour';
import { type Device, type DrawCall, type DrawState, openSideDevice } from '../gl/snapshot/for-tools';
import { isOutOfMemory } from '../gl/record-error';
import { takeSnapshot } from '../gl/snapshot/snapshot';
import { attributes } from './checks/attributes';
import { flushes, races } from './checks/mappings';
import { progress } from './checks/progress';
import { shaders } from './checks/shaders';
import { leaks, storage } from './checks/storage';
import { depthBuffers, emptyPictures, viewports } from './checks/targets';
import { elementBuffers, stalePointers } from './checks/vertex-input';
import { Call, type Check, Draw, type Scope } from './run/observed';
import type { Submit } from './record/probe';
import { forgetTarget, Recorder } from './record/recorder';
import { followTextures, forgetContents } from './record/surfaces';
import { unsentDraw } from './record/unsent';
import type { Site } from './run/site';
import { isWebGL } from './run/spelling';
import { subjectOfDraw } from './run/three';
import { counted } from './data/words';

/** In the order in which they hear of each call. */
const CHECKS = [
  storage,
  progress,
  races,
  flushes,
  leaks,
  elementBuffers,
  stalePointers,
  attributes,
  depthBuffers,
  viewports,
  emptyPictures,
  shaders,
];

/** Follows one context: it stands round each call, and between the state machine and the device. */
export class Watcher {
  private readonly number: number;
  private readonly checks: Check[];
  private readonly sideDevice: Device;
  private readonly recorder: Recorder;
  private call: Call | null = null;
  /** The last recorded draw or dispatch. Each is waited for, so it is what lost the context, if any did. */
  private lastWork: { site: Site; draw: number | null } | null = null;
  private hasEnded = false;

  constructor(private readonly scope: Scope) {
    const { gl, journal, timeline } = scope;
    this.number = ++journal.contexts;
    timeline.contexts++;
    this.checks = CHECKS.map((make) => make(scope));
    this.sideDevice = openSideDevice(gl);
    this.recorder = new Recorder(scope, this.number, this.sideDevice);
    gl.debug.observer = (message) => this.hear(message);
    followTextures(gl.device);
    this.interceptDraws();
    this.interceptOperations();
    // A canvas reads its picture with no call of WebGL's, and starts by resolving it.
    const { drawingBuffer } = gl.framebuffers;
    const resolve = drawingBuffer.resolve.bind(drawingBuffer);
    drawingBuffer.resolve = (...args) => {
      if (!this.call && isWebGL(gl)) this.observe('reading the canvas', [], () => {}, 'take-picture');
      return resolve(...args);
    };
  }

  observe(name: string, args: readonly unknown[], run: () => unknown, does?: Call['does']): unknown {
    const { gl, journal, timeline } = this.scope;
    if (name === 'destroy' && !this.hasEnded) {
      this.end();
      if (timeline.contexts === 0) journal.changeMemory(-takeSnapshot(gl).totals.bufferBytes);
    }
    if (this.hasEnded) return run();
    const outer = this.call;
    const call = (this.call = new Call(gl, name, args, does));
    journal.calls++;
    for (const check of this.checks) check.beforeCall?.(call);
    try {
      call.result = run();
      // Primitives are otherwise merged, and drawn during some later call.
      if (call.does === 'end-primitive' && call.rejection === null) gl.legacy!.immediate.interrupt();
      return call.result;
    } finally {
      if (gl.lostReason === null) this.afterCall(call);
      this.call = outer;
    }
  }

  end(): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    const { gl, journal, timeline } = this.scope;
    const { lostReason } = gl.device;
    if (lostReason !== null)
      journal.fail({
        kind: 'lost',
        text: `The context was lost: ${lostReason}`,
        place: this.lastWork?.site.place ?? null,
        draw: this.lastWork?.draw ?? null,
      });
    for (const check of this.checks) check.end?.();
    this.recorder.end();
    this.sideDevice.destroy();
    journal.frameCount = Math.max(journal.frameCount, timeline.frameCount);
    if (--timeline.contexts > 0) return;
    const waits = new Map(
      [...timeline.buffers].map(([{ name, deleted }, notes]) => [`${name} ${deleted}`, notes.waits]),
    );
    for (const buffer of takeSnapshot(gl).buffers) {
      journal.buffers.push({
        ...buffer,
        waits: waits.get(`${buffer.name} ${buffer.deleted}`) ?? 0,
        context: this.number,
      });
    }
  }

  private afterCall(call: Call): void {
    const { gl, journal } = this.scope;
    const isSkipped = gl.detours & Detour.COMPILING || gl.queries.discards();
    const isUnsent = call.does === 'draw' && call.draws === 0 && (call.rejection !== null || !isSkipped);
    const draw = isUnsent ? unsentDraw(gl, call, ++journal.drawCount) : null;
    if (draw) this.scope.timeline.noteWork(draw.isOnScreen);
    if (call.rejection !== null)
      journal.fail({ kind: 'rejected', text: call.rejection, place: call.site.place, draw: draw?.number ?? null });
    for (const check of this.checks) check.afterCall?.(call, draw?.number ?? null);
    if (draw) this.record(() => this.recorder.unsent(draw));
  }

  private hear({ source, type, id, message }: DebugMessage): void {
    const { call } = this;
    if (!call || source !== GL.DEBUG_SOURCE_API) return;
    if (type === GL.DEBUG_TYPE_PERFORMANCE) return void (call.deviceWait = message);
    if (type === GL.DEBUG_TYPE_ERROR && id !== GL.CONTEXT_LOST) call.rejection = message;
    this.scope.journal.log(type === GL.DEBUG_TYPE_ERROR ? 'error' : 'message', call.site, message);
  }

  /** The inspector's own lack of memory must not become an error of the program's. */
  private record(action: () => void): void {
    try {
      action();
    } catch (thrown) {
      if (!isOutOfMemory(thrown)) throw thrown;
      this.scope.journal.leftOut.add('Some steps are missing, as there was no memory to record them.');
    }
  }

  /** The call in progress, if its work on the device is to be followed. */
  private get worker(): Call | null {
    return this.hasEnded || this.scope.gl.lostReason !== null ? null : this.call;
  }

  /** One call can be many draws, and only the device sees each. */
  private interceptDraws(): void {
    const { device } = this.scope.gl;
    const [draw, drawIndirect] = [device.draw.bind(device), device.drawIndirect.bind(device)];
    device.draw = (state, call) =>
      this.draw(
        state,
        call,
        false,
        (side, ...args) => side.draw(...args),
        () => draw(state, call),
      );
    device.drawIndirect = (state, call, draws) =>
      this.draw(
        state,
        call,
        true,
        (side, ...args) => side.drawIndirect(...args, draws),
        () => drawIndirect(state, call, draws),
      );
  }

  private draw(state: DrawState, call: DrawCall, isIndirect: boolean, submit: Submit, make: () => void): void {
    const { gl, journal } = this.scope;
    const { worker } = this;
    if (!worker) return make();
    worker.draws++;
    const draw = new Draw(
      gl,
      ++journal.drawCount,
      worker,
      state,
      gl.draws.executable!,
      { ...call },
      isIndirect,
      subjectOfDraw(gl),
    );
    for (const check of this.checks) check.beforeDraw?.(draw);
    this.lastWork = this.recorder.wants(draw.number) ? { site: worker.site, draw: draw.number } : null;
    let isMade = false;
    const makeOnce = (): void => {
      make();
      isMade = true;
    };
    this.record(() => this.recorder.draw(draw, submit, makeOnce));
    if (!isMade) make();
  }

  private interceptOperations(): void {
    const { gl } = this.scope;
    const { device } = gl;
    const [clear, blit, dispatch] = [device.clear.bind(device), device.blit.bind(device), device.dispatch.bind(device)];
    const { recorder } = this;

    device.clear = (target, request) => {
      const { worker } = this;
      // New depth buffers are cleared too, which is no step of the program's.
      const isStep = worker && (worker.does === 'clear' || worker.does === 'draw');
      if (isStep) for (const check of this.checks) check.beforeClear?.(worker, target, request);
      clear(target, request);
      if (isStep && recorder.wants()) this.record(() => recorder.clear(worker, target, request));
      else forgetTarget(target);
    };

    device.blit = (request) => {
      const { worker } = this;
      for (const check of this.checks) check.beforeBlit?.(request);
      blit(request);
      if (worker?.does === 'blit' && recorder.wants()) this.record(() => recorder.blit(worker, request));
      else forgetContents(request.destination.texture);
    };

    device.dispatch = (state, groups) => {
      const { worker } = this;
      if (worker) for (const check of this.checks) check.beforeDispatch?.();
      if (worker && recorder.wants()) {
        this.lastWork = { site: worker.site, draw: null };
        const summary =
          'buffer' in groups
            ? 'Work groups from a buffer'
            : `${groups.join('×')}: ${counted(groups[0] * groups[1] * groups[2], 'work group')}`;
        this.record(() => recorder.dispatch(worker, gl.programs.programOf('compute')!.executable!, summary));
      }
      dispatch(state, groups);
      for (const image of state.resources.images) if (image && 'texture' in image) forgetContents(image.texture);
    };
  }
}
