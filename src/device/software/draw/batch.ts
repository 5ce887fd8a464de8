/** Gathers draws to one render target into a task. */
import type { RenderTarget, Surface } from '../../state';
import type { Kernel, Stream } from '../runtime';
import type { OpenBatch } from '../runtime/queue';
import type { SoftwareTexture } from '../texture';
import { batchKernel } from './batch-kernel';
import { BATCH, DRAW, JOB, SHARE, SURFACE } from '../layout/records';
import { JOB_PRIMITIVES, MOST_BANDS } from '../layout/scratch';

/**
 * Holds one batch's vertices and primitives. A batch ends when its worst case would not fit, so what it really touches
 * is a fraction of this, and is still in the cache when the bands read it.
 */
const ARENA_BYTES = 32 * 2 ** 20;
const MOST_JOBS = 128;
const JOB_DRAWS = 128;
const MOST_SHARES = 16;
/** After this many, workers start on the draws while the caller records more. */
const OVERLAP_DRAWS = 2048;

const PRIMITIVE_NANOSECONDS = 25;
const PIXEL_NANOSECONDS = 0.3;

/** Bands are tall enough that few small triangles straddle two, and small enough to stay in a core's own cache. */
function bandShiftFor({ width, height, samples }: RenderTarget): number {
  let shift = height >= 512 && width * samples <= 2048 ? 5 : 4;
  while (height > MOST_BANDS << shift) shift++;
  return shift;
}

export class Batch implements OpenBatch {
  private target: RenderTarget | null = null;
  private kernel: Kernel | null = null;
  private address = 0;
  private jobs = 0;
  private shares = 0;
  private readonly shareCount: number;
  private jobCount = 0;
  private lastDraw = 0;
  private jobDraws = 0;
  private jobPrimitives = 0;
  /** Those of them that may be listed for the bands. */
  private jobCapacity = 0;
  private draws = 0;
  private primitives = 0;
  private arenaBytes = 0;
  /** The same before the newest piece, and before each job. */
  private earlierBytes = 0;
  private readonly bytesBeforeJob: number[] = [];
  private rasterises = false;

  constructor(private readonly stream: Stream) {
    this.shareCount = Math.min(stream.threads, MOST_SHARES);
  }

  /** Makes sure that a batch with room for one more piece is open. This may change the stream's serial. */
  makeRoom(target: RenderTarget, arenaBytes: number): void {
    const { queue } = this.stream;
    const fits = this.arenaBytes + arenaBytes <= ARENA_BYTES && this.jobCount < MOST_JOBS;
    const overlap = this.draws >= OVERLAP_DRAWS && queue.pool.serves(this.stream.threads);
    if (
      queue.openBatch !== this ||
      target !== this.target ||
      !fits ||
      overlap ||
      this.stream.runtime.commands.overBudget
    ) {
      this.open(target);
    }
    this.earlierBytes = this.arenaBytes;
    this.arenaBytes += arenaBytes;
  }

  /** `draw` is a DRAW record, complete but for its `next`. */
  add(draw: number, primitives: number, rasterises: boolean): void {
    const words = this.stream.heap.i32;
    if (this.jobCount === 0 || this.jobDraws === JOB_DRAWS || this.jobPrimitives + primitives > JOB_PRIMITIVES) {
      this.bytesBeforeJob[this.jobCount] = this.earlierBytes;
      words[(this.jobs + this.jobCount++ * JOB.BYTES + JOB.firstDraw) >>> 2] = draw;
      this.jobDraws = this.jobPrimitives = this.jobCapacity = 0;
    } else words[(this.lastDraw + DRAW.next) >>> 2] = draw;
    words[(draw + DRAW.next) >>> 2] = 0;
    this.jobPrimitives += primitives;
    if (rasterises) this.jobCapacity += primitives;
    words[(this.jobs + (this.jobCount - 1) * JOB.BYTES + JOB.capacity) >>> 2] = this.jobCapacity;
    this.lastDraw = draw;
    this.jobDraws++;
    this.draws++;
    this.primitives += primitives;
    this.rasterises ||= rasterises;
  }

