import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import type { Context } from '../context';
import { type BufferObject, rebind } from './buffer-object';
import { createBindings } from './indexed-binding';
import { dropMapping } from './mapping';
import { CONTEXT_TARGETS, slotOf } from './targets';
import { MapArrays } from './views';

export type { BufferObject };

/** A context's buffer bindings. The element buffer is the vertex array's, and feedback ranges are their object's. */
export class BufferState {
  /** By slot. */
  readonly bound: (BufferObject | null)[] = CONTEXT_TARGETS.map(() => null);
  readonly indexed = {
    uniform: createBindings(LIMITS.uniformBufferBindings),
    storage: createBindings(LIMITS.storageBufferBindings),
    counter: createBindings(LIMITS.counterBufferBindings),
  };
  readonly mapArrays = new MapArrays();

  constructor(private readonly gl: Context) {}

  get array(): BufferObject | null {
    return this.bound[slotOf(GL.ARRAY_BUFFER)];
  }

  get pixelPack(): BufferObject | null {
    return this.bound[slotOf(GL.PIXEL_PACK_BUFFER)];
  }

  get pixelUnpack(): BufferObject | null {
    return this.bound[slotOf(GL.PIXEL_UNPACK_BUFFER)];
  }

  get drawIndirect(): BufferObject | null {
    return this.bound[slotOf(GL.DRAW_INDIRECT_BUFFER)];
  }

  get dispatchIndirect(): BufferObject | null {
    return this.bound[slotOf(GL.DISPATCH_INDIRECT_BUFFER)];
  }

  get parameter(): BufferObject | null {
    return this.bound[slotOf(GL.PARAMETER_BUFFER)];
  }

  get query(): BufferObject | null {
    return this.bound[slotOf(GL.QUERY_BUFFER)];
  }

  bind(slot: number, buffer: BufferObject | null): void {
    this.bound[slot] = rebind(this.bound[slot], buffer);
  }

  /** Empties every binding that holds `buffer`, or all of them. */
  unbind(buffer?: BufferObject): void {
    for (let slot = 0; slot < this.bound.length; slot++) {
      if (!buffer || this.bound[slot] === buffer) this.bind(slot, null);
    }
    if (buffer?.references === 1) return;
    for (const bindings of Object.values(this.indexed)) {
      for (const binding of bindings) if (!buffer || binding.buffer === buffer) binding.clear();
    }
  }

  release(): void {
    const { gl } = this;
    this.unbind();
    if (gl.shared.contexts.length === 0) {
      for (const buffer of gl.shared.buffers.values()) {
        dropMapping(gl, buffer);
        buffer.forgetViews();
      }
    }
    this.mapArrays.clear();
  }
}
