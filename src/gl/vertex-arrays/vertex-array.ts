import * as GL from '../../constants.generated';
import type { VertexAttribute, VertexInput } from '../../device/state';
import { type VertexFormat, vertexFormat } from '../../formats';
import { LIMITS } from '../../limits';
import { type BufferObject, rebind } from '../buffers/buffer-object';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { describeObject, type Labelled } from '../names';

/** How one attribute is decoded, and which binding it reads. */
export class Attribute {
  enabled = false;
  format: VertexFormat = vertexFormat(GL.FLOAT, 4, false, false)!;
  relativeOffset = 0;
  /** As given to `vertexAttribPointer`, for queries alone. */
  givenStride = 0;
  givenOffset = 0;

  constructor(public binding: number) {}
}

/** Where vertices come from. */
export class VertexBinding {
  buffer: BufferObject | null = null;
  /** Client memory, in the compatibility profile. There is no buffer then. */
  client: ArrayBufferView | null = null;
  offset = 0;
  stride = 16;
  divisor = 0;
}

/** What draws need of a vertex array, made once after each change. */
export interface VertexSummary {
  readonly input: VertexInput;
  /** The buffers of the enabled attributes, each once. */
  readonly buffers: readonly BufferObject[];
  /** One bit for each enabled attribute that has no buffer. */
  readonly withoutBuffer: number;
}

/** Its methods take checked arguments. A call that changes nothing keeps the summary. */
export class VertexArray implements Labelled {
  label = '';
  readonly attributes: Attribute[] = [];
  readonly bindings: VertexBinding[] = [];
  elementBuffer: BufferObject | null = null;
  private cached: VertexSummary | null = null;

  constructor(
    private readonly gl: Context,
    readonly name: number,
  ) {
    // The compatibility profile keeps its named arrays, such as the normals, after the numbered ones.
    const slots = LIMITS.vertexAttributes * (gl.api.name === 'compatibility' ? 2 : 1);
    for (let index = 0; index < slots; index++) {
      this.attributes.push(new Attribute(index));
      this.bindings.push(new VertexBinding());
    }
  }

  get summary(): VertexSummary {
    return this.cached ?? this.summarise();
  }

  setEnabled(index: number, enabled: boolean): void {
    if (this.attributes[index].enabled === enabled) return;
    this.attributes[index].enabled = enabled;
    this.changed();
  }

  setFormat(index: number, format: VertexFormat, relativeOffset: number): void {
    const attribute = this.attributes[index];
    if (attribute.format === format && attribute.relativeOffset === relativeOffset) return;
    attribute.format = format;
    attribute.relativeOffset = relativeOffset;
    this.changed();
  }

  setAttributeBinding(index: number, binding: number): void {
    if (this.attributes[index].binding === binding) return;
    this.attributes[index].binding = binding;
    this.changed();
  }

  setSource(
    index: number,
    buffer: BufferObject | null,
    offset: number,
    stride: number,
    client: ArrayBufferView | null = null,
  ): void {
    const binding = this.bindings[index];
    if (
      binding.buffer === buffer &&
      binding.offset === offset &&
      binding.stride === stride &&
      binding.client === client
    )
      return;
    binding.buffer = rebind(binding.buffer, buffer);
    binding.client = client;
    binding.offset = offset;
    binding.stride = stride;
    this.changed();
  }

  setDivisor(index: number, divisor: number): void {
    if (this.bindings[index].divisor === divisor) return;
    this.bindings[index].divisor = divisor;
    this.changed();
  }

  setElementBuffer(buffer: BufferObject | null): void {
    if (this.elementBuffer === buffer) return;
    this.elementBuffer = rebind(this.elementBuffer, buffer);
    this.changed();
  }

  /** Lets go of `buffer`, or of every buffer. */
  detach(buffer?: BufferObject): void {
    for (let index = 0; index < this.bindings.length; index++) {
      const binding = this.bindings[index];
      if (!buffer || binding.buffer === buffer) this.setSource(index, null, binding.offset, binding.stride);
    }
    if (!buffer || this.elementBuffer === buffer) this.setElementBuffer(null);
  }

  private changed(): void {
    this.cached = null;
    // In WebGL a vertex buffer can clash with a buffer for capture.
    this.gl.dirty |= this.gl.api.es ? Dirty.VERTEX_INPUT | Dirty.FEEDBACK : Dirty.VERTEX_INPUT;
  }

  private summarise(): VertexSummary {
    const buffers: BufferObject[] = [];
    let withoutBuffer = 0;
    const attributes = this.attributes.map((attribute, index): VertexAttribute | null => {
      if (!attribute.enabled) return null;
      const { buffer, offset, stride, divisor } = this.bindings[attribute.binding];
      if (!buffer) withoutBuffer |= 1 << index;
      else if (!buffers.includes(buffer)) buffers.push(buffer);
      const { format, relativeOffset } = attribute;
      return { buffer: buffer?.storage ?? null, format, offset: offset + relativeOffset, stride, divisor };
    });
    const input = { attributes, indices: this.elementBuffer?.storage ?? null };
    return (this.cached = { input, buffers, withoutBuffer });
  }
}

export function describeVertexArray(array: VertexArray): string {
  return array.name === 0 ? 'the default vertex array' : describeObject('vertex array', array);
}
