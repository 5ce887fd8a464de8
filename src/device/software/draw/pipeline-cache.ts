/** Finds the pipeline for a draw: by identity when nothing has changed, and otherwise by a short signature. */
import type { DeviceProgram } from '../../resources';
import type {
  DepthStencilState,
  DrawState,
  OutputState,
  RasterState,
  RenderTarget,
  StencilFace,
  Surface,
} from '../../state';
import type { Kernels } from '../runtime';
import type { AttributeTable } from './attribute-table';
import { formatOf, isSameImage } from './fragment-plan';
import { Pipeline } from './pipeline';
import type { CornerCount } from './topology';

// A signature holds every field that generated code depends on, and none of the numbers that it loads.

function rasterSignature(raster: RasterState): string {
  const switches = [
    raster.discard,
    raster.offsetFill,
    raster.offsetLine,
    raster.offsetPoint,
    raster.programPointSize,
    raster.pointOriginUpper,
    raster.provokingFirst,
    raster.depthClamp,
    raster.multisample,
    raster.sampleShading,
    raster.alphaToCoverage,
    raster.alphaToOne,
  ].reduce((bits, on) => 2 * bits + Number(on), 0);
  return `${switches} ${raster.frontMode} ${raster.backMode} ${raster.clipDistances} ${raster.sampleMask}`;
}

function depthStencilSignature({
  depthTest,
  depthWrite,
  depthFunc,
  stencilTest,
  front,
  back,
}: DepthStencilState): string {
  const face = ({ func, fail, depthFail, pass, writeMask }: StencilFace): string =>
    `${func} ${fail} ${depthFail} ${pass} ${writeMask > 0}`;
  return `${depthTest ? `${depthFunc} ${depthWrite}` : ''} ${stencilTest ? face(front) + face(back) : ''}`;
}

function outputSignature({ colours, srgb, logicOp }: OutputState): string {
  const each = colours.map((colour, index) => {
    if (colour === colours[index - 1]) return '';
    if (!colour.blend) return colour.writeMask;
    const { equationRgb, equationAlpha, sourceRgb, sourceAlpha, destinationRgb, destinationAlpha } = colour;
    return `${colour.writeMask} ${equationRgb} ${equationAlpha} ${sourceRgb} ${sourceAlpha} ${destinationRgb} ${destinationAlpha}`;
  });
  return `${srgb} ${logicOp} ${each.join()}`;
}

function targetSignature({ colours, depth, stencil, samples, width, height }: RenderTarget): string {
  const format = (surface: Surface | null): number => (surface ? formatOf(surface).id : -1);
  return `${[depth, stencil, ...colours].map(format).join()} ${samples} ${isSameImage(depth, stencil)} ${width * height > 0}`;
}

/** Numbers the signatures of one kind of state object, and remembers the last object that it saw. */
class Signatures<State extends object> {
  number = -1;
  private state: State | null = null;
  private readonly byState = new WeakMap<State, number>();
  private readonly byText = new Map<string, number>();

  constructor(private readonly describe: (state: State) => string) {}

  /** Says whether the signature differs from the last one. */
  changesTo(state: State): boolean {
    if (state === this.state) return false;
    this.state = state;
    const before = this.number;
    this.number = this.byState.get(state) ?? this.numberOf(state);
    return this.number !== before;
  }

  private numberOf(state: State): number {
    const text = this.describe(state);
    const number = this.byText.get(text) ?? this.byText.size;
    this.byText.set(text, number);
    this.byState.set(state, number);
    return number;
  }
}

export class PipelineCache {
  private readonly raster = new Signatures(rasterSignature);
  private readonly depthStencil = new Signatures(depthStencilSignature);
  private readonly output = new Signatures(outputSignature);
  private readonly target = new Signatures(targetSignature);
  private readonly byProgram = new WeakMap<DeviceProgram, Map<string, Pipeline>>();
  private program: DeviceProgram | null = null;
  private callSignature = -1;
  private pipeline: Pipeline | null = null;

  constructor(private readonly kernels: Kernels) {}

  find(state: DrawState, attributes: AttributeTable, corners: CornerCount, counts: boolean): Pipeline {
    const callSignature = attributes.signature * 16 + corners * 4 + (counts ? 2 : 0) + (state.feedback ? 1 : 0);
    if (this.raster.changesTo(state.raster)) this.pipeline = null;
    if (this.depthStencil.changesTo(state.depthStencil)) this.pipeline = null;
    if (this.output.changesTo(state.output)) this.pipeline = null;
    if (this.target.changesTo(state.target)) this.pipeline = null;
    if (this.pipeline && state.program === this.program && callSignature === this.callSignature) return this.pipeline;

    let pipelines = this.byProgram.get(state.program);
    if (!pipelines) this.byProgram.set(state.program, (pipelines = new Map()));
    const key = `${callSignature} ${this.raster.number} ${this.depthStencil.number} ${this.output.number} ${this.target.number}`;
    let pipeline = pipelines.get(key);
    if (!pipeline) pipelines.set(key, (pipeline = new Pipeline(this.kernels, { state, attributes, corners, counts })));
    this.program = state.program;
    this.callSignature = callSignature;
    return (this.pipeline = pipeline);
  }
}
