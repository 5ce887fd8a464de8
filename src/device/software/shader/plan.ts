/** All that is worked out about a shader once, whichever kernels it is then emitted into. */
import { isExpanded } from '../../../glsl/ir/expansions';
import type { Input, LocalArray, Memory, Node, Region, Result, Shader } from '../../../glsl/ir/ir';
import type { StoreMemory, SystemInput, Value, Variable } from '../../../glsl/ir/ir';
import { constantsOfExpansion } from '../../../glsl/ir/fold';
import { extendLifetime, type Lifetime, variableLifetimes } from '../../../glsl/ir/lifetimes';
import { splitFragmentShader } from '../phases/fragment-phases';
import { append } from '../../../glsl/ir/lists';
import { extendOverLoops, type Outline, outlineOf, type Place } from '../../../glsl/ir/outline';
import { shaderTraits, type ShaderTraits } from '../../../glsl/ir/traits';
import { isSizeQuery, type StrideOfSource, Uniformity } from '../../../glsl/ir/uniformity';
import { operandsOf } from '../../../glsl/ir/walk';
import type { ProgramCode } from '../../../glsl/program-code';
import { OutOfMemory } from '../../resources';
import { type AccessGroups, groupAccesses } from './access-groups';
import { lengthOfAll, weightOf } from './costs';
import { MOST_ARRAY_ELEMENTS, MOST_HOISTED_VALUES } from '../layout/scratch';

/** Keeps a kernel within the 7.6 MB that V8 allows a function. */
const MOST_INSTRUCTIONS = 150_000;

const SAME_IN_ALL_LANES: ReadonlySet<SystemInput> = new Set<SystemInput>([
  ...(['drawId', 'baseVertex', 'baseInstance', 'depthRange', 'targetSize', 'sampleCount'] as const),
  ...(['workGroupId', 'workGroupCount'] as const),
]);

/** A vector of a compute shader holds invocations of one row, if the rows are a multiple of four long. */
export const hasWholeRows = (code: ProgramCode): boolean => code.workGroupSize[0] % 4 === 0;

export function strideOfSystem(code: ProgramCode): StrideOfSource {
  return (source) => {
    if (source.kind !== 'system') return undefined;
    if (source.name !== 'localInvocationId') return SAME_IN_ALL_LANES.has(source.name) ? 0 : null;
    if (hasWholeRows(code)) return source.component === 0 ? 1 : 0;
    return code.workGroupSize[source.component] === 1 ? 0 : null;
  };
}

/** The shader that a plan's own is a phase of. */
interface Whole {
  readonly shader: Shader;
  readonly phases: number;
}

export class Plan {
  /** Of the whole shader. */
  readonly traits: ShaderTraits;
  readonly outline: Outline;
  readonly uniformity: Uniformity;
  readonly groups: AccessGroups;
  /** The nodes that are the same throughout a draw, in order. */
  readonly perDraw = new Set<Node>();
  /** Those of them that the rest of the shader reads. */
  readonly hoisted = new Set<Value>();
  /** The constants, as bits where they belong to an expansion, and the per-draw values that vector code reads. */
  readonly invariants = new Set<Value | number>();
  /** What must be set up just before a node, and what is not needed after it. */
  readonly opening = new Map<Node, (Variable | Input)[]>();
  readonly closing = new Map<Node, (Variable | Value)[]>();
  /** They are all set where their access stands. */
  readonly results = new Map<Node, Result[]>();
  /** Each element takes a vector. */
  readonly arrayStarts = new Map<LocalArray, number>();
  arrayElements = 0;
  /** The instructions in one round of each loop, without its inner loops; under null, those outside all loops. */
  readonly weights = new Map<Region | null, number>();
  private readonly mostHoisted: number;

  constructor(
    private readonly code: ProgramCode,
    readonly shader: Shader,
    private readonly strideOfSource = strideOfSystem(code),
    whole: Whole = { shader, phases: 1 },
  ) {
    this.traits = shaderTraits(whole.shader);
    this.mostHoisted = Math.min(MOST_HOISTED_VALUES.each, MOST_HOISTED_VALUES.all / whole.phases);
    this.outline = outlineOf(shader.body);
    const lifetimes = variableLifetimes(shader.body, this.outline);
    this.uniformity = new Uniformity(shader.body, this.outline, lifetimes, strideOfSource);
    this.groups = groupAccesses(shader.body, this.uniformity);
    for (const [node, { loop }] of this.outline) {
      const region = (loop?.node ?? null) as Region | null;
      if (this.isPerDraw(node)) this.perDraw.add(node);
      else this.weights.set(region, (this.weights.get(region) ?? 0) + weightOf(node));
      if (node.kind === 'result') append(this.results, node.source, node);
      if ('array' in node && !node.array.constant) this.placeArray(node.array);
    }
    checkLength([this]);
    for (const [variable, { first, last }] of lifetimes) {
      append(this.opening, first.node, variable);
      append(this.closing, last.node, variable);
    }
    this.findUses();
  }

  /** The nodes that each invocation runs. */
  get work(): Node[] {
    return [...this.outline.keys()].filter((node) => !this.perDraw.has(node) && !this.isDirect(node));
  }

