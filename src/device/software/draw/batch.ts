/** Gathers draws to one render target into a task. */
import type { RenderTarget, Surface } from '../../state';
import { BATCH, DRAW, JOB, SHARE, SURFACE } from '../layout/records';
import type { Arena } from '../memory/arenas';
import { type Kernel, LEAST_FOLLOWED_BYTES, type Stream, type Usage } from '../runtime';
import type { OpenBatch } from '../runtime/queue';
import { WINDOW } from '../schedule/protocol';
import { taskBytes } from '../schedule/tasks';
import { startOfShare } from '../schedule/turn';
import type { SoftwareTexture } from '../texture';
import { batchKernel } from './batch-kernel';
import { ARENA_BYTES, type GeometryLimits, geometryLimitsFor, type Tiling, tilingFor } from './partition';

/** After this many, workers start on the draws while the caller records more. */
const OVERLAP_DRAWS = 2048;

/** So many primitives and quads are drawn sooner than they could be shared out, unless a shader has loops. */
const BRIEF_WORK = 256;

const PRIMITIVE_NANOSECONDS = 25;
const PIXEL_NANOSECONDS = 0.3;
/** A job that would run more instructions, if each primitive covered its whole region, may take any time. */
const MOST_BOUNDED_INSTRUCTIONS = 2 ** 27;
/** What a pixel takes besides its shader. */
const INSTRUCTIONS_AROUND = 32;

/** What a batch needs to know of a draw or a clear. */
export interface Traits {
  readonly rasterises: boolean;
  readonly loops: boolean;
  /** It adds to an occlusion query. */
  readonly counts: boolean;
  /** Of its shaders. */
  readonly instructions: number;
}

export class Batch implements OpenBatch {
  readonly limits: GeometryLimits;
  /** While set, batches keep their jobs in order, and overlap no task that shares any storage with them. */
  isIsolated = false;
  private target: RenderTarget | null = null;
  /** The target's, for a batch whose shaders have no loops and for one whose have. */
  private plainTiling!: Tiling;
  private loopingTiling!: Tiling;
  private kernel: Kernel | null = null;
  private arena: Arena | null = null;
  private address = 0;
  private task = 0;
  private jobs = 0;
  private shares = 0;
  /** The storage of the target's surfaces. */
  private outputs: Usage[] = [];
  private outputBytes = 0;
  /** The tasks that must be done with the target. */
  private targetNeeds = 0;
  /** Of the last batch, if the next may follow it region by region. Its tiling says that the target is the same. */
  private leaderSerial = 0;
  private leaderTiling: Tiling | null = null;
  private jobCount = 0;
  private lastDraw = 0;
  private jobDraws = 0;
  private jobPrimitives = 0;
  /** Those of them that may be listed for the regions. */
  private jobCapacity = 0;
  private draws = 0;
  private primitives = 0;
  private arenaBytes = 0;
  /** The same before the newest piece, and before each job. */
  private earlierBytes = 0;
  private readonly bytesBeforeJob: number[] = [];
  private rasterises = false;
  private loops = false;
  private counts = false;
  /** The most of any draw. */
  private instructions = 0;
  private isSeries = false;

  constructor(private readonly stream: Stream) {
    this.limits = geometryLimitsFor(stream.threads);
  }

  /**
   * Makes sure that a batch with room for one more piece is open. This may change the stream's serial. It takes an arena
   * for the whole of a draw of `pieces`, so that one for which there is no memory fails before any of it is recorded.
   */
  makeRoom(target: RenderTarget, arenaBytes: number, pieces = 1): void {
    const { queue, runtime, threads } = this.stream;
    const fits = this.arenaBytes + arenaBytes <= this.limits.arenaBytes && this.jobCount < this.limits.batchJobs;
    const overlap = this.draws >= OVERLAP_DRAWS && runtime.pool.serves(threads);
    if (queue.openBatch !== this || target !== this.target || !fits || overlap || queue.commands.overBudget) {
      this.open(target);
    }
    const needed = this.arenaBytes + arenaBytes;
    const wanted = pieces === 1 ? needed : Math.min(this.arenaBytes + pieces * arenaBytes, this.limits.arenaBytes);
    if (this.arena === null || wanted > this.arena.bytes) this.growArena(wanted);
    this.earlierBytes = this.arenaBytes;
    this.arenaBytes = needed;
  }

