import * as GL from '../../constants.generated';
import { vertexFormat, type VertexFormat } from '../../formats';
import type { NumberClass } from '../../glsl/program-code';
import { LIMITS } from '../../limits';
import type { VertexAttribute, VertexInput } from '../state';
import type { NativeBuffer } from './buffer';
import type { Dependent, Driver } from './driver';
import { deleteName, integerFrom } from './functions';

const KEPT_ARRAYS = 4096;
const CONSTANT_BYTES = 16;

/** What a program reads. Programs that read alike have the same key. */
export interface AttributeUse {
  readonly key: number;
  readonly classes: readonly (NumberClass | null)[];
}

export function attributeUse(classes: readonly (NumberClass | null)[]): AttributeUse {
  const codes = classes.map((each) => (each === null ? 0 : each === 'float' ? 1 : 2));
  return { key: codes.reduce<number>((key, code, location) => key | (code << (2 * location)), 0), classes };
}

interface Slot {
  enabled: boolean;
  format: VertexFormat | null;
  name: number;
  offset: number;
  stride: number;
  divisor: number;
}

/** One of the driver's vertex arrays, with what it holds. It is bound while it is changed. */
class VertexArray implements Dependent {
  name = 0;
  input: VertexInput | null = null;
  key = 0;
  readsConstants = false;
  private slots: Slot[] = [];
  private indices = 0;
  private readonly buffers: NativeBuffer[] = [];

  constructor(private readonly owner: VertexArrays) {}

  specify(input: VertexInput, use: AttributeUse): void {
    const { gl } = this.owner.driver;
    if (this.name === 0) this.name = integerFrom((into) => gl.createVertexArrays(1, into));
    this.owner.bindName(this.name);
    this.dropBuffers();
    this.readsConstants = false;
    for (let location = 0; location < Math.max(use.classes.length, this.slots.length); location++) {
      const slot = (this.slots[location] ??= {
        enabled: false,
        format: null,
        name: 0,
        offset: 0,
        stride: 0,
        divisor: 0,
      });
      const numberClass = use.classes[location];
      if (numberClass) this.feed(location, slot, input.attributes[location], numberClass);
      else this.point(location, slot, 0, 0, 0);
      if (slot.enabled !== !!numberClass)
        (numberClass ? gl.enableVertexAttribArray : gl.disableVertexAttribArray)(location);
      slot.enabled = !!numberClass;
    }
    const indices = input.indices ? this.use(input.indices as NativeBuffer) : 0;
    if (indices !== this.indices) gl.bindBuffer(GL.ELEMENT_ARRAY_BUFFER, (this.indices = indices));
    this.input = input;
    this.key = use.key;
  }

  private feed(location: number, slot: Slot, attribute: VertexAttribute | null, numberClass: NumberClass): void {
    const { gl, zeros } = this.owner.driver;
    const integer = numberClass !== 'float';
    const format = attribute?.format ?? vertexFormat(integer ? GL.INT : GL.FLOAT, 4, false, integer)!;
    if (format !== slot.format) {
      if (format.numberClass === 'float')
        gl.vertexAttribFormat(location, format.size, format.type, format.normalized, 0);
      else gl.vertexAttribIFormat(location, format.size, format.type, 0);
      slot.format = format;
    }
    const divisor = attribute?.divisor ?? 0;
    if (divisor !== slot.divisor) gl.vertexBindingDivisor(location, (slot.divisor = divisor));

    if (!attribute) {
      this.readsConstants = true;
      return this.point(location, slot, this.owner.constantBuffer, location * CONSTANT_BYTES, 0);
    }
    const buffer = attribute.buffer as NativeBuffer | null;
    const name = buffer ? this.use(buffer) : 0;
    // With no buffer, the driver would take the offset for an address.
    if (!buffer || attribute.offset + format.bytes > buffer.size) this.point(location, slot, zeros, 0, 0);
    else this.point(location, slot, name, attribute.offset, attribute.stride);
  }

  private point(location: number, slot: Slot, name: number, offset: number, stride: number): void {
    if (name === slot.name && offset === slot.offset && stride === slot.stride) return;
    this.owner.driver.gl.bindVertexBuffer(location, (slot.name = name), (slot.offset = offset), (slot.stride = stride));
  }

  private use(buffer: NativeBuffer): number {
    buffer.dependents.add(this);
    this.buffers.push(buffer);
    return buffer.name;
  }

  private dropBuffers(): void {
    while (this.buffers.length > 0) this.buffers.pop()!.dependents.delete(this);
  }

  forget(): void {
    this.dropBuffers();
    this.owner.bindName(0);
    deleteName(this.owner.driver.gl.deleteVertexArrays, this.name);
    this.name = this.indices = 0;
    this.input = null;
    this.slots = [];
  }
}

/** A vertex input that comes back gets a vertex array of its own. Those used once share one, which is edited. */
export class VertexArrays {
  /** Constant attributes are arrays of stride 0, since setting attribute 0 by value may emit a vertex. */
  readonly constantBuffer: number;
  private readonly shared = new VertexArray(this);
  private readonly kept: VertexArray[] = [];
  private nextKept = 0;
  private readonly arrays = new WeakMap<VertexInput, VertexArray>();
  private current = this.shared;
  private bound = 0;
  private constants: Int32Array | null = null;

  constructor(readonly driver: Driver) {
    this.constantBuffer = driver.internalBuffer(LIMITS.vertexAttributes * CONSTANT_BYTES, GL.DYNAMIC_STORAGE_BIT);
  }

  bind(input: VertexInput, use: AttributeUse, constants: Int32Array): void {
    const array = this.current.input === input ? this.current : (this.current = this.arrayFor(input));
    if (array.input !== input || array.key !== use.key) array.specify(input, use);
    else this.bindName(array.name);
    if (array.readsConstants && constants !== this.constants) {
      this.driver.gl.namedBufferSubData(this.constantBuffer, 0, constants.byteLength, constants);
      this.constants = constants;
    }
  }

  bindName(name: number): void {
    if (name !== this.bound) this.driver.gl.bindVertexArray((this.bound = name));
  }

  private arrayFor(input: VertexInput): VertexArray {
    const known = this.arrays.get(input);
    if (known !== undefined && known !== this.shared && (known.input === input || known.input === null)) return known;
    const array = known ? (this.kept[this.nextKept++ % KEPT_ARRAYS] ??= new VertexArray(this)) : this.shared;
    this.arrays.set(input, array);
    return array;
  }
}
