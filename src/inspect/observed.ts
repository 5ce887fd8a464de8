/** What the checks are told of each call and each draw. */
import type { BufferObject } from '../gl/buffers/buffer-object';
import { slotOf } from '../gl/buffers/targets';
import * as GL from '../constants.generated';
import type { Context } from '../gl/context';
import { bytesNeeded } from '../gl/vertex-arrays/for-draw';
import type { Journal } from './journal';
import { Site } from './site';
import type { Timeline } from './timeline';

export type DrawState = Context['draws']['state'];
export type DrawCall = Context['draws']['call'];
export type VertexAttribute = NonNullable<DrawState['vertexInput']['attributes'][number]>;

/** Calls whose first argument is a buffer's target, or with `named` its name. Of a copy, the second is. */
const BUFFER_CALL = /^(?!bind|gen|create|delete|is).*[bB]uffer(Data|SubData|Storage|Range)$|^(un)?map(Named)?Buffer$/;

export class Call {
  result: unknown;
  /** The error's message, if there was one. */
  rejection: string | null = null;
  hasWaited = false;
  /** The buffer whose bytes it fills, reads, maps or invalidates. */
  readonly buffer: BufferObject | null = null;
  private taken: Site | null = null;

  constructor(
    gl: Context,
    readonly name: string,
    readonly args: readonly unknown[],
  ) {
    if (!BUFFER_CALL.test(name) || /^(tex|transformFeedback)|(rame|ender)buffer/.test(name)) return;
    const subject = args[Number(name.startsWith('copy'))] as number;
    if (/[nN]amed|^invalidate/.test(name)) this.buffer = gl.shared.buffers.get(subject) ?? null;
    else if (subject === GL.ELEMENT_ARRAY_BUFFER) this.buffer = gl.vertexArrays.bound.elementBuffer;
    else this.buffer = gl.buffers.bound[slotOf(subject)] ?? null;
  }

  /** To be first asked for while the call is in progress. */
  get site(): Site {
    return (this.taken ??= new Site());
  }
}

/** Bytes that a draw reads. `to` may lie past the end of the buffer. */
export interface Read {
  readonly buffer: BufferObject;
  readonly from: number;
  readonly to: number;
  /** The attribute that reads them, or -1. */
  readonly attribute: number;
}

const INDEX_ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };

/** One draw, as the device is about to get it. */
export class Draw {
  /** Null for an array draw, and for an indirect one. */
  readonly indices: Uint8Array | Uint16Array | Uint32Array | null = null;
  /** Empty of attributes and indices for an indirect draw, whose ranges are not known. */
  readonly reads: Read[] = [];
  /** Every buffer that it reads. */
  readonly sources = new Set<BufferObject>();
  firstVertex: number;
  vertexEnd: number;

  constructor(
    private readonly gl: Context,
    readonly number: number,
    readonly origin: Call,
    readonly state: DrawState,
    readonly call: DrawCall,
    readonly isIndirect: boolean,
  ) {
    this.firstVertex = call.first;
    this.vertexEnd = call.first + call.count;
    if (call.indexBytes !== 0 && !isIndirect) {
      this.indices = new INDEX_ARRAYS[call.indexBytes as 1](call.count);
      state.vertexInput.indices!.read(call.first, this.indices);
      this.findVertexRange(this.indices);
    }
    this.findReads();
  }

  /** Null where the vertices come from client memory or a display list. */
  bufferOf(index: number): BufferObject | null {
    const { attributes, bindings } = this.gl.vertexArrays.bound;
    const storage = this.state.vertexInput.attributes[index]?.buffer;
    return (
      attributes.map(({ binding }) => bindings[binding].buffer).find((buffer) => buffer?.storage === storage) ?? null
    );
  }

  /** The shader's name for the input at a location, or null if it reads none there. */
  inputAt(index: number): string | null {
    const { code, parts } = this.gl.draws.executable!;
    if (!code.attributes[index]) return null;
    const before = parts[0].linked.attributes.filter(({ location }) => location >= 0 && location <= index);
    return before.toSorted((a, b) => b.location - a.location)[0]?.name ?? `attribute ${index}`;
  }

  private findVertexRange(indices: ArrayLike<number>): void {
    let [low, high] = [Infinity, -Infinity];
    for (let i = 0; i < indices.length; i++) {
      if (indices[i] === this.call.restartIndex) continue;
      low = Math.min(low, indices[i]);
      high = Math.max(high, indices[i]);
    }
    this.firstVertex = low + this.call.baseVertex;
    this.vertexEnd = high + 1 + this.call.baseVertex;
  }

  private findReads(): void {
    const { gl, call, state } = this;
    const { code } = gl.draws.executable!;
    const add = (buffer: BufferObject | null, from: number, to: number, attribute = -1): void => {
      if (buffer) this.sources.add(buffer);
      if (buffer && to > from) this.reads.push({ buffer, from: Math.max(0, from), to, attribute });
    };
    for (const [index, attribute] of state.vertexInput.attributes.entries()) {
      if (!attribute || !code.attributes[index]) continue;
      const first = attribute.divisor === 0 ? this.firstVertex : call.baseInstance;
      const to = this.isIndirect
        ? -Infinity
        : bytesNeeded(attribute, this.vertexEnd, call.instances, call.baseInstance);
      add(this.bufferOf(index), attribute.offset + first * attribute.stride, to, index);
    }
    const { elementBuffer } = gl.vertexArrays.bound;
    if (call.indexBytes !== 0 && elementBuffer?.storage === state.vertexInput.indices) {
      add(elementBuffer, call.first, call.first + (this.indices?.byteLength ?? 0));
    }
    for (const [slot, { kind, minimumBytes }] of code.buffers.entries()) {
      const binding = gl.buffers.indexed[kind].find(({ range }) => range === state.resources.buffers[slot]);
      // There is no telling which part of a storage buffer a shader reads.
      if (binding) add(binding.buffer, binding.offset, binding.offset + (kind === 'uniform' ? minimumBytes : 0));
    }
  }
}

/** What a check is made from. */
export interface Scope {
  readonly gl: Context;
  readonly journal: Journal;
  readonly timeline: Timeline;
}

export interface Check {
  beforeCall?(call: Call): void;
  /** Rejected calls come here too. */
  afterCall?(call: Call): void;
  beforeDraw?(draw: Draw): void;
  /** The context is about to be destroyed, or the script has ended. */
  end?(): void;
}

/** Pending work that writes to the buffer ends first. */
export function readBytes(storage: BufferObject['storage'], from: number, to: number): Uint8Array {
  const bytes = new Uint8Array(Math.max(0, Math.min(to, storage.size) - from));
  if (bytes.length > 0) storage.read(from, bytes);
  return bytes;
}
