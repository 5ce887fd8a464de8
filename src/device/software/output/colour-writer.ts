import type { Format } from '../../../formats';
import { clampFloat, type FunctionBuilder, i32x4, LANES, v128, type V128 } from '../../../kernel';
import type { ColourState } from '../../state';
import type { Pointer } from '../layout/pointers';
import { BATCH, STATE, SURFACE } from '../layout/records';
import { decodeColour, encodeColour, linearToSrgb, mapRgb, srgbToLinear } from '../texel';
import { blend, logicOperation } from './blend';
import { colourMasks } from './channel-masks';
import { loadSurface, QuadMemory, type QuadPlace, type SurfaceLocals } from './quad-memory';

export interface ColourKey {
  readonly drawBuffer: number;
  readonly format: Format;
  readonly srgb: boolean;
  readonly writeMask: number;
  readonly blend: ColourState | null;
  readonly logicOp: number | null;
}

/** Takes a shader's colours to one surface. */
export class ColourWriter {
  private readonly surface: SurfaceLocals;

  constructor(
    private readonly f: FunctionBuilder,
    readonly key: ColourKey,
    batch: Pointer<'batch'>,
    private readonly state: Pointer<'state'>,
  ) {
    this.surface = loadSurface(f, batch, BATCH.colours + key.drawBuffer * SURFACE.BYTES, key.format.bytes);
  }

  /** Does the work that all of a quad's samples share, and gives the writer of one sample. */
  prepare(colour: readonly V128[], secondColour: readonly V128[]): (place: QuadPlace, mask: V128) => void {
    const { f, key } = this;
    const bitMasks = colourMasks(key.format, key.writeMask).map((bits) => (bits === -1 ? null : i32x4.const(bits)));
    const wordsFor = key.blend ? this.blender(key.blend, colour, secondColour) : this.replacer(colour);
    return (place, mask) => {
      const memory = new QuadMemory(f, this.surface, place);
      memory.write(wordsFor(memory), mask, bitMasks);
    };
  }

  private replacer(colour: readonly V128[]): (memory: QuadMemory) => V128[] {
    const words = this.encode(colour);
    const { logicOp } = this.key;
    if (logicOp === null) return () => words;
    return (memory) => memory.words().map((old, word) => this.f.let(logicOperation(logicOp, words[word], old)));
  }

  private blender(
    state: ColourState,
    colour: readonly V128[],
    secondColour: readonly V128[],
  ): (memory: QuadMemory) => V128[] {
    const { f, key } = this;
    const blendColour = LANES.map((component) => v128.load32Splat(this.state, STATE.blendColour + 4 * component));
    const source = colour.map((value) => f.let(this.inRange(value)));
    const [secondSource, constant] = [secondColour, blendColour].map((values) =>
      values.map((value) => this.inRange(value)),
    );
    return (memory) => {
      const stored = decodeColour(f, key.format, memory.words());
      const destination = key.srgb ? mapRgb(f, stored, srgbToLinear) : stored;
      return this.encode(blend(f, state, { source, secondSource, destination, constant }));
    };
  }

  private inRange(value: V128): V128 {
    const { kind } = this.key.format.colour.find((channel) => channel)!;
    return kind === 'unorm' || kind === 'snorm' ? clampFloat(value, kind === 'unorm' ? 0 : -1, 1) : value;
  }

  private encode(colour: readonly V128[]): V128[] {
    const { f, key } = this;
    return encodeColour(f, key.format, key.srgb ? mapRgb(f, colour, linearToSrgb) : colour);
  }
}
