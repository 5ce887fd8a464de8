import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import { OutOfMemory } from '../resources';
import { openEglContext, type EglContext } from './egl';
import { integerFrom, openGL, type OpenGL } from './functions';
import { library } from './library';
import { driverLimit } from './requirements';

/** A driver object that refers to a buffer or a texture, and so would keep its storage alive. */
export interface Dependent {
  forget(): void;
}

export const COHERENT = GL.MAP_PERSISTENT_BIT | GL.MAP_COHERENT_BIT;
export const ZERO_BYTES = 65536;

const dropped = new FinalizationRegistry<EglContext>((context) => context.release());

/**
 * The one OpenGL context behind a share group. Its anygl contexts take turns on it, so their work is in one order
 * without fences, and moving between them costs no `eglMakeCurrent`.
 */
export class Driver {
  readonly gl: OpenGL;
  readonly context: EglContext;
  readonly description: string;
  readonly largestPoint: number;
  readonly storageAlignment: number;
  /** Where shaders report that they ran out of fuel. */
  readonly alarmBinding: number;
  /** A buffer that stays zero, to read in place of one that is missing. */
  readonly zeros: number;
  /** Rises when a buffer or texture changes in a way that bindings made earlier do not follow. */
  epoch = 0;
  /** A buffer whose new storage has yet to be zeroed. Waiting one call spares that when a write fills it. */
  unzeroed: { zeroTheRest(): void } | null = null;
  readonly objects = new Set<{ destroy(): void }>();
  closed = false;

  private reason: string | null = null;
  private alarm: Int32Array;

  constructor() {
    const { context, deviceIndex } = openEglContext();
    dropped.register(this, context, this);
    const gl = (this.gl = openGL());
    this.context = context;
    this.description = `${gl.getString(GL.RENDERER)} (native, EGL device ${deviceIndex}, ${gl.getString(GL.VERSION)})`;
    const pointSizes = new Int32Array(2);
    gl.getIntegerv(GL.ALIASED_POINT_SIZE_RANGE, pointSizes);
    this.largestPoint = Math.min(pointSizes[1], LIMITS.pointSize);
    this.storageAlignment = driverLimit(gl, GL.SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);
    this.alarmBinding = driverLimit(gl, GL.MAX_SHADER_STORAGE_BUFFER_BINDINGS) - 1;
    this.zeros = this.internalBuffer(ZERO_BYTES, 0);

    const alarm = this.internalBuffer(4, GL.MAP_READ_BIT | COHERENT);
    const address = gl.mapNamedBufferRange(alarm, 0, 4, GL.MAP_READ_BIT | COHERENT);
    if (address === null) throw new OutOfMemory('the driver has no memory left for a context');
    this.alarm = new Int32Array(library().view(address, 4));
    gl.bindBufferRange(GL.SHADER_STORAGE_BUFFER, this.alarmBinding, alarm, 0, 4);
  }

  get lostReason(): string | null {
    if (this.alarm[0] !== 0) this.lose(`a shader ran more than ${this.alarm[0]} loop iterations, its limit of fuel`);
    return this.reason;
  }

  lose(reason: string): void {
    this.reason ??= reason;
  }

  /** Makes the context current, and brings every buffer's contents up to date. */
  enter(): OpenGL {
    this.context.enter();
    this.unzeroed?.zeroTheRest();
    return this.gl;
  }

  /** It starts as zeros, and lasts as long as the context. */
  internalBuffer(bytes: number, flags: number): number {
    const name = integerFrom((into) => this.gl.createBuffers(1, into));
    this.gl.namedBufferStorage(name, bytes, new Uint8Array(bytes), flags);
    return name;
  }

  /** Asking stalls a threaded driver, so it is done where the caller waits anyway. */
  checkHealth(): void {
    if (this.gl.getGraphicsResetStatus() !== GL.NO_ERROR) this.lose('the driver reset the GPU');
    const error = this.gl.getError();
    if (error === GL.OUT_OF_MEMORY) this.lose('the driver ran out of memory');
    else if (error !== GL.NO_ERROR) this.lose(`the driver refused valid work, with error 0x${error.toString(16)}`);
  }

  /** Whether the driver carried out the calls that `allocate` makes. */
  allocates(allocate: () => void): boolean {
    this.checkHealth();
    allocate();
    const succeeded = this.gl.getError() === GL.NO_ERROR;
    // One call can set several flags.
    if (!succeeded) this.gl.getError();
    return succeeded;
  }

  close(): void {
    // Mappings may keep the context for a while, so what it holds is freed now.
    for (const object of this.objects) object.destroy();
    this.reason = this.lostReason;
    this.alarm = new Int32Array(1);
    this.closed = true;
    dropped.unregister(this);
    this.context.release();
  }
}
