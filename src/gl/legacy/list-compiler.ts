import type { DeviceBuffer } from '../../device/resources';
import type { VertexAttribute } from '../../device/state';
import { bytesOf } from '../../platform/views';
import type { Context } from '../context';
import { isPolygonal } from '../draw/prepare';
import { vertexInputForDraw } from '../vertex-arrays/for-draw';
import { bytesRead, type Group, groupsOf, shiftVertices, vertexRange } from './client-arrays';
import { checkFits, Draw, IndexStore, KEPT, prepare, run, untypedGeometry } from './geometry';
import { POSITION } from './slots';
import { type Mesh, replay, Tape } from './tape';

/** One thing that a list does, in whichever context calls it. */
export interface Step {
  /** For messages. */
  readonly call: string;
  readonly allowedInPrimitive: boolean;
  run(gl: Context): void;
}

export class DisplayList {
  readonly steps: Step[] = [];
  readonly buffers: DeviceBuffer[] = [];

  destroy(): void {
    this.steps.length = 0;
    for (const buffer of this.buffers.splice(0)) buffer.destroy();
  }
}

export function runStep(gl: Context, step: Step): void {
  if (!step.allowedInPrimitive) gl.legacy!.immediate.interrupt();
  step.run(gl);
}

function drawStored(gl: Context, draw: Draw): void {
  prepare(gl, draw);
  run(gl, draw);
}

/** Builds one list, from `newList` to `endList`. */
export class ListCompiler {
  readonly list = new DisplayList();
  readonly tape = new Tape();

  constructor(
    private readonly gl: Context,
    readonly name: number,
    /** COMPILE_AND_EXECUTE. */
    readonly executes: boolean,
  ) {}

  add(step: Step): void {
    this.closeTape();
    this.list.steps.push(step);
    if (!this.executes) return;
    // What the step does in turn must not be compiled too.
    const legacy = this.gl.legacy!;
    legacy.compiler = null;
    try {
      runStep(this.gl, step);
    } finally {
      legacy.compiler = this;
    }
  }

  /** Copies the vertices and indices that the draw reads, so that later changes to them leave the list alone. */
  draw(draw: Draw): void {
    const attributes: (VertexAttribute | null)[] = [...vertexInputForDraw(this.gl).attributes];
    const [least, end] = vertexRange(draw, draw.indices);
    const skipped = least < 2 ** 31 ? least : 0;
    for (const group of groupsOf(this.gl.vertexArrays.bound)) {
      const buffer = this.copy(group, group.divisor === 0 ? skipped * group.stride : 0, bytesRead(group, end, draw));
      for (const { slot, attribute } of group.members) attributes[slot] = { ...attribute, buffer };
    }
    shiftVertices(draw, skipped);
    draw.geometry = { attributes, untyped: false };
    draw.indices = draw.indices?.slice() ?? null;
    this.giveStore(draw);
    this.add({ call: 'a draw', allowedInPrimitive: false, run: (gl) => drawStored(gl, draw) });
  }

  closeTape(): void {
    for (const piece of this.tape.take()) {
      this.list.steps.push(
        'slots' in piece
          ? this.meshStep(piece)
          : { call: 'begin or end', allowedInPrimitive: true, run: (gl) => replay(piece, gl.legacy!.immediate) },
      );
    }
  }

  private newBuffer(size: number, data: ArrayBufferView | null): DeviceBuffer {
    checkFits(size, "the display list's vertices");
    const buffer = this.gl.device.createBuffer();
    this.list.buffers.push(buffer);
    buffer.allocate(size, KEPT, data);
    return buffer;
  }

  private copy({ memory, start }: Group, from: number, to: number): DeviceBuffer {
    if (ArrayBuffer.isView(memory)) {
      const part = bytesOf(memory).subarray(from, to);
      return this.newBuffer(part.length, part);
    }
    const size = Math.max(0, Math.min(to, memory.size - start) - from);
    const buffer = this.newBuffer(size, null);
    if (size > 0) buffer.copyFrom(memory, start + from, 0, size);
    return buffer;
  }

  private giveStore(draw: Draw): void {
    if (draw.indices === null && !isPolygonal(draw.mode)) return;
    draw.store = new IndexStore(this.gl.device, true);
    this.list.buffers.push(draw.store.buffer);
  }

  private meshStep({ slots, vertices, runs, last }: Mesh): Step {
    const geometry = untypedGeometry(this.newBuffer(vertices.byteLength, vertices), slots);
    const draws = runs.map(({ mode, indices }) => {
      const draw = new Draw(mode, 0, indices.length);
      draw.geometry = geometry;
      draw.indexBytes = 4;
      draw.indices = indices;
      this.giveStore(draw);
      return draw;
    });
    const drawMesh = (gl: Context): void => {
      for (const draw of draws) drawStored(gl, draw);
      for (const [i, slot] of slots.entries())
        if (slot !== POSITION) gl.legacy!.immediate.attributeWords(slot, last, 4 * i);
    };
    return { call: 'begin', allowedInPrimitive: false, run: drawMesh };
  }
}
