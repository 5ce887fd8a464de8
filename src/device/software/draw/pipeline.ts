/** The kernels that one combination of program and state runs, each keyed by only what its own code depends on. */
import * as GL from '../../../constants.generated';
import type { Channel } from '../../../formats';
import { shaderTraits } from '../../../glsl/ir/traits';
import type { DrawState, RasterState } from '../../state';
import { arenaBytesFor, geometryKernel } from '../geometry/geometry-kernel';
import { buildVertexKernel, vertexCrossing, type VertexKey } from '../geometry/vertex-kernel';
import { type VertexLayout, vertexLayout } from '../geometry/vertex-layout';
import { type ExpansionKey, expansionKernel, type FaceKey } from '../raster/expansion';
import { type RasterKey, rasterKernel } from '../raster/raster-kernel';
import { buildShadeKernel, shadeCrossing, type ShadeKey } from '../raster/shade-kernel';
import { type TestKey, testKernel } from '../raster/test-kernel';
import type { Kernels } from '../runtime';
import type { SoftwareProgram } from '../shader';
import type { AttributeTable } from './attribute-table';
import { formatOf, isMultisampled, planFragments } from './fragment-plan';
import type { CornerCount } from '../geometry/topology';

export interface PipelineRequest {
  readonly state: DrawState;
  readonly attributes: AttributeTable;
  readonly corners: CornerCount;
  /** An occlusion query is active. */
  readonly counts: boolean;
}

export function keyText(stage: string, key: object): string {
  return stage + JSON.stringify(key, (field, value) => (field === 'format' ? value.id : value));
}

function offsetChannel({ target, raster }: DrawState, mode: number): Channel | null {
  const enabled = mode === GL.FILL ? raster.offsetFill : mode === GL.LINE ? raster.offsetLine : raster.offsetPoint;
  return enabled && target.depth ? formatOf(target.depth).depth : null;
}

function expansionKey(state: DrawState, corners: CornerCount): ExpansionKey {
  const face = (mode: number): FaceKey => ({ mode, offset: mode === GL.FILL ? null : offsetChannel(state, mode) });
  const faces = corners === 3 ? ([face(state.raster.frontMode), face(state.raster.backMode)] as const) : null;
  return { multisample: isMultisampled(state), faces };
}

const usesMode = ({ frontMode, backMode }: RasterState, mode: number): boolean =>
  frontMode === mode || backMode === mode;

export class Pipeline {
  readonly corners: CornerCount;
  readonly rasterises: boolean;
  readonly outlined: boolean;
  readonly sizesPoints: boolean;
  /** It writes memory that another draw of its batch could be reading. */
  readonly writesMemory: boolean;
  readonly loops: boolean;
  readonly counts: boolean;
  readonly instructions: number;
  readonly layout: VertexLayout;
  readonly vertexKernel: number;
  rasterKernel = 0;
  testKernel = 0;
  expansionKernel = 0;
  shadeKernel = 0;
  flags = 0;
  private readonly captures: boolean;
  private readonly provokingFirst: boolean;
  private readonly primitiveIds: boolean;
  private readonly program: SoftwareProgram;
  private readonly geometryKernels: number[] = [];

