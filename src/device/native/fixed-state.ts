import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import type {
  Clear,
  ColourState,
  DepthStencilState,
  OutputState,
  RasterState,
  Rectangle,
  RenderTarget,
  StencilFace,
  ViewState,
} from '../state';
import type { OpenGL } from './functions';

/** The part of the fixed state that depends on the program. */
export interface ProgramTraits {
  /** One bit for each draw buffer that is written. */
  readonly colours: number;
  readonly clipDistances: number;
  readonly writesPointSize: boolean;
  readonly perSample: boolean;
}

/**
 * Sends the driver the fixed state that differs from what it has. Unchanged pieces are known by identity, and changed
 * ones are compared field by field with the last piece sent.
 */
export class FixedState {
  private view: ViewState | null = null;
  private raster: RasterState | null = null;
  private depthStencil: DepthStencilState | null = null;
  private output: OutputState | null = null;
  private traits: ProgramTraits | null = null;

  private sentView: Partial<ViewState> = {};
  private sentScissor: Rectangle | null = null;
  private sentRaster: Partial<RasterState> = {};
  private sentDepthFunc = 0;
  private sentDepthWrite = true;
  private readonly sentFaces: Partial<StencilFace>[] = [{}, {}];
  private readonly sentStencilMasks = [-1, -1];
  private sentOutput: Partial<OutputState> = {};
  private readonly sentBlends: Partial<ColourState>[] = Array.from({ length: LIMITS.drawBuffers }, () => ({}));
  private readonly sentColourMasks = new Uint8Array(LIMITS.drawBuffers).fill(15);
  private readonly enabled = new Map<number, boolean>();
  private restartIndex = -1;

  constructor(private readonly gl: OpenGL) {
    gl.disable(GL.DITHER);
    gl.enable(GL.POINT_SPRITE);
    gl.enable(GL.SAMPLE_MASK);
    gl.minSampleShading(1);
  }

  apply(
    view: ViewState,
    raster: RasterState,
    depthStencil: DepthStencilState,
    output: OutputState,
    traits: ProgramTraits,
  ): void {
    const sameTraits = traits === this.traits;
    if (view !== this.view) this.applyView(view);
    if (raster !== this.raster || !sameTraits) this.applyRaster(raster, traits);
    if (depthStencil !== this.depthStencil) this.applyDepthStencil(depthStencil);
    if (output !== this.output || !sameTraits) this.applyOutput(output, traits);
    this.traits = traits;
  }

  set(capability: number, on: boolean): void {
    if (this.enabled.get(capability) === on) return;
    this.enabled.set(capability, on);
    if (on) this.gl.enable(capability);
    else this.gl.disable(capability);
  }

  restartAt(index: number): void {
    if (index === this.restartIndex) return;
    this.restartIndex = index;
    this.set(GL.PRIMITIVE_RESTART, index !== -1);
    if (index !== -1) this.gl.primitiveRestartIndex(index);
  }

  /** Sets the state that clears and blits obey. The next draw puts its own back. */
  prepareTransfer(scissor: Rectangle | null, srgb: boolean): void {
    this.view = this.raster = this.depthStencil = this.output = null;
    this.scissor(scissor);
    this.set(GL.RASTERIZER_DISCARD, false);
    this.set(GL.FRAMEBUFFER_SRGB, srgb);
  }

