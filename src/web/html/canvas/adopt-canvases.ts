/** Makes a DOM's `<canvas>` give real contexts, and leaves alone a 2D context that works or is mocked. */
import { isMock, isPlaceholder } from '../../dom/libraries';
import { define, type Global, markWrapper, unwrapped, windowOf, wrapMethod, wrapProperty } from '../../webidl/members';
import { toDataURL } from '../images/pictures';
import { readers } from '../images/sources';
import {
  ADDITIONS,
  canvasPicture,
  canvasToBlob,
  contextFor,
  contextKind,
  DEFAULT_SIZE,
  kindOf,
  noticeResize,
  surfaceOf,
  toSize,
} from './backing';
import { transferControl } from './offscreen-canvas';

type Canvas = HTMLCanvasElement;

interface Call {
  readonly canvas: Canvas;
  readonly operands: unknown[];
  /** The DOM's method, or whatever has been put in its place. */
  readonly method: Function;
  /** Whether that was after `install`. */
  readonly isLater: boolean;
}

const callOther = ({ method, canvas, operands }: Call): unknown => Reflect.apply(method, canvas, operands);

const hasNoLibrary = ({ canvas, method }: Call): boolean => isPlaceholder(windowOf(canvas), canvas, method);

const fronts = new WeakSet<object>();

/** Stays in front of a method even if a mock is assigned to it later. A proxy keeps the mock's properties. */
function standInFront(prototype: Canvas, name: string, answer: (call: Call) => unknown): void {
  const front = (method: Function, isLater: boolean): Function => {
    if (typeof method !== 'function' || fronts.has(method)) return method;
    const proxy = new Proxy(method, { apply: (_, canvas, operands) => answer({ canvas, operands, method, isLater }) });
    fronts.add(proxy);
    return proxy;
  };
  const original = unwrapped(Object.getOwnPropertyDescriptor(prototype, name)?.get) ?? Reflect.get(prototype, name);
  let current = front(original, false);
  Object.defineProperty(prototype, name, {
    configurable: true,
    enumerable: true,
    get: markWrapper(() => current, original),
    set(this: Canvas, method: Function) {
      if (this === prototype) current = front(method, true);
      else define(this, name, method);
    },
  });
}

const hasOtherContext = new WeakSet<object>();

/** The canvases for which a call has come through to the DOM's own `getContext`. */
const reached = new WeakSet<object>();

const isWebGL = (context: unknown): boolean => typeof Object(context).createShader === 'function';

/** Such a mock has nothing to say about WebGL, unlike a wrapper that refuses it on purpose. */
function mocks2D({ canvas, method }: Call): boolean {
  const other = canvas.ownerDocument.createElement('canvas');
  return Boolean(method.call(other, '2d')) && !reached.has(other);
}

/** With `hasWebGL`, the window's own contexts come first. */
function getContext(call: Call, hasWebGL: boolean): unknown {
  const { canvas, operands, isLater } = call;
  const [name, attributes] = operands;
  if (!isLater) reached.add(canvas);
  const wantsWebGL = Boolean(contextKind(name)?.startsWith('webgl'));
  const isOthers = isLater || !(surfaceOf(canvas) || hasNoLibrary(call) || (wantsWebGL && !hasWebGL));
  if (isOthers) {
    const context = callOther(call);
    if (!wantsWebGL || isWebGL(context) || (isLater && !context && !mocks2D(call))) {
      if (context && !surfaceOf(canvas)) hasOtherContext.add(canvas);
      return context;
    }
  }
  return hasOtherContext.has(canvas) ? null : contextFor(canvas, name, attributes, windowOf(canvas));
}

/** A wrapper round one of our methods is called, but a mock does not hide a real picture. */
const hasOurPicture = (call: Call): boolean =>
  surfaceOf(call.canvas)
    ? !call.isLater || isMock(call.method)
    : hasNoLibrary(call) && !hasOtherContext.has(call.canvas);

function followSize(prototype: Canvas): void {
  // One DOM's setters call `setAttribute`, and another's do not.
  let depth = 0;
  const resizing = (canvas: Canvas, change: () => unknown): void => {
    depth++;
    try {
      change();
    } finally {
      depth--;
    }
    if (depth === 0) noticeResize(canvas);
  };
  for (const name of ['width', 'height'] as const) {
    wrapProperty(prototype, name, {
      get: (_, old) => toSize(old(), DEFAULT_SIZE[name]),
      set(canvas, value, old) {
        if (kindOf(canvas) === 'placeholder') {
          throw new (windowOf(canvas).DOMException)(
            'The size belongs to the OffscreenCanvas now.',
            'InvalidStateError',
          );
        }
        resizing(canvas, () => old(toSize(value, DEFAULT_SIZE[name])));
      },
    });
  }
  for (const name of ['setAttribute', 'removeAttribute']) {
    wrapMethod(prototype, name, (canvas, [attribute], old) =>
      /^(width|height)$/i.test(String(attribute)) ? resizing(canvas, old) : old(),
    );
  }
}

export function adoptCanvases({ HTMLCanvasElement: { prototype } }: Global, hasWebGL: boolean): void {
  readers.set(prototype, (canvas: Canvas) => (hasOtherContext.has(canvas) ? null : canvasPicture(canvas)));
  standInFront(prototype, 'getContext', (call) => getContext(call, hasWebGL));
  standInFront(prototype, 'toDataURL', (call) =>
    hasOurPicture(call) ? toDataURL(canvasPicture(call.canvas), call.operands[0], call.operands[1]) : callOther(call),
  );
  standInFront(prototype, 'toBlob', (call) => {
    const {
      canvas,
      operands: [callback, type, quality],
    } = call;
    return hasOurPicture(call)
      ? canvasToBlob(canvas, windowOf(canvas), callback as BlobCallback, type, quality)
      : callOther(call);
  });
  wrapMethod(prototype, 'transferControlToOffscreen', (canvas) => transferControl(windowOf(canvas), canvas));
  Object.assign(prototype, ADDITIONS);
  followSize(prototype);
}
