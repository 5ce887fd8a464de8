import type { BufferRange, DeviceFeedback, DeviceProgram } from '../resources';
import { CAPTURE } from './layout/records';
import type { SoftwareBuffer } from './buffer/buffer';
import type { Statistics } from './query';
import type { Stream } from './runtime';
import type { SoftwareProgram } from './shader';

/** Every draw's size is known when it is recorded, so the write position is kept here and never read back. */
export class SoftwareFeedback implements DeviceFeedback {
  private strides: readonly number[] = [];
  private ranges: readonly BufferRange[] = [];
  private vertices = 0;
  private verticesAtEnd = 0;

  constructor(
    private readonly stream: Stream,
    private readonly statistics: Statistics,
  ) {}

  begin(program: DeviceProgram, _primitive: number, buffers: readonly BufferRange[]): void {
    this.strides = (program as SoftwareProgram).code.feedback?.strides ?? [];
    this.ranges = buffers;
    this.vertices = 0;
  }

  // A paused object is left out of the draw state, which is all that pausing needs here.
  pause(): void {}
  resume(): void {}

  end(): void {
    this.verticesAtEnd = this.vertices;
    this.ranges = [];
  }

  vertexCount(): number {
    return this.verticesAtEnd;
  }

  destroy(): void {
    this.ranges = [];
  }

  /** How many more primitives fit in the buffers. */
  room(corners: number): number {
    let fitting = Infinity;
    for (const [index, stride] of this.strides.entries()) {
      if (stride === 0) continue;
      const { buffer, offset, size } = this.ranges[index];
      const bytes = Math.min(size, (buffer?.size ?? 0) - offset) - this.vertices * stride;
      fitting = Math.min(fitting, Math.max(0, Math.floor(bytes / (stride * corners))));
    }
    return fitting;
  }

  /** Takes room for as many of the primitives as fit, and gives the address of their CAPTURE record. */
  capture(primitives: number, corners: number): number {
    const { stream, strides } = this;
    const record = stream.allocate(CAPTURE.BYTES);
    const fitting = Math.min(primitives, this.room(corners));
    for (let index = 0; index < strides.length; index++) {
      const buffer = strides[index] > 0 && (this.ranges[index].buffer as SoftwareBuffer | null);
      if (!buffer) continue;
      const start = buffer.address + this.ranges[index].offset;
      stream.heap.i32[((record + CAPTURE.addresses) >>> 2) + index] = start + this.vertices * strides[index];
      stream.writes(buffer.usage);
    }
    stream.heap.i32[(record + CAPTURE.vertices) >>> 2] = fitting * corners;
    this.vertices += fitting * corners;
    this.statistics.primitivesWritten += fitting;
    return record;
  }
}
