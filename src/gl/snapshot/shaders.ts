import { shaderTraits } from '../../glsl/ir/traits';
import type { Executable } from '../programs/executable';

export function canDiscard({ code }: Executable): boolean {
  return code.fragment !== null && shaderTraits(code.fragment).discards;
}
