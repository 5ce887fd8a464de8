/** Records draws. Nothing here looks at a vertex or a pixel, and a draw that changes no state allocates nothing. */
import type { DeviceTexture } from '../../resources';
import { OutOfMemory } from '../../resources';
import type { DrawCall, DrawState, RenderTarget, Resources, Surface, VertexInput } from '../../state';
import type { SoftwareFeedback } from '../feedback';
import type { SoftwareBuffer } from '../buffer/buffer';
import type { Statistics } from '../query';
import { type Stream, Usage } from '../runtime';
import type { SoftwareProgram } from '../shader';
import type { SoftwareTexture } from '../texture';
import { AttributeTable } from './attribute-table';
import type { Batch } from './batch';
import { piecePrimitivesFor } from './partition';
import { Pieces, writePiece } from './pieces';
import type { Pipeline } from './pipeline';
import { PipelineCache } from './pipeline-cache';
import { DRAW, PIECE, SERIES } from '../layout/records';
import { JOB_PRIMITIVES } from '../layout/scratch';
import { StateRecord } from './state-record';
import { cornersOf } from '../geometry/topology';

/** Recording more than this would have to wait for the drawing, so the call could be neither left nor stopped. */
const MOST_RECORDED_PRIMITIVES = 2 ** 23;

/** A view has the same storage, and so the same usage, as the texture that it shows. */
const sharesStorage = (texture: DeviceTexture, surface: Surface | null): boolean =>
  surface !== null && (texture as SoftwareTexture).usage === (surface.texture as SoftwareTexture).usage;

function bindsAnyOf(bindings: Resources['textures' | 'images'], { colours, depth, stencil }: RenderTarget): boolean {
  for (const bound of bindings) {
    if (!bound || !('texture' in bound)) continue;
    if (sharesStorage(bound.texture, depth) || sharesStorage(bound.texture, stencil)) return true;
    for (const surface of colours) if (sharesStorage(bound.texture, surface)) return true;
  }
  return false;
}

export class DrawRecorder {
  private readonly pipelines: PipelineCache;
  private readonly pieces: Pieces;
  private readonly stateRecord: StateRecord;
  /** For each vertex array, the tables of the last two programs: a scene's depth pass and its colour pass. */
  private readonly tables = new WeakMap<VertexInput, AttributeTable[]>();
  private input: VertexInput | null = null;
  private table: AttributeTable | null = null;
  private resources: Resources | null = null;
  private target: RenderTarget | null = null;
  private readsTarget = false;
  /** Whether part of the call that is being made has been recorded. */
  private hasBegun = false;

  constructor(
    private readonly stream: Stream,
    private readonly batch: Batch,
    private readonly statistics: Statistics,
  ) {
    this.pipelines = new PipelineCache(stream.kernels);
    this.pieces = new Pieces(stream.kernels);
    this.stateRecord = new StateRecord(stream);
  }

  draw(state: DrawState, call: DrawCall): void {
    this.hasBegun = call.drawId > 0;
    try {
      this.cutAndRecord(state, call);
    } catch (error) {
      // With no shortage named, the call is not made again, which would draw its first part twice.
      throw this.hasBegun && error instanceof OutOfMemory ? new OutOfMemory(error.message) : error;
    }
  }

