/** The functions that involve other invocations: derivatives, interpolation, votes, atomics and barriers. */
import type { AtomicOperator, Interpolate, Marker, Operator, Value } from '../ir/ir';
import { COMPUTE, COUNTERS, IMAGES, NEVER, SAMPLE_INTERPOLATION, since, type Since } from '../language';
import type { InMemory } from '../lower/resources';
import { INT } from '../types';
import { direct } from './maths';
import { type CallSite, each, type Emit, type Family, type FunctionTable } from './overloads';

const DERIVATIVES = since(110, 300, 'OES_standard_derivatives');
const DERIVATIVE_CONTROL = since(450, NEVER, 'ARB_derivative_control');
const ATOMICS = since(430, 310, 'ARB_shader_storage_buffer_object', 'ARB_compute_shader');

function derivative(emit: Emit, from: Since): Family[] {
  return [['F = F', emit, { since: from, stage: 'fragment' }]];
}

function width(alongX: Operator, alongY: Operator): Emit {
  return each((e, x) => e.op('fadd', e.op('fabs', e.op(alongX, x)), e.op('fabs', e.op(alongY, x))));
}

function interpolation(at: Interpolate['at'], more: string): Family[] {
  const emit: Emit = ({ emitter: { builder }, places }, _, operands = []) => {
    // An element that is picked at run time is a choice among inputs.
    const again = (value: Value): Value => {
      if (value.kind === 'input') return builder.interpolate(value.slot, at, operands);
      if (value.kind !== 'operation' || value.operator !== 'fselect') return value;
      const [condition, yes, no] = value.operands;
      return builder.select(condition, again(yes), again(no));
    };
    return places[0].load().map(again);
  };
  return [[`F = interpolant:F${more}`, emit, { since: SAMPLE_INTERPOLATION, stage: 'fragment', purity: 'reads' }]];
}

/** Each invocation votes alone, which GLSL allows: it leaves the size of a group open. */
function vote(emit: Emit, from: Since): Family[] {
  return [['bool = bool', emit, { since: from, purity: 'reads' }]];
}

function barrier(kind: Marker['kind'], from: Since, stage: 'compute' | null = null): Family[] {
  const emit: Emit = ({ emitter }) => {
    emitter.builder.mark(kind);
    return [];
  };
  return [['void =', emit, { since: from, stage, purity: 'writes' }]];
}

/** The endings of the atomic functions' names, with their signed and unsigned operators. */
export const ATOMIC_OPERATORS: Readonly<Record<string, readonly [AtomicOperator, AtomicOperator]>> = {
  Add: ['add', 'add'],
  Min: ['smin', 'umin'],
  Max: ['smax', 'umax'],
  And: ['and', 'and'],
  Or: ['or', 'or'],
  Xor: ['xor', 'xor'],
  Exchange: ['exchange', 'exchange'],
  CompSwap: ['compare', 'compare'],
};

function atomic(
  { emitter, places }: CallSite,
  operator: AtomicOperator,
  value: Value,
  expected: Value | null = null,
): Value {
  const target = places[0] as InMemory;
  return emitter.builder.atomic(operator, target.memory, target.address, value, expected);
}

function atomicEmit(ending: string): Emit {
  const [signed, unsigned] = ATOMIC_OPERATORS[ending];
  return (site, _, [first], second) => {
    const operator = site.overload.result === INT ? signed : unsigned;
    return [second ? atomic(site, operator, second[0], first) : atomic(site, operator, first)];
  };
}

function counter(emit: Emit, more = '', from = COUNTERS): Family[] {
  return [[`uint = place:atomic_uint${more}`, emit, { since: from, purity: 'writes' }]];
}

const addToCounter = (site: CallSite, amount: number): Value => atomic(site, 'add', site.emitter.builder.int(amount));

