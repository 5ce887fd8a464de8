/** Records draws. Nothing here looks at a vertex or a pixel, and a draw that changes no state allocates nothing. */
import type { DrawCall, DrawState, RenderTarget, Resources, VertexInput } from '../../state';
import type { SoftwareFeedback } from '../feedback';
import { arenaBytesFor } from '../geometry/geometry-kernel';
import type { SoftwareBuffer } from '../buffer/buffer';
import type { Statistics } from '../query';
import type { Stream } from '../runtime';
import type { SoftwareProgram } from '../shader';
import { AttributeTable } from './attribute-table';
import type { Batch } from './batch';
import { type Piece, Pieces } from './pieces';
import type { Pipeline } from './pipeline';
import { PipelineCache } from './pipeline-cache';
import { DRAW } from '../layout/records';
import { JOB_PRIMITIVES } from '../layout/scratch';
import { StateRecord } from './state-record';
import { cornersOf } from '../geometry/topology';

function bindsAnyOf(bindings: Resources['textures' | 'images'], { colours, depth, stencil }: RenderTarget): boolean {
  for (const bound of bindings) {
    if (!bound || !('texture' in bound)) continue;
    if (bound.texture === depth?.texture || bound.texture === stencil?.texture) return true;
    for (const surface of colours) if (bound.texture === surface?.texture) return true;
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
    pieces.cut(mode, call.count, indexBytes, first, restartIndex);
    if (pieces.length === 0) return;

    const pipeline = this.pipelines.find(
      state,
      this.attributesFor(state),
      cornersOf(mode),
      this.statistics.occlusion !== null,
    );
    this.statistics.primitives += pieces.primitives * instances;
    if (!pipeline.rasterises && !pipeline.writesMemory) return;
    // A batch does all its geometry before any pixel, in no fixed order, so nothing in it may depend on the rest.
    const alone = pipeline.writesMemory || this.samplesItsTarget(state);
    if (alone) stream.queue.closeBatch();

    const together = pieces.length === 1 && instances > 1 ? Math.floor(JOB_PRIMITIVES / pieces.primitives) : 1;
    for (let instance = 0; instance < instances; instance += together) {
      for (let index = 0; index < pieces.length; index++) {
        this.record(
          state,
          call,
          pipeline,
          first,
          pieces.list[index],
          instance,
          Math.min(together, instances - instance),
        );
      }
      if (instances > 1 && stream.group.failure[0]) break;
    }
    if (alone) stream.queue.closeBatch();
  }

  private record(
    state: DrawState,
    call: DrawCall,
    pipeline: Pipeline,
    first: number,
    piece: Piece,
    firstInstance: number,
    instances: number,
  ): void {
    const { stream, statistics } = this;
    const program = state.program as SoftwareProgram;
    const primitives = piece.primitives * instances;
    const listed = pipeline.rasterises ? primitives : 0;
    this.batch.makeRoom(state.target, arenaBytesFor(listed, pipeline.corners, pipeline.layout.bytes));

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
    words[(draw + DRAW.begin) >>> 2] = piece.begin;
    words[(draw + DRAW.end) >>> 2] = piece.end;
    words[(draw + DRAW.runStart) >>> 2] = piece.runStart;
    words[(draw + DRAW.firstPrimitive) >>> 2] = piece.firstPrimitive;
    words[(draw + DRAW.primitives) >>> 2] = piece.primitives;
    words[(draw + DRAW.firstInstance) >>> 2] = firstInstance;
    words[(draw + DRAW.instances) >>> 2] = instances;
    words[(draw + DRAW.baseVertex) >>> 2] = call.baseVertex;
    words[(draw + DRAW.baseInstance) >>> 2] = call.baseInstance;
    words[(draw + DRAW.drawId) >>> 2] = call.drawId;
    words[(draw + DRAW.restartIndex) >>> 2] = call.restartIndex;
    words[(draw + DRAW.capture) >>> 2] = capture;
    this.batch.add(draw, primitives, pipeline.rasterises);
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
