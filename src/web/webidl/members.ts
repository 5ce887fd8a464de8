/** Adds members to a window and its interfaces, or stands in front of those that it has. */

export type Global = typeof globalThis;

type Method<Self> = (this: Self, ...operands: unknown[]) => unknown;

export function define(owner: object, name: PropertyKey, value: unknown): void {
  Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}

const lazyGetters = new WeakSet<object>();

/** `make` runs when the member is read, until it gives something, and not at all once the member is assigned. */
export function defineLazily(owner: object, name: string, make: () => unknown): void {
  const get = (): unknown => {
    const value = make();
    if (value !== undefined) define(owner, name, value);
    return value;
  };
  lazyGetters.add(get);
  const set = (value: unknown): void => define(owner, name, value);
  Object.defineProperty(owner, name, { get, set, configurable: true });
}

export const isUnread = (owner: object, name: string): boolean =>
  lazyGetters.has(Object.getOwnPropertyDescriptor(owner, name)?.get ?? Object);

const SLOW_IN_NODE = /^(fetch|Request|Response|Headers|MessageEvent|FormData|WebSocket|\w+Stream)$/;

/** Does not read Node's own lazy globals, some of which are slow to load. */
export function lacks(owner: object, name: string): boolean {
  if (!(name in owner)) return true;
  return !SLOW_IN_NODE.test(name) && !isUnread(owner, name) && Reflect.get(owner, name) === undefined;
}

export function defineMissing(owner: object, makers: Record<string, () => unknown>): void {
  for (const [name, make] of Object.entries(makers)) if (lacks(owner, name)) defineLazily(owner, name, make);
}

/** Jest loads anygl anew for each test file, and may keep the DOM's classes. The mark lets a wrapper replace the last. */
const WRAPPED = Symbol.for('anygl.wrapped');

export const unwrapped = <Member>(member: Member): Member =>
  member && WRAPPED in Object(member) ? Object(member)[WRAPPED] : member;

export const markWrapper = <Wrapper extends object>(wrapper: Wrapper, old: unknown): Wrapper =>
  Object.defineProperty(wrapper, WRAPPED, { value: old });

/** `replacement` gets a function that does what the old method would have done with the same arguments. */
export function wrapMethod<Self extends object>(
  prototype: Self,
  name: string | symbol,
  replacement: (self: Self, operands: unknown[], old: () => unknown) => unknown,
): void {
  const old = Object.hasOwn(prototype, name) ? unwrapped(Reflect.get(prototype, name) as Method<Self>) : undefined;
  const value: Method<Self> = function (...operands) {
    return replacement(this, operands, () => (old ?? Object.getPrototypeOf(prototype)[name])?.apply(this, operands));
  };
  const attributes = { writable: true, configurable: true, enumerable: true };
  Object.defineProperty(prototype, name, { value: markWrapper(value, old), ...attributes });
}

export function descriptorOf(owner: object | null, name: string): PropertyDescriptor | undefined {
  return owner
    ? (Object.getOwnPropertyDescriptor(owner, name) ?? descriptorOf(Object.getPrototypeOf(owner), name))
    : undefined;
}

interface Hooks<Self> {
  get?: (self: Self, old: () => unknown) => unknown;
  set?: (self: Self, value: unknown, old: (value: unknown) => void) => void;
}

/** Each hook gets a function that does the old accessor's work. */
export function wrapProperty<Self extends object>(prototype: Self, name: string, { get, set }: Hooks<Self>): void {
  const old = descriptorOf(prototype, name);
  const [oldGet, oldSet] = [unwrapped(old?.get), unwrapped(old?.set)];
  function getter(this: Self): unknown {
    return get!(this, () => oldGet?.call(this));
  }
  function setter(this: Self, value: unknown): void {
    set!(this, value, (given) => oldSet?.call(this, given));
  }
  Object.defineProperty(prototype, name, {
    get: get ? markWrapper(getter, oldGet) : oldGet,
    set: set ? markWrapper(setter, oldSet) : oldSet,
    configurable: true,
    enumerable: true,
  });
}

/** Lets `instanceof` accept objects that stand for the interface without being of its class. */
export function widenInstances(Interface: Function, accepts: (value: unknown) => boolean): void {
  define(Interface, Symbol.hasInstance, function (this: Function, value: unknown): boolean {
    return Function.prototype[Symbol.hasInstance].call(this, value) || (this === Interface && accepts(value));
  });
}

export const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** Gives each class the tag of its name, by which libraries know interfaces. */
export function tagged<Class extends Function>(name: string, Interface: Class): Class {
  Object.defineProperty(Interface.prototype, Symbol.toStringTag, { value: name, configurable: true });
  return Object.defineProperty(Interface, 'name', { value: name });
}

/** For what there is one of in each window. */
export function perWindow<Value>(make: (window: Global) => Value): (window: Global) => Value {
  const made = new WeakMap<Global, Value>();
  return (window) => {
    if (!made.has(window)) made.set(window, make(window));
    return made.get(window)!;
  };
}

/** Vitest and Jest copy a window's members to the globals, and may leave the document pointing at either. */
export const windowOf = (node: Node): Global => (node.ownerDocument?.defaultView as Global | null) ?? globalThis;
