/** Runs a program's vertex shader over the scratch's list of vertices. */
import type { SystemInput } from '../../../glsl/ir/ir';
import { LIMITS } from '../../../limits';
import {
  BLOCK_LANES,
  blockSteps,
  clampFloat,
  f32x4,
  i32,
  i32x4,
  LANES,
  TARGETS,
  transpose,
  v128,
} from '../../../kernel';
import type { DefinedFunction, FunctionBuilder, I32, ModuleBuilder, V128 } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import {
  ATTRIBUTE,
  CAPTURE,
  CLIPPING_PLANES,
  DRAW,
  FRUSTUM_PLANES,
  OUTSIDE,
  STATE,
  UNUSABLE_W_BIT,
} from '../layout/records';
import { GEOMETRY } from '../layout/scratch';
import { type Crossing, stopIfAsked } from '../runtime';
import {
  countsFuelByLane,
  fullTank,
  leastBlocksToCross,
  mostBlocks,
  planVertices,
  ShaderEmitter,
  type ShaderResult,
  type SoftwareProgram,
} from '../shader';
import { countingFrom } from './assembly';
import { type AttributeKey, fetchAttribute, type VertexNumbers } from './attribute-fetch';
import { captureVertices } from './capture';
import { VERTEX_SIGNATURE } from './geometry-kernel';
import { PLANE_AXES, project } from './projection';
import { vertexLayout } from './vertex-layout';

export interface VertexKey {
  /** In the order of the draw's attribute table. */
  readonly attributes: readonly AttributeKey[];
  readonly rasterises: boolean;
  readonly captures: boolean;
  readonly pointSize: 'none' | 'fixed' | 'shader';
  readonly clipDistances: number;
}

type Outputs = ShaderResult['output'];

const distanceIndices = (mask: number): number[] =>
  Array.from({ length: LIMITS.clipDistances }, (_, index) => index).filter((index) => mask & (1 << index));

/** For each outcode bit, the lanes that are on the inner side. NaN is outside. */
function insideTests(
  f: FunctionBuilder,
  key: VertexKey,
  state: Pointer<'state'>,
  position: V128[],
  output: Outputs,
): [number, V128][] {
  const w = position[3];
  const tests = PLANE_AXES.map((axis, plane): [number, V128] => {
    const bound = f32x4.mul(v128.load32Splat(state, STATE.planes + 4 * plane), w);
    return [plane, (plane & 1 ? f32x4.le : f32x4.ge)(position[axis], bound)];
  });
  for (const index of distanceIndices(key.clipDistances)) {
    tests.push([FRUSTUM_PLANES + index, f32x4.ge(output('clipDistance', index) ?? v128.zero, 0)]);
  }
  for (const index of distanceIndices(-1)) {
    const distance = output('cullDistance', index);
    if (distance) tests.push([CLIPPING_PLANES + index, f32x4.ge(distance, 0)]);
  }
  tests.push([UNUSABLE_W_BIT, v128.and(f32x4.gt(w, 0), f32x4.lt(w, Infinity))]);
  return tests.map(([bit, inside]) => [bit, f.let(inside)]);
}

function vertexHeader(
  f: FunctionBuilder,
  key: VertexKey,
  state: Pointer<'state'>,
  position: V128[],
  output: Outputs,
): V128[] {
  const [projectedX, ...rest] = project(f, state, position, key.pointSize !== 'none');
  const x = f.let(projectedX);
  const tests = insideTests(f, key, state, position, output);
  f.if(i32.eqz(i32x4.allTrue(tests.map(([, inside]) => inside).reduce((a, b) => v128.and(a, b)))), () => {
    const bits = tests.map(([bit, inside]) => v128.andnot(1 << bit, inside)).reduce((a, b) => v128.or(a, b));
    const outcode = f.let(v128.and(bits, v128.load32Splat(state, STATE.planeMask)));
    f.set(x, v128.choose(x, v128.or(outcode, OUTSIDE), i32x4.eq(outcode, 0)));
  });
  return [x, ...rest];
}

function vertexBody(
  program: SoftwareProgram,
  key: VertexKey,
  state: Pointer<'state'>,
  w: V128,
  output: Outputs,
): V128[] {
  const words = program.code.varyings.map(({ interpolation }, slot) => {
    const value = output('varying', slot) ?? v128.zero;
    return interpolation === 'noperspective' ? f32x4.mul(value, w) : value;
  });
  if (key.pointSize !== 'none') {
    const written = key.pointSize === 'shader' ? output('pointSize', 0) : undefined;
    words.push(clampFloat(written ?? v128.load32Splat(state, STATE.pointSize), 1, LIMITS.pointSize));
  }
  for (let index = 0; key.clipDistances >> index > 0; index++) words.push(output('clipDistance', index) ?? v128.zero);
  return words;
}

