import * as GL from '../../constants.generated';
import { EnumGroup } from '../api';

/** Each target with the `getParameter` name of its binding. A target's slot is its place here. */
export const TARGET_BINDINGS: readonly (readonly [target: number, binding: number])[] = [
  [GL.ARRAY_BUFFER, GL.ARRAY_BUFFER_BINDING],
  [GL.UNIFORM_BUFFER, GL.UNIFORM_BUFFER_BINDING],
  [GL.SHADER_STORAGE_BUFFER, GL.SHADER_STORAGE_BUFFER_BINDING],
  [GL.COPY_READ_BUFFER, GL.COPY_READ_BUFFER_BINDING],
  [GL.COPY_WRITE_BUFFER, GL.COPY_WRITE_BUFFER_BINDING],
  [GL.PIXEL_PACK_BUFFER, GL.PIXEL_PACK_BUFFER_BINDING],
  [GL.PIXEL_UNPACK_BUFFER, GL.PIXEL_UNPACK_BUFFER_BINDING],
  [GL.TRANSFORM_FEEDBACK_BUFFER, GL.TRANSFORM_FEEDBACK_BUFFER_BINDING],
  [GL.DRAW_INDIRECT_BUFFER, GL.DRAW_INDIRECT_BUFFER_BINDING],
  [GL.DISPATCH_INDIRECT_BUFFER, GL.DISPATCH_INDIRECT_BUFFER_BINDING],
  [GL.PARAMETER_BUFFER, GL.PARAMETER_BUFFER_BINDING],
  [GL.QUERY_BUFFER, GL.QUERY_BUFFER_BINDING],
  [GL.ATOMIC_COUNTER_BUFFER, GL.ATOMIC_COUNTER_BUFFER_BINDING],
  [GL.TEXTURE_BUFFER, GL.TEXTURE_BUFFER_BINDING],
];

/** The targets whose bindings the context holds. ELEMENT_ARRAY_BUFFER's belongs to the vertex array. */
export const CONTEXT_TARGETS = TARGET_BINDINGS.map(([target]) => target);

export const BUFFER_TARGETS = new EnumGroup('buffer target', [GL.ELEMENT_ARRAY_BUFFER, ...CONTEXT_TARGETS]);

export const INDEXED_BUFFER_TARGETS = new EnumGroup('buffer target with indexed bindings', [
  GL.UNIFORM_BUFFER,
  GL.SHADER_STORAGE_BUFFER,
  GL.ATOMIC_COUNTER_BUFFER,
  GL.TRANSFORM_FEEDBACK_BUFFER,
]);

/** -1 for anything but a context's target. A short search that inlines beats a hash look-up. */
export function slotOf(target: number): number {
  if (target === GL.ARRAY_BUFFER) return 0;
  for (let slot = 1; slot < CONTEXT_TARGETS.length; slot++) if (CONTEXT_TARGETS[slot] === target) return slot;
  return -1;
}
