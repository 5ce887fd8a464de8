import * as GL from '../../../constants.generated';
import { vertexFormat } from '../../../formats';
import type { ProgramCode } from '../../../glsl/program-code';
import type { VertexInput } from '../../state';
import type { AttributeKey } from '../geometry/attribute-fetch';
import type { SoftwareBuffer } from '../buffer/buffer';
import type { Stream } from '../runtime';
import { ATTRIBUTE } from '../layout/records';

const signatures = new Map<string, number>();

/** What one program reads of one vertex array. */
export class AttributeTable {
  readonly keys: readonly AttributeKey[];
  /** Equal for tables that need the same code. */
  readonly signature: number;
  private address = 0;
  private serial = 0;
  private relocations = 0;
  private constants: Int32Array | null = null;

  constructor(
    private readonly input: VertexInput,
    readonly code: ProgramCode,
  ) {
    this.keys = code.attributes.flatMap((numberClass, location): AttributeKey[] => {
      if (!numberClass) return [];
      const attribute = input.attributes[location];
      // A constant is an array with a stride of 0, whose bits pass unchanged.
      const format = attribute?.format ?? vertexFormat(GL.FLOAT, 4, false, false)!;
      const divisor = attribute?.divisor ?? 0;
      return [{ location, format, rate: divisor === 0 ? 'vertex' : divisor === 1 ? 'instance' : 'several-instances' }];
    });
    const text = this.keys.map(({ format, rate }) => `${format.id}${rate}`).join();
    if (!signatures.has(text)) signatures.set(text, signatures.size);
    this.signature = signatures.get(text)!;
  }

  /** Gives the address of the ATTRIBUTE records, for the task being recorded. */
  write(stream: Stream, constants: Int32Array): number {
    const current =
      this.serial === stream.serial && this.relocations === stream.relocations && this.constants === constants;
    if (!current) this.rewrite(stream, constants);
    return this.address;
  }

  private rewrite(stream: Stream, constants: Int32Array): void {
    const { keys, input } = this;
    const table = stream.allocate(keys.length * ATTRIBUTE.BYTES);
    for (let position = 0; position < keys.length; position++) {
      const { location, format } = keys[position];
      const attribute = input.attributes[location];
      const buffer = attribute?.buffer as SoftwareBuffer | null | undefined;
      let address = 0;
      let stride = 0;
      let lastIndex = -1;
      if (!attribute) {
        address = stream.allocate(16);
        for (let word = 0; word < 4; word++) stream.heap.i32[(address >>> 2) + word] = constants[4 * location + word];
      } else if (buffer && attribute.offset + format.bytes <= buffer.size) {
        address = buffer.address + attribute.offset;
        stride = attribute.stride;
        if (stride > 0) lastIndex = Math.floor((buffer.size - attribute.offset - format.bytes) / stride);
        stream.reads(buffer.usage);
      }
      const words = stream.heap.i32;
      const entry = table + position * ATTRIBUTE.BYTES;
      words[(entry + ATTRIBUTE.address) >>> 2] = address;
      words[(entry + ATTRIBUTE.stride) >>> 2] = stride;
      words[(entry + ATTRIBUTE.lastIndex) >>> 2] = lastIndex;
      words[(entry + ATTRIBUTE.divisor) >>> 2] = attribute?.divisor ?? 0;
    }
    this.address = table;
    this.serial = stream.serial;
    this.relocations = stream.relocations;
    this.constants = constants;
  }
}
