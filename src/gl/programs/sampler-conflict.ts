import type { Named } from '../../glsl/link/linked-program';
import type { SamplerSlot } from '../../glsl/program-code';
import { samplerType } from '../../glsl/types';
import { LIMITS } from '../../limits';
import type { Linkage } from './linkage';

const byUnit = Array.from<Named<SamplerSlot> | undefined>({ length: LIMITS.textureUnits });

function describe({ name, shape, numberClass, shadow }: Named<SamplerSlot>): string {
  return `'${name}' (${samplerType(shape, numberClass, shadow).name})`;
}

/** Says which samplers of different types share a texture unit, if any do. `used` leaves out those that are dead. */
export function samplerConflict(parts: readonly Linkage[], used: Uint8Array | null): string | null {
  let slot = 0;
  for (const { linked, samplerUnits } of parts) {
    for (let i = 0; i < samplerUnits.length; i++, slot++) {
      if (slot === 0) byUnit.fill(undefined);
      if (used && !used[slot]) continue;
      const sampler = linked.storage.samplers[i];
      const other = (byUnit[samplerUnits[i]] ??= sampler);
      if (
        other.shape !== sampler.shape ||
        other.numberClass !== sampler.numberClass ||
        other.shadow !== sampler.shadow
      ) {
        return `${describe(other)} and ${describe(sampler)} differ in type, and both use texture unit ${samplerUnits[i]}`;
      }
    }
  }
  return null;
}