  /** Clears the bound framebuffer, which is `target`. */
  clear(target: RenderTarget, { scissor, srgb, colours, depth, stencil }: Clear): void {
    const { gl } = this;
    this.prepareTransfer(scissor, srgb);
    for (const [index, colour] of colours.entries()) {
      const numberClass = target.colours[index]?.texture.description.format.numberClass;
      if (!colour || !numberClass) continue;
      this.colourMask(index, colour.writeMask);
      if (numberClass === 'float') gl.clearBufferfv(GL.COLOR, index, Float32Array.from(colour.value));
      else if (numberClass === 'int') gl.clearBufferiv(GL.COLOR, index, Int32Array.from(colour.value));
      else gl.clearBufferuiv(GL.COLOR, index, Uint32Array.from(colour.value));
    }
    if (depth !== null) this.depthMask(true);
    if (stencil) this.stencilMask(0, stencil.writeMask);
    if (depth !== null && stencil) gl.clearBufferfi(GL.DEPTH_STENCIL, 0, depth, stencil.value);
    else if (depth !== null) gl.clearBufferfv(GL.DEPTH, 0, Float32Array.of(depth));
    else if (stencil) gl.clearBufferiv(GL.STENCIL, 0, Int32Array.of(stencil.value));
  }

  private scissor(box: Rectangle | null): void {
    this.set(GL.SCISSOR_TEST, box !== null);
    if (box === null || box === this.sentScissor) return;
    this.gl.scissor(box.x, box.y, box.width, box.height);
    this.sentScissor = box;
  }

  private applyView(now: ViewState): void {
    const was = this.sentView;
    const { viewport } = now;
    if (viewport !== was.viewport) this.gl.viewport(viewport.x, viewport.y, viewport.width, viewport.height);
    if (now.near !== was.near || now.far !== was.far) this.gl.depthRange(now.near, now.far);
    this.scissor(now.scissor);
    this.view = this.sentView = now;
  }

  private applyRaster(now: RasterState, traits: ProgramTraits): void {
    this.set(GL.RASTERIZER_DISCARD, now.discard);
    this.set(GL.PROGRAM_POINT_SIZE, now.programPointSize && traits.writesPointSize);
    this.set(GL.SAMPLE_SHADING, now.sampleShading || traits.perSample);
    for (let plane = 0; plane < LIMITS.clipDistances; plane++) {
      this.set(GL.CLIP_DISTANCE0 + plane, ((now.clipDistances & traits.clipDistances) >> plane) % 2 === 1);
    }
    if (now !== this.sentRaster) this.sendRaster(now, this.sentRaster);
    this.raster = this.sentRaster = now;
  }

  private sendRaster(now: RasterState, was: Partial<RasterState>): void {
    const { gl } = this;
    this.set(GL.CULL_FACE, now.cull !== GL.NONE);
    this.set(GL.POLYGON_OFFSET_FILL, now.offsetFill);
    this.set(GL.POLYGON_OFFSET_LINE, now.offsetLine);
    this.set(GL.POLYGON_OFFSET_POINT, now.offsetPoint);
    this.set(GL.DEPTH_CLAMP, now.depthClamp);
    this.set(GL.MULTISAMPLE, now.multisample);
    this.set(GL.SAMPLE_ALPHA_TO_COVERAGE, now.alphaToCoverage);
    this.set(GL.SAMPLE_ALPHA_TO_ONE, now.alphaToOne);
    if (now.cull !== was.cull && now.cull !== GL.NONE) gl.cullFace(now.cull);
    if (now.frontFace !== was.frontFace) gl.frontFace(now.frontFace);
    if (now.frontMode !== was.frontMode) gl.polygonMode(GL.FRONT, now.frontMode);
    if (now.backMode !== was.backMode) gl.polygonMode(GL.BACK, now.backMode);
    if (
      now.offsetFactor !== was.offsetFactor ||
      now.offsetUnits !== was.offsetUnits ||
      now.offsetClamp !== was.offsetClamp
    ) {
      gl.polygonOffsetClampEXT(now.offsetFactor, now.offsetUnits, now.offsetClamp);
    }
    if (now.lineWidth !== was.lineWidth) gl.lineWidth(now.lineWidth);
    if (now.pointSize !== was.pointSize) gl.pointSize(now.pointSize);
    if (now.pointOriginUpper !== was.pointOriginUpper) {
      gl.pointParameteri(GL.POINT_SPRITE_COORD_ORIGIN, now.pointOriginUpper ? GL.UPPER_LEFT : GL.LOWER_LEFT);
    }
    if (now.provokingFirst !== was.provokingFirst) {
      gl.provokingVertex(now.provokingFirst ? GL.FIRST_VERTEX_CONVENTION : GL.LAST_VERTEX_CONVENTION);
    }
    if (now.clipOriginUpper !== was.clipOriginUpper || now.clipDepthZeroToOne !== was.clipDepthZeroToOne) {
      const origin = now.clipOriginUpper ? GL.UPPER_LEFT : GL.LOWER_LEFT;
      gl.clipControl(origin, now.clipDepthZeroToOne ? GL.ZERO_TO_ONE : GL.NEGATIVE_ONE_TO_ONE);
    }
    if (now.sampleMask !== was.sampleMask) gl.sampleMaski(0, now.sampleMask >>> 0);
  }