  get loops(): Region[] {
    return [...this.outline.keys()].filter((node): node is Region => node.kind === 'loop');
  }

  /** Whether the memory is the default block or one uniform block, whose size is fixed and which no shader changes. */
  isUniformMemory(memory: Memory): boolean {
    if (typeof memory === 'string') return memory === 'uniforms';
    return !memory.index && this.code.buffers[memory.first]?.kind === 'uniform';
  }

  /** Whether the value is a word of uniform memory at a fixed place, which needs no node of its own. */
  isDirect(node: Node | Value): boolean {
    return node.kind === 'loadMemory' && node.offset.kind === 'constant' && this.isUniformMemory(node.memory);
  }

  isSavedAsScalar(store: StoreMemory): boolean {
    return store.value.type !== 'float' && this.strideOfSource(store) !== null;
  }

  private isPerDraw(node: Node): boolean {
    if (node.kind === 'result') return this.perDraw.has(node.source);
    if (this.isDirect(node) || this.perDraw.size >= this.mostHoisted - 4) return false;
    const fixed = node.kind === 'loadMemory' && this.isUniformMemory(node.memory);
    if (!fixed && node.kind !== 'operation' && node.kind !== 'memorySize' && !isSizeQuery(node)) return false;
    return operandsOf(node).every((value) => this.isInvariant(value));
  }

  private placeArray(array: LocalArray): void {
    if (this.arrayStarts.has(array)) return;
    this.arrayStarts.set(array, this.arrayElements);
    this.arrayElements += array.length;
    if (this.arrayElements > MOST_ARRAY_ELEMENTS) {
      throw new OutOfMemory(
        `a shader's arrays hold more than the ${MOST_ARRAY_ELEMENTS} scalars that there is room for`,
      );
    }
  }

  private findInvariants(node: Node): void {
    const scalar = 'type' in node && node.type !== 'float' && this.uniformity.strideOf(node) !== null;
    if (scalar || node.kind === 'if' || this.isDirect(node)) return;
    for (const value of operandsOf(node)) if (this.isInvariant(value)) this.invariants.add(value);
    if (node.kind !== 'operation' || !isExpanded(node.operator)) return;
    for (const bits of constantsOfExpansion(node.operator)) this.invariants.add(bits);
  }

  private isInvariant(value: Value): boolean {
    return value.kind === 'constant' || this.perDraw.has(value) || this.isDirect(value);
  }

  private findUses(): void {
    const { outline, perDraw } = this;
    const lastUses = new Map<Value, Place>();
    // Inputs are fetched as late as they can be, but not in loops.
    const inputs = new Map<Input, Lifetime>();
    for (const [node, place] of outline) {
      if (perDraw.has(node)) continue;
      this.findInvariants(node);
      const made = node.kind === 'storeMemory' ? outline.get(this.groups.stores.get(node)!.at(-1)!)! : place;
      for (const value of operandsOf(node)) {
        if (value.kind === 'constant') continue;
        const use = extendOverLoops(made, outline.get(value)!.start);
        if (perDraw.has(value)) this.hoisted.add(value);
        else if (use.end > (lastUses.get(value)?.end ?? -1)) lastUses.set(value, use);
        if (value.kind === 'input') extendLifetime(inputs, value, use);
      }
    }
    for (const { value } of this.shader.outputs) {
      if (value.kind !== 'constant' && perDraw.has(value)) this.hoisted.add(value);
      if (value.kind === 'input' && inputs.has(value)) extendLifetime(inputs, value, this.lastPlace());
      lastUses.delete(value);
    }
    for (const [input, { first }] of inputs) append(this.opening, first.node, input);
    for (const [value, place] of lastUses) append(this.closing, place.node, value);
  }

  private lastPlace(): Place {
    return this.outline.get(this.shader.body.at(-1)!)!;
  }
}

function checkLength(phases: readonly Plan[]): void {
  const instructions = lengthOfAll(phases.flatMap(({ outline }) => [...outline.keys()]));
  if (instructions <= MOST_INSTRUCTIONS) return;
  throw new OutOfMemory(
    `the ${phases[0].shader.stage} shader compiles to about ${instructions} instructions, past the software device's limit of ${MOST_INSTRUCTIONS}`,
  );
}

function once<Planned>(make: (code: ProgramCode) => Planned): (code: ProgramCode) => Planned {
  const known = new WeakMap<ProgramCode, Planned>();
  return (code) => {
    if (!known.has(code)) known.set(code, make(code));
    return known.get(code)!;
  };
}

export const planVertices = once((code) => new Plan(code, code.vertex!));

/** Of the fragment shader's phases, whose frames hold only vectors. */
export const planPhases = once((code) => {
  const strides: StrideOfSource = (source) => (source.kind === 'storeMemory' ? null : strideOfSystem(code)(source));
  const { phases } = splitFragmentShader(code.fragment!);
  const whole = { shader: code.fragment!, phases: phases.length };
  const planned = phases.map(({ shader }) => new Plan(code, shader, strides, whole));
  checkLength(planned);
  return planned;
});
