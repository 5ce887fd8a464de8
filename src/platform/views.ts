type Getter<Value> = (this: ArrayBufferView) => Value;

function intrinsic<Value>(prototype: object, key: PropertyKey): Getter<Value> {
  return Object.getOwnPropertyDescriptor(prototype, key)!.get!;
}

const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype) as object;
const typedArrayName = intrinsic<string | undefined>(typedArrayPrototype, Symbol.toStringTag);
const typedArrayBuffer = intrinsic<ArrayBufferLike>(typedArrayPrototype, 'buffer');
const typedArrayBytes = intrinsic<number>(typedArrayPrototype, 'byteLength');
const dataViewBuffer = intrinsic<ArrayBufferLike>(DataView.prototype, 'buffer');

/** Such as `'Float32Array'`, whatever the view's realm or subclass. */
export function viewTypeOf(view: ArrayBufferView): string {
  return typedArrayName.call(view) ?? 'DataView';
}

/** Like `view.buffer`, which a persistent mapping hides. */
export function bufferOf(view: ArrayBufferView): ArrayBufferLike {
  return (typedArrayName.call(view) === undefined ? dataViewBuffer : typedArrayBuffer).call(view);
}

function dataViewLength(view: ArrayBufferView): number {
  try {
    return view.byteLength;
  } catch {
    return 0;
  }
}

/** Like `view.byteLength`, which Node 20 is slow to find, and which throws for a detached DataView. */
export function byteLengthOf(view: ArrayBufferView): number {
  return typedArrayName.call(view) === undefined ? dataViewLength(view) : typedArrayBytes.call(view);
}

/** The bytes of any view, without a copy. A detached view has none. */
export function bytesOf(view: ArrayBufferView): Uint8Array {
  const length = byteLengthOf(view);
  return length === 0 ? new Uint8Array(0) : new Uint8Array(bufferOf(view), view.byteOffset, length);
}
