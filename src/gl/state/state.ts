import * as GL from '../../constants.generated';
import type {
  ColourState,
  DepthStencilState,
  OutputState,
  RasterState,
  Rectangle,
  StencilFace,
  Vector4,
  ViewState,
} from '../../device/state';
import { LIMITS } from '../../limits';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { Recent, sameFields } from './recent';
import { defaultSwitches, SWITCHES } from './switches';
import { clamp } from './values';
import { withinBounds } from './view';

type Mutable<Piece> = { -readonly [Key in keyof Piece]: Piece[Key] };

/** As it was given: the reference and the masks are cut to the buffer's 8 bits only for use. */
export type StencilSettings = Mutable<StencilFace>;
export type ColourSettings = Mutable<ColourState>;

const ALL_BITS = 0xffffffff;
const ALL_SAMPLES = 2 ** LIMITS.samples - 1;

const defaultStencil = (): StencilSettings => ({
  func: GL.ALWAYS,
  reference: 0,
  readMask: ALL_BITS,
  writeMask: ALL_BITS,
  fail: GL.KEEP,
  depthFail: GL.KEEP,
  pass: GL.KEEP,
});

const defaultColour = (): ColourSettings => ({
  blend: false,
  equationRgb: GL.FUNC_ADD,
  equationAlpha: GL.FUNC_ADD,
  sourceRgb: GL.ONE,
  sourceAlpha: GL.ONE,
  destinationRgb: GL.ZERO,
  destinationAlpha: GL.ZERO,
  writeMask: 15,
});

const stencilFace = (face: StencilSettings): StencilFace => ({
  func: face.func,
  reference: clamp(face.reference, 0, 255),
  readMask: face.readMask & 255,
  writeMask: face.writeMask & 255,
  fail: face.fail,
  depthFail: face.depthFail,
  pass: face.pass,
});

const sameDepthStencil = (a: DepthStencilState, b: DepthStencilState): boolean =>
  a.depthTest === b.depthTest &&
  a.depthWrite === b.depthWrite &&
  a.depthFunc === b.depthFunc &&
  a.stencilTest === b.stencilTest &&
  sameFields(a.front, b.front) &&
  sameFields(a.back, b.back);

const sameColour = (a: ColourState, b: ColourState): boolean =>
  a.blend === b.blend &&
  a.writeMask === b.writeMask &&
  a.sourceRgb === b.sourceRgb &&
  a.destinationRgb === b.destinationRgb &&
  a.sourceAlpha === b.sourceAlpha &&
  a.destinationAlpha === b.destinationAlpha &&
  a.equationRgb === b.equationRgb &&
  a.equationAlpha === b.equationAlpha;

const sameOutput = (a: OutputState, b: OutputState): boolean =>
  a.blendColour === b.blendColour &&
  a.srgb === b.srgb &&
  a.logicOp === b.logicOp &&
  a.colours.every((colour, i) => sameColour(colour, b.colours[i]));

const frozenOutput = ({ colours, blendColour, srgb, logicOp }: OutputState): OutputState => ({
  colours: colours.map((colour) => ({ ...colour })),
  blendColour,
  srgb,
  logicOp,
});

/**
 * The state that belongs to no object. Commands write the plain fields and call `touch`; the immutable pieces that
 * devices take are made from them when next asked for.
 */
export class FixedState {
  readonly on = defaultSwitches();
  hints: ReadonlyMap<number, number> = new Map();

  viewport: Rectangle;
  scissorBox: Rectangle;
  near = 0;
  far = 1;

  cullMode: number = GL.BACK;
  frontFace: number = GL.CCW;
  frontMode: number = GL.FILL;
  backMode: number = GL.FILL;
  offsetFactor = 0;
  offsetUnits = 0;
  offsetClamp = 0;
  lineWidth = 1;
  pointSize = 1;
  pointFadeThreshold = 1;
  pointOrigin: number = GL.UPPER_LEFT;
  provokingVertex: number = GL.LAST_VERTEX_CONVENTION;
  clipOrigin: number = GL.LOWER_LEFT;
  clipDepthMode: number = GL.NEGATIVE_ONE_TO_ONE;
  minSampleShading = 0;
  coverageValue = 1;
  coverageInverted = false;
  sampleMask = ALL_BITS;
  restartIndex = 0;

  depthWrite = true;
  depthFunc: number = GL.LESS;
  readonly front = defaultStencil();
  readonly back = defaultStencil();

  readonly colours = Array.from({ length: LIMITS.drawBuffers }, defaultColour);
  blendColour: Vector4 = [0, 0, 0, 0];
  logicOp: number = GL.COPY;
  clampReadColour: number = GL.FIXED_ONLY;