  private applyDepthStencil(now: DepthStencilState): void {
    this.set(GL.DEPTH_TEST, now.depthTest);
    this.set(GL.STENCIL_TEST, now.stencilTest);
    this.depthMask(now.depthWrite);
    if (now.depthFunc !== this.sentDepthFunc) this.gl.depthFunc((this.sentDepthFunc = now.depthFunc));
    this.stencilFace(0, now.front);
    this.stencilFace(1, now.back);
    this.depthStencil = now;
  }

  private depthMask(write: boolean): void {
    if (write !== this.sentDepthWrite) this.gl.depthMask((this.sentDepthWrite = write));
  }

  /** Side 0 is the front. */
  private stencilFace(side: number, now: StencilFace): void {
    this.stencilMask(side, now.writeMask);
    if (now === this.sentFaces[side]) return;
    this.gl.stencilFuncSeparate(GL.FRONT + side, now.func, now.reference, now.readMask);
    this.gl.stencilOpSeparate(GL.FRONT + side, now.fail, now.depthFail, now.pass);
    this.sentFaces[side] = now;
  }

  private stencilMask(side: number, mask: number): void {
    if (mask !== this.sentStencilMasks[side]) this.gl.stencilMaskSeparate(GL.FRONT + side, mask);
    this.sentStencilMasks[side] = mask;
  }

  private applyOutput(now: OutputState, traits: ProgramTraits): void {
    const was = this.sentOutput;
    this.set(GL.FRAMEBUFFER_SRGB, now.srgb);
    this.set(GL.COLOR_LOGIC_OP, now.logicOp !== null);
    if (now.logicOp !== null && now.logicOp !== was.logicOp) this.gl.logicOp(now.logicOp);
    if (now.blendColour !== was.blendColour) this.gl.blendColor(...now.blendColour);
    for (let index = 0; index < now.colours.length; index++) {
      // A driver would fill a draw buffer that the shader does not write with anything.
      const written = (traits.colours >> index) % 2 === 1;
      this.colourMask(index, written ? now.colours[index].writeMask : 0);
      this.blend(index, written ? now.colours[index] : NO_BLENDING);
    }
    this.output = this.sentOutput = now;
  }

  private blend(index: number, now: Partial<ColourState>): void {
    const { gl } = this;
    const was = this.sentBlends[index];
    if (now === was) return;
    if (now.blend !== was.blend) (now.blend ? gl.enablei : gl.disablei)(GL.BLEND, index);
    if (now.blend) {
      gl.blendEquationSeparatei(index, now.equationRgb!, now.equationAlpha!);
      gl.blendFuncSeparatei(index, now.sourceRgb!, now.destinationRgb!, now.sourceAlpha!, now.destinationAlpha!);
    }
    this.sentBlends[index] = now;
  }

  private colourMask(index: number, mask: number): void {
    if (mask === this.sentColourMasks[index]) return;
    this.gl.colorMaski(index, (mask & 1) !== 0, (mask & 2) !== 0, (mask & 4) !== 0, (mask & 8) !== 0);
    this.sentColourMasks[index] = mask;
  }
}

const NO_BLENDING = { blend: false };
