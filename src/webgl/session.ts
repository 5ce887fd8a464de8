import * as GL from '../constants.generated';

import { Context } from '../gl/context';
import { Dirty } from '../gl/dirty';
import { enumName } from '../gl/errors';
import { bytesOfShape } from '../gl/framebuffers/drawing-buffer';
import type { Settings } from '../gl/options';
import type { Picture } from '../gl/pixels/webgl-unpack';
import { isOutOfMemory, recordError } from '../gl/record-error';
import { scissor, viewport } from '../gl/state/view';
import { LIMITS } from '../limits';
import { readAttributes, type Attributes } from './attributes';
import { budgetState, Claim, keepWithinBudget, type Ticket, withRoom } from './budget';
import { WEBGL1_CONSTANTS } from './constants.generated';
import { frames } from './frames';
import { narrowEnums } from './legal-enums';

/** What a context needs of its canvas. */
export interface Host {
  readonly canvas: object;
  /** At creation; later sizes come through `resize`. */
  readonly width: number;
  readonly height: number;
  /** Returns whether a listener called `preventDefault`. */
  dispatch(type: 'webglcontextlost' | 'webglcontextrestored', statusMessage: string): boolean;
  /** Throws a TypeError for what is no image source. */
  pictureOf(source: unknown): Picture;
  /** It serves the `gl` package's interface, whose lines can be wide and whose buffer no frame clears. */
  readonly headless?: boolean;
  /** Offered beside the standard ones, by name. */
  readonly extensions?: Readonly<Record<string, object>>;
}

const MOST_LOGGED = 10;
const TOO_LARGE = `a side may be at most ${LIMITS.textureSize} pixels`;

/** No frame has this number, so the next draw takes the slow way. */
const NO_FRAME = -1;

const fitted = (size: number): number => Math.min(Math.max(size, 1), LIMITS.textureSize);

/** The state behind a WebGL context: its OpenGL context, and what outlives the loss of that. */
export class Session {
  /** Destroyed while the context is lost, and replaced when it is restored. */
  gl!: Context;
  claim!: Claim;
  readonly attributes: Attributes;
  /** Those that have been enabled, by name. */
  readonly extensions = new Map<string, object>();
  /** What `getError` returns while the context is lost. */
  readonly errorsWhileLost: number[] = [];
  colourSpaceConversion = 0;
  /** The drawing buffer's sized format. */
  format: number;
  /** As the program set it. */
  lineWidth = 1;
  /** Why the drawing buffer is smaller than was asked for; null if it is not. */
  shortfall: string | null = null;
  /** Why the context was lost, until something is drawn after it has been restored. */
  blankedBy: string | null = null;
  /** Why the latest call that ran out of memory did so. */
  shortage = '';

  private readonly settings: Settings;
  /** The size asked for. */
  private width: number;
  private height: number;
  private drawnInFrame = frames.ended;
  /** The claim holds it weakly. */
  private ticket: Ticket | null = null;
  /** Set while it is lost for the sake of other contexts. */
  private evictedBecause: string | null = null;
  private hasLoggedEviction = false;
  private logged = 0;
  private restoration: 'refused' | 'allowed' | 'begun' | 'never' = 'refused';

  constructor(
    readonly api: 'webgl1' | 'webgl2',
    readonly host: Host,
    attributes: unknown,
  ) {
    ({ attributes: this.attributes, settings: this.settings } = readAttributes(attributes));
    this.format = this.attributes.alpha ? GL.RGBA8 : GL.RGB8;
    this.width = host.width;
    this.height = host.height;
    this.open();
  }

  /** The context, for a call that writes to the draw framebuffer. */
  get glToDraw(): Context {
    if (this.drawnInFrame !== frames.ended) this.beginFrame();
    return this.gl;
  }

  /** Chromium draws every line one pixel wide, so a test must not approve wider ones. */
  get widestLine(): number {
    return this.host.headless ? LIMITS.lineWidth : 1;
  }

  get isLost(): boolean {
    this.noticeLoss();
    return this.gl.destroyed;
  }

  /** The drawing buffer's, or the one that it will have when restored. */
  get size(): { width: number; height: number } {
    return this.isLost
      ? { width: fitted(this.width), height: fitted(this.height) }
      : this.gl.framebuffers.drawingBuffer;
  }

  resize(width: number, height: number): void {
    const changed = Math.max(width, 1) !== Math.max(this.width, 1) || Math.max(height, 1) !== Math.max(this.height, 1);
    if (changed || this.shortfall !== null) this.reallocate(width, height, this.format);
  }

  renew(): void {
    this.reallocate(this.width, this.height, this.format);
  }

  reallocate(width: number, height: number, format: number): void {
    this.width = width;
    this.height = height;
    this.format = format;
    if (this.isLost) return;
    // The old picture is lost in any case. Giving its memory up first lets the new one use the same pages.
    this.reshapeOrShrink(1, 1);
    if (!this.isLost) this.reshapeOrShrink();
    this.noteUse();
    keepWithinBudget();
  }

  /** A context that gave up its memory comes back when it is used again, if a listener asked for that. */
  noteUse(): void {
    this.claim.usedAt = ++budgetState.uses;
    if (this.evictedBecause === null) return;
    // It is logged only now, since most evicted contexts had been dropped.
    if (this.restoration !== 'never' && !this.hasLoggedEviction) this.log(`CONTEXT_LOST_WEBGL: ${this.evictedBecause}`);
    this.hasLoggedEviction = true;
    this.restore();
  }

  /** Records what a command threw, unless it is a TypeError or a fault of ours. */
  reject(call: string, thrown: unknown): void {
    const { code, rule } = recordError(this.gl, call, thrown);
    if (code === GL.OUT_OF_MEMORY) this.shortage = `${call}: ${rule}`;
    this.log(`${enumName(code)}: ${call}: ${rule}`);
  }

