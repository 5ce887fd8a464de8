/** The stencil and depth tests of one sample of a quad. The rasteriser runs them early, or the shading kernel late. */
import * as GL from '../../../constants.generated';
import type { Format } from '../../../formats';
import { type FunctionBuilder, i32, type I32, i32x4, v128, type V128 } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import { BATCH, STATE, STENCIL_FACE } from '../layout/records';
import { encodeDepth } from '../texel';
import { shiftLeft, unsignedBits } from '../texel/decode';
import { channelMasks } from './channel-masks';
import { loadSurface, QuadMemory, type QuadPlace, type SurfaceLocals } from './quad-memory';

export interface StencilRule {
  readonly func: number;
  readonly fail: number;
  readonly depthFail: number;
  readonly pass: number;
}

export interface DepthStencilKey {
  readonly depth: { readonly format: Format; readonly func: number; readonly write: boolean } | null;
  readonly stencil: { readonly format: Format; readonly front: StencilRule; readonly back: StencilRule } | null;
  /** Both live in one surface. */
  readonly packed: boolean;
}

export const NO_TESTS: DepthStencilKey = { depth: null, stencil: null, packed: false };

export function writesStencil({ stencil }: DepthStencilKey): boolean {
  const changes = ({ fail, depthFail, pass }: StencilRule): boolean =>
    [fail, depthFail, pass].some((op) => op !== GL.KEEP);
  return stencil !== null && (changes(stencil.front) || changes(stencil.back));
}

/** The lanes of `mask` that pass. Depths, floats too, are never negative, so they compare as signed integers. */
function passing(mask: V128, func: number, incoming: V128, stored: V128): V128 {
  switch (func) {
    case GL.NEVER:
      return v128.zero;
    case GL.LESS:
      return v128.and(mask, i32x4.ltS(incoming, stored));
    case GL.GEQUAL:
      return v128.andnot(mask, i32x4.ltS(incoming, stored));
    case GL.GREATER:
      return v128.and(mask, i32x4.gtS(incoming, stored));
    case GL.LEQUAL:
      return v128.andnot(mask, i32x4.gtS(incoming, stored));
    case GL.EQUAL:
      return v128.and(mask, i32x4.eq(incoming, stored));
    case GL.NOTEQUAL:
      return v128.andnot(mask, i32x4.eq(incoming, stored));
    default:
      return mask;
  }
}

/** The result may have bits above the low eight. */
function stencilOperation(operation: number, stored: V128, reference: V128): V128 {
  switch (operation) {
    case GL.ZERO:
      return v128.zero;
    case GL.REPLACE:
      return reference;
    case GL.INCR:
      return i32x4.minS(i32x4.add(stored, 1), 255);
    case GL.DECR:
      return i32x4.maxS(i32x4.sub(stored, 1), 0);
    case GL.INCR_WRAP:
      return i32x4.add(stored, 1);
    case GL.DECR_WRAP:
      return i32x4.sub(stored, 1);
    case GL.INVERT:
      return v128.not(stored);
    default:
      return stored;
  }
}

export interface TestedSample extends QuadPlace {
  readonly mask: V128;
  readonly z: V128;
  /** All ones or zero. */
  readonly front: I32;
}

export class DepthStencilTests {
  private readonly depthSurface: SurfaceLocals | null;
  private readonly stencilSurface: SurfaceLocals | null;

  constructor(
    private readonly f: FunctionBuilder,
    private readonly key: DepthStencilKey,
    batch: Pointer<'batch'>,
    private readonly state: Pointer<'state'>,
  ) {
    this.depthSurface = key.depth && loadSurface(f, batch, BATCH.depth, key.depth.format.bytes);
    this.stencilSurface =
      key.stencil && !key.packed ? loadSurface(f, batch, BATCH.stencil, key.stencil.format.bytes) : null;
  }

  /** Gives the lanes that pass both. */
  run(sample: TestedSample): V128 {
    const { f, key } = this;
    const depthMemory = this.depthSurface && new QuadMemory(f, this.depthSurface, sample);
    if (!key.stencil) return this.testDepth(depthMemory, sample, sample.mask, []);

    const stencilMemory = this.stencilSurface ? new QuadMemory(f, this.stencilSurface, sample) : depthMemory!;
    const { format, front, back } = key.stencil;
    const channel = format.stencil!;
    const words = [...stencilMemory.words()];
    const stored = f.let(unsignedBits(channel, words));
    const face = f.let(i32.add(this.state, i32.select(sample.front, STATE.front, STATE.back)));
    const [reference, readMask, writeMask] = [
      STENCIL_FACE.reference,
      STENCIL_FACE.readMask,
      STENCIL_FACE.writeMask,
    ].map((field) => f.let(v128.load32Splat(face, field)));
    const byFace = (choice: keyof StencilRule, emit: (value: number) => V128): V128 =>
      f.let(
        front[choice] === back[choice]
          ? emit(front[choice])
          : v128.select(sample.front, emit(front[choice]), emit(back[choice])),
      );

    const [incoming, masked] = [reference, stored].map((value) => f.let(v128.and(value, readMask)));
    const stencilPassed = byFace('func', (func) => passing(sample.mask, func, incoming, masked));
    const passed = this.testDepth(depthMemory, sample, stencilPassed, key.packed && writesStencil(key) ? words : []);
    if (!writesStencil(key)) return passed;

    const outcome = (choice: keyof StencilRule): V128 =>
      byFace(choice, (op) => stencilOperation(op, stored, reference));
    const updated = v128.choose(
      outcome('pass'),
      v128.choose(outcome('depthFail'), outcome('fail'), stencilPassed),
      passed,
    );
    const [word, shift] = [channel.offset >> 5, channel.offset & 31];
    words[word] = f.let(v128.bitselect(shiftLeft(updated, shift), words[word], shiftLeft(writeMask, shift)));
    stencilMemory.write(words, sample.mask, []);
    return passed;
  }

  /** When the stencil test is about to write the same pixels, the new depth goes into its `pendingWords`. */
  private testDepth(memory: QuadMemory | null, { z }: TestedSample, mask: V128, pendingWords: V128[]): V128 {
    const { f, key } = this;
    if (!key.depth || !memory) return mask;
    const { format, func, write } = key.depth;
    const channel = format.depth!;
    const words = memory.words();
    const incoming = encodeDepth(f, channel, z);
    const passed = f.let(passing(mask, func, incoming, unsignedBits(channel, words)));
    if (!write) return passed;
    const bits = channelMasks(format, [channel]).map((word) => (word === -1 ? null : i32x4.const(word)));
    if (pendingWords.length === 0) memory.write([incoming, ...words.slice(1)], passed, bits);
    else pendingWords[0] = f.let(v128.bitselect(incoming, words[0], v128.and(passed, bits[0] ?? v128.ones)));
    return passed;
  }
}
