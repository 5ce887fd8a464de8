/** The typed arrays that mappings hand out. None of them can reach another object's bytes by mistake. */
import { OutOfMemory, type PersistentMemory } from '../../device/resources';
import { transferBuffer } from '../../platform/transfer';
import { bufferOf, viewTypeOf } from '../../platform/views';
import { describeValue, invalidValue } from '../errors';

/** A typed array class, or `DataView`. */
export interface ViewClass<View extends ArrayBufferView = ArrayBufferView> {
  new (buffer: ArrayBuffer, byteOffset?: number, length?: number): View;
  readonly BYTES_PER_ELEMENT?: number;
}

const elementSizes = new WeakMap<ViewClass, number>();

function isBuiltInViewClass(View: ViewClass): boolean {
  if (typeof View !== 'function' || !/^(DataView|\w+\d\w*Array)$/.test(View.name)) return false;
  const probe: unknown = View.prototype && new View(new ArrayBuffer(0));
  return ArrayBuffer.isView(probe) && viewTypeOf(probe) === View.name;
}

/** Classes from any realm pass. */
export function elementBytesOf(View: ViewClass): number {
  const known = elementSizes.get(View);
  if (known !== undefined) return known;
  if (!isBuiltInViewClass(View)) {
    invalidValue(`View must be a typed array class such as Float32Array, or DataView, and is ${describeValue(View)}`);
  }
  elementSizes.set(View, View.BYTES_PER_ELEMENT ?? 1);
  return elementBytesOf(View);
}

const MOST_SPARE_ARRAYS = 8;
const MOST_SPARE_BYTES = 128 * 2 ** 20;

/** The memory of one context's ordinary mappings. Reuse spares a large mapping its page faults. */
export class MapArrays {
  private readonly spares: ArrayBuffer[] = [];
  private spareBytes = 0;

  /** The contents are left from an earlier mapping, or are zeros. */
  take(length: number): Uint8Array<ArrayBuffer> {
    for (let i = this.spares.length - 1; i >= 0; i--) {
      if (this.spares[i].byteLength !== length) continue;
      this.spareBytes -= length;
      return new Uint8Array(this.spares.splice(i, 1)[0]);
    }
    try {
      return new Uint8Array(new ArrayBuffer(length));
    } catch {
      throw new OutOfMemory(`no room for a mapping of ${length} bytes`);
    }
  }

  /** Empties every view of the array, and keeps its memory. */
  giveBack(bytes: Uint8Array<ArrayBuffer>): void {
    if (bytes.length === 0) return;
    this.spareBytes += bytes.length;
    this.spares.push(transferBuffer(bytes.buffer));
    while (this.spares.length > MOST_SPARE_ARRAYS || this.spareBytes > MOST_SPARE_BYTES) {
      this.spareBytes -= this.spares.shift()!.byteLength;
    }
  }

  clear(): void {
    this.spares.length = this.spareBytes = 0;
  }
}

type GuardedClass = new (buffer: ArrayBufferLike, byteOffset: number, length: number, token: object) => ArrayBufferView;

const guardedClasses = new WeakMap<ViewClass, GuardedClass>();

/** A subclass whose `buffer` throws, and whose instances and their subarrays keep a token alive. */
function guard(View: ViewClass): GuardedClass {
  class Guarded extends (View as unknown as new (...range: unknown[]) => Uint8Array) {
    readonly #token: object;

    constructor(buffer: ArrayBufferLike, byteOffset: number, length: number, token: object) {
      super(buffer, byteOffset, length);
      this.#token = token;
    }

    override get buffer(): never {
      throw new TypeError(
        "A persistent mapping's buffer is the device's whole memory, so it is not given out. " +
          'For another type of view, pass that class as the View argument: mapBufferRange(target, offset, length, access, DataView)',
      );
    }

    override subarray(begin?: number, end?: number): Uint8Array {
      const part = super.subarray(begin, end);
      return new Guarded(bufferOf(part), part.byteOffset, part.length, this.#token);
    }
  }
  // Copies, such as those of `slice`, are then plain arrays.
  Object.defineProperty(Guarded.prototype, 'constructor', { value: View });
  if (View.BYTES_PER_ELEMENT === undefined) Reflect.deleteProperty(Guarded.prototype, 'subarray');
  guardedClasses.set(View, Guarded);
  return Guarded;
}

export function persistentView(
  View: ViewClass,
  memory: PersistentMemory,
  offset: number,
  length: number,
  token: object,
): ArrayBufferView {
  const Guarded = guardedClasses.get(View) ?? guard(View);
  return new Guarded(memory.buffer, memory.byteOffset + offset, length / elementBytesOf(View), token);
}
