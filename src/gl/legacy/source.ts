import * as GL from '../../constants.generated';
import type { DeviceBuffer } from '../../device/resources';
import type { VertexInput } from '../../device/state';
import {
  ALPHA_REFERENCE_WORD,
  CLIP_PLANES_WORD,
  type Effect,
  EFFECT_WORD,
  type Variant,
} from '../../glsl/link/variant';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import type { DrawSource } from '../draw/state';
import type { Executable } from '../programs/executable';
import { stagesForDraw } from '../programs/for-draw';
import { type JoinedExecutable, joinStages } from '../programs/join';
import type { Linkage } from '../programs/linkage';
import { vertexInputForDraw } from '../vertex-arrays/for-draw';
import { BuiltInUniforms } from './built-in-uniforms';
import { ClientArrays } from './client-arrays';
import type { UnitShape } from './fixed-function';
import { type Geometry, IndexStore } from './geometry';
import { Inputs } from './inputs';
import { trackColour } from './lighting';
import { Assembler } from './primitives';
import { fixedFragmentStage, fixedVertexStage, lightsBothSides, sameTextures, unitShapes } from './stages';
import type { LegacyState } from './state';

export interface LegacyEffect extends Effect {
  /** Takes the place of the vertex stage, and of the clip planes. */
  vertexStage?(gl: Context): Linkage;
  /** Sets its uniform words. */
  write?(legacy: LegacyState, words: Int32Array): void;
}

/** Supplies draws with fixed-function stages, conventional attributes and built-in uniforms. */
export class LegacySource implements DrawSource {
  readonly assembler = new Assembler();
  readonly indexStream: IndexStore;
  readonly clientArrays: ClientArrays;
  /** Of the executable that was last validated. */
  inputs!: Inputs;

  private readonly inputsByExecutable = new WeakMap<Executable, Inputs>();
  private geometry: Geometry | null = null;
  private indices: DeviceBuffer | null = null;
  /** Null while the fragment stage is a user's. */
  private units: readonly UnitShape[] | null = null;
  private variant: Variant | null = null;
  private effect: LegacyEffect | null = null;

  constructor(
    private readonly gl: Context,
    private readonly legacy: LegacyState,
  ) {
    this.indexStream = new IndexStore(gl.device, false);
    this.clientArrays = new ClientArrays(gl);
  }

  /** What the next draws read in place of the bound vertex array's attributes and element buffer. */
  use(geometry: Geometry | null, indices: DeviceBuffer | null): void {
    if (geometry === this.geometry && indices === this.indices) return;
    this.geometry = geometry;
    this.indices = indices;
    this.gl.dirty |= Dirty.VERTEX_INPUT;
  }

  setEffect(effect: LegacyEffect | null): void {
    if (effect !== this.effect) this.gl.dirty |= Dirty.PROGRAM;
    this.effect = effect;
  }

  /** Fixed function depends on the formats of the bound textures. */
  beforeValidation(gl: Context): void {
    if (this.units === null || (gl.dirty & (Dirty.RESOURCES | Dirty.PROGRAM)) !== Dirty.RESOURCES) return;
    if (!sameTextures(this.units, unitShapes(gl, this.legacy))) gl.dirty |= Dirty.PROGRAM;
  }

  executable(gl: Context): Executable {
    const { legacy } = this;
    const stages = stagesForDraw(gl);
    const rasterises = !this.effect?.captures;
    const units = (this.units = rasterises && stages.fragment === null ? unitShapes(gl, legacy) : null);
    const vertex = this.effect?.vertexStage?.(gl) ?? stages.vertex ?? fixedVertexStage(gl, legacy, units);
    const fragment = rasterises ? (stages.fragment ?? fixedFragmentStage(gl, legacy, units!)) : null;
    const variant = (this.variant = this.variantFor(stages.vertex !== null));
    const executable =
      vertex === fragment && variant === null ? vertex.executable! : joinStages(gl, vertex, fragment, variant);
    if (!this.inputsByExecutable.has(executable)) this.inputsByExecutable.set(executable, new Inputs(executable));
    this.inputs = this.inputsByExecutable.get(executable)!;
    return executable;
  }

  vertexInput(gl: Context): VertexInput {
    const { geometry, indices, inputs } = this;
    if (geometry !== null) return inputs.vertexInput(geometry.attributes, geometry.untyped, indices);
    const bound = vertexInputForDraw(gl);
    return inputs.vertexInput(this.clientArrays.attributesOf(bound), false, indices ?? bound.indices);
  }

  constantAttributes(gl: Context): Int32Array {
    return this.inputs.constantAttributes(gl.draws.state.vertexInput, this.legacy.immediate.words);
  }

  afterValidation(gl: Context): void {
    const executable = gl.draws.executable!;
    trackColour(this.legacy);
    for (const part of executable.parts) BuiltInUniforms.of(part).update(gl);
    if (this.variant !== null) this.writeVariant(executable as JoinedExecutable, this.variant);
  }

  release(): void {
    this.indexStream.buffer.destroy();
    this.clientArrays.release();
  }

  private variantFor(hasVertexShader: boolean): Variant | null {
    const { legacy, effect } = this;
    const flatColours = legacy.shadeModel === GL.FLAT;
    const twoSided = hasVertexShader ? legacy.enabled.has(GL.VERTEX_PROGRAM_TWO_SIDE) : lightsBothSides(legacy);
    const clipPlanes = effect?.vertexStage ? 0 : this.gl.state.raster.clipDistances;
    const alphaFunc = legacy.enabled.has(GL.ALPHA_TEST) ? legacy.alphaFunc : GL.ALWAYS;
    const differs = flatColours || twoSided || clipPlanes !== 0 || alphaFunc !== GL.ALWAYS || effect !== null;
    return differs ? { flatColours, twoSided, clipPlanes, alphaFunc, effect } : null;
  }

  private writeVariant({ uniforms }: JoinedExecutable, { clipPlanes, alphaFunc }: Variant): void {
    const { legacy, effect } = this;
    if (clipPlanes === 0 && alphaFunc === GL.ALWAYS && !effect?.write) return;
    const { floats, words } = uniforms.variant;
    effect?.write?.(legacy, words.subarray(EFFECT_WORD));
    floats[ALPHA_REFERENCE_WORD] = legacy.alphaReference;
    if (clipPlanes !== 0) legacy.clipPlanes.forEach((plane, index) => floats.set(plane, CLIP_PLANES_WORD + 4 * index));
    uniforms.variant.version++;
    this.gl.touchShared(Dirty.BUILT_INS);
  }
}
