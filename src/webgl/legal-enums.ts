/** Narrows OpenGL's enums to WebGL's. Extensions widen them again. */
import * as GL from '../constants.generated';
import type { Api, EnumGroup } from '../gl/api';
import { BUFFER_PARAMETERS } from '../gl/buffers/queries';
import { BUFFER_USAGES } from '../gl/buffers/storage';
import { BUFFER_TARGETS, INDEXED_BUFFER_TARGETS } from '../gl/buffers/targets';
import { ATTACHMENT_PARAMETERS } from '../gl/framebuffers/get';
import { FRAMEBUFFER_TARGETS } from '../gl/framebuffers/lookup';
import { STORE_PARAMETERS } from '../gl/pixels/store';
import { UNIFORM_BLOCK_PARAMETERS, UNIFORM_PARAMETERS } from '../gl/programs/active-variables';
import { PROGRAM_PARAMETERS } from '../gl/programs/program-parameters';
import { SHADER_PARAMETERS } from '../gl/programs/shaders';
import { QUERY_TARGETS } from '../gl/queries/queries';
import { QUERY_PARAMETERS } from '../gl/queries/results';
import { BLEND_EQUATIONS, COMMON_FACTORS, DESTINATION_FACTORS, SOURCE_FACTORS } from '../gl/state/blending';
import { CAPABILITIES, HINT_TARGETS, INDEXED_CAPABILITIES } from '../gl/state/capabilities';
import { READ_ONLY_TEXTURE_PARAMETERS } from '../gl/textures/get';
import { SAMPLER_PARAMETERS, TEXTURE_PARAMETERS, WRAP_MODES } from '../gl/textures/set-parameters';
import { TEXTURE_TARGETS } from '../gl/textures/targets';
import { ATTRIBUTE_TYPES } from '../gl/vertex-arrays/formats';
import { ATTRIBUTE_PARAMETERS } from '../gl/vertex-arrays/queries';
import { WEBGL1_CONSTANTS, WEBGL2_CONSTANTS } from './constants.generated';

/**
 * Each of these keeps the members that the context has a constant for, less those listed: they are constants for the
 * sake of another call.
 */
const GROUPS: readonly (readonly [EnumGroup, ...number[]])[] = [
  [BUFFER_TARGETS],
  [INDEXED_BUFFER_TARGETS],
  [BUFFER_USAGES],
  [BUFFER_PARAMETERS],
  [ATTRIBUTE_TYPES, GL.UNSIGNED_INT_10F_11F_11F_REV],
  [ATTRIBUTE_PARAMETERS],
  [TEXTURE_TARGETS],
  [TEXTURE_PARAMETERS],
  [READ_ONLY_TEXTURE_PARAMETERS],
  [SAMPLER_PARAMETERS],
  [WRAP_MODES],
  [STORE_PARAMETERS],
  [FRAMEBUFFER_TARGETS],
  [ATTACHMENT_PARAMETERS],
  [SHADER_PARAMETERS],
  [PROGRAM_PARAMETERS],
  [UNIFORM_PARAMETERS],
  [UNIFORM_BLOCK_PARAMETERS],
  [QUERY_TARGETS],
  [QUERY_PARAMETERS],
  [CAPABILITIES],
  [INDEXED_CAPABILITIES, GL.SCISSOR_TEST],
  [HINT_TARGETS],
  [BLEND_EQUATIONS],
  [SOURCE_FACTORS],
  [DESTINATION_FACTORS],
];

export function narrowEnums(api: Api): void {
  const first = api.name === 'webgl1';
  const known = new Set<number>(Object.values(first ? WEBGL1_CONSTANTS : { ...WEBGL1_CONSTANTS, ...WEBGL2_CONSTANTS }));
  for (const [group, ...unwanted] of GROUPS) {
    api.allowOnly(
      group,
      [...group.values].filter((value) => known.has(value) && !unwanted.includes(value)),
    );
  }
  api.allowAlso(HINT_TARGETS, [GL.GENERATE_MIPMAP_HINT]);
  if (!first) return;
  api.allowOnly(ATTRIBUTE_TYPES, [GL.BYTE, GL.UNSIGNED_BYTE, GL.SHORT, GL.UNSIGNED_SHORT, GL.FLOAT]);
  api.allowOnly(DESTINATION_FACTORS, COMMON_FACTORS);
}
