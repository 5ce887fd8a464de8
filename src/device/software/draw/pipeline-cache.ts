/** Finds the pipeline for a draw: by identity when nothing has changed, and otherwise by a short signature. */
import type { DeviceProgram } from '../../resources';
import type {
  ColourState,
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
import type { CornerCount } from '../geometry/topology';

/**
 * What generated code depends on in each field of a state: all of it, none since kernels load it as a number, or a
 * part. A field that is left out is a type error.
 */
type Dependence<State> = { readonly [Field in keyof State]: 'code' | 'loaded' | ((state: State) => unknown) };

function signatureBy<State>(dependence: Dependence<State>): (state: State) => string {
  const fields = (Object.keys(dependence) as (keyof State)[]).filter((field) => dependence[field] !== 'loaded');
  return (state) =>
    fields
      .map((field) => {
        const part = dependence[field];
        return typeof part === 'function' ? part(state) : state[field];
      })
      .join(' ');
}

const rasterSignature = signatureBy<RasterState>({
  discard: 'code',
  cull: 'loaded',
  frontFace: 'loaded',
  frontMode: 'code',
  backMode: 'code',
  offsetFill: 'code',
  offsetLine: 'code',
  offsetPoint: 'code',
  offsetFactor: 'loaded',
  offsetUnits: 'loaded',
  offsetClamp: 'loaded',
  lineWidth: 'loaded',
  pointSize: 'loaded',
  programPointSize: 'code',
  pointOriginUpper: 'code',
  pointsNeedCentreInView: 'loaded',
  provokingFirst: 'code',
  clipDistances: 'code',
  depthClamp: 'code',
  clipOriginUpper: 'loaded',
  clipDepthZeroToOne: 'loaded',
  multisample: 'code',
  sampleShading: 'code',
  alphaToCoverage: 'code',
  alphaToOne: 'code',
  sampleMask: 'code',
});

const faceSignature = signatureBy<StencilFace>({
  func: 'code',
  reference: 'loaded',
  readMask: 'loaded',
  writeMask: ({ writeMask }) => writeMask > 0,
  fail: 'code',
  depthFail: 'code',
  pass: 'code',
});

const depthStencilSignature = signatureBy<DepthStencilState>({
  depthTest: 'code',
  depthWrite: ({ depthTest, depthWrite }) => depthTest && depthWrite,
  depthFunc: ({ depthTest, depthFunc }) => depthTest && depthFunc,
  stencilTest: 'code',
  front: ({ stencilTest, front }) => stencilTest && faceSignature(front),
  back: ({ stencilTest, back }) => stencilTest && faceSignature(back),
});

/** Every field of a colour's state is code. */
function colourSignature(colour: ColourState, index: number, all: readonly ColourState[]): unknown {
  if (colour === all[index - 1]) return '';
  return colour.blend ? JSON.stringify(colour) : colour.writeMask;
}

const outputSignature = signatureBy<OutputState>({
  colours: ({ colours }) => colours.map(colourSignature).join(),
  blendColour: 'loaded',
  srgb: 'code',
  logicOp: 'code',
});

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
