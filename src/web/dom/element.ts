/** Set once Node's globals have a DOM of ours, whose elements can enter its page. */
export const elementMaker: { make?: (name: string) => object } = {};

/** As much of an element as libraries use on a canvas or an image that is in no page, for `anygl/webgl`. */
export class Element extends EventTarget {
  readonly style: Record<string, string> = {};
  readonly dataset: Record<string, string> = {};
  readonly parentNode = null;
  readonly parentElement = null;
  readonly isConnected = false;
  private readonly attributes = new Map<string, string>();

  constructor(
    readonly tagName: string,
    /** The attributes that are the properties of the same names, each with its value when removed. */
    private readonly reflected: Readonly<Record<string, unknown>> = {},
    /** The events that have `on…` properties. */
    events: readonly string[] = [],
  ) {
    super();
    for (const type of events) {
      Reflect.set(this, `on${type}`, null);
      this.addEventListener(type, (event) =>
        (Reflect.get(this, `on${type}`) as EventListener | null)?.call(this, event),
      );
    }
  }

  get nodeName(): string {
    return this.tagName;
  }

  get ownerDocument(): object {
    return globalThis.document ?? this;
  }

  getRootNode(): this {
    return this;
  }

  /** There is no page, so there is nothing to enter or leave, and no focus to take. */
  appendChild<Child>(child: Child): Child {
    return child;
  }

  removeChild<Child>(child: Child): Child {
    return child;
  }

  append(): void {}

  remove(): void {}

  focus(): void {}

  /** There is no other element for a pointer's events to go to. */
  setPointerCapture(): void {}

  releasePointerCapture(): void {}

  contains(other: unknown): boolean {
    return other === this;
  }

  hasAttribute(name: string): boolean {
    return this.getAttribute(name) !== null;
  }

  getAttribute(name: string): string | null {
    return Object.hasOwn(this.reflected, name) ? String(Reflect.get(this, name)) : (this.attributes.get(name) ?? null);
  }

  setAttribute(name: string, value: unknown): void {
    if (Object.hasOwn(this.reflected, name)) Reflect.set(this, name, value);
    else this.attributes.set(name, String(value));
  }

  removeAttribute(name: string): void {
    if (Object.hasOwn(this.reflected, name)) Reflect.set(this, name, this.reflected[name]);
    else this.attributes.delete(name);
  }
}
