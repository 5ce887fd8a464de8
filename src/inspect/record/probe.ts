/**
 * Finds what will become of a draw at each pixel, before it is made. The draw is repeated into an image of the
 * inspector's own, first with no test and then with one more each time, against the target's own depth and stencil.
 */
import * as GL from '../../constants.generated';
import { storageFormat } from '../../formats';
import type { Executable } from '../../gl/programs/executable';
import type { Device, DeviceBuffer, DeviceProgram, DrawCall, DrawState } from '../../gl/snapshot/for-tools';
import { shapeCode, survivorCode } from '../../gl/snapshot/for-tools';
import { type Draw, usesStencil, writesColour, writesDepth } from '../run/observed';
import { intersection, type Pixels, wholeOf } from '../data/pixels';
import { type Area, type Coverage, type Fate, FATES } from '../data/report';
import { MOST_PIXELS, type Surfaces } from './surfaces';

const MOST_POSITIONS = 2 ** 18;
const MOST_PROGRAMS = 256;

/**
 * Each channel tells of three passes. A pixel holds the mean of four samples, and one sample at a level outweighs four
 * at the level below, so the furthest that any sample came can still be read.
 */
const LEVELS = [4, 20, 100];

export type Submit = (device: Device, state: DrawState, call: DrawCall) => void;

export interface Measurement {
  /** `gl_Position` of the first vertices, in the order in which they are drawn. */
  readonly positions: Float32Array;
  readonly hasEveryPosition: boolean;
  readonly counts: Coverage['counts'];
  /** Each pixel's place in `FATES`, as its red. Null if the draw covers nothing. */
  readonly fates: Pixels | null;
}

interface Programs {
  readonly shape: DeviceProgram | null;
  readonly survivors: DeviceProgram | null;
}

/** What a pixel that fails it is called, and what puts the test into the state. */
type Test = readonly [fate: Fate, apply: (state: DrawState) => Partial<DrawState>];

/** The pixels that a draw can touch, with no regard to the scissor box. */
function boundsOf({ state, call }: Draw, positions: Float32Array | null): Area | null {
  const { target, view, raster } = state;
  const hasPoints = call.mode === GL.POINTS || raster.frontMode === GL.POINT || raster.backMode === GL.POINT;
  if (!positions || hasPoints) return wholeOf(target);
  let [left, right, bottom, top] = [1, -1, 1, -1];
  for (let at = 0; at < positions.length; at += 4) {
    const w = positions[at + 3];
    const [x, y] = [positions[at] / w, (raster.clipOriginUpper ? -positions[at + 1] : positions[at + 1]) / w];
    if (!(w > 0 && Number.isFinite(x + y))) return wholeOf(target);
    left = Math.min(left, x);
    right = Math.max(right, x);
    bottom = Math.min(bottom, y);
    top = Math.max(top, y);
  }
  const { viewport } = view;
  const margin = Math.ceil(raster.lineWidth) + 1;
  const toPixels = (share: number, start: number, size: number): number => Math.round(start + ((share + 1) / 2) * size);
  const [x, xEnd] = [left, right].map((share) => toPixels(share, viewport.x, viewport.width));
  const [y, yEnd] = [bottom, top].map((share) => toPixels(share, viewport.y, viewport.height));
  const padded = { x: x - margin, y: y - margin, width: xEnd - x + 2 * margin, height: yEnd - y + 2 * margin };
  return intersection(padded, wholeOf(target));
}

function liesWithinDepthRange(positions: Float32Array, { clipDepthZeroToOne }: DrawState['raster']): boolean {
  for (let at = 0; at < positions.length; at += 4) {
    const [z, w] = [positions[at + 2], positions[at + 3]];
    if (!(z <= w && z >= (clipDepthZeroToOne ? 0 : -w))) return false;
  }
  return true;
}

/** Reads the passes' image, and makes it into the image of fates. */
function toFates(pixels: Pixels, fates: readonly Fate[]): Coverage['counts'] {
  const words = new Uint32Array(pixels.bytes.buffer);
  const codes = fates.map((fate) => FATES.indexOf(fate));
  const totals = new Uint32Array(fates.length);
  for (let at = 0; at < words.length; at++) {
    if (words[at] === 0) continue;
    const channel = (31 - Math.clz32(words[at])) >> 3;
    const level = words[at] >>> (8 * channel);
    const pass = LEVELS.length * channel + Number(level > LEVELS[0]) + Number(level > LEVELS[1]);
    totals[pass]++;
    words[at] = codes[pass];
  }
  return Object.fromEntries(fates.flatMap((fate, pass) => (totals[pass] > 0 ? [[fate, totals[pass]]] : [])));
}

export class Probe {
  /** The least recently used comes first. */
  private readonly programs = new Map<Executable, Programs>();
  private captured: DeviceBuffer | null = null;

  constructor(
    private readonly device: Device,
    private readonly surfaces: Surfaces,
  ) {}

