/** Sends on what the user does to the pictures. */
import type { Input } from '../../platform/display';
import type { Request } from '../messages';
import type { Pictures } from './pictures';

const POINTER_TYPES = [
  'pointerdown',
  'pointermove',
  'pointerup',
  'pointercancel',
  'pointerenter',
  'pointerleave',
] as const;
const MODIFIERS = ['type', 'altKey', 'ctrlKey', 'metaKey', 'shiftKey'] as const;
/** For each `deltaMode`: pixels, lines and pages. */
const WHEEL_PIXELS = [1, 16, 400];

const pick = <From>(from: From, names: readonly (keyof From)[]): object =>
  Object.fromEntries(names.map((name) => [name, from[name]]));

export function forwardInput(stage: HTMLElement, pictures: Pictures, send: (request: Request) => void): void {
  /** Keys go to the picture that was last pressed on. */
  let pressed: EventTarget | null = null;
  const heldKeys = new Map<string, object>();

  function sendTo(canvas: EventTarget | null, input: object): void {
    send({ kind: 'input', panel: pictures.panelOf(canvas)?.id ?? 0, input: input as Input });
  }

  function onMouse<Type extends keyof HTMLElementEventMap>(
    type: Type,
    more: (event: HTMLElementEventMap[Type], scale: number) => object | void,
  ): void {
    const listener = (event: HTMLElementEventMap[Type]): void => {
      const { target, clientX, clientY } = event as MouseEvent;
      if (!(target instanceof HTMLCanvasElement)) return;
      const { left, top, width } = target.getBoundingClientRect();
      const scale = pictures.panelOf(target)!.box.width / width;
      const place = { offsetX: (clientX - left) * scale, offsetY: (clientY - top) * scale };
      const buttons = pick(event as MouseEvent, [...MODIFIERS, 'button', 'buttons']);
      sendTo(target, { ...buttons, ...place, ...(more(event, scale) as object) });
      if (type === 'wheel' || type === 'contextmenu') event.preventDefault();
    };
    // Entering and leaving do not bubble.
    stage.addEventListener(type, listener, { capture: true, passive: false });
  }

  for (const type of POINTER_TYPES) {
    onMouse(type, (event, scale) => {
      // A drag goes on outside the picture.
      if (type === 'pointerdown') ((pressed = event.target) as Element).setPointerCapture(event.pointerId);
      const movement = { movementX: event.movementX * scale, movementY: event.movementY * scale };
      return { ...pick(event, ['pointerId', 'pointerType', 'isPrimary', 'pressure']), ...movement };
    });
  }
  for (const type of ['click', 'dblclick', 'contextmenu'] as const) onMouse(type, () => {});
  onMouse('wheel', ({ deltaX, deltaY, deltaMode }) => ({
    deltaX: deltaX * WHEEL_PIXELS[deltaMode],
    deltaY: deltaY * WHEEL_PIXELS[deltaMode],
  }));

  for (const type of ['keydown', 'keyup'] as const) {
    stage.addEventListener(type, (event) => {
      const input = pick(event, [...MODIFIERS, 'key', 'code', 'keyCode', 'repeat']);
      if (type === 'keydown') heldKeys.set(event.code, input);
      else heldKeys.delete(event.code);
      sendTo(pressed, input);
      const isBrowsers = event.ctrlKey || event.metaKey || event.altKey || /^(Tab|F\d+)$/.test(event.key);
      if (!isBrowsers) event.preventDefault();
    });
  }
  // The release of these would go elsewhere, and the script would hold them down for ever.
  stage.addEventListener('blur', () => {
    for (const input of heldKeys.values()) sendTo(pressed, { ...input, type: 'keyup', repeat: false });
    heldKeys.clear();
  });

  new ResizeObserver(() => {
    const [width, height] = [stage.clientWidth, stage.clientHeight];
    if (width * height > 0) sendTo(null, { type: 'resize', width, height });
    pictures.arrange();
  }).observe(stage);
}