  private cutAndRecord(state: DrawState, call: DrawCall): void {
    const { stream, pieces } = this;
    const { mode, indexBytes, instances } = call;
    if (call.count === 0 || instances === 0 || !(state.program as SoftwareProgram).code.vertex) return;
    let { first } = call;
    let restartIndex = -1;
    if (indexBytes > 0) {
      const indices = state.vertexInput.indices as SoftwareBuffer;
      if (call.restartIndex >= 0 && call.restartIndex <= -1 >>> (32 - 8 * indexBytes)) {
        restartIndex = call.restartIndex;
        stream.waitUntilWritten(indices.usage);
      }
      first += indices.address;
    }
    const corners = cornersOf(mode);
    if (call.count < corners || stream.queue.hasFailed) return;
    const pipeline = this.pipelines.find(state, this.attributesFor(state), corners, this.statistics.occlusion !== null);
    // The cut decides which vertices are shaded twice, and a shader's writes would show that.
    const most = pipeline.writesMemory ? JOB_PRIMITIVES : piecePrimitivesFor(call, this.batch.limits);
    pieces.cut(mode, call.count, indexBytes, first, restartIndex, most);
    this.statistics.primitives += pieces.primitives * instances;
    if (pieces.length === 0 || (!pipeline.rasterises && !pipeline.writesMemory)) return;

    const together = pieces.length === 1 && instances > 1 ? Math.floor(most / pieces.primitives) : 1;
    // A batch does all its geometry before any pixel, in no fixed order, so nothing in it may depend on the rest.
    if (pipeline.writesMemory || this.samplesItsTarget(state)) this.recordAlone(state, call, pipeline, first, together);
    else this.record(state, call, pipeline, first, together);
  }

  private recordAlone(state: DrawState, call: DrawCall, pipeline: Pipeline, first: number, together: number): void {
    const { batch, stream } = this;
    stream.queue.closeBatch();
    batch.isIsolated = true;
    try {
      this.record(state, call, pipeline, first, together);
    } finally {
      stream.queue.closeBatch();
      batch.isIsolated = false;
    }
  }

  /** A unit is one piece of up to `together` instances. */
  private record(state: DrawState, call: DrawCall, pipeline: Pipeline, first: number, together: number): void {
    const { stream, pieces, batch } = this;
    const { instances } = call;
    const units = instances === 1 ? pieces.length : pieces.length * Math.ceil(instances / together);
    const isLong = pieces.primitives * instances > MOST_RECORDED_PRIMITIVES;
    for (let instance = 0, unit = 0; instance < instances; instance += together) {
      for (let index = 0; index < pieces.length; index++, unit++) {
        if (isLong && !this.goesOnCapturing(state, pipeline)) {
          return this.recordSeries(state, call, pipeline, first, together, unit);
        }
        const piece = pieces.list[index];
        const count = Math.min(together, instances - instance);
        const primitives = piece.primitives * count;
        batch.makeRoom(state.target, pipeline.arenaBytesFor(primitives), units);
        const draw = this.writeDraw(state, call, pipeline, first, primitives);
        const words = stream.heap.i32;
        writePiece(words, (draw + DRAW.begin) >>> 2, piece);
        words[(draw + DRAW.firstInstance) >>> 2] = instance;
        words[(draw + DRAW.instances) >>> 2] = count;
        batch.add(draw, primitives, pipeline);
        this.hasBegun = true;
      }
    }
  }

  private goesOnCapturing({ feedback }: DrawState, { corners }: Pipeline): boolean {
    return feedback !== null && (feedback as SoftwareFeedback).room(corners) > 0 && !this.stream.queue.hasFailed;
  }