/** The functions that came with GLSL 4.60 are also known to their extensions, with `ARB` after their names. */
function addedIn460(suffix: '' | 'ARB'): FunctionTable {
  const counters = suffix ? since(NEVER, NEVER, 'ARB_shader_atomic_counter_ops') : since(460, NEVER);
  const votes = suffix ? since(NEVER, NEVER, 'ARB_shader_group_vote') : since(460, NEVER);
  const table: Record<string, () => Family[]> = {
    [`anyInvocation${suffix}`]: () => vote((_, x) => x, votes),
    [`allInvocations${suffix}`]: () => vote((_, x) => x, votes),
    [`allInvocationsEqual${suffix}`]: () => vote(({ emitter }) => [emitter.builder.bool(true)], votes),
    [`atomicCounterSubtract${suffix}`]: () =>
      counter((site, _, [amount]) => [atomic(site, 'add', site.emitter.op('ineg', amount))], ' uint', counters),
  };
  for (const ending of Object.keys(ATOMIC_OPERATORS)) {
    table[`atomicCounter${ending}${suffix}`] = () =>
      counter(atomicEmit(ending), ending === 'CompSwap' ? ' uint uint' : ' uint', counters);
  }
  return table;
}

function memoryAtomics(ending: string): Family[] {
  const signature = (type: string): string =>
    `${type} = memory:${type} ${type}${ending === 'CompSwap' ? ` ${type}` : ''}`;
  return [[`${signature('int')}, ${signature('uint')}`, atomicEmit(ending), { since: ATOMICS, purity: 'writes' }]];
}

export const INVOCATIONS: FunctionTable = {
  dFdx: () => derivative(direct('dFdxFine'), DERIVATIVES),
  dFdy: () => derivative(direct('dFdyFine'), DERIVATIVES),
  fwidth: () => derivative(width('dFdxFine', 'dFdyFine'), DERIVATIVES),
  dFdxFine: () => derivative(direct('dFdxFine'), DERIVATIVE_CONTROL),
  dFdyFine: () => derivative(direct('dFdyFine'), DERIVATIVE_CONTROL),
  fwidthFine: () => derivative(width('dFdxFine', 'dFdyFine'), DERIVATIVE_CONTROL),
  dFdxCoarse: () => derivative(direct('dFdxCoarse'), DERIVATIVE_CONTROL),
  dFdyCoarse: () => derivative(direct('dFdyCoarse'), DERIVATIVE_CONTROL),
  fwidthCoarse: () => derivative(width('dFdxCoarse', 'dFdyCoarse'), DERIVATIVE_CONTROL),

  interpolateAtCentroid: () => interpolation('centroid', ''),
  interpolateAtSample: () => interpolation('sample', ' int'),
  interpolateAtOffset: () => interpolation('offset', ' vec2'),

  barrier: () => barrier('barrier', COMPUTE, 'compute'),
  memoryBarrier: () =>
    barrier('memoryBarrier', { ...IMAGES, extensions: [...IMAGES.extensions, ...COMPUTE.extensions] }),
  memoryBarrierAtomicCounter: () => barrier('memoryBarrier', COMPUTE),
  memoryBarrierBuffer: () => barrier('memoryBarrier', COMPUTE),
  memoryBarrierImage: () => barrier('memoryBarrier', COMPUTE),
  memoryBarrierShared: () => barrier('memoryBarrier', COMPUTE, 'compute'),
  groupMemoryBarrier: () => barrier('memoryBarrier', COMPUTE, 'compute'),

  atomicCounter: () => counter((site) => [addToCounter(site, 0)]),
  atomicCounterIncrement: () => counter((site) => [addToCounter(site, 1)]),
  atomicCounterDecrement: () => counter((site) => [site.emitter.op('isub', addToCounter(site, -1), 1)]),
  ...Object.fromEntries(
    Object.keys(ATOMIC_OPERATORS).map((ending) => [`atomic${ending}`, () => memoryAtomics(ending)]),
  ),
  ...addedIn460(''),
  ...addedIn460('ARB'),
};
