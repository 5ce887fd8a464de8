/** Runs a program's fragment shader over queued quads, then the late tests, blending and the writes. */
import {
  type DefinedFunction,
  f32x4,
  type FunctionBuilder,
  i32,
  type I32,
  i32x4,
  LANES,
  type Local,
  type ModuleBuilder,
  type V128,
  v128,
} from '../../../wasm';
import { DRAW, QUAD, SETUP, STATE } from '../draw/records';
import { RASTER } from '../draw/scratch';
import { type ColourKey, ColourWriter } from '../output/colour-writer';
import { type DepthStencilKey, DepthStencilTests } from '../output/depth-stencil';
import { ShaderEmitter, type ShaderResult, type SoftwareProgram } from '../shader';
import { absentComponent } from '../texel';
import { type Fragment, FragmentInputs, type InputKey, moved, offsetOfSample } from './fragment-inputs';
import { SHADE_PARAMETERS } from './fragment-queue';
import { addToQuery, clampToDepthRange, columnOf, coveredLanes, depthAt, loadQuad, pixelsOfQuad, rowOf } from './quad';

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
function survivingLanes(key: ShadeKey, { output }: ShaderResult, sample: I32 | number, lanes: V128): V128 {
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
  fragment: Fragment & { readonly position: I32; readonly inputs: FragmentInputs },
  result: ShaderResult,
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

  const writeSample = (sample: I32 | number, covered: V128): void => {
    const { centre } = fragment.inputs;
    const at = key.multisample ? moved(centre, offsetOfSample(key, i32x4.splat(sample))) : centre;
    const depth = output('depth', 0) ?? depthAt(setup, at);
    const z = key.depthClamp ? clampToDepthRange(state, depth) : depth;
    const lanes = f.let(survivingLanes(key, result, sample, covered));
    const mask = tests.run({ x, y, sample, z, mask: lanes, front: i32.load(setup, SETUP.front) });
    if (key.counts) f.increase(passed, i32.popcnt(i32x4.bitmask(mask)));
    for (const write of sampleWriters) write({ x, y, sample }, mask);
  };
  if (key.samples === 1) writeSample(0, result.live);
  else if (key.perSample) writeSample(fragment.sample, result.live);
  else
    for (let sample = 0; sample < key.samples; sample++)
      writeSample(sample, v128.and(coveredLanes(coverage, sample), result.live));
}

/** Calls `shade` once for a quad, or once for each of its samples, with the lanes that have something covered. */
function forEachInvocation(
  f: FunctionBuilder,
  key: ShadeKey,
  coverage: I32,
  shade: (sample: I32, live: V128) => void,
): void {
  if (key.perSample) {
    f.for(0, key.samples, 1, (sample, next) => {
      const live = f.let(coveredLanes(coverage, sample));
      f.branchIf(next, i32.eqz(v128.anyTrue(live)));
      shade(sample, live);
    });
    return;
  }
  let anySample = coverage;
  for (let samples = key.samples; samples > 1; samples /= 2)
    anySample = f.let(i32.or(anySample, i32.shrU(anySample, 2 * samples)));
  shade(i32.const(0), f.let(coveredLanes(anySample, 0)));
}

export function buildShadeKernel(module: ModuleBuilder, program: SoftwareProgram, key: ShadeKey): DefinedFunction {
  const { code } = program;
  return module.function('shade', SHADE_PARAMETERS, [], (f, draw, start, end, scratch) => {
    const [state, uniforms, resources] = [DRAW.state, DRAW.uniforms, DRAW.resources].map((field) =>
      f.let(i32.load(draw, field)),
    );
    const batch = f.let(i32.load(scratch, RASTER.batch));
    const outputs = {
      tests: new DepthStencilTests(f, key.tests, batch, state),
      writers: key.colours.map((colour) => new ColourWriter(f, colour, batch, state)),
      passed: f.local('i32'),
    };
    let inputs: FragmentInputs;
    const emitter = new ShaderEmitter(module, f, program, code.fragment!, {
      uniforms,
      resources,
      scratch,
      fuel: i32.load(state, STATE.fuel),
      input: (slot) => inputs.input(slot),
      interpolate: (slot, at, operands) => inputs.interpolate(slot, at, operands),
      system: (name, component) => inputs.system(name, component),
    });
    emitter.hoist();

    f.for(start, end, QUAD.BYTES, (quad) => {
      const { position, setup, coverage } = loadQuad(f, quad);
      const pixels = f.let(pixelsOfQuad(position));
      forEachInvocation(f, key, coverage, (sample, live) => {
        const fragment = { batch, state, setup, pixels, coverage, sample, live };
        inputs = new FragmentInputs(f, key, code, fragment);
        writeResults(f, key, outputs, { ...fragment, position, inputs }, emitter.run(live));
      });
    });
    if (key.counts) addToQuery(f, state, outputs.passed);
  });
}