  log(text: string): void {
    if (this.logged >= MOST_LOGGED) return;
    console.warn(`WebGL: ${text}`);
    if (++this.logged < MOST_LOGGED) return;
    console.warn('WebGL: no more messages will be logged for this context');
    this.gl.state.on.debugOutput = false;
  }

  noticeLoss(): void {
    if (!this.gl.destroyed && this.gl.lostReason !== null) this.loseToDevice();
  }

  /** A context that the device has lost comes back by itself if a listener asks, as in a browser. */
  loseToDevice(): void {
    const reason = this.gl.lostReason!;
    console.warn(`WebGL: CONTEXT_LOST_WEBGL: ${reason}`);
    this.lose(reason, () => this.restore());
  }

  lose(reason: string, afterEvent?: () => void, later: (action: () => void) => void = setTimeout): void {
    this.claim.end();
    this.gl.destroy(reason);
    this.blankedBy = reason;
    this.drawnInFrame = NO_FRAME;
    this.errorsWhileLost.splice(0, Infinity, WEBGL1_CONSTANTS.CONTEXT_LOST_WEBGL);
    for (const name of this.extensions.keys()) if (name !== 'WEBGL_lose_context') this.extensions.delete(name);
    this.restoration = 'refused';
    later(() => {
      if (this.restoration !== 'never' && this.host.dispatch('webglcontextlost', reason)) this.permitRestoring();
      afterEvent?.();
    });
  }

  /** Returns false if the context is not lost, or no listener has asked for it back. */
  restore(): boolean {
    if (this.restoration !== 'allowed') return this.restoration === 'begun';
    this.restoration = 'begun';
    setTimeout(() => {
      if (this.restoration !== 'begun') return;
      this.restoration = 'refused';
      try {
        this.open();
      } catch (error) {
        return console.warn(`WebGL: the context cannot be restored: ${(error as Error).message}`);
      }
      this.host.dispatch('webglcontextrestored', '');
    });
    return true;
  }

  destroy(): void {
    this.restoration = 'never';
    this.claim.end();
    this.gl.destroy();
  }

  /** A timer would hold on to every evicted context of a loop that awaits only promises. */
  private evict(reason: string): void {
    const inMicrotask = (action: () => void): void => void Promise.resolve().then(action);
    this.lose(reason, undefined, inMicrotask);
    this.evictedBecause = reason;
  }

  private beginFrame(): void {
    const { draw, drawingBuffer } = this.gl.framebuffers;
    if (draw !== drawingBuffer) return;
    if (!this.attributes.preserveDrawingBuffer && !this.host.headless) drawingBuffer.clear(this.gl.device);
    this.drawnInFrame = frames.ended;
    this.blankedBy = null;
  }

  private permitRestoring(): void {
    if (this.restoration === 'refused') this.restoration = 'allowed';
  }

  private open(): void {
    const gl = withRoom(null, () => new Context(this.api, this.settings));
    narrowEnums(gl.api);
    try {
      this.reshape(gl, fitted(this.width), fitted(this.height), TOO_LARGE);
    } catch (error) {
      gl.destroy();
      if (!isOutOfMemory(error)) throw error;
      throw new Error(`A drawing buffer of ${this.width}×${this.height} cannot be had: ${error.message}`, {
        cause: error,
      });
    }
    const { width, height } = gl.framebuffers.drawingBuffer;
    viewport(gl, 0, 0, width, height);
    scissor(gl, 0, 0, width, height);
    gl.state.on.debugOutput = this.logged < MOST_LOGGED;
    gl.debug.callback = (_source, type, _id, _severity, message) => {
      if (type === GL.DEBUG_TYPE_UNDEFINED_BEHAVIOR || type === GL.DEBUG_TYPE_OTHER) this.log(message);
    };
    this.colourSpaceConversion = WEBGL1_CONSTANTS.BROWSER_DEFAULT_WEBGL;
    this.lineWidth = 1;
    this.gl = gl;
    this.evictedBecause = null;
    this.hasLoggedEviction = false;
    this.ticket = { evict: (reason) => this.evict(reason) };
    this.claim = new Claim(gl, this.ticket);
    keepWithinBudget();
  }

  /**
   * WebGL gives a smaller drawing buffer where the size cannot be had (section 2.2). Resizing must not throw: a canvas
   * passes through a size that nobody wants when its width is set before its height.
   */
  private reshapeOrShrink(width = fitted(this.width), height = fitted(this.height), cause = TOO_LARGE): void {
    try {
      this.reshape(this.gl, width, height, cause);
    } catch (error) {
      if (!isOutOfMemory(error)) throw error;
      if (width * height === 1) return this.lose(`memory ran out: ${error.message}`);
      this.reshapeOrShrink(
        fitted(width >> 1),
        fitted(height >> 1),
        cause === TOO_LARGE ? `memory ran out: ${error.message}` : cause,
      );
    }
  }

  /** `cause` says why, if the size is less than was asked for. */
  private reshape(gl: Context, width: number, height: number, cause: string): void {
    const { depth, stencil, antialias } = this.attributes;
    const shape = { width, height, colour: this.format, depth, stencil, antialias };
    const allocate = (): void => gl.framebuffers.drawingBuffer.reshape(gl.device, shape);
    // A buffer that has had to be halved gives no picture, so it is not worth another context.
    if (cause === TOO_LARGE) withRoom(this.claim, allocate, bytesOfShape(shape));
    else allocate();
    gl.dirty |= Dirty.TARGET;
    const isShort = width < this.width || height < this.height;
    this.shortfall = isShort ? `${this.width}×${this.height} was cut to ${width}×${height}, as ${cause}` : null;
  }
}
