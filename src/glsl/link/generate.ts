/** Makes the code that a device runs, from the stages of one linked program or of two. */
import { LIMITS } from '../../limits';
import type { Memory, Shader } from '../ir/ir';
import { walk } from '../ir/walk';
import type { FeedbackLayout, ProgramCode } from '../program-code';
import { LinkError, type CombinedStage } from '../shader';
import { fragmentCode } from './fragment-code';
import { variablesOf } from './interface';
import type { LinkedProgram } from './linked-program';
import { stageCode, type PlacedProgram } from './stage-code';
import { type Variant, wordsOf } from './variant';
import { checkVaryings, Outputs } from './varyings';
import { vertexCode } from './vertex-code';

/** The program to take each stage from. One that lacks the stage supplies nothing. */
export interface StageSources {
  readonly vertex?: LinkedProgram;
  readonly fragment?: LinkedProgram;
  readonly compute?: LinkedProgram;
}

const READ = 1;
const WRITTEN = 2;

/** By slot, 0 where the optimised code never refers to it. */
export interface UsedSlots {
  readonly buffers: Uint8Array;
  readonly samplers: Uint8Array;
  readonly images: Uint8Array;
}

export interface GeneratedCode {
  readonly code: ProgramCode;
  readonly used: UsedSlots;
}

function markUses(shader: Shader, used: UsedSlots): void {
  const mark = (slots: Uint8Array, memory: Memory, use: number): void => {
    if (typeof memory !== 'string') for (let i = 0; i < memory.count; i++) slots[memory.first + i] |= use;
  };
  walk(shader.body, (node) => {
    if (node.kind === 'loadMemory' || node.kind === 'memorySize') mark(used.buffers, node.memory, READ);
    else if (node.kind === 'storeMemory' || node.kind === 'atomic') mark(used.buffers, node.memory, WRITTEN);
    else if (node.kind === 'texture') mark(used.samplers, node.sampler, READ);
    else if (node.kind === 'image') {
      mark(used.images, node.image, node.mode === 'load' || node.mode === 'size' ? READ : WRITTEN);
    }
  });
}

/** The programs end to end, and one more entry for where they end. */
function placePrograms(programs: readonly LinkedProgram[]): Omit<PlacedProgram, 'linked'>[] {
  const starts = [{ uniformOffset: 0, buffer: 0, sampler: 0, image: 0 }];
  for (const { storage } of programs) {
    const { uniformOffset, buffer, sampler, image } = starts.at(-1)!;
    starts.push({
      uniformOffset: uniformOffset + storage.initialWords.byteLength,
      buffer: buffer + storage.buffers.length,
      sampler: sampler + storage.samplers.length,
      image: image + storage.images.length,
    });
  }
  return starts;
}

const packedLayout = (words: number): FeedbackLayout => ({
  strides: [4 * words],
  captures: Array.from({ length: words }, (_, word) => ({ buffer: 0, offset: 4 * word })),
});

function runsPerSample(fragment: CombinedStage): boolean {
  return fragment.globals.some((global) => {
    if (!global.used) return false;
    if (global.storage === 'in') return variablesOf(global).some(({ qualifiers }) => qualifiers.sampling === 'sample');
    return global.name === 'gl_SampleID' || global.name === 'gl_SamplePosition';
  });
}

/** Throws a `LinkError`. The slots and uniforms of the vertex stage's program come first, and a variant's last. */
export function generateCode(sources: StageSources, variant: Variant | null = null): GeneratedCode {
  const vertexStage = sources.vertex?.stages.vertex;
  const fragmentStage = sources.fragment?.stages.fragment;
  const computeStage = sources.compute?.stages.compute;
  if (vertexStage && fragmentStage && sources.vertex !== sources.fragment) {
    checkVaryings(vertexStage, fragmentStage, false);
  }

  const programs = [...new Set([sources.vertex, sources.fragment, sources.compute])].filter((linked) => !!linked);
  const starts = placePrograms(programs);
  const end = starts.at(-1)!;
  const placed = (linked: LinkedProgram): PlacedProgram => ({ linked, ...starts[programs.indexOf(linked)] });
  const placedVariant = variant && { ...variant, offset: end.uniformOffset, sampler: end.sampler };
  const { sampler: extraSampler, captures } = variant?.effect ?? {};
  const samplerSlots = [
    ...programs.flatMap(({ storage }) => storage.samplers),
    ...(extraSampler ? [extraSampler] : []),
  ];

  const fragment = fragmentStage && fragmentCode(placed(sources.fragment!), new Outputs(vertexStage), placedVariant);
  const varyings = fragment?.varyings ?? [];
  const vertex = vertexStage && vertexCode(placed(sources.vertex!), varyings, placedVariant);
  const compute =
    computeStage && stageCode(placed(sources.compute!), computeStage, { input: () => [], outputs: () => [] });
  const sharedBytes = compute?.sharedBytes ?? 0;
  if (sharedBytes > LIMITS.sharedMemoryBytes) {
    throw new LinkError(`the shared variables need ${sharedBytes} bytes; the limit is ${LIMITS.sharedMemoryBytes}`);
  }

  const [buffers, samplers, images] = [end.buffer, samplerSlots.length, end.image].map(
    (count) => new Uint8Array(count),
  );
  const used = { buffers, samplers, images };
  for (const stage of [vertex, fragment, compute]) if (stage) markUses(stage.shader, used);

  const code: ProgramCode = {
    vertex: vertex?.shader ?? null,
    fragment: fragment?.shader ?? null,
    compute: compute?.shader ?? null,
    attributes: vertex?.attributes ?? [],
    varyings: varyings.map(({ slot }) => slot),
    colours: fragment?.colours ?? [],
    feedback: captures ? packedLayout(captures.words) : (sources.vertex?.feedback?.layout ?? null),
    uniformBytes: end.uniformOffset + 4 * wordsOf(variant),
    buffers: programs
      .flatMap(({ storage }) => storage.buffers)
      .map(({ kind, minimumBytes }, slot) => ({ kind, minimumBytes, written: buffers[slot] >= WRITTEN })),
    samplers: samplerSlots,
    images: programs
      .flatMap(({ storage }) => storage.images)
      .map(({ shape, numberClass, format }, slot) => ({
        shape,
        numberClass,
        format,
        written: images[slot] >= WRITTEN,
      })),
    preciseStages: [vertexStage, fragmentStage, computeStage].flatMap((each) =>
      each?.layout.precise ? each.stage : [],
    ),
    earlyFragmentTests: fragmentStage?.layout.earlyFragmentTests ?? false,
    perSample: fragmentStage ? runsPerSample(fragmentStage) : false,
    workGroupSize: computeStage?.layout.workGroupSize ?? [1, 1, 1],
    sharedBytes,
  };
  return { code, used };
}
