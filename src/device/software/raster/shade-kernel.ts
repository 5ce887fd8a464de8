/** Runs a program's fragment shader over queued quads, then the late tests, blending and the writes. */
import type { Output } from '../../../glsl/ir/ir';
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
import { RASTER, STAGED_QUADS } from '../draw/scratch';
import { type ColourKey, ColourWriter } from '../output/colour-writer';
import { type DepthStencilKey, DepthStencilTests } from '../output/depth-stencil';
import { ShaderEmitter, type SoftwareProgram } from '../shader';
import { absentComponent } from '../texel';
import { type Fragment, FragmentInputs, type InputKey, moved, offsetOfSample } from './fragment-inputs';
import { SHADE_PARAMETERS } from './fragment-queue';
import {
  addToQuery,
  centreDisplacement,
  type QueuedQuad,
  clampToDepthRange,
  columnOf,
  coveredLanes,
  depthPlane,
  loadQuad,
  pixelsOfQuad,
  rowOf,
} from './quad';
import { type Shaded, StagedResults } from './staged-results';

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
    if (key.counts) f.increase(passed, i32.popcnt(i32x4.bitmask(mask)));
    for (const write of sampleWriters) write({ x, y, sample }, mask);
  };
  if (key.samples === 1) writeSample(0, result.live);
  else if (key.perSample) writeSample(fragment.sample, result.live);
  else
    for (let sample = 0; sample < key.samples; sample++)
      writeSample(sample, v128.and(coveredLanes(coverage, sample), result.live));
}

/** Calls `shade` once for the quads, or once for each sample, with each quad's lanes that have something covered. */
function forEachInvocation(
  f: FunctionBuilder,
  key: ShadeKey,
  coverages: I32[],
  shade: (sample: I32, live: V128[]) => void,
): void {
  if (key.perSample) {
    f.for(0, key.samples, 1, (sample, next) => {
      const live = coverages.map((coverage) => f.let(coveredLanes(coverage, sample)));
      f.branchIf(next, i32.eqz(v128.anyTrue(live.reduce<V128>((a, b) => v128.or(a, b), v128.zero))));
      shade(sample, live);
    });
    return;
  }
  const live = coverages.map((bits) => {
    for (let samples = key.samples; samples > 1; samples /= 2) bits = f.let(i32.or(bits, i32.shrU(bits, 2 * samples)));
    return f.let(coveredLanes(bits, 0));
  });
  shade(i32.const(0), live);
}

/** A last quad that has no partner is paired with itself, covering nothing. */
function loadPair(f: FunctionBuilder, quad: I32, end: I32): QueuedQuad[] {
  const paired = f.let(i32.ltU(i32.add(quad, QUAD.BYTES), end));
  const second = loadQuad(f, f.let(i32.add(quad, i32.select(paired, QUAD.BYTES, 0))));
  return [loadQuad(f, quad), { ...second, coverage: f.let(i32.select(paired, second.coverage, 0)) }];
}

/** `gl_FragColor` is an output for every draw buffer, of which most are absent. */
function isUsed({ colours, alphaToCoverage }: ShadeKey, { name, index }: Output): boolean {
  return (
    name !== 'colour' || (alphaToCoverage && index === 3) || colours.some(({ drawBuffer }) => drawBuffer === index >> 2)
  );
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
    let inputs: FragmentInputs[];
    const emitter = new ShaderEmitter(module, f, program, code.fragment!, {
      uniforms,
      resources,
      scratch,
      fuel: i32.load(state, STATE.fuel),
      input: (slot, turn) => inputs[turn].input(slot),
      interpolate: (slot, at, operands, turn) => inputs[turn].interpolate(slot, at, operands),
      system: (name, component, turn) => inputs[turn].system(name, component),
    });
    emitter.hoist();

    const pairs = emitter.prefersPairs;
    const shadeQuads = (from: I32, to: I32, finish: (fragment: Fragment, result: Shaded) => void): void => {
      f.for(from, to, (pairs ? 2 : 1) * QUAD.BYTES, (first) => {
        const quads = pairs ? loadPair(f, first, to) : [loadQuad(f, first)];
        const coverages = quads.map(({ coverage }) => coverage);
        forEachInvocation(f, key, coverages, (sample, live) => {
          const fragments = quads.map((quad, turn) => ({ ...quad, batch, state, sample, live: live[turn] }));
          inputs = fragments.map((fragment) => new FragmentInputs(f, key, code, fragment));
          const results = pairs ? emitter.runPair(live[0], live[1]) : [emitter.run(live[0])];
          for (const [turn, result] of results.entries()) finish(fragments[turn], result);
        });
      });
    };

    if (key.perSample) shadeQuads(start, end, (fragment, result) => writeResults(f, key, outputs, fragment, result));
    else {
      // The processor overlaps the rounds of two short loops better than those of one long one.
      const staging = new StagedResults(
        f,
        code.fragment!.outputs.filter((output) => isUsed(key, output)),
        scratch,
      );
      f.for(start, end, STAGED_QUADS * QUAD.BYTES, (from) => {
        const to = f.let(i32.minU(i32.add(from, STAGED_QUADS * QUAD.BYTES), end));
        staging.rewind();
        shadeQuads(from, to, (_, result) => staging.put(result));
        staging.rewind();
        f.for(from, to, QUAD.BYTES, (quad) => {
          const result = staging.take();
          writeResults(
            f,
            key,
            outputs,
            { ...loadQuad(f, quad), batch, state, sample: i32.const(0), live: result.live },
            result,
          );
        });
      });
    }
    if (key.counts) addToQuery(f, state, outputs.passed);
  });
}
