/** Checked before anything is listed or laid out, so that a huge declaration is refused at once. */
import { LIMITS } from '../../limits';
import { LinkError, type CombinedStage } from '../shader';
import { elementCount, innermostElement } from '../types';
import { countIn } from './leaves';
import { fitsRows } from './packing';
import { STAGE_BITS } from './reflection';
import type { SharedGlobal } from './shared-globals';

export function checkStageLimits(stage: CombinedStage, all: readonly SharedGlobal[], webgl: boolean): void {
  const reached = all.filter(({ stages }) => stages & STAGE_BITS[stage.stage]).map(({ global }) => global);
  const plain = reached.filter(({ block }) => !block).map(({ type }) => type);
  const countOf = (kind: string): number =>
    plain.reduce((sum, type) => sum + countIn(type, (leaf) => (leaf.kind === kind ? leaf.components : 0)), 0);
  const blockCount = (storage: string): number =>
    reached.reduce(
      (sum, global) => sum + (global.block && global.storage === storage ? elementCount(global.type) : 0),
      0,
    );
  const counters = reached.filter(({ type }) => innermostElement(type).kind === 'counter');
  const counterBindings = new Set(counters.map(({ qualifiers }) => qualifiers.layout.binding));

  const uses: [count: number, limit: number, noun: string][] = [
    [countOf('numeric'), 4 * LIMITS.uniformVectors, 'uniform components'],
    [countOf('sampler'), LIMITS.texturesPerStage, 'samplers'],
    [countOf('image'), LIMITS.imageUnits, 'images'],
    [countOf('counter'), LIMITS.counterBufferBytes / 4, 'atomic counters'],
    [counterBindings.size, LIMITS.counterBuffersPerStage, 'atomic counter buffers'],
    [blockCount('uniform'), LIMITS.uniformBlocksPerStage, 'uniform blocks'],
    [blockCount('buffer'), LIMITS.storageBlocksPerStage, 'storage blocks'],
  ];
  for (const [count, limit, noun] of uses) {
    if (count > limit) throw new LinkError(`the ${stage.stage} shader uses ${count} ${noun}; the limit is ${limit}`);
  }
  if (webgl && !fitsRows(plain, LIMITS.uniformVectors)) {
    throw new LinkError(`the ${stage.stage} shader's uniforms do not pack into ${LIMITS.uniformVectors} vectors`);
  }
}