function systemValue(
  name: SystemInput,
  component: number,
  draw: Pointer<'draw'>,
  state: Pointer<'state'>,
  numbers: VertexNumbers,
): V128 {
  switch (name) {
    case 'vertexId':
    case 'instanceId':
    case 'baseInstance':
      return numbers[name];
    case 'baseVertex':
    case 'drawId':
      return v128.load32Splat(draw, DRAW[name]);
    case 'depthRange':
      return v128.load32Splat(state, STATE.near + 4 * component);
    default:
      throw new Error(`A vertex shader has no ${name}.`);
  }
}

/** What fetching, projecting and storing a block of vertices takes, roughly. */
const INSTRUCTIONS_AROUND = 100;

export function vertexCrossing({ code }: SoftwareProgram): Crossing | null {
  const plans = [planVertices(code)];
  if (mostBlocks(plans) < TARGETS.avx512.blocks) return null;
  return (_draw, count) => i32.geU(count, BLOCK_LANES * leastBlocksToCross(plans, INSTRUCTIONS_AROUND));
}

export function buildVertexKernel(module: ModuleBuilder, program: SoftwareProgram, key: VertexKey): DefinedFunction {
  const { code } = program;
  const plan = planVertices(code);
  const { bytes } = vertexLayout(code, key.pointSize !== 'none', key.clipDistances);
  return module.function('vertex', VERTEX_SIGNATURE, (f, draw, count, out, scratch) => {
    const [state, uniforms, resources, table, capture] = [
      DRAW.state,
      DRAW.uniforms,
      DRAW.resources,
      DRAW.attributes,
      DRAW.capture,
    ].map((field) => f.let(i32.load(draw, field)));
    const instanceMask = f.let(i32.select(i32.gtU(i32.load(draw, DRAW.instances), 1), -1, 0));
    const captureLimit = key.captures ? f.let(i32.minU(f.let(i32.load(capture, CAPTURE.vertices)), count)) : null;
    const numbers = {
      vertexId: f.local('v128', f.target.blocks),
      instanceId: f.local('v128', f.target.blocks),
      baseInstance: v128.load32Splat(draw, DRAW.baseInstance),
    };
    const attributes = new Map<number, V128[]>();
    const emitter = new ShaderEmitter(f, program, plan, {
      uniforms,
      resources,
      scratch,
      input: (slot) => attributes.get(slot >> 2)![slot & 3],
      interpolate: () => {
        throw new Error('A vertex shader cannot interpolate.');
      },
      system: (name, component) => systemValue(name, component, draw, state, numbers),
    });
    emitter.hoist();

    // Blocks past the end of the list repeat its last one.
    const lastBlock = f.let(i32.and(i32.sub(count, 1), -BLOCK_LANES));
    const shade = (first: I32): void => {
      stopIfAsked(f, scratch);
      const vertex = blockSteps(f, first, BLOCK_LANES, lastBlock);
      const offset = f.let(i32.shl(vertex, 2));
      const index = v128.load(i32.add(scratch, offset), GEOMETRY.vertexIds);
      f.set(numbers.vertexId, i32x4.add(index, v128.load32Splat(draw, DRAW.baseVertex)));
      f.set(numbers.instanceId, v128.load(i32.add(scratch, i32.and(offset, instanceMask)), GEOMETRY.instanceIds));
      for (const [position, attribute] of key.attributes.entries()) {
        const entry = f.let(i32.add(table, position * ATTRIBUTE.BYTES));
        attributes.set(attribute.location, fetchAttribute(f, attribute, entry, numbers));
      }
      const fuel = plan.traits.loops
        ? fullTank(f, scratch, i32.load(state, STATE.fuel), countsFuelByLane([plan]))
        : null;
      const { output } = emitter.run({ live: i32x4.ltS(countingFrom(vertex), i32x4.splat(count)), fuel });

      if (captureLimit) {
        const site = { capture, scratch, vertex, limit: captureLimit };
        captureVertices(f, code.feedback!, site, (word) => output('feedback', word) ?? v128.zero);
      }
      if (!key.rasterises) return;
      const position = LANES.map((axis) => f.let(output('position', axis) ?? v128.zero));
      const clipPositions = f.let(i32.add(scratch, i32.shl(offset, 2)));
      f.do(...position.map((value, axis) => v128.store(clipPositions, GEOMETRY.clipPositions + 16 * axis, value)));
      const words = [
        ...vertexHeader(f, key, state, position, output),
        ...vertexBody(program, key, state, position[3], output),
      ];
      const place = f.let(i32.add(out, i32.mul(vertex, bytes)));
      for (let word = 0; word < words.length; word += 4) {
        const rows = transpose(
          f,
          LANES.map((index) => words[word + index] ?? v128.zero),
        );
        f.do(...rows.map((row, lane) => v128.store(place, lane * bytes + 4 * word, row)));
      }
    };
    f.widened(f.target.blocks, () => f.for(0, count, f.lanes, shade));
  });
}