  /** `draw` is a DRAW record, complete but for its `next`. */
  add(draw: number, primitives: number, { rasterises, loops, counts, instructions }: Traits): void {
    const { limits } = this;
    const words = this.stream.heap.i32;
    const isFull = this.jobDraws === limits.jobDraws || this.jobPrimitives + primitives > limits.jobPrimitives;
    if (this.jobCount === 0 || isFull || this.isSeries) {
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
    this.loops ||= loops;
    this.counts ||= counts;
    if (instructions > this.instructions) this.instructions = instructions;
  }

  /**
   * Fills a new batch with jobs that each have a copy of `draw`, and take up to `primitives` at a time from a SERIES.
   * Room must have been made for all of them at once.
   */
  addSeries(series: number, firstUnit: number, jobs: number, draw: number, primitives: number, traits: Traits): void {
    const { stream } = this;
    const shares = stream.allocate(jobs * (SHARE.BYTES + DRAW.BYTES));
    const { u32 } = stream.heap;
    this.shares = shares;
    this.isSeries = true;
    u32[(this.address + BATCH.series) >>> 2] = series;
    for (let job = 0; job < jobs; job++) {
      const copy = shares + jobs * SHARE.BYTES + job * DRAW.BYTES;
      u32.copyWithin(copy >>> 2, draw >>> 2, (draw + DRAW.BYTES) >>> 2);
      u32.set([firstUnit + job, 0], (shares + job * SHARE.BYTES + SHARE.unit) >>> 2);
      this.earlierBytes = (job * this.arenaBytes) / jobs;
      this.add(copy, primitives, traits);
    }
  }

  submit(): void {
    const { stream, jobCount, address, arena } = this;
    const { serial, threads } = stream;
    const target = this.target!;
    const tiling = this.loops ? this.loopingTiling : this.plainTiling;
    // Even a batch that ran out of memory before its first draw takes its serial, which storage has been marked with.
    const regions = this.rasterises ? tiling.regions : jobCount === 0 ? 1 : 0;
    const shares = this.isIsolated ? 1 : threads;
    const words = stream.heap.i32;
    words[(address + BATCH.jobCount) >>> 2] = jobCount;
    words[(address + BATCH.briefWork) >>> 2] = this.loops ? 0 : BRIEF_WORK;
    words[(address + BATCH.bandShift) >>> 2] = tiling.bandShift;
    words[(address + BATCH.columnShift) >>> 2] = tiling.columnShift;
    words[(address + BATCH.columns) >>> 2] = tiling.columns;
    words[(address + BATCH.regions) >>> 2] = regions;
    if (arena) {
      this.writeShares(arena.address, this.isSeries ? jobCount : shares);
      stream.writes(arena.usage);
    }

    const overlaps = this.rasterises && !this.isIsolated && !this.isSeries;
    const distance = serial - this.leaderSerial;
    const follows = overlaps && tiling === this.leaderTiling && distance < WINDOW ? distance : 0;
    const lastNeeds = this.targetNeeds & ~(1 << follows);
    const firstNeeds = this.isIsolated ? lastNeeds | stream.queue.lastNeeds : 0;
    this.leaderSerial = serial;
    this.leaderTiling = overlaps ? tiling : null;

    const pixels = this.rasterises ? target.width * target.height : 0;
    const worst = this.primitives * (this.instructions + INSTRUCTIONS_AROUND) * (1 + pixels / tiling.regions);
    if (this.loops || this.isSeries || worst > MOST_BOUNDED_INSTRUCTIONS) stream.noteUnbounded(this.loops);
    this.followOutputs();
    stream.submitTask(
      {
        record: this.task,
        kernel: this.kernel!.slot,
        args: address,
        threads,
        shares,
        gate: regions > 0 ? jobCount : 0,
        jobs: jobCount + regions,
        firstNeeds,
        lastNeeds,
        follows,
      },
      this.primitives * PRIMITIVE_NANOSECONDS + pixels * PIXEL_NANOSECONDS,
    );
    if (arena) stream.queue.returnArena(arena);
    this.arena = null;
  }

  private followOutputs(): void {
    const { outputs } = this;
    const { serial, queue } = this.stream;
    if (this.isIsolated || this.counts || this.outputBytes < LEAST_FOLLOWED_BYTES) {
      for (let index = 0; index < outputs.length; index++) outputs[index].seenAt = serial;
    } else queue.unseen.add({ serial, record: this.task, outputs });
  }

  private writeShares(arena: number, count: number): void {
    const { jobCount, shares } = this;
    const words = this.stream.heap.i32;
    for (let index = 0, job = 0; job < jobCount; index++) {
      const share = shares + index * SHARE.BYTES;
      const end = startOfShare(index + 1, count, jobCount);
      words[(share + SHARE.start) >>> 2] = words[(share + SHARE.next) >>> 2] = arena + this.bytesBeforeJob[job];
      for (; job < end; job++) words[(this.jobs + job * JOB.BYTES + JOB.share) >>> 2] = share;
    }
  }

  private growArena(needed: number): void {
    const { queue } = this.stream;
    const larger = queue.takeArena(
      ARENA_BYTES.find((bytes) => bytes >= needed)!,
      this.limits.arenas,
    );
    if (this.arena) queue.returnArena(this.arena);
    this.arena = larger;
  }

  private open(target: RenderTarget): void {
    const { stream, limits } = this;
    const { threads } = stream;
    this.kernel ??= batchKernel(stream.kernels);
    stream.queue.closeBatch();
    if (target !== this.target) {
      this.plainTiling = tilingFor(target, threads, false);
      const looping = tilingFor(target, threads, true);
      this.loopingTiling = looping.regions === this.plainTiling.regions ? this.plainTiling : looping;
      this.target = target;
      this.outputs = [];
      this.outputBytes = 0;
    }
    const listBytes = limits.batchJobs * JOB.BYTES + threads * SHARE.BYTES;
    const address = stream.beginTask(
      BATCH.BYTES + listBytes + taskBytes(limits.batchJobs + this.loopingTiling.regions),
    );
    this.address = address;
    this.shares = address + BATCH.BYTES;
    this.jobs = this.shares + threads * SHARE.BYTES;
    this.task = this.shares + listBytes;
    this.jobCount = this.draws = this.primitives = this.arenaBytes = this.targetNeeds = this.instructions = 0;
    this.rasterises = this.loops = this.counts = this.isSeries = false;

    const words = stream.heap.i32;
    words[(address + BATCH.jobs) >>> 2] = this.jobs;
    words[(address + BATCH.series) >>> 2] = 0;
    words[(address + BATCH.width) >>> 2] = target.width;
    words[(address + BATCH.height) >>> 2] = target.height;
    this.writeSurface(address + BATCH.depth, target.depth);
    this.writeSurface(address + BATCH.stencil, target.stencil);
    target.colours.forEach((surface, index) =>
      this.writeSurface(address + BATCH.colours + index * SURFACE.BYTES, surface),
    );
    stream.queue.openBatch = this;
  }

  private writeSurface(address: number, surface: Surface | null): void {
    if (!surface) return;
    const texture = surface.texture as SoftwareTexture;
    const words = this.stream.heap.i32;
    words[(address + SURFACE.address) >>> 2] = texture.address(surface.level, surface.layer);
    words[(address + SURFACE.rowBytes) >>> 2] = texture.rowBytes(surface.level);
    words[(address + SURFACE.sampleBytes) >>> 2] = texture.sampleBytes(surface.level);
    this.targetNeeds |= texture.usage.drawTo(this.stream.serial);
    if (this.outputs.includes(texture.usage)) return;
    this.outputs.push(texture.usage);
    this.outputBytes += texture.bytes;
  }
}
