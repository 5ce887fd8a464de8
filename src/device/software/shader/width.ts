/** How many invocations of a shader may run side by side. No result may depend on the answer. */
import type { Node, SlotReference } from '../../../glsl/ir/ir';
import { operandsOf } from '../../../glsl/ir/walk';
import { MOST_BLOCKS, type Target } from '../../../kernel';
import { lengthOfAll } from './costs';
import { MOST_ARRAY_ELEMENTS } from '../layout/scratch';
import type { Plan } from './plan';

/** A processor overlaps one vector with the next by itself, up to about this many instructions. */
const OVERLAPPED_INSTRUCTIONS = 40;
/** Past this, doubling the code costs more in compile time than it gains. Only hot kernels become machine code. */
const MOST_PAIRED_INSTRUCTIONS = { wasm: 3000, machine: 20_000 } as const;

/** Whether some lanes may sit out a round of a loop that others run. */
export const loopsUnevenly = ({ loops, uniformity }: Plan): boolean =>
  loops.some((loop) => uniformity.diverges(loop) || uniformity.isInDivergence(loop));

/** Otherwise some lane runs every round that the vector does, and one count of the fuel serves all. */
export function countsFuelByLane(phases: readonly Plan[]): boolean {
  return phases.flatMap(({ loops }) => loops).length > 1 && phases.some(loopsUnevenly);
}

function slotOf(node: Node): SlotReference | string | null {
  return node.kind === 'texture'
    ? node.sampler
    : node.kind === 'image'
      ? node.image
      : 'memory' in node
        ? node.memory
        : null;
}

/** One lane of the vector chooses among an array of samplers or blocks for all. */
function choosesSlotsByLane({ outline, uniformity }: Plan): boolean {
  return [...outline.keys()].map(slotOf).some((slot) => {
    const index = typeof slot === 'object' && slot?.index;
    return index && uniformity.strideOf(index) !== 0;
  });
}

/** A quad leaves a loop once only discarded lanes are in it, which one that all lanes leave together cannot do alone. */
function stopsQuadsInEvenLoops({ traits, loops, uniformity }: Plan): boolean {
  if (!traits.discards || !traits.derivatives) return false;
  return loops.some((loop) => !uniformity.diverges(loop) && uniformity.isInDivergence(loop));
}

/** Lanes take their turns at one atomic in order, so one that is run once gives the same at any width. */
function showsOrderOfAtomics({ outline }: Plan): boolean {
  const nodes = [...outline.keys()];
  const read = new Set(
    nodes.flatMap((node): readonly unknown[] => (node.kind === 'result' ? [node.source] : operandsOf(node))),
  );
  const ordered = nodes.filter((node) => {
    const isImageAtomic = node.kind === 'image' && !['load', 'store', 'size'].includes(node.mode);
    const operator = node.kind === 'atomic' ? node.operator : isImageAtomic ? node.mode : null;
    return operator !== null && (read.has(node) || operator === 'exchange' || operator === 'compare');
  });
  return ordered.length > 1 || ordered.some((node) => outline.get(node)!.loop);
}

/** The most blocks that a shader's vectors may have. The stages that draw make their side effects in order. */
export function mostBlocks(phases: readonly Plan[]): number {
  const [{ traits, shader }] = phases;
  if (traits.sideEffects && (shader.stage !== 'compute' || phases.some(showsOrderOfAtomics))) return 1;
  if (phases.some((plan) => choosesSlotsByLane(plan) || stopsQuadsInEvenLoops(plan))) return 1;
  const elements = Math.max(1, ...phases.map(({ arrayElements }) => arrayElements));
  return Math.min(MOST_BLOCKS, 2 ** Math.floor(Math.log2(MOST_ARRAY_ELEMENTS / elements)));
}

/** Whether two of the machine's vectors are faster than one, since the processor then has work while it waits. */
export function prefersPairs(phases: readonly Plan[], inPieces: boolean, target: Target): boolean {
  const { discards, loops, derivatives } = phases[0].traits;
  const work = phases.flatMap((phase) => phase.work);
  if (target.name !== 'wasm') return lengthOfAll(work) <= MOST_PAIRED_INSTRUCTIONS.machine;
  if ((discards && loops && derivatives) || phases.some(({ arrayElements }) => arrayElements > 0)) return false;
  const length = lengthOfAll(work);
  return length <= MOST_PAIRED_INSTRUCTIONS.wasm && (loops || (!inPieces && length > OVERLAPPED_INSTRUCTIONS));
}

/** A loop is taken to run so many times. */
const GUESSED_ROUNDS = 16;
/** About what it costs to call machine code from WebAssembly, and then some. */
const CROSSING_INSTRUCTIONS = 2000;

/** For how many blocks a call must be, if running it as machine code is to save time. */
export function leastBlocksToCross(phases: readonly Plan[], instructionsAround: number): number {
  const weights = phases.flatMap(({ weights }) => [...weights]);
  const instructions = weights.reduce(
    (sum, [loop, weight]) => sum + weight * (loop ? GUESSED_ROUNDS : 1),
    instructionsAround,
  );
  return Math.max(2, Math.ceil(CROSSING_INSTRUCTIONS / instructions));
}
