/** What a fragment shader reads: varyings interpolated with perspective, and the built-in inputs. */
import type { Interpolate, SystemInput } from '../../../glsl/ir/ir';
import type { ProgramCode } from '../../../glsl/program-code';
import { broadcast, chooseBranch, f32x4, i32, i32x4, i8x16, inAllBlocks, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, V128 } from '../../../kernel';
import { BATCH, SAMPLE_OFFSETS, SETUP, STATE, SUBPIXELS } from '../layout/records';
import { varyingOffset } from '../geometry/vertex-layout';
import type { Pointer } from '../layout/pointers';
import {
  centreDisplacement,
  coveredLanes,
  depthPlane,
  type Displacement,
  pixelColumns,
  pixelRows,
  pixelsOfQuad,
  type QueuedQuad,
  planeSlope,
  type SamplingKey,
} from './quad';

export interface InputKey extends SamplingKey {
  readonly points: boolean;
  readonly pointOriginUpper: boolean;
  readonly perSample: boolean;
}

export interface Fragment extends QueuedQuad {
  readonly batch: Pointer<'batch'>;
  readonly state: Pointer<'state'>;
  /** The one being shaded, when each is shaded apart. */
  readonly sample: I32;
  readonly live: V128;
}

interface Weights {
  readonly at: Displacement;
  readonly inverseW: V128;
  readonly second: V128;
  readonly third: V128;
}

/** The offsets from the pixel centre, in pixels, of each lane's sample. */
export function offsetOfSample({ multisample }: SamplingKey, samples: V128): Displacement {
  const along = (axis: number): V128 => {
    if (!multisample) return v128.zero;
    const bytes = i32x4.add(i32x4.mul(v128.and(samples, 3), 0x04040404), 0x03020100);
    return i8x16.swizzle(f32x4.lanes(...SAMPLE_OFFSETS.map((offset) => offset[axis] / SUBPIXELS)), bytes);
  };
  return { x: along(0), y: along(1) };
}

export const moved = (from: Displacement, by: Displacement): Displacement => ({
  x: f32x4.add(from.x, by.x),
  y: f32x4.add(from.y, by.y),
});

/** A vector's quads are often all of one primitive, whose numbers then need loading only once. */
function forPrimitives(f: FunctionBuilder, setups: I32, load: (setup: Pointer<'setup'>) => V128[]): V128[] {
  if (f.target.name === 'wasm' || setups.blocks === 1) return load(setups);
  const first = i32.ofBlock(setups, 0);
  // A primitive's quads are queued together.
  const isOne = i32.eq(first, i32.ofBlock(setups, setups.blocks - 1));
  return chooseBranch(
    f,
    isOne,
    () => load(first),
    () => load(setups),
  );
}

/** What the shader never asks for is computed here all the same, and dropped by the encoder's compiler. */
export class FragmentInputs {
  private readonly centre: Displacement;
  private readonly interpolates: boolean;
  /** For each four varyings: their values at the first corner, and how much greater they are at the others. */
  private readonly vectors: V128[][] = [];
  private readonly provoking: I32;
  private readonly usual: Weights;
  private readonly centroid: Weights;

  constructor(
    private readonly f: FunctionBuilder,
    private readonly key: InputKey,
    private readonly code: ProgramCode,
    private readonly fragment: Fragment,
  ) {
    const { setup, state } = fragment;
    const interpolated = code.varyings.filter(({ interpolation }) => interpolation !== 'flat').length;
    this.interpolates = interpolated > 0 && !key.points;
    const hasFlat = code.varyings.at(-1)?.interpolation === 'flat';
    const provokingCorner = key.points
      ? setup
      : i32.add(setup, i32.select(i32.load(state, STATE.provokingOffset), 32, 0));
    this.provoking = hasFlat ? f.let(i32.load(provokingCorner, SETUP.corners)) : setup;

    const pixels = f.let(pixelsOfQuad(fragment.position));
    const [x, y, atX, atY, inverseW, second, third, ...vectors] = forPrimitives(f, setup, (own) => {
      const loaded = this.loadVaryings(own, interpolated);
      const centre = centreDisplacement(f, own, pixels);
      const usual = this.weightsAt(key.perSample ? moved(centre, this.sampleOffset()) : centre, own);
      return [centre.x, centre.y, usual.at.x, usual.at.y, usual.inverseW, usual.second, usual.third, ...loaded];
    });
    while (vectors.length > 0) this.vectors.push(vectors.splice(0, this.interpolates ? 3 : 1));
    this.centre = { x, y };
    this.usual = { at: { x: atX, y: atY }, inverseW, second, third };
    const needsCentroid =
      key.multisample && !key.perSample && code.varyings.some(({ sampling }) => sampling === 'centroid');
    this.centroid = needsCentroid ? this.weightsAt(this.centroidDisplacement()) : this.usual;
  }

  input(slot: number): V128 {
    return this.varying(slot, this.code.varyings[slot].sampling === 'centroid' ? this.centroid : this.usual);
  }

  interpolate(slot: number, at: Interpolate['at'], [first, second]: readonly V128[]): V128 {
    if (at === 'centroid') return this.varying(slot, this.weightsAt(this.centroidDisplacement()));
    const offset = at === 'sample' ? offsetOfSample(this.key, first) : { x: first, y: second };
    return this.varying(slot, this.weightsAt(moved(this.centre, offset)));
  }

