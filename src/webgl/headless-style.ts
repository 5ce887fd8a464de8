/** Where the contexts of the `gl` package differ from a browser's. */
import { checkPicture } from './canvas-picture';
import { sessionOf } from './facade';

type Method = (...operands: unknown[]) => unknown;

/** `{ width, height, data }` may hold a plain array, and pixels may be a bare ArrayBuffer. */
function asPixels(value: unknown): unknown {
  if (Object.prototype.toString.call(value) === '[object ArrayBuffer]') return new Uint8Array(value as ArrayBuffer);
  const { width, height, data } = Object(value) as { width?: number; height?: number; data?: unknown };
  return Array.isArray(data) ? { width, height, data: Uint8ClampedArray.from(data) } : value;
}

/** Binds the methods, and lets every property be assigned. */
export function styleAsHeadless(context: object): void {
  const members = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(context));
  for (const [name, { value, get, set, enumerable }] of Object.entries(members)) {
    const own = { enumerable, configurable: true };
    const assign = (assigned: unknown): void =>
      void Object.defineProperty(context, name, { ...own, value: assigned, writable: true });
    if (get) Object.defineProperty(context, name, { ...own, get, set: set ?? assign });
    else if (name !== 'constructor') assign(typeof value === 'function' ? value.bind(context) : value);
  }

  const methods = context as Record<string, Method>;
  for (const name of ['texImage2D', 'texSubImage2D']) {
    const upload = methods[name];
    methods[name] = (...operands) => upload(...operands.map(asPixels));
  }
  // This is how such a program takes its picture, and it has no event to tell it of a loss.
  const { readPixels } = methods;
  methods.readPixels = (...operands) => {
    readPixels(...operands);
    if (sessionOf(context).isLost) checkPicture(sessionOf(context));
  };
}

/** Throws unless the drawing buffer has the size asked for. Sizes that the program assigned give way to it. */
export function confirmHeadlessSize(context: object): void {
  const session = sessionOf(context);
  if (session.shortfall !== null) throw new RangeError(`The drawing buffer cannot be had: ${session.shortfall}`);
  for (const name of ['drawingBufferWidth', 'drawingBufferHeight']) {
    const isAssigned = 'value' in Object.getOwnPropertyDescriptor(context, name)!;
    if (isAssigned) Reflect.set(context, name, Reflect.get(Object.getPrototypeOf(context), name, context));
  }
}
