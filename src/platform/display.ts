/** What `anygl view` and `anygl record` offer to the script that they run. Under plain `node` there is no display. */

interface Modifiers {
  readonly altKey: boolean;
  readonly ctrlKey: boolean;
  readonly metaKey: boolean;
  readonly shiftKey: boolean;
}

interface MouseMembers extends Modifiers {
  /** In pixels from the picture's top left corner. */
  readonly offsetX: number;
  readonly offsetY: number;
  readonly button: number;
  readonly buttons: number;
}

export interface PointerInput extends MouseMembers {
  readonly type: 'pointerdown' | 'pointermove' | 'pointerup' | 'pointercancel' | 'pointerenter' | 'pointerleave';
  readonly movementX: number;
  readonly movementY: number;
  readonly pointerId: number;
  readonly pointerType: string;
  readonly isPrimary: boolean;
  readonly pressure: number;
}

export interface ClickInput extends MouseMembers {
  readonly type: 'click' | 'dblclick' | 'contextmenu';
}

export interface WheelInput extends MouseMembers {
  readonly type: 'wheel';
  /** In pixels. */
  readonly deltaX: number;
  readonly deltaY: number;
}

export interface KeyInput extends Modifiers {
  readonly type: 'keydown' | 'keyup';
  readonly key: string;
  readonly code: string;
  readonly keyCode: number;
  readonly repeat: boolean;
}

/** The room that there is for the picture. Nothing changes size unless the program asks. */
export interface ResizeInput {
  readonly type: 'resize';
  readonly width: number;
  readonly height: number;
}

/** Something that the user did, with the names of the DOM's events. */
export type Input = PointerInput | ClickInput | WheelInput | KeyInput | ResizeInput;

/** RGBA bytes, not premultiplied, top row first. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly bytes: Uint8Array;
}

/** Most pictures are, and to find that out is quicker than to convert one. `rgba` starts at a multiple of four bytes. */
export function isOpaque(rgba: Uint8Array): boolean {
  const pixels = new Int32Array(rgba.buffer, rgba.byteOffset, rgba.length >> 2);
  let common = -1;
  let at = 0;
  for (const end = pixels.length - 3; at < end; at += 4)
    common &= pixels[at] & pixels[at + 1] & pixels[at + 2] & pixels[at + 3];
  for (; at < pixels.length; at++) common &= pixels[at];
  return common >>> 24 === 255;
}

/** Something that can be shown. */
export interface Screen {
  /** The canvas, or the OpenGL context. */
  readonly owner: object;
  readonly kind: 'opengl' | 'webgl' | 'flat';
  /** Throws if the context is lost. */
  read(): Pixels;
  /** Waits for the drawing that has been asked for. */
  finish(): void;
}

export interface WindowSize {
  innerWidth: number;
  innerHeight: number;
}

export interface Display {
  /** What a window starts with, if the room for it is known. */
  readonly windowSize: WindowSize | null;
  openWindow(window: WindowSize): void;
  open(screen: Screen): void;
  /** The owner is about to give up its picture. */
  close(owner: object): void;
  /** Shows the picture, and gives its input when the next frame begins. */
  swap(screen: Screen): Promise<Input[]>;
  /** Calls back when the next frame begins, unless the result is called. */
  requestFrame(callback: () => void): () => void;
}

/** It is kept on the global object, so that a script with anygl bundled into it finds it too. */
export interface DisplayHolder {
  __anyglDisplay?: Display;
}

export const display = (): Display | undefined => (globalThis as DisplayHolder).__anyglDisplay;