  system(name: SystemInput, component: number): V128 {
    const { batch, state, setup, sample, live } = this.fragment;
    switch (name) {
      case 'fragCoord':
        return this.fragCoord(component);
      case 'targetSize':
        return f32x4.convertI32S(v128.load32Splat(batch, BATCH.width + 4 * component));
      case 'depthRange':
        return v128.load32Splat(state, STATE.near + 4 * component);
      case 'frontFacing':
        return v128.load32Splat(setup, SETUP.front);
      case 'primitiveId':
        return v128.load32Splat(setup, SETUP.id);
      case 'pointCoord':
        return this.pointCoord(component);
      case 'helperInvocation':
        return v128.not(live);
      case 'sampleId':
        return i32x4.splat(sample);
      case 'samplePosition':
        return this.samplePosition(component);
      case 'sampleMask':
        return this.sampleMask();
      case 'sampleCount':
        return i32x4.const(this.key.samples);
      default:
        throw new Error(`A fragment shader has no ${name}.`);
    }
  }

  private loadVaryings(setup: Pointer<'setup'>, count: number): V128[] {
    const { f } = this;
    const corners = (this.interpolates ? [0, 1, 2] : [0]).map((corner) =>
      f.let(i32.load(setup, SETUP.corners + 16 * corner)),
    );
    return Array.from({ length: Math.ceil(count / 4) }, (_, index) => {
      const [first, ...others] = corners.map((corner) => f.let(v128.load(corner, varyingOffset(4 * index))));
      // Differences keep a varying that is the same at every corner exact.
      return [first, ...others.map((value) => f.let(f32x4.sub(value, first)))];
    }).flat();
  }

  private varying(slot: number, weights: Weights): V128 {
    const { interpolation } = this.code.varyings[slot];
    if (interpolation === 'flat') return v128.load32Splat(this.provoking, varyingOffset(slot));
    const [base, ...rises] = this.vectors[slot >> 2].map((vector) => broadcast(vector, slot & 3));
    const terms = rises.map((rise, index) => f32x4.mul(rise, index === 0 ? weights.second : weights.third));
    const value = terms.length === 0 ? base : f32x4.add(base, f32x4.add(terms[0], terms[1]));
    return interpolation === 'noperspective' ? f32x4.mul(value, weights.inverseW) : value;
  }

  private weightsAt(displacement: Displacement, setup = this.fragment.setup): Weights {
    const { f } = this;
    const at = { x: f.let(displacement.x), y: f.let(displacement.y) };
    const atOrigin = v128.load32Splat(setup, SETUP.inverseW);
    if (this.key.points) return { at, inverseW: atOrigin, second: v128.zero, third: v128.zero };
    const inverseW = f32x4.add(atOrigin, planeSlope(setup, SETUP.inverseWX, at));
    if (!this.interpolates) return { at, inverseW, second: v128.zero, third: v128.zero };
    const [second, third] = [SETUP.weight1X, SETUP.weight2X].map((plane) => f.let(planeSlope(setup, plane, at)));
    f.if(i32.eqz(inAllBlocks(i32.load(setup, SETUP.affine))), () => {
      const divisor =
        setup.blocks === 1 ? inverseW : v128.choose(f32x4.const(1), inverseW, v128.load32Splat(setup, SETUP.affine));
      const w = f.let(f32x4.div(1, divisor));
      for (const weight of [second, third]) f.set(weight, f32x4.mul(weight, w));
    });
    return { at, inverseW, second, third };
  }

  /** The centre of a pixel that is fully covered, and otherwise its first covered sample. */
  private centroidDisplacement(): Displacement {
    if (!this.key.multisample) return this.centre;
    const covered = SAMPLE_OFFSETS.map((_, sample) => this.f.let(coveredLanes(this.fragment.coverage, sample)));
    const full = covered.reduce<V128>((a, b) => v128.and(a, b), v128.ones);
    const along = (axis: number): V128 => {
      const first = covered.reduceRight<V128>(
        (later, lanes, sample) => v128.choose(f32x4.const(SAMPLE_OFFSETS[sample][axis] / SUBPIXELS), later, lanes),
        v128.zero,
      );
      return v128.andnot(first, full);
    };
    return moved(this.centre, { x: along(0), y: along(1) });
  }

  private sampleOffset(): Displacement {
    return offsetOfSample(this.key, i32x4.splat(this.fragment.sample));
  }

  private samplePosition(component: number): V128 {
    return this.key.perSample ? f32x4.add(this.sampleOffset()[component === 0 ? 'x' : 'y'], 0.5) : f32x4.const(0.5);
  }

  private fragCoord(component: number): V128 {
    const { position, setup } = this.fragment;
    const pixels = pixelsOfQuad(position);
    if (component < 2)
      return f32x4.add((component === 0 ? pixelColumns : pixelRows)(pixels), this.samplePosition(component));
    return component === 2 ? depthPlane(this.f, setup)(this.usual.at) : this.usual.inverseW;
  }

  private pointCoord(component: number): V128 {
    if (!this.key.points) return v128.zero;
    const fraction = f32x4.mul(
      this.usual.at[component === 0 ? 'x' : 'y'],
      v128.load32Splat(this.fragment.setup, SETUP.weight1X),
    );
    return (component === 1 && this.key.pointOriginUpper ? f32x4.sub : f32x4.add)(0.5, fraction);
  }

  private sampleMask(): V128 {
    const { coverage, sample, live } = this.fragment;
    if (this.key.perSample) return v128.and(live, i32x4.splat(i32.shl(1, sample)));
    const bits = Array.from({ length: this.key.samples }, (_, each) =>
      v128.and(coveredLanes(coverage, each), 1 << each),
    );
    return bits.reduce((a, b) => v128.or(a, b));
  }
}
