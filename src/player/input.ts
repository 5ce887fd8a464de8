/** Turns what the user did in the viewer into events of the script's canvases. */
import type { Input, ResizeInput } from '../platform/display';

/** Adds to a queue, and merges a run of movements as browsers do, so that a slow script never falls behind. */
export function enqueue(queue: Input[], input: Input): void {
  const last = queue.at(-1);
  let merged: Input | null = null;
  if (last?.type === 'pointermove' && input.type === last.type) {
    const [movementX, movementY] = [last.movementX + input.movementX, last.movementY + input.movementY];
    if (last.pointerId === input.pointerId && last.buttons === input.buttons)
      merged = { ...input, movementX, movementY };
  } else if (last?.type === 'wheel' && input.type === last.type) {
    merged = { ...input, deltaX: last.deltaX + input.deltaX, deltaY: last.deltaY + input.deltaY };
  } else if (last?.type === 'resize' && input.type === last.type) merged = input;
  if (merged) queue.pop();
  queue.push(merged ?? input);
}

type Window = Partial<typeof globalThis>;
type ElementInput = Exclude<Input, ResizeInput>;

/** Pointer Events, 4.1.3 and 11: the events that one input becomes, in order. */
function typesOf(input: ElementInput): string[] {
  if (!('pointerId' in input)) return [input.type];
  const types = { pointerenter: ['pointerover', 'pointerenter'], pointerleave: ['pointerout', 'pointerleave'] }[
    input.type as string
  ] ?? [input.type];
  const hasMouseEvents = input.isPrimary && input.type !== 'pointercancel';
  return [...types, ...(hasMouseEvents ? types.map((type) => type.replace('pointer', 'mouse')) : [])];
}

function classOf(window: Window | null | undefined, type: string): new (type: string, init: EventInit) => Event {
  const { PointerEvent, KeyboardEvent, WheelEvent, MouseEvent } = window ?? {};
  if (type.startsWith('key')) return KeyboardEvent ?? Event;
  return (type === 'wheel' ? WheelEvent : type.startsWith('pointer') && PointerEvent) || (MouseEvent ?? Event);
}

function membersOf(canvas: Partial<HTMLCanvasElement>, input: ElementInput): object {
  if (!('offsetX' in input)) return { ...input, which: input.keyCode };
  const { offsetX, offsetY, button } = input;
  const { left = 0, top = 0 } = canvas.getBoundingClientRect?.() ?? {};
  const [x, y] = [left + offsetX, top + offsetY];
  return {
    ...input,
    x,
    y,
    clientX: x,
    clientY: y,
    pageX: x,
    pageY: y,
    screenX: x,
    screenY: y,
    deltaMode: 0,
    which: button + 1,
  };
}

function makeEvent(window: Window | null | undefined, type: string, members: object): Event {
  const bubbles = !/enter|leave/.test(type);
  const event = new (classOf(window, type))(type, { ...members, bubbles, cancelable: bubbles, composed: bubbles });
  // No DOM's classes keep them all.
  for (const [name, value] of Object.entries({ ...members, view: window, timeStamp: performance.now() })) {
    Object.defineProperty(event, name, { value, enumerable: true, configurable: true });
  }
  return event;
}

/** `page` is the window that anygl has completed, if there is one. */
export function dispatchInput(canvas: Partial<HTMLCanvasElement>, input: ElementInput, page: Window | null): void {
  const isOfDOM = canvas.nodeType !== undefined;
  const members = membersOf(canvas, input);
  for (const type of typesOf(input)) {
    const own = { ...members, type, ...(type === 'mousemove' && { button: 0 }) };
    const event = makeEvent(isOfDOM ? canvas.ownerDocument!.defaultView : null, type, own);
    canvas.dispatchEvent!(event);
    if (!isOfDOM) Reflect.get(canvas, `on${type}`)?.call(canvas, event);
    // A script that was written for Node may never add its canvas to the page, but libraries follow a drag there.
    if (event.bubbles && !canvas.isConnected && page) {
      page.document!.dispatchEvent(makeEvent(page, type, { ...own, target: canvas }));
    }
  }
}
