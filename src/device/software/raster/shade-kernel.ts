/** Runs a program's fragment shader over queued quads, then the late tests, blending and the writes. */
import type { Output } from '../../../glsl/ir/ir';
import { f32x4, i32, i32x4, laneBits, LANES, TARGETS, v128 } from '../../../kernel';
import type { DefinedFunction, FunctionBuilder, I32, Local, ModuleBuilder, V128 } from '../../../kernel';
import { DRAW, QUAD, SETUP } from '../layout/records';
import { RASTER } from '../layout/scratch';
import { type ColourKey, ColourWriter } from '../output/colour-writer';
import { type DepthStencilKey, DepthStencilTests } from '../output/depth-stencil';
import { type Crossing, stopIfAsked } from '../runtime';
import { leastBlocksToCross, mostBlocks, planPhases, type SoftwareProgram } from '../shader';
import { absentComponent } from '../texel';
import { type Fragment, type InputKey, moved, offsetOfSample } from './fragment-inputs';
import { SHADE_SIGNATURE } from './fragment-queue';
import { GroupShader, type Shaded } from './group-shader';
import {
  addToQuery,
  centreDisplacement,
  clampToDepthRange,
  columnOf,
  coveredLanes,
  depthPlane,
  pixelsOfQuad,
  rowOf,
} from './quad';

export interface ShadeKey extends InputKey {
  readonly tests: DepthStencilKey;
  readonly depthClamp: boolean;
  readonly counts: boolean;
  readonly alphaToCoverage: boolean;
  readonly alphaToOne: boolean;
  readonly colours: readonly ColourKey[];
}

interface Outputs {
  readonly tests: DepthStencilTests;
  readonly writers: readonly ColourWriter[];
  readonly passed: Local<'i32'>;
}

/** The lanes in which the shader and its alpha leave one sample covered. */
function survivingLanes(key: ShadeKey, { output }: Shaded, sample: I32 | number, lanes: V128): V128 {
  const written = key.multisample ? output('sampleMask', 0) : undefined;
  if (written) lanes = v128.andnot(lanes, i32x4.eq(v128.and(written, i32x4.splat(i32.shl(1, sample))), 0));
  const alpha = key.alphaToCoverage ? output('colour', 3) : undefined;
  if (!alpha) return lanes;
  const threshold = f32x4.div(f32x4.add(f32x4.convertI32S(i32x4.splat(sample)), 0.5), key.samples);
  return v128.and(lanes, f32x4.gt(alpha, threshold));
}

function writeResults(
  f: FunctionBuilder,
  key: ShadeKey,
  { tests, writers, passed }: Outputs,
  fragment: Fragment,
  result: Shaded,
): void {
  const { state, setup, position, coverage } = fragment;
  const { output } = result;
  const sampleWriters = writers.map((writer) => {
    const { drawBuffer, format } = writer.key;
    const colour = LANES.map((component) => {
      const one = component === 3 && key.alphaToOne && format.numberClass === 'float';
      return (one ? undefined : output('colour', 4 * drawBuffer + component)) ?? absentComponent(format, component);
    });
    return writer.prepare(
      colour,
      LANES.map((component) => output('secondColour', component) ?? v128.zero),
    );
  });
  const [x, y] = [f.let(columnOf(position)), f.let(rowOf(position))];

  // Loaded again, which costs less than keeping it through the shader.
  const centre = key.tests.depth
    ? centreDisplacement(f, setup, f.let(pixelsOfQuad(position)))
    : { x: v128.zero, y: v128.zero };

  const depthAt = key.tests.depth ? depthPlane(f, setup) : () => v128.zero;

  const writeSample = (sample: I32 | number, covered: V128): void => {
    const at = key.multisample ? moved(centre, offsetOfSample(key, i32x4.splat(sample))) : centre;
    const depth = output('depth', 0) ?? depthAt(at);
    const z = key.depthClamp ? clampToDepthRange(state, depth) : depth;
    const lanes = f.let(survivingLanes(key, result, sample, covered));
    const mask = tests.run({ x, y, sample, z, mask: lanes, front: i32.load(setup, SETUP.front) });
    if (key.counts) f.increase(passed, i32.popcnt(laneBits(f, mask)));
    for (const write of sampleWriters) write({ x, y, sample }, mask);
  };
  if (key.samples === 1) writeSample(0, result.live);
  else if (key.perSample) writeSample(fragment.sample, result.live);
  else
    for (let sample = 0; sample < key.samples; sample++)
      writeSample(sample, v128.and(coveredLanes(coverage, sample), result.live));
}

/** `gl_FragColor` is an output for every draw buffer, of which most are absent. */
function isUsed({ colours, alphaToCoverage }: ShadeKey, { name, index }: Output): boolean {
  return (
    name !== 'colour' || (alphaToCoverage && index === 3) || colours.some(({ drawBuffer }) => drawBuffer === index >> 2)
  );
}

/** What a quad's inputs and writes take, roughly. */
const INSTRUCTIONS_AROUND = 60;

export function shadeCrossing({ code }: SoftwareProgram): Crossing | null {
  const plans = planPhases(code);
  if (mostBlocks(plans) < TARGETS.avx512.blocks) return null;
  return (_draw, start, end) =>
    i32.geU(i32.sub(end, start), QUAD.BYTES * leastBlocksToCross(plans, INSTRUCTIONS_AROUND));
}

export function buildShadeKernel(module: ModuleBuilder, program: SoftwareProgram, key: ShadeKey): DefinedFunction {
  return module.function('shade', SHADE_SIGNATURE, (f, draw, start, end, scratch) => {
    const state = f.let(i32.load(draw, DRAW.state));
    const batch = f.let(i32.load(scratch, RASTER.batch));
    const outputs = {
      tests: new DepthStencilTests(f, key.tests, batch, state),
      writers: key.colours.map((colour) => new ColourWriter(f, colour, batch, state)),
      passed: f.local('i32'),
    };
    const used = program.code.fragment!.outputs.filter((output) => isUsed(key, output));
    const shader = new GroupShader(f, program, key, { draw, batch, state, scratch }, used);

    const groupBytes = shader.capacity * QUAD.BYTES;
    f.for(start, end, groupBytes, (from) => {
      stopIfAsked(f, scratch);
      const to = f.let(i32.minU(i32.add(from, groupBytes), end));
      const shade = (sample: I32): void => {
        shader.shade({ from, to, sample });
        shader.forEachResult({ from, to, sample }, (quad, result) =>
          writeResults(f, key, outputs, { ...quad, batch, state, sample, live: result.live }, result),
        );
      };
      if (key.perSample) f.for(0, key.samples, 1, shade);
      else shade(i32.const(0));
    });
    if (key.counts) addToQuery(f, state, outputs.passed);
  });
}