  /** Null for a draw that must not be repeated, or whose target is too large. */
  measure(draw: Draw, submit: Submit): Measurement | null {
    const { state, call } = draw;
    const { shape, survivors } = this.programsFor(draw.executable);
    if (!shape || state.target.width * state.target.height > MOST_PIXELS) return null;
    const hasEveryPosition = !draw.isIndirect && call.count * call.instances <= MOST_POSITIONS;
    const positions = draw.isIndirect ? new Float32Array(0) : this.capturePositions(draw, shape);
    const area = state.raster.discard ? null : boundsOf(draw, hasEveryPosition ? positions : null);
    if (!area) return { positions, hasEveryPosition, counts: {}, fates: null };

    const { target, view, raster, depthStencil, output } = state;
    const scratch = this.surfaces.scratch(storageFormat(GL.RGBA8)!, target.width, target.height, target.samples);
    const [front, back] = [depthStencil.front, depthStencil.back].map((face) => ({ ...face, writeMask: 0 }));
    let probe: DrawState = {
      ...state,
      program: shape,
      feedback: null,
      target: { ...target, colours: [scratch] },
      view: { ...view, scissor: area },
      raster: { ...raster, cull: GL.NONE, alphaToCoverage: false, depthClamp: true, clipDistances: 0 },
      depthStencil: { ...depthStencil, depthTest: false, stencilTest: false, depthWrite: false, front, back },
    };
    const { depthClamp, clipDistances, cull } = raster;
    const mayBeClipped = clipDistances !== 0 || !hasEveryPosition || !liesWithinDepthRange(positions, raster);
    const scissor = intersection(area, view.scissor) ?? { ...area, width: 0 };
    const possibleTests: (Test | false)[] = [
      mayBeClipped && ['clipped', (each) => ({ raster: { ...each.raster, depthClamp, clipDistances } })],
      cull !== GL.NONE && ['culled', (each) => ({ raster: { ...each.raster, cull } })],
      view.scissor !== null && ['scissored', () => ({ view: { ...view, scissor } })],
      survivors !== null && ['discarded', () => ({ program: survivors })],
      usesStencil(state) && ['stencil', (each) => ({ depthStencil: { ...each.depthStencil, stencilTest: true } })],
      target.depth !== null &&
        depthStencil.depthTest && ['depth', (each) => ({ depthStencil: { ...each.depthStencil, depthTest: true } })],
    ];
    const tests = possibleTests.filter((test) => test !== false);

    const colours = [{ value: [0, 0, 0, 0] as const, writeMask: 15 }];
    this.device.clear(probe.target, { scissor: area, colours, srgb: false, depth: null, stencil: null });
    for (let pass = 0; pass <= tests.length; pass++) {
      const level = LEVELS[pass % LEVELS.length] / 255;
      const colour = {
        blend: true,
        equationRgb: GL.FUNC_ADD,
        equationAlpha: GL.FUNC_ADD,
        sourceRgb: GL.CONSTANT_COLOR,
        sourceAlpha: GL.ZERO,
        destinationRgb: GL.ZERO,
        destinationAlpha: GL.ZERO,
        writeMask: 1 << Math.floor(pass / LEVELS.length),
      };
      probe.output = {
        colours: output.colours.map(() => colour),
        blendColour: [level, level, level, 0],
        srgb: false,
        logicOp: null,
      };
      // A device may overwrite the call.
      submit(this.device, probe, { ...call });
      if (pass < tests.length) probe = { ...probe, ...tests[pass][1](probe) };
    }
    const fates = this.surfaces.read(scratch, 'colour', area);
    const writes = writesColour(state) || writesDepth(state) || usesStencil(state);
    const counts = toFates(fates, [...tests.map(([fate]) => fate), writes ? 'kept' : 'masked']);
    return { positions, hasEveryPosition, counts, fates: Object.keys(counts).length > 0 ? fates : null };
  }

  private capturePositions({ state, call }: Draw, program: DeviceProgram): Float32Array {
    const { device } = this;
    const count = Math.min(call.count, MOST_POSITIONS);
    const instances = Math.min(call.instances, Math.floor(MOST_POSITIONS / count));
    const buffer = (this.captured ??= device.createBuffer());
    const size = 16 * count * instances;
    if (buffer.size < size) buffer.allocate(size, { hint: GL.STREAM_READ }, null);
    const feedback = device.createFeedback();
    try {
      feedback.begin(program, GL.POINTS, [{ buffer, offset: 0, size }]);
      const raster = { ...state.raster, discard: true };
      device.draw({ ...state, program, feedback, raster }, { ...call, mode: GL.POINTS, count, instances });
      feedback.end();
      device.finish();
      const positions = new Float32Array(4 * feedback.vertexCount());
      if (positions.length > 0) buffer.read(0, positions);
      return positions;
    } finally {
      feedback.destroy();
    }
  }

  private programsFor(executable: Executable): Programs {
    let programs = this.programs.get(executable);
    if (!programs) {
      const [shape, survivors] = [shapeCode, survivorCode].map((derive) => {
        const code = derive(executable.code);
        return code && this.device.createProgram(code);
      });
      programs = { shape, survivors };
      if (this.programs.size === MOST_PROGRAMS) this.drop(this.programs.keys().next().value!);
    }
    this.programs.delete(executable);
    this.programs.set(executable, programs);
    return programs;
  }

  private drop(executable: Executable): void {
    for (const program of Object.values(this.programs.get(executable)!)) program?.destroy();
    this.programs.delete(executable);
  }

  release(): void {
    for (const executable of this.programs.keys()) this.drop(executable);
    this.captured?.destroy();
  }
}
