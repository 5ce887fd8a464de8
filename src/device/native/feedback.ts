import * as GL from '../../constants.generated';
import type { BufferRange, DeviceFeedback, DeviceProgram } from '../resources';
import type { DrawCall } from '../state';
import { nameOf, usableBytes } from './buffer';
import type { Driver } from './driver';
import { deleteName, integerFrom } from './functions';
import type { NativeProgram } from './program';

function primitivesIn({ mode, count }: DrawCall): number {
  if (mode === GL.POINTS) return count;
  if (mode === GL.LINES) return Math.floor(count / 2);
  if (mode === GL.TRIANGLES) return Math.floor(count / 3);
  if (mode === GL.LINE_LOOP) return count > 1 ? count : 0;
  return Math.max(0, count - (mode === GL.LINE_STRIP ? 1 : 2));
}

/**
 * Keeps the write position itself, and has the driver capture one draw at a time. So nothing stays active in the
 * driver, and pauses, other contexts and other variants of the program need no care.
 */
export class NativeFeedback implements DeviceFeedback {
  private strides: readonly number[] = [];
  private buffers: readonly BufferRange[] = [];
  private primitive: number = GL.POINTS;
  private corners = 1;
  private vertices = 0;
  private endedWith = 0;

  constructor(private readonly driver: Driver) {}

  begin(program: DeviceProgram, primitive: number, buffers: readonly BufferRange[]): void {
    this.strides = (program as NativeProgram).code.feedback!.strides;
    this.buffers = [...buffers];
    this.primitive = primitive;
    this.corners = primitive === GL.POINTS ? 1 : primitive === GL.LINES ? 2 : 3;
    this.vertices = 0;
  }

  /** Runs `draw` and gives the primitives captured. `call` is null when it does not tell how many there are. */
  capture(call: DrawCall | null, draw: () => void): number {
    const { gl } = this.driver;
    const { strides, buffers, corners } = this;
    const capacities = strides.map((stride, i) => (stride ? Math.floor(usableBytes(buffers[i]) / stride) : Infinity));
    const room = Math.floor((Math.min(...capacities) - this.vertices) / corners);
    if (room <= 0) {
      draw();
      return 0;
    }
    for (const [index, stride] of strides.entries()) {
      if (stride === 0) continue;
      const { buffer, offset } = buffers[index];
      const start = offset + this.vertices * stride;
      gl.bindBufferRange(GL.TRANSFORM_FEEDBACK_BUFFER, index, nameOf(buffer!), start, room * corners * stride);
    }
    const captured = (): void => {
      gl.beginTransformFeedback(this.primitive);
      draw();
      gl.endTransformFeedback();
    };
    if (call) captured();
    const written = Math.min(room, call ? primitivesIn(call) * call.instances : this.measure(captured));
    this.vertices += written * corners;
    return written;
  }

  /** Waits for the draw. */
  private measure(draw: () => void): number {
    const { gl } = this.driver;
    const query = integerFrom((into) => gl.genQueries(1, into));
    const written = new BigUint64Array(1);
    gl.beginQuery(GL.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    draw();
    gl.endQuery(GL.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    gl.getQueryObjectui64v(query, GL.QUERY_RESULT, written);
    deleteName(gl.deleteQueries, query);
    return Number(written[0]);
  }

  pause(): void {}

  resume(): void {}

  end(): void {
    this.endedWith = this.vertices;
    this.buffers = [];
  }

  vertexCount(): number {
    return this.endedWith;
  }

  destroy(): void {}
}
