/** What the checks are told of each call and each draw. */
import type { BufferObject } from '../../gl/buffers/buffer-object';
import { slotOf } from '../../gl/buffers/targets';
import * as GL from '../../constants.generated';
import type { Context } from '../../gl/context';
import { type Action, ROLES } from '../../gl/command-table/roles';
import type { Executable } from '../../gl/programs/executable';
import type { Blit, Clear, DrawCall, DrawState, RenderTarget } from '../../gl/snapshot/for-tools';
import { bytesNeeded } from '../../gl/vertex-arrays/for-draw';
import type { Journal } from './journal';
import type { Subject } from './three';
import { Site } from './site';
import type { SourceReader } from './sources';
import type { Timeline } from './timeline';

export class Call {
  result: unknown;
  /** The error's message, if there was one. */
  rejection: string | null = null;
  /** What the device said, if the call had to wait for it. */
  deviceWait: string | null = null;
  draws = 0;
  readonly does: Action | undefined;
  /** The buffer whose bytes it fills, reads, maps or invalidates. */
  readonly buffer: BufferObject | null = null;
  private taken: Site | null = null;

  constructor(
    gl: Context,
    readonly name: string,
    readonly args: readonly unknown[],
    action?: Action,
  ) {
    const { does, buffer } = ROLES.get(name) ?? {};
    this.does = does ?? action;
    if (!buffer) return;
    const subject = args[buffer.argument] as number;
    if (buffer.by === 'name') this.buffer = gl.shared.buffers.get(subject) ?? null;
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

/** What a draw runs with. A draw that never reached the device may lack a program or a target. */
export interface DrawSetup extends Pick<
  DrawState,
  'vertexInput' | 'constantAttributes' | 'view' | 'raster' | 'depthStencil' | 'output'
> {
  readonly target: DrawState['target'] | null;
}

/** One draw. */
export class Draw<State extends DrawSetup = DrawState> {
  /** Null for an array draw, and for an indirect one. */
  readonly indices: Uint8Array | Uint16Array | Uint32Array | null = null;
  /** Empty of attributes and indices for an indirect draw, whose ranges are not known. */
  readonly reads: Read[] = [];
  /** Every buffer that it reads. */
  readonly sources = new Set<BufferObject>();
  readonly isOnScreen: boolean;
  firstVertex: number;
  vertexEnd: number;

  constructor(
    private readonly gl: Context,
    readonly number: number,
    readonly origin: Call,
    readonly state: State,
    readonly executable: State extends DrawState ? Executable : Executable | null,
    readonly call: DrawCall,
    /** Its counts are not known. */
    readonly isIndirect: boolean,
    /** What a library has said of it. */
    readonly subject: Subject | null,
  ) {
    this.isOnScreen = gl.framebuffers.draw.name === 0;
    this.firstVertex = call.first;
    this.vertexEnd = call.first + call.count;
    if (call.indexBytes !== 0 && !isIndirect) {
      const { indices } = state.vertexInput;
      const available = Math.max(0, Math.floor(((indices?.size ?? 0) - call.first) / call.indexBytes));
      this.indices = new INDEX_ARRAYS[call.indexBytes as 1](Math.min(call.count, available));
      if (this.indices.length > 0) indices!.read(call.first, this.indices);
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
    if (!this.executable?.code.attributes[index]) return null;
    const before = this.executable.parts[0].linked.attributes.filter(
      ({ location }) => location >= 0 && location <= index,
    );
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
    if (!this.executable) return;
    const { code, parts, used } = this.executable;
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
    if (code.buffers.length === 0) return;
    const bindings = parts.flatMap(({ bufferBindings }) => [...bufferBindings]);
    for (const [slot, { kind, minimumBytes }] of code.buffers.entries()) {
      const binding = used.buffers[slot] ? gl.buffers.indexed[kind][bindings[slot]] : null;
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
  readonly read: SourceReader;
}

export interface Check {
  beforeCall?(call: Call): void;
  /** Rejected calls come here too. `unsentDraw` is the number of a draw that did not reach the device. */
  afterCall?(call: Call, unsentDraw: number | null): void;
  beforeDraw?(draw: Draw): void;
  beforeClear?(call: Call, target: RenderTarget, clear: Clear): void;
  beforeBlit?(blit: Blit): void;
  beforeDispatch?(): void;
  /** The context is about to be destroyed, or the script has ended. */
  end?(): void;
}

/** Pending work that writes to the buffer ends first. */
export function readBytes(storage: BufferObject['storage'], from: number, to: number): Uint8Array {
  const bytes = new Uint8Array(Math.max(0, Math.min(to, storage.size) - from));
  if (bytes.length > 0) storage.read(from, bytes);
  return bytes;
}

export const writesColour = ({ target, output, raster }: DrawState): boolean =>
  !raster.discard && target.colours.some((surface, index) => surface && output.colours[index].writeMask !== 0);

export const writesDepth = ({ target, depthStencil }: DrawState): boolean =>
  target.depth !== null && depthStencil.depthTest && depthStencil.depthWrite;

export const usesStencil = ({ target, depthStencil }: DrawState): boolean =>
  target.stencil !== null && depthStencil.stencilTest;
