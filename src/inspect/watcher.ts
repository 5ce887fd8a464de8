import * as GL from '../constants.generated';
import type { DebugMessage } from '../gl/debug/state';
import { describeObject } from '../gl/names';
import type { Linkage } from '../gl/programs/linkage';
import { takeSnapshot } from '../gl/snapshot/snapshot';
import { Coverage } from './checks/coverage';
import { flushes, races } from './checks/mappings';
import { progress } from './checks/progress';
import { leaks, storage } from './checks/storage';
import { attributes, elementBuffers, stalePointers } from './checks/vertex-input';
import { describeDraw } from './describe-draw';
import { Call, type Check, Draw, type DrawCall, type DrawState, type Scope } from './observed';
import { pictureOf } from './picture';
import type { ProgramRecord } from './report';

/** In the order in which they hear of each call. */
const CHECKS = [storage, progress, races, flushes, leaks, elementBuffers, stalePointers, attributes];

/** Sources as they were at the link: a program may drop its shaders afterwards. */
const linkedSources = new WeakMap<Linkage, ProgramRecord>();

/** Follows one context: it stands round each call, and between the state machine and the device for each draw. */
export class Watcher {
  private readonly number: number;
  private readonly checks: Check[];
  private readonly coverage: Coverage;
  private call: Call | null = null;
  private submit: (state: DrawState, call: DrawCall) => void = () => {};
  private hasEnded = false;

  constructor(private readonly scope: Scope) {
    const { gl, journal, timeline } = scope;
    this.number = ++journal.contexts;
    timeline.contexts++;
    this.checks = CHECKS.map((make) => make(scope));
    // A device may overwrite the call, which a diagnosis needs again.
    this.coverage = new Coverage(scope, (state, draw) => this.submit(state, { ...draw.call }));
    gl.debug.observer = (message) => this.hear(message);
    // One call can be many draws, and only the device sees each.
    const { device } = gl;
    const [draw, drawIndirect] = [device.draw.bind(device), device.drawIndirect.bind(device)];
    device.draw = (state, call) => this.draw(state, call, false, draw);
    device.drawIndirect = (state, call, draws) =>
      this.draw(state, call, true, (...direct) => drawIndirect(...direct, draws));
  }

  observe(name: string, args: readonly unknown[], run: () => unknown): unknown {
    const { gl, journal, timeline } = this.scope;
    if (name === 'destroy' && !this.hasEnded) {
      this.end();
      if (timeline.contexts === 0) journal.changeMemory(-takeSnapshot(gl).totals.bufferBytes);
    }
    if (this.hasEnded) return run();
    const outer = this.call;
    const call = (this.call = new Call(gl, name, args));
    journal.calls++;
    for (const check of this.checks) check.beforeCall?.(call);
    try {
      return (call.result = run());
    } finally {
      if (gl.lostReason === null) for (const check of this.checks) check.afterCall?.(call);
      if (name === 'linkProgram') this.keepSources();
      this.call = outer;
    }
  }

  end(): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    const { gl, journal, timeline } = this.scope;
    for (const check of this.checks) check.end?.();
    this.coverage.end();
    if (--timeline.contexts > 0) return;
    for (const buffer of takeSnapshot(gl).buffers) journal.buffers.push({ ...buffer, context: this.number });
  }

  private hear({ source, type, message }: DebugMessage): void {
    const { call } = this;
    if (!call || source !== GL.DEBUG_SOURCE_API) return;
    if (type === GL.DEBUG_TYPE_ERROR) call.rejection = message;
    if (type === GL.DEBUG_TYPE_PERFORMANCE) call.hasWaited = true;
    const kind = type === GL.DEBUG_TYPE_ERROR ? 'error' : type === GL.DEBUG_TYPE_PERFORMANCE ? 'wait' : 'message';
    this.scope.journal.log(kind, call.site, message);
  }

  private draw(state: DrawState, call: DrawCall, isIndirect: boolean, submit: Watcher['submit']): void {
    const { gl, journal } = this.scope;
    if (!this.call || gl.lostReason !== null) return submit(state, call);
    const draw = new Draw(gl, ++journal.drawCount, this.call, state, call, isIndirect);
    for (const check of this.checks) check.beforeDraw?.(draw);
    this.submit = submit;
    const isFirstBlank = this.coverage.run(draw);
    if (!journal.showsThisDraw && !(isFirstBlank && journal.hasRoomForDraw)) return;
    const picture = pictureOf(gl, state.target);
    journal.draws.push(
      describeDraw(gl, draw, this.programIndex(), picture === null ? -1 : journal.addPicture(picture)),
    );
  }

  private keepSources(): void {
    for (const object of this.scope.gl.shared.programs.values()) {
      if (!('linkage' in object) || !object.linkage || linkedSources.has(object.linkage)) continue;
      const shaders = object.shaders.map(({ stage, source }) => ({ stage, source }));
      linkedSources.set(object.linkage, {
        get description() {
          return describeObject('program', object);
        },
        shaders,
      });
    }
  }

  private programIndex(): number {
    const { gl, journal } = this.scope;
    const record = linkedSources.get(gl.draws.executable!.parts[0]);
    if (record && !journal.programs.includes(record)) journal.programs.push(record);
    return record ? journal.programs.indexOf(record) : -1;
  }
}