  private viewPiece: ViewState | null = null;
  private rasterPiece: RasterState | null = null;
  private depthStencilPiece: DepthStencilState | null = null;
  private outputPiece: OutputState | null = null;
  private readonly rasters = new Recent<RasterState>(sameFields);
  private readonly depthStencils = new Recent(sameDepthStencil);
  private readonly outputs = new Recent(sameOutput);

  constructor(private readonly gl: Context) {
    this.viewport = this.scissorBox = { x: 0, y: 0, width: gl.options.width, height: gl.options.height };
    // OpenGL ES has no switch for these, and behaves as if they were on.
    const { on } = this;
    on.srgb = on.seamlessCubeMaps = on.programPointSize = gl.api.es;
    on.fixedRestart = gl.api.name === 'webgl2';
  }

  /** For capabilities that have no index. */
  isEnabled(capability: number): boolean {
    const name = SWITCHES.get(capability)?.name;
    return name !== undefined && this.on[name];
  }

  get debugOutput(): boolean {
    return this.on.debugOutput;
  }

  /** Fields behind these `Dirty` bits have changed. */
  touch(bits: number): void {
    this.gl.dirty |= bits;
    if (bits & Dirty.VIEW) this.viewPiece = null;
    if (bits & Dirty.RASTER) this.rasterPiece = null;
    if (bits & Dirty.DEPTH_STENCIL) this.depthStencilPiece = null;
    if (bits & Dirty.OUTPUT) this.outputPiece = null;
  }

  get view(): ViewState {
    return (this.viewPiece ??= {
      viewport: withinBounds(this.viewport),
      near: this.near,
      far: this.far,
      scissor: this.on.scissorTest ? this.scissorBox : null,
    });
  }

  get raster(): RasterState {
    return (this.rasterPiece ??= this.rasters.find(this.makeRaster()));
  }

  get depthStencil(): DepthStencilState {
    return (this.depthStencilPiece ??= this.depthStencils.find({
      depthTest: this.on.depthTest,
      depthWrite: this.depthWrite,
      depthFunc: this.depthFunc,
      stencilTest: this.on.stencilTest,
      front: stencilFace(this.front),
      back: stencilFace(this.back),
    }));
  }

  get output(): OutputState {
    return (this.outputPiece ??= this.outputs.find(
      {
        colours: this.colours,
        blendColour: this.blendColour,
        srgb: this.on.srgb,
        logicOp: this.on.logicOp ? this.logicOp : null,
      },
      frozenOutput,
    ));
  }

  private makeRaster(): RasterState {
    const { on } = this;
    const planes = [on.clip0, on.clip1, on.clip2, on.clip3, on.clip4, on.clip5, on.clip6, on.clip7];
    return {
      discard: on.discard,
      cull: on.cullFace ? this.cullMode : GL.NONE,
      frontFace: this.frontFace,
      frontMode: this.frontMode,
      backMode: this.backMode,
      offsetFill: on.offsetFill,
      offsetLine: on.offsetLine,
      offsetPoint: on.offsetPoint,
      offsetFactor: this.offsetFactor,
      offsetUnits: this.offsetUnits,
      offsetClamp: this.offsetClamp,
      lineWidth: clamp(this.lineWidth, 1, LIMITS.lineWidth),
      pointSize: clamp(this.pointSize, 1, this.gl.device.largestPoint),
      programPointSize: on.programPointSize,
      pointsNeedCentreInView: !this.gl.api.es,
      pointOriginUpper: this.pointOrigin === GL.UPPER_LEFT,
      provokingFirst: this.provokingVertex === GL.FIRST_VERTEX_CONVENTION,
      clipDistances: planes.reduce((bits, enabled, plane) => bits | (Number(enabled) << plane), 0),
      depthClamp: on.depthClamp,
      clipOriginUpper: this.clipOrigin === GL.UPPER_LEFT,
      clipDepthZeroToOne: this.clipDepthMode === GL.ZERO_TO_ONE,
      multisample: on.multisample,
      sampleShading: on.sampleShading && this.minSampleShading * LIMITS.samples > 1,
      alphaToCoverage: on.alphaToCoverage,
      alphaToOne: on.alphaToOne,
      sampleMask: this.coverageMask() & (on.sampleMask ? this.sampleMask : ALL_SAMPLES),
    };
  }

  private coverageMask(): number {
    if (!this.on.sampleCoverage) return ALL_SAMPLES;
    const covered = 2 ** Math.round(this.coverageValue * LIMITS.samples) - 1;
    return this.coverageInverted ? covered ^ ALL_SAMPLES : covered;
  }
}