  /** Records the units from `firstUnit` on, none of which captures anything, as one batch that repeats. */
  private recordSeries(
    state: DrawState,
    call: DrawCall,
    pipeline: Pipeline,
    first: number,
    together: number,
    firstUnit: number,
  ): void {
    const { stream, pieces, batch } = this;
    const { heap } = stream;
    const primitives = pieces.list[0].primitives * together;
    const jobBytes = pipeline.arenaBytesFor(primitives);
    const jobs = Math.min(batch.limits.batchJobs, Math.floor(batch.limits.arenaBytes / jobBytes));
    const bytes = SERIES.BYTES + pieces.length * PIECE.BYTES;
    const series = heap.allocate(bytes);
    const usage = new Usage();
    try {
      const units = BigInt(pieces.length) * BigInt(Math.ceil(call.instances / together));
      heap.write(series + SERIES.units, BigUint64Array.of(units));
      heap.u32[(series + SERIES.pieces) >>> 2] = series + SERIES.BYTES;
      heap.u32[(series + SERIES.pieceCount) >>> 2] = pieces.length;
      heap.u32[(series + SERIES.instances) >>> 2] = call.instances;
      heap.u32[(series + SERIES.instancesInUnit) >>> 2] = together;
      for (let piece = 0; piece < pieces.length; piece++) {
        writePiece(heap.i32, (series + SERIES.BYTES + piece * PIECE.BYTES) >>> 2, pieces.list[piece]);
      }
      stream.queue.closeBatch();
      batch.makeRoom(state.target, jobs * jobBytes);
      stream.reads(usage);
      const draw = this.writeDraw(state, call, pipeline, first, primitives);
      batch.addSeries(series, firstUnit, jobs, draw, primitives, pipeline);
    } finally {
      stream.queue.closeBatch();
      stream.retire(usage, bytes, () => heap.free(series));
    }
  }

  /** Gives a DRAW record that lacks its piece and its instances. */
  private writeDraw(state: DrawState, call: DrawCall, pipeline: Pipeline, first: number, primitives: number): number {
    const { stream, statistics } = this;
    const program = state.program as SoftwareProgram;
    const stateRecord = this.stateRecord.write(state, pipeline, statistics.occlusion?.counterForDraw() ?? 0);
    const uniforms = program.writeUniforms(stream, state.uniforms);
    const resources = program.writeResources(stream, state.resources);
    const attributes = this.table!.write(stream, state.constantAttributes);
    const draw = stream.allocate(DRAW.BYTES);
    const capture = (state.feedback as SoftwareFeedback | null)?.capture(primitives, pipeline.corners) ?? 0;
    if (call.indexBytes > 0) stream.reads((state.vertexInput.indices as SoftwareBuffer).usage);

    const words = stream.heap.i32;
    words[(draw + DRAW.geometryKernel) >>> 2] = pipeline.geometryKernel(
      call.mode,
      call.indexBytes,
      this.pieces.restarts,
    );
    words[(draw + DRAW.state) >>> 2] = stateRecord;
    words[(draw + DRAW.uniforms) >>> 2] = uniforms;
    words[(draw + DRAW.resources) >>> 2] = resources;
    words[(draw + DRAW.attributes) >>> 2] = attributes;
    words[(draw + DRAW.first) >>> 2] = first;
    words[(draw + DRAW.count) >>> 2] = call.count;
    words[(draw + DRAW.baseVertex) >>> 2] = call.baseVertex;
    words[(draw + DRAW.baseInstance) >>> 2] = call.baseInstance;
    words[(draw + DRAW.drawId) >>> 2] = call.drawId;
    words[(draw + DRAW.restartIndex) >>> 2] = call.restartIndex;
    words[(draw + DRAW.capture) >>> 2] = capture;
    return draw;
  }

  private attributesFor({ vertexInput, program }: DrawState): AttributeTable {
    const { code } = program as SoftwareProgram;
    if (vertexInput === this.input && this.table!.code === code) return this.table!;
    let tables = this.tables.get(vertexInput);
    if (!tables) this.tables.set(vertexInput, (tables = []));
    let table = tables.length > 0 && tables[0].code === code ? tables[0] : tables[1];
    if (table?.code !== code) {
      tables.unshift((table = new AttributeTable(vertexInput, code)));
      if (tables.length > 2) tables.pop();
    }
    this.input = vertexInput;
    return (this.table = table);
  }

  private samplesItsTarget({ resources, target }: DrawState): boolean {
    if (resources !== this.resources || target !== this.target) {
      this.resources = resources;
      this.target = target;
      this.readsTarget = bindsAnyOf(resources.textures, target) || bindsAnyOf(resources.images, target);
    }
    return this.readsTarget;
  }
}
