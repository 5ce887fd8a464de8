import * as GL from '../../constants.generated';
import type { WorkGroups } from '../device';
import type { Blit, Clear, DrawCall, DrawState, IndirectDraws, ProgramState, RenderTarget } from '../state';
import { Bindings } from './bindings';
import { nameOf } from './buffer';
import type { Driver } from './driver';
import { FixedState } from './fixed-state';
import { Framebuffers } from './framebuffers';
import type { OpenGL } from './functions';
import { library } from './library';
import type { NativeProgram, Variant } from './program';
import { VertexArrays } from './vertex-arrays';

const indexType = (bytes: number): number =>
  bytes === 2 ? GL.UNSIGNED_SHORT : bytes === 4 ? GL.UNSIGNED_INT : GL.UNSIGNED_BYTE;

/** Brings the driver's state into line with a draw's, and makes the call. The driver's context is current. */
export class Pipeline {
  private readonly gl: OpenGL;
  private readonly fixed: FixedState;
  private readonly framebuffers: Framebuffers;
  private readonly vertexArrays: VertexArrays;
  private readonly bindings: Bindings;
  private variant: Variant | null = null;

  constructor(driver: Driver) {
    this.gl = driver.gl;
    this.fixed = new FixedState(driver.gl);
    this.framebuffers = new Framebuffers(driver);
    this.vertexArrays = new VertexArrays(driver);
    this.bindings = new Bindings(driver, this.fixed);
  }

  /** False when there is no program to draw with. */
  prepareDraw(state: DrawState, call: DrawCall, drawId: number): boolean {
    const program = state.program as NativeProgram;
    const { target, raster } = state;
    const variant = program.variant(state.feedback !== null, raster.alphaToCoverage);
    if (variant === null) return false;
    this.useProgram(state, variant);
    if (variant.factsLocation !== -1) this.gl.uniform3i(variant.factsLocation, drawId, target.width, target.height);
    this.framebuffers.bind(target);
    this.fixed.apply(state.view, raster, state.depthStencil, state.output, program.traits);
    this.fixed.restartAt(call.indexBytes === 0 ? -1 : call.restartIndex);
    this.vertexArrays.bind(state.vertexInput, program.attributes, state.constantAttributes);
    return true;
  }

  private useProgram(state: ProgramState, variant: Variant): void {
    const program = state.program as NativeProgram;
    const changed = variant !== this.variant;
    if (changed) this.gl.useProgram((this.variant = variant).name);
    program.sendUniforms(variant, state.uniforms);
    if (!this.bindings.bind(program, state.resources) && !changed) return;
    if (variant.windowsLocation !== -1) {
      this.gl.uniform2uiv(variant.windowsLocation, program.layout.storageCount, program.windows);
    }
    if (variant.swizzlesLocation !== -1) {
      this.gl.uniform4iv(variant.swizzlesLocation, program.code.samplers.length, library().addressOf(program.swizzles));
    }
  }

  draw(call: DrawCall): void {
    const { gl } = this;
    const { mode, first, count, indexBytes, instances, baseVertex, baseInstance } = call;
    const once = instances === 1 && baseInstance === 0;
    if (indexBytes === 0) {
      if (once) gl.drawArrays(mode, first, count);
      else gl.drawArraysInstancedBaseInstance(mode, first, count, instances, baseInstance);
      return;
    }
    const type = indexType(indexBytes);
    if (once && baseVertex === 0) gl.drawElements(mode, count, type, first);
    else gl.drawElementsInstancedBaseVertexBaseInstance(mode, count, type, first, instances, baseVertex, baseInstance);
  }

  drawIndirect({ mode, indexBytes }: DrawCall, draws: IndirectDraws): void {
    const { gl } = this;
    const { buffer, offset, stride, count, countBuffer, countOffset } = draws;
    gl.bindBuffer(GL.DRAW_INDIRECT_BUFFER, nameOf(buffer));
    if (countBuffer === null) {
      if (indexBytes === 0) gl.multiDrawArraysIndirect(mode, offset, count, stride);
      else gl.multiDrawElementsIndirect(mode, indexType(indexBytes), offset, count, stride);
      return;
    }
    gl.bindBuffer(GL.PARAMETER_BUFFER, nameOf(countBuffer));
    if (indexBytes === 0) gl.multiDrawArraysIndirectCountARB(mode, offset, countOffset, count, stride);
    else gl.multiDrawElementsIndirectCountARB(mode, indexType(indexBytes), offset, countOffset, count, stride);
  }

  dispatch(state: ProgramState, groups: WorkGroups): void {
    const variant = (state.program as NativeProgram).variant(false, false);
    if (variant === null) return;
    this.useProgram(state, variant);
    if ('buffer' in groups) {
      this.gl.bindBuffer(GL.DISPATCH_INDIRECT_BUFFER, nameOf(groups.buffer));
      this.gl.dispatchComputeIndirect(groups.offset);
    } else {
      this.gl.dispatchCompute(groups[0], groups[1], groups[2]);
    }
  }

  /** A device's work takes effect in order, whether or not the program asks for a barrier. */
  publishWrites(state: ProgramState): void {
    if ((state.program as NativeProgram).writesMemory) this.gl.memoryBarrier(GL.ALL_BARRIER_BITS);
  }

  clear(target: RenderTarget, clear: Clear): void {
    this.framebuffers.bind(target);
    this.fixed.clear(target, clear);
  }

  blit(blit: Blit): void {
    this.fixed.prepareTransfer(blit.scissor, blit.srgb);
    this.framebuffers.blit(blit);
  }
}