  constructor(
    private readonly kernels: Kernels,
    request: PipelineRequest,
  ) {
    const { state, corners } = request;
    const { raster, target } = state;
    const program = (this.program = state.program as SoftwareProgram);
    const { code } = program;
    this.corners = corners;
    this.counts = request.counts;
    this.rasterises = !raster.discard && target.width > 0 && target.height > 0;
    this.captures = state.feedback !== null && code.feedback !== null;
    this.provokingFirst = raster.provokingFirst;
    this.outlined = corners === 3 && (usesMode(raster, GL.LINE) || usesMode(raster, GL.POINT));
    this.sizesPoints = corners === 1 || (corners === 3 && usesMode(raster, GL.POINT));
    this.primitiveIds = code.fragment !== null && shaderTraits(code.fragment).systemInputs.has('primitiveId');
    const traits = [code.vertex, code.fragment].flatMap((shader) => (shader ? [shaderTraits(shader)] : []));
    this.writesMemory = this.captures || traits.some(({ sideEffects }) => sideEffects);
    this.loops = traits.some(({ loops }) => loops);
    this.instructions = traits.reduce((sum, { length }) => sum + length, 0);

    const key: VertexKey = {
      attributes: request.attributes.keys,
      rasterises: this.rasterises,
      captures: this.captures,
      pointSize: !this.sizesPoints ? 'none' : raster.programPointSize ? 'shader' : 'fixed',
      clipDistances: raster.clipDistances,
    };
    this.layout = vertexLayout(code, this.sizesPoints, raster.clipDistances);
    this.vertexKernel = program.variant(
      keyText('vertex', key),
      (module) => buildVertexKernel(module, program, key),
      () => vertexCrossing(program),
    ).slot;
    if (this.rasterises) this.compileFragmentKernels(request);
  }

  arenaBytesFor(primitives: number): number {
    return arenaBytesFor(this.rasterises ? primitives : 0, this.corners, this.layout.bytes);
  }

  geometryKernel(mode: number, indexBytes: number, restart: boolean): number {
    const variant = (mode * 5 + indexBytes) * 2 + (restart ? 1 : 0);
    return (this.geometryKernels[variant] ??= geometryKernel(this.kernels, {
      mode,
      indexBytes,
      restart,
      provokingFirst: this.provokingFirst && (mode === GL.TRIANGLE_STRIP || mode === GL.TRIANGLE_FAN),
      rasterises: this.rasterises,
      captures: this.captures,
      sideEffects: shaderTraits(this.program.code.vertex!).sideEffects,
      outlined: this.outlined,
      primitiveIds: this.primitiveIds,
    }).slot);
  }

  private compileFragmentKernels({ state, corners, counts }: PipelineRequest): void {
    const { kernels, program } = this;
    const { raster, target } = state;
    const plan = planFragments(state, program.code, counts);
    const multisample = isMultisampled(state);
    const sampling = { samples: target.samples, multisample };
    const { depthClamp } = raster;
    const points = corners === 1;
    const everySample = 2 ** target.samples - 1;
    this.flags = plan.flags;

    const rasterKey: RasterKey = {
      ...sampling,
      points,
      shades: plan.shades,
      primitiveIds: this.primitiveIds,
      offset: corners === 3 ? offsetChannel(state, GL.FILL) : null,
      sampleMask: multisample ? raster.sampleMask & everySample : everySample,
    };
    this.rasterKernel = kernels.shared(keyText('raster', rasterKey), rasterKernel(rasterKey)).slot;
    const testKey: TestKey = {
      ...sampling,
      depthClamp,
      tests: plan.earlyTests,
      counts: counts && !plan.late,
      shades: plan.shades,
    };
    this.testKernel = kernels.shared(keyText('test', testKey), testKernel(kernels, testKey)).slot;
    if (corners > 1) {
      const key = expansionKey(state, corners);
      this.expansionKernel = kernels.shared(keyText('expansion', key), expansionKernel(kernels, key)).slot;
    }
    if (!plan.shades) return;

    const shadeKey: ShadeKey = {
      ...sampling,
      points,
      depthClamp,
      tests: plan.lateTests,
      counts: counts && plan.late,
      colours: plan.colours,
      alphaToCoverage: plan.alphaToCoverage,
      alphaToOne: multisample && raster.alphaToOne,
      perSample: multisample && (program.code.perSample || raster.sampleShading),
      pointOriginUpper: points && raster.pointOriginUpper,
    };
    this.shadeKernel = program.variant(
      keyText('shade', shadeKey),
      (module) => buildShadeKernel(module, program, shadeKey),
      () => shadeCrossing(program),
    ).slot;
  }
}