  submit(): void {
    const { stream, jobCount } = this;
    const target = this.target!;
    this.target = null;
    stream.heap.i32[(this.address + BATCH.jobCount) >>> 2] = jobCount;
    const bands = this.rasterises ? Math.ceil(target.height / 2 ** bandShiftFor(target)) : 0;
    const pixels = this.rasterises ? target.width * target.height : 0;
    const nanoseconds = this.primitives * PRIMITIVE_NANOSECONDS + pixels * PIXEL_NANOSECONDS;
    this.writeShares(bands);
    // Even a batch that ran out of memory before its first draw takes its serial, which storage has been marked with.
    stream.submitInTwoPhases(this.kernel!, this.address, jobCount, Math.max(1, jobCount + bands), nanoseconds);
  }

  private writeShares(bands: number): void {
    const { jobCount, shareCount, shares } = this;
    const words = this.stream.heap.i32;
    const { arena } = this.stream.runtime;
    for (let index = 0, job = 0, band = 0; index < shareCount; index++) {
      const share = shares + index * SHARE.BYTES;
      const jobEnd = Math.ceil((jobCount * (index + 1)) / shareCount);
      words[(share + SHARE.job) >>> 2] = job;
      words[(share + SHARE.jobEnd) >>> 2] = jobEnd;
      words[(share + SHARE.band) >>> 2] = band;
      words[(share + SHARE.bandEnd) >>> 2] = band = Math.ceil((bands * (index + 1)) / shareCount);
      if (job < jobEnd) words[(share + SHARE.arena) >>> 2] = arena + this.bytesBeforeJob[job];
      for (; job < jobEnd; job++) words[(this.jobs + job * JOB.BYTES + JOB.share) >>> 2] = share;
    }
  }

  private open(target: RenderTarget): void {
    const { stream } = this;
    const { runtime, heap } = stream;
    this.kernel ??= batchKernel(stream.kernels);
    // Tasks run one at a time, so they all use one arena.
    runtime.arena ||= heap.allocate(ARENA_BYTES);
    const address = stream.beginTask(BATCH.BYTES + MOST_JOBS * JOB.BYTES + this.shareCount * SHARE.BYTES);
    this.address = address;
    this.jobs = address + BATCH.BYTES;
    this.shares = this.jobs + MOST_JOBS * JOB.BYTES;
    this.jobCount = this.draws = this.primitives = this.arenaBytes = 0;
    this.rasterises = false;

    const words = heap.i32;
    words[(address + BATCH.jobs) >>> 2] = this.jobs;
    words[(address + BATCH.shares) >>> 2] = this.shares;
    words[(address + BATCH.shareCount) >>> 2] = this.shareCount;
    words[(address + BATCH.bandShift) >>> 2] = bandShiftFor(target);
    words[(address + BATCH.width) >>> 2] = target.width;
    words[(address + BATCH.height) >>> 2] = target.height;
    this.writeSurface(address + BATCH.depth, target.depth);
    this.writeSurface(address + BATCH.stencil, target.stencil);
    target.colours.forEach((surface, index) =>
      this.writeSurface(address + BATCH.colours + index * SURFACE.BYTES, surface),
    );
    this.target = target;
    stream.queue.openBatch = this;
    stream.group.lastSerial = stream.serial;
  }

  private writeSurface(address: number, surface: Surface | null): void {
    if (!surface) return;
    const texture = surface.texture as SoftwareTexture;
    const words = this.stream.heap.i32;
    words[(address + SURFACE.address) >>> 2] = texture.address(surface.level, surface.layer);
    words[(address + SURFACE.rowBytes) >>> 2] = texture.rowBytes(surface.level);
    words[(address + SURFACE.sampleBytes) >>> 2] = texture.sampleBytes(surface.level);
    this.stream.writes(texture.usage);
  }
}
